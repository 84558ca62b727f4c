/* The public queries: their checks, and the search that each one is. */
#include "query/mover.h"
#include "world/load.h"
#include "world/world.h"

#define QUARTER_TURN 1.5707964f /* as a float, rounded up */

static fc_status enter(fc_world *world, const fc_filter *filter, const void *result,
                       fc_search *search) {
    FC_TRY(fc_world_enter(world));
    if (!result || (filter && filter->sensors > 1)) return FC_INVALID_ARGUMENT;
    fc_filter given = filter ? *filter : (fc_filter){UINT32_MAX, FC_NONE, 0};
    *search = (fc_search){&world->queries, &world->scene, {given, FC_NONE, 0}};
    return FC_OK;
}

static void prepare(fc_world *world, uint32_t walks) {
    fc_index_prepare(&world->queries.index, &world->scene, walks);
}

static bool is_point(const float *point) {
    return point && fc_vec_is_coordinate(fc_vec_load(point));
}

FC_INLINE bool is_finite(const float *vector) {
    bool finite = true;
    FC_EACH_AXIS(k) finite &= fabsf(vector[k]) < INFINITY;
    return finite;
}

FC_INLINE bool is_direction(const float *direction) {
    bool has_length = false;
    FC_EACH_AXIS(k) has_length |= direction[k] != 0;
    return has_length && is_finite(direction);
}

static bool is_ray(const fc_ray *ray) {
    return ray && is_point(ray->origin) && is_direction(ray->direction) && ray->max_distance >= 0;
}

fc_status FC_API(raycast)(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                          fc_hit *hit) {
    fc_search search;
    FC_TRY(enter(world, filter, hit, &search));
    if (!is_ray(ray)) return FC_INVALID_ARGUMENT;
    prepare(world, 1);
    *hit = fc_search_ray(&search, fc_vec_load(ray->origin), fc_vec_load(ray->direction),
                         ray->max_distance);
    return FC_OK;
}

fc_status FC_API(raycast_all)(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                              fc_hits *hits) {
    fc_search search;
    FC_TRY(enter(world, filter, hits, &search));
    if (!is_ray(ray)) return FC_INVALID_ARGUMENT;
    prepare(world, 1);
    FC_TRY(fc_search_ray_all(&search, fc_vec_load(ray->origin), fc_vec_load(ray->direction),
                             ray->max_distance));
    *hits = (fc_hits){world->queries.hits.count, world->queries.hits.items};
    return FC_OK;
}

fc_status FC_API(raycast_many)(fc_world *world, const fc_ray_batch *batch,
                               const fc_filter *filter) {
    fc_search search;
    FC_TRY(enter(world, filter, batch, &search));
    if (!(batch->max_distance >= 0)) return FC_INVALID_ARGUMENT;
    if (batch->count == 0) return FC_OK;
    if (!batch->origins || !batch->directions || !batch->body || !batch->part || !batch->distance ||
        !batch->normal)
        return FC_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < batch->count; i++) {
        size_t at = (size_t)FC_DIM * i;
        if (is_point(batch->origins + at) && is_direction(batch->directions + at)) continue;
        world->error.element = i;
        return FC_INVALID_ARGUMENT;
    }
    prepare(world, batch->count);
    fc_search_rays(&search, batch);
    return FC_OK;
}

fc_status FC_API(shape_cast)(fc_world *world, const fc_placement *shape, const float *translation,
                             const fc_filter *filter, fc_hit *hit) {
    fc_search search;
    fc_body body;
    FC_TRY(enter(world, filter, hit, &search));
    FC_TRY(fc_world_place(world, shape, &body));
    if (!is_point(translation)) return FC_INVALID_ARGUMENT;
    prepare(world, 1);
    fc_cast cast = {.body = &body, .translation = dvec_from(fc_vec_load(translation))};
    fc_cast_hit found;
    uint32_t slot = fc_search_cast(&found, &search, &cast, fc_inner_radius(&body));
    if (slot == FC_NONE) {
        *hit = FC_MISS;
        return FC_OK;
    }
    fc_overlap out = {.depth = -1};
    if (found.at_start)
        FC_TRY(fc_deepest_overlap(&out, &world->queries, &body, world->scene.bodies + slot));
    if (out.depth < 0) out = (fc_overlap){0, found.normal, dvec_round(found.point), found.part};
    *hit = fc_hit_make(slot, out.part, (float)found.time, out.point, out.normal);
    return FC_OK;
}

static fc_status list_slots(const fc_world *world, fc_status status, fc_slots *found) {
    if (status == FC_OK)
        *found = (fc_slots){world->queries.slots.count, world->queries.slots.items};
    return status;
}

fc_status FC_API(overlap_point)(fc_world *world, const float *point, const fc_filter *filter,
                                fc_slots *found) {
    fc_search search;
    FC_TRY(enter(world, filter, found, &search));
    if (!is_point(point)) return FC_INVALID_ARGUMENT;
    prepare(world, 1);
    return list_slots(world, fc_search_point(&search, fc_vec_load(point)), found);
}

fc_status FC_API(overlap_bounds)(fc_world *world, const float *min, const float *max,
                                 const fc_filter *filter, fc_slots *found) {
    fc_search search;
    FC_TRY(enter(world, filter, found, &search));
    if (!is_point(min) || !is_point(max)) return FC_INVALID_ARGUMENT;
    FC_EACH_AXIS(k) if (min[k] > max[k]) return FC_INVALID_ARGUMENT;
    prepare(world, 1);
    fc_box box = fc_box_make(fc_vec_load(min), fc_vec_load(max));
    return list_slots(world, fc_search_bounds(&search, &box), found);
}

fc_status FC_API(overlap_shape)(fc_world *world, const fc_placement *shape, const fc_filter *filter,
                                fc_slots *found) {
    fc_search search;
    fc_body body;
    FC_TRY(enter(world, filter, found, &search));
    FC_TRY(fc_world_place(world, shape, &body));
    prepare(world, 1);
    return list_slots(world, fc_search_overlaps(&search, &body), found);
}

static bool is_move(const fc_move *move) {
    return move && is_point(move->translation) && is_finite(move->up) && move->max_slope >= 0 &&
           move->max_slope <= QUARTER_TURN && move->step_height >= 0 &&
           fc_is_coordinate(move->step_height) && move->snap_distance >= 0 &&
           fc_is_coordinate(move->snap_distance);
}

/* Makes a body of a row without touching the scene, which a call that fails must leave alone. */
static fc_status place_row(fc_world *world, uint32_t slot, const fc_bodies *row, fc_body *body) {
    fc_placement placement = {.shape = *row->shape, .scale = *row->scale};
    memcpy(placement.position, row->position, FC_DIM * sizeof(float));
    memcpy(placement.rotation, row->rotation, FC_ROTATION_FLOATS * sizeof(float));
    fc_status status = fc_world_place(world, &placement, body);
    if (status == FC_UNKNOWN_SHAPE) world->error.column = FC_COLUMN_SHAPE;
    if (*row->flags & ~(uint32_t)FC_KNOWN_FLAGS) world->error.column = FC_COLUMN_FLAGS;
    if (world->error.column == FC_NONE && !fc_is_level(body->shape)) return FC_OK;
    world->error.body = slot;
    return world->error.column == FC_NONE ? FC_INVALID_ARGUMENT : FC_INVALID_BODY;
}

static fc_bodies fill_row(const fc_bodies *row, fc_bodies own) {
    if (!row) return own;
    return (fc_bodies){
        row->position ? row->position : own.position, row->rotation ? row->rotation : own.rotation,
        row->scale ? row->scale : own.scale,          row->shape ? row->shape : own.shape,
        row->layer ? row->layer : own.layer,          row->mask ? row->mask : own.mask,
        row->flags ? row->flags : own.flags};
}

fc_status FC_API(move_and_slide)(fc_world *world, uint32_t slot, const fc_bodies *row,
                                 const fc_move *move, const fc_filter *filter,
                                 fc_move_result *result) {
    fc_search search;
    FC_TRY(enter(world, filter, result, &search));
    FC_TRY(fc_world_find_body(world, slot));
    if (!is_move(move)) return FC_INVALID_ARGUMENT;
    fc_bodies live = fill_row(row, fc_rows_at(&world->scene, slot));
    fc_body body;
    FC_TRY(place_row(world, slot, &live, &body));

    bool meets_nothing = *live.layer == 0 || (*live.flags & FC_DISABLED);
    search.sieve.filter.mask &= meets_nothing ? 0 : *live.mask;
    search.sieve.layer = *live.layer;
    search.sieve.self = slot;
    prepare(world, FC_WALKS_PER_MOVE);
    fc_move_result moved;
    FC_TRY(fc_move_body(&moved, &search, &body, move));
    if (!is_point(moved.position)) return FC_LIMIT_EXCEEDED;
    live.position = moved.position;
    fc_load_rows(&world->scene, &world->shapes, slot, 1, &live);
    *result = moved;
    return FC_OK;
}
