/* Adding, writing and removing bodies. */
#include "api/world.h"
#include "bodies/load.h"

fc_status fc_world_enter_range(fc_world *world, uint32_t first, uint32_t count,
                               const fc_bodies *rows) {
    FC_TRY(fc_world_enter(world));
    uint32_t capacity = world->scene.capacity;
    return rows && first <= capacity && count <= capacity - first ? FC_OK : FC_INVALID_ARGUMENT;
}

static fc_status find_invalid(fc_world *world, const fc_scene *scene, uint32_t first,
                              uint32_t end) {
    if (scene->role_count[FC_ROLE_INVALID] == 0) return FC_OK;
    for (uint32_t slot = first; slot < end; slot++) {
        if (scene->role[slot] != FC_ROLE_INVALID) continue;
        world->error.body = slot;
        world->error.column = fc_fault_of(scene, slot, &world->shapes);
        return FC_INVALID_BODY;
    }
    return FC_OK;
}

fc_status fc_world_check(fc_world *world, const fc_scene *scene) {
    return world->skip_invalid ? FC_OK : find_invalid(world, scene, 0, scene->end);
}

fc_status fc_world_open_preview(fc_world *world) {
    if (!fc_preview_open(&world->preview, &world->scene, &world->shapes)) return FC_OUT_OF_MEMORY;
    return fc_world_check(world, &world->preview.scene);
}

fc_status FC_API(check_bodies)(fc_world *world, uint32_t first, uint32_t preview) {
    FC_TRY(fc_world_enter(world));
    bool previewing = preview && fc_preview_is_open(&world->preview);
    const fc_scene *scene = previewing ? &world->preview.scene : &world->scene;
    return find_invalid(world, scene, first, scene->end);
}

static void empty_slot(fc_scene *scene, uint32_t slot) {
    fc_scene_touch(scene, slot);
    fc_scene_set_role(scene, slot, FC_ROLE_EMPTY);
}

fc_status FC_API(add_bodies)(fc_world *world, uint32_t first, uint32_t count,
                             const fc_bodies *rows) {
    FC_TRY(fc_world_enter_range(world, first, count, rows));
    if (!rows->shape) return FC_INVALID_ARGUMENT;
    fc_scene *scene = &world->scene;
    for (uint32_t row = 0; row < count; row++) {
        bool in_use = scene->role[first + row] != FC_ROLE_EMPTY;
        if (!in_use && fc_registry_find(&world->shapes, rows->shape[row])) continue;
        world->error.body = first + row;
        return in_use ? FC_SLOT_IN_USE : FC_UNKNOWN_SHAPE;
    }
    fc_load_new_rows(scene, &world->shapes, first, count, rows);
    if (!world->skip_invalid && find_invalid(world, scene, first, first + count) != FC_OK) {
        for (uint32_t row = 0; row < count; row++) empty_slot(scene, first + row);
        return FC_INVALID_BODY;
    }
    fc_motion_reset(&world->motion, first, count);
    if (fc_preview_is_open(&world->preview)) {
        fc_load_new_rows(&world->preview.scene, &world->shapes, first, count, rows);
    }
    return FC_OK;
}

static void remove_body(fc_world *world, uint32_t slot) {
    empty_slot(&world->scene, slot);
    if (fc_preview_is_open(&world->preview)) empty_slot(&world->preview.scene, slot);
    fc_events_note_removal(&world->pipeline.events, slot);
    fc_enable_pairs_of(&world->disabled_pairs, slot);
    fc_character_vacate(&world->characters.states, slot);
}

fc_status fc_world_find_body(fc_world *world, uint32_t slot) {
    if (slot < world->scene.end && world->scene.role[slot] != FC_ROLE_EMPTY) return FC_OK;
    world->error.body = slot;
    return FC_UNKNOWN_BODY;
}

fc_status FC_API(teleport)(fc_world *world, uint32_t slot) {
    FC_TRY(fc_world_enter(world));
    FC_TRY(fc_world_find_body(world, slot));
    fc_scene_cancel_sweep(&world->scene, slot);
    fc_character_forget(&world->characters.states, slot);
    return FC_OK;
}

fc_status FC_API(remove_body)(fc_world *world, uint32_t slot) {
    FC_TRY(fc_world_enter(world));
    FC_TRY(fc_world_find_body(world, slot));
    remove_body(world, slot);
    return FC_OK;
}

fc_status FC_API(clear)(fc_world *world) {
    FC_TRY(fc_world_enter(world));
    for (uint32_t slot = 0; slot < world->scene.end; slot++) {
        if (world->scene.role[slot] != FC_ROLE_EMPTY) remove_body(world, slot);
    }
    return FC_OK;
}

fc_status FC_API(write_bodies)(fc_world *world, uint32_t first, uint32_t count,
                               const fc_bodies *rows) {
    FC_TRY(fc_world_enter_range(world, first, count, rows));
    fc_originals_load(&world->originals, &world->scene, &world->shapes, first, count, rows);
    return FC_OK;
}

fc_status FC_API(preview_bodies)(fc_world *world, uint32_t first, uint32_t count,
                                 const fc_bodies *rows) {
    FC_TRY(fc_world_enter_range(world, first, count, rows));
    if (fc_world_open_preview(world) == FC_OUT_OF_MEMORY) return FC_OUT_OF_MEMORY;
    fc_load_rows(&world->preview.scene, &world->shapes, first, count, rows);
    return FC_OK;
}

fc_status FC_API(read_bodies)(const fc_world *world, fc_bodies *columns) {
    if (!world || !columns) return FC_INVALID_ARGUMENT;
    *columns = fc_rows_at(&world->scene, 0);
    return FC_OK;
}
