/* The preview's life, and the candidates that it gives. */
#include "api/world.h"
#include "bodies/load.h"

void fc_world_close_preview(fc_world *world) {
    fc_preview *preview = &world->preview;
    fc_broad_free(&preview->broad);
    fc_scene_free(&preview->scene);
    fc_free(preview->result.items);
    preview->result = (fc_index_list){0};
    fc_free(preview->drawing.items);
    preview->drawing = (fc_float_list){0};
}

static bool copy_scene(fc_scene *copy, const fc_scene *scene, const fc_registry *shapes) {
    if (!fc_scene_reserve(copy, scene->capacity)) {
        fc_scene_free(copy);
        return false;
    }
    copy->padding = scene->padding;
    fc_bodies rows = fc_rows_at(scene, 0);
    fc_load_rows(copy, shapes, 0, scene->end, &rows);
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        if (scene->role[slot] != FC_ROLE_EMPTY) fc_load_body(copy, shapes, slot);
    }
    return true;
}

fc_status fc_world_open_preview(fc_world *world) {
    fc_scene *scene = &world->preview.scene;
    if (!scene->capacity && !copy_scene(scene, &world->scene, &world->shapes)) {
        return FC_OUT_OF_MEMORY;
    }
    return fc_world_check(world, scene);
}

/* Two level shapes never pair. */
static void drop_level_pairs(fc_pair_list *pairs, const fc_body *bodies) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        fc_pair pair = pairs->items[i];
        pairs->items[kept] = pair;
        kept += !(fc_is_level(bodies[pair.a].shape) && fc_is_level(bodies[pair.b].shape));
    }
    pairs->count = kept;
}

fc_status FC_API(candidates)(fc_world *world, fc_candidates *candidates) {
    FC_TRY(fc_world_enter(world));
    if (!candidates) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_preview(world));
    fc_preview *preview = &world->preview;
    fc_pair_list *pairs = &world->frame.candidates;
    fc_sort_list *order = &world->frame.order;
    FC_TRY(fc_broad_find_pairs(&preview->broad, &preview->scene, world->max_pairs, pairs));
    drop_level_pairs(pairs, preview->scene.bodies);

    uint32_t count = pairs->count;
    if (!FC_RESERVE(*order, count) || !FC_RESERVE(preview->result, 2 * count + 1)) {
        return FC_OUT_OF_MEMORY;
    }
    uint32_t bits = fc_bits_below(preview->scene.end);
    for (uint32_t i = 0; i < count; i++) {
        order->items[i] =
            (fc_sort_item){fc_short_pair_key(pairs->items[i].a, pairs->items[i].b, bits), i};
    }
    order->count = count;
    if (!fc_sort(order, &world->frame.spare, 2 * bits)) return FC_OUT_OF_MEMORY;

    uint32_t *body_a = preview->result.items, *body_b = body_a + count;
    for (uint32_t i = 0; i < count; i++) {
        body_a[i] = pairs->items[order->items[i].value].a;
        body_b[i] = pairs->items[order->items[i].value].b;
    }
    *candidates = (fc_candidates){count, body_a, body_b};
    return FC_OK;
}
