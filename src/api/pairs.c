/* Tests between two placed shapes, which need no bodies. */
#include "api/world.h"

fc_status fc_world_place(fc_world *world, const fc_placement *placement, fc_body *body) {
    if (!placement) return FC_INVALID_ARGUMENT;
    const fc_shape *shape = fc_registry_find(&world->shapes, placement->shape);
    if (!shape) return FC_UNKNOWN_SHAPE;
    fc_vec position = fc_vec_load(placement->position);
    fc_rot rotation;
    if (!fc_vec_is_coordinate(position)) {
        world->error.column = FC_COLUMN_POSITION;
    } else if (!fc_rot_read(&rotation, placement->rotation)) {
        world->error.column = FC_COLUMN_ROTATION;
    } else if (!fc_scale_is_valid(shape, placement->scale)) {
        world->error.column = FC_COLUMN_SCALE;
    } else {
        *body = fc_body_make(shape, position, rotation, placement->scale);
        return FC_OK;
    }
    return FC_INVALID_ARGUMENT;
}

fc_status fc_world_place_pair(fc_world *world, const fc_placement *a, const fc_placement *b,
                              const void *result, fc_body bodies[2]) {
    FC_TRY(fc_world_enter(world));
    if (!result) return FC_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < 2; i++) {
        world->error.element = i;
        FC_TRY(fc_world_place(world, i ? b : a, bodies + i));
    }
    return fc_world_enter(world);
}

static fc_pair_contact deepest_of(const fc_manifold_list *manifolds) {
    fc_pair_contact contact = {0};
    if (manifolds->count == 0) return contact;
    const fc_manifold *deepest = manifolds->items;
    for (uint32_t i = 1; i < manifolds->count; i++) {
        if (manifolds->items[i].depth > deepest->depth) deepest = manifolds->items + i;
    }
    contact.point_count = deepest->point_count;
    contact.depth = deepest->depth;
    fc_vec_store(contact.normal, deepest->normal);
    for (uint32_t i = 0; i < deepest->point_count; i++) {
        fc_vec_store(contact.point[i], deepest->points[i].position);
        contact.point_depth[i] = deepest->points[i].depth;
    }
    return contact;
}

fc_status FC_API(contact)(fc_world *world, const fc_placement *a, const fc_placement *b,
                          fc_pair_contact *contact) {
    fc_body bodies[2];
    FC_TRY(fc_world_place_pair(world, a, b, contact, bodies));
    uint8_t kinds[2] = {(uint8_t)fc_kind_of(bodies), (uint8_t)fc_kind_of(bodies + 1)};

    /* A narrow phase of its own, so that the world's caches neither help nor change. */
    fc_narrow_scratch scratch = {0};
    const fc_axis_cache no_axes = {0};
    fc_manifold_list manifolds = {0};
    fc_narrow_input input = {.bodies = bodies,
                             .kinds = kinds,
                             .general = world->pipeline.general,
                             .margins.uniform = world->scene.padding,
                             .axes = &no_axes,
                             .pairs = &(fc_pair){0, 1},
                             .count = 1,
                             .max_manifolds = world->pipeline.max_pairs};
    fc_status status = fc_narrow_run(&scratch, &input, &manifolds);
    if (status == FC_OK) *contact = deepest_of(&manifolds);
    fc_free(manifolds.items);
    fc_narrow_scratch_free(&scratch);
    return status;
}

fc_status FC_API(distance)(fc_world *world, const fc_placement *a, const fc_placement *b,
                           fc_pair_distance *distance) {
    fc_body bodies[2];
    FC_TRY(fc_world_place_pair(world, a, b, distance, bodies));
    if (fc_is_level(bodies[0].shape) && fc_is_level(bodies[1].shape)) return FC_INVALID_ARGUMENT;
    fc_vec point_a = bodies[0].position, point_b = bodies[1].position;
    *distance =
        (fc_pair_distance){.distance = fc_concave_distance(bodies, bodies + 1, &point_a, &point_b)};
    fc_vec_store(distance->point_a, point_a);
    fc_vec_store(distance->point_b, point_b);
    return FC_OK;
}
