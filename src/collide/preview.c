#include "collide/preview.h"

#include "bodies/load.h"

bool fc_preview_open(fc_preview *preview, const fc_scene *scene, const fc_registry *shapes) {
    if (fc_preview_is_open(preview)) return true;
    fc_scene *copy = &preview->scene;
    if (!fc_scene_reserve(copy, scene->capacity)) {
        fc_scene_free(copy);
        return false;
    }
    copy->padding = scene->padding;
    copy->refused_flags = scene->refused_flags;
    copy->disabled_pairs = scene->disabled_pairs;
    fc_bodies rows = fc_rows_at(scene, 0);
    fc_load_rows(copy, shapes, 0, scene->end, &rows);
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        if (scene->role[slot] != FC_ROLE_EMPTY) fc_load_body(copy, shapes, slot);
    }
    return true;
}

void fc_preview_close(fc_preview *preview) {
    fc_broad_free(&preview->broad);
    fc_scene_free(&preview->scene);
    FC_FREE_ALL(preview->pairs.items, preview->order.items, preview->spare.items,
                preview->result.items);
    *preview = (fc_preview){.broad = preview->broad};
}

fc_status fc_preview_find_pairs(fc_preview *preview, uint32_t max_pairs) {
    fc_broad_search search = {
        .scene = &preview->scene, .bounds = preview->scene.bounds, .max_pairs = max_pairs};
    return fc_broad_find_pairs(&preview->broad, &search, &preview->pairs);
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

fc_status fc_preview_list_candidates(fc_preview *preview, uint32_t max_pairs,
                                     fc_candidates *candidates) {
    fc_pair_list *pairs = &preview->pairs;
    fc_sort_list *order = &preview->order;
    FC_TRY(fc_preview_find_pairs(preview, max_pairs));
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
    if (!fc_sort(order, &preview->spare, 2 * bits)) return FC_OUT_OF_MEMORY;

    uint32_t *body_a = preview->result.items, *body_b = body_a + count;
    for (uint32_t i = 0; i < count; i++) {
        body_a[i] = pairs->items[order->items[i].value].a;
        body_b[i] = pairs->items[order->items[i].value].b;
    }
    *candidates = (fc_candidates){count, body_a, body_b};
    return FC_OK;
}
