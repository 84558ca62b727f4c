/* The public queries: their checks, and the search that each one is. */
#include "api/queries.h"

fc_status fc_world_enter_query(fc_world *world, const fc_filter *filter, const void *result,
                               fc_search *search) {
    FC_TRY(fc_world_enter(world));
    if (!result || (filter && filter->sensors > 1)) return FC_INVALID_ARGUMENT;
    fc_filter given = filter ? *filter : (fc_filter){UINT32_MAX, FC_NONE, 0};
    const fc_ignore_list *list = given.ignore == FC_IGNORE_LIST ? &world->queries.ignored : NULL;
    *search = (fc_search){&world->queries,
                          &world->scene,
                          {given.mask, given.ignore, given.sensors, .self = FC_NONE, .list = list}};
    return FC_OK;
}

static void prepare(fc_world *world, const fc_search *search, uint32_t walks) {
    fc_index_prepare_for(&world->queries.index, &world->scene, search->filter.mask, walks);
}

FC_INLINE bool is_direction(const float *direction) {
    bool has_length = false;
    FC_EACH_AXIS(k) has_length |= direction[k] != 0;
    return has_length && fc_is_finite(direction);
}

static bool is_ray(const fc_ray *ray) {
    return ray && fc_is_point(ray->origin) && is_direction(ray->direction) &&
           ray->max_distance >= 0;
}

fc_status FC_API(raycast)(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                          fc_hit *hit) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, hit, &search));
    if (!is_ray(ray)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    *hit = fc_search_ray(&search, fc_vec_load(ray->origin), fc_vec_load(ray->direction),
                         ray->max_distance);
    return FC_OK;
}

static fc_status list_hits(const fc_world *world, fc_status status, fc_hits *hits) {
    if (status == FC_OK) *hits = (fc_hits){world->queries.hits.count, world->queries.hits.items};
    return status;
}

static fc_status list_ray_hits(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                               bool every_part, fc_hits *hits) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, hits, &search));
    if (!is_ray(ray)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    fc_vec origin = fc_vec_load(ray->origin), direction = fc_vec_load(ray->direction);
    return list_hits(
        world, fc_search_ray_all(&search, origin, direction, ray->max_distance, every_part), hits);
}

fc_status FC_API(raycast_all)(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                              fc_hits *hits) {
    return list_ray_hits(world, ray, filter, false, hits);
}

fc_status FC_API(raycast_parts)(fc_world *world, const fc_ray *ray, const fc_filter *filter,
                                fc_hits *hits) {
    return list_ray_hits(world, ray, filter, true, hits);
}

fc_status FC_API(raycast_many)(fc_world *world, const fc_ray_batch *batch,
                               const fc_filter *filter) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, batch, &search));
    if (!(batch->max_distance >= 0)) return FC_INVALID_ARGUMENT;
    if (batch->count == 0) return FC_OK;
    if (!batch->origins || !batch->directions || !batch->body || !batch->part || !batch->distance ||
        !batch->normal)
        return FC_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < batch->count; i++) {
        size_t at = (size_t)FC_DIM * i;
        if (fc_is_point(batch->origins + at) && is_direction(batch->directions + at)) continue;
        world->error.element = i;
        return FC_INVALID_ARGUMENT;
    }
    prepare(world, &search, batch->count);
    fc_search_rays(&search, batch);
    return FC_OK;
}

fc_status FC_API(shape_cast)(fc_world *world, const fc_placement *shape, const float *translation,
                             const fc_filter *filter, fc_hit *hit) {
    fc_search search;
    fc_body body;
    FC_TRY(fc_world_enter_query(world, filter, hit, &search));
    FC_TRY(fc_world_place(world, shape, &body));
    if (!fc_is_point(translation)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    return fc_search_cast(hit, &search, &body, fc_vec_load(translation));
}

fc_status FC_API(shape_cast_all)(fc_world *world, const fc_placement *shape,
                                 const float *translation, const fc_filter *filter, fc_hits *hits) {
    fc_search search;
    fc_body body;
    FC_TRY(fc_world_enter_query(world, filter, hits, &search));
    FC_TRY(fc_world_place(world, shape, &body));
    if (!fc_is_point(translation)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    return list_hits(world, fc_search_cast_all(&search, &body, fc_vec_load(translation)), hits);
}

fc_status FC_API(nearest)(fc_world *world, const float *point, float max_distance,
                          const fc_filter *filter, fc_hit *hit) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, hit, &search));
    if (!fc_is_point(point) || !(max_distance >= 0)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    *hit = fc_search_nearest(&search, fc_vec_load(point), max_distance);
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
    FC_TRY(fc_world_enter_query(world, filter, found, &search));
    if (!fc_is_point(point)) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    return list_slots(world, fc_search_point(&search, fc_vec_load(point)), found);
}

fc_status FC_API(overlap_bounds)(fc_world *world, const float *min, const float *max,
                                 const fc_filter *filter, fc_slots *found) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, found, &search));
    if (!fc_is_point(min) || !fc_is_point(max)) return FC_INVALID_ARGUMENT;
    FC_EACH_AXIS(k) if (min[k] > max[k]) return FC_INVALID_ARGUMENT;
    prepare(world, &search, 1);
    fc_aabb box = fc_aabb_make(fc_vec_load(min), fc_vec_load(max));
    return list_slots(world, fc_search_bounds(&search, &box), found);
}

fc_status FC_API(overlap_shape)(fc_world *world, const fc_placement *shape, const fc_filter *filter,
                                fc_slots *found) {
    fc_search search;
    fc_body body;
    FC_TRY(fc_world_enter_query(world, filter, found, &search));
    FC_TRY(fc_world_place(world, shape, &body));
    prepare(world, &search, 1);
    return list_slots(world, fc_search_overlaps(&search, &body), found);
}
