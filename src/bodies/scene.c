#include "bodies/scene.h"

static bool grow_columns(fc_columns *columns, size_t old, size_t count) {
    /* Two floats more, so that the last position can be loaded as a whole vector. */
    return FC_RESIZE(columns->position, FC_DIM * old, FC_DIM * count + 2) &&
           FC_RESIZE(columns->rotation, FC_ROTATION_FLOATS * old, FC_ROTATION_FLOATS * count) &&
           FC_RESIZE(columns->scale, old, count) && FC_RESIZE(columns->shape, old, count) &&
           FC_RESIZE(columns->layer, old, count) && FC_RESIZE(columns->mask, old, count) &&
           FC_RESIZE(columns->flags, old, count);
}

bool fc_scene_reserve(fc_scene *scene, uint32_t capacity) {
    uint32_t old = scene->capacity;
    if (capacity <= old) return true;
    if (old == 0) {
        scene->clock = 1;
        scene->common_bits = UINT32_MAX;
    }
    bool grown =
        FC_RESIZE(scene->bodies, old, capacity) && FC_RESIZE(scene->bounds, old, capacity) &&
        grow_columns(&scene->columns, old, capacity) && FC_RESIZE(scene->role, old, capacity) &&
        FC_RESIZE(scene->kind, old, capacity) && FC_RESIZE(scene->active, old, capacity) &&
        FC_RESIZE(scene->active_index, old, capacity) && FC_RESIZE(scene->stamp, old, capacity) &&
        FC_RESIZE(scene->sweep_starts, old, capacity) &&
        FC_RESIZE(scene->uniform_columns, 0, capacity / FC_COLUMN_BLOCK + 1) &&
        fc_shape_users_reset(&scene->shape_users, capacity);
    if (!grown) return false;
    scene->capacity = capacity;
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        if (scene->role[slot] != FC_ROLE_EMPTY)
            fc_shape_users_set(&scene->shape_users, slot, scene->columns.shape[slot]);
    }
    return true;
}

void fc_scene_free(fc_scene *scene) {
    const fc_columns *columns = &scene->columns;
    FC_FREE_ALL(columns->position, columns->rotation, columns->scale, columns->shape,
                columns->layer, columns->mask, columns->flags, scene->uniform_columns, scene->role,
                scene->kind, scene->bodies, scene->bounds, scene->active, scene->stamp,
                scene->sweep_starts, scene->active_index, scene->static_tree.nodes.items);
    fc_shape_users_free(&scene->shape_users);
    *scene = (fc_scene){0};
}

static void forget_emptied_slots(fc_scene *scene) {
    while (scene->end > 0 && scene->role[scene->end - 1] == FC_ROLE_EMPTY) scene->end--;
    if (scene->end > 0) return;
    scene->common_bits = UINT32_MAX;
    scene->flags_seen = scene->layers_seen = scene->kinds_seen = 0;
}

void fc_scene_set_role(fc_scene *scene, uint32_t slot, fc_role role) {
    FC_ASSERT(slot < scene->capacity);
    fc_role old = (fc_role)scene->role[slot];
    if (role == old) return;
    scene->role[slot] = (uint8_t)role;
    if (old != FC_ROLE_EMPTY) scene->role_count[old]--;
    if (role != FC_ROLE_EMPTY) scene->role_count[role]++;

    if (role >= FC_ROLE_LOOSE && old < FC_ROLE_LOOSE) {
        scene->active_index[slot] = scene->active_count;
        scene->active[scene->active_count++] = slot;
    } else if (role < FC_ROLE_LOOSE && old >= FC_ROLE_LOOSE) {
        FC_ASSERT(scene->active[scene->active_index[slot]] == slot);
        uint32_t last = scene->active[--scene->active_count];
        scene->active[scene->active_index[slot]] = last;
        scene->active_index[last] = scene->active_index[slot];
    }

    scene->end = fc_maxu(scene->end, slot + 1);
    if (role != FC_ROLE_EMPTY) return;
    fc_shape_users_remove(&scene->shape_users, slot);
    forget_emptied_slots(scene);
}

uint32_t fc_scene_first_user(const fc_scene *scene, uint32_t shape) {
    const fc_shape_users *users = &scene->shape_users;
    uint32_t lowest = FC_NONE, slot = fc_shape_users_first(users, shape);
    for (; slot != FC_NONE; slot = fc_shape_users_next(users, slot)) {
        if (scene->columns.shape[slot] == shape) lowest = fc_minu(lowest, slot);
    }
    return lowest;
}

void fc_scene_touch_users(fc_scene *scene, uint32_t shape) {
    const fc_shape_users *users = &scene->shape_users;
    uint32_t slot = fc_shape_users_first(users, shape);
    for (; slot != FC_NONE; slot = fc_shape_users_next(users, slot)) {
        if (scene->columns.shape[slot] == shape && fc_takes_part(scene, slot))
            fc_scene_touch(scene, slot);
    }
}

void fc_scene_end_frame(fc_scene *scene) {
    scene->frame++;
    if (!(scene->flags_seen & FC_FAST)) return;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        if (scene->columns.flags[slot] & FC_FAST)
            scene->sweep_starts[slot] =
                (fc_sweep_start){scene->bodies[slot].position, scene->frame};
    }
}
