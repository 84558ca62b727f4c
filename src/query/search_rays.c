/* Rays through a scene. */
#include <float.h>

#include "query/ray.h"
#include "query/search.h"

typedef struct ray_search {
    const fc_search *search;
    fc_line ray;
    float limit;
    uint32_t slot; /* of the nearest hit so far */
    fc_ray_hit nearest;
    bool out_of_memory;
} ray_search;

FC_INLINE void walk(ray_search *r, const fc_search *search, fc_vec origin, fc_vec direction,
                    float limit, fc_index_visit *visit) {
    r->search = search;
    r->ray = (fc_line){dvec_from(origin), dvec_from(direction)};
    dvec_normalize(&r->ray.direction);
    r->limit = limit;
    r->slot = FC_NONE;
    r->out_of_memory = false;
    /* Any extent at all makes the walk allow for bounds that were rounded far from the origin. */
    fc_path path = {origin, dvec_round(r->ray.direction), fc_fill(FLT_MIN), limit};
    fc_index_walk(&search->queries->index, search->scene, &path, &search->filter, visit, r);
}

static fc_hit describe(const fc_line *ray, uint32_t slot, fc_ray_hit hit) {
    dvec_normalize(&hit.normal);
    return fc_hit_make(slot, hit.part, (float)hit.distance,
                       dvec_round(fc_line_at(ray, hit.distance)), dvec_round(hit.normal));
}

static float keep_nearest(void *context, uint32_t slot) {
    ray_search *r = context;
    fc_ray_hit hit;
    if (!fc_ray_body(&hit, &r->ray, r->search->scene->bodies + slot, r->limit)) return r->limit;
    if ((float)hit.distance == r->limit && slot > r->slot) return r->limit;
    r->nearest = hit;
    r->slot = slot;
    return r->limit = (float)hit.distance;
}

fc_hit fc_search_ray(const fc_search *search, fc_vec origin, fc_vec direction, float limit) {
    ray_search r;
    walk(&r, search, origin, direction, limit, keep_nearest);
    return r.slot == FC_NONE ? FC_MISS : describe(&r.ray, r.slot, r.nearest);
}

typedef struct ray_job {
    const fc_search *search;
    const fc_ray_batch *batch;
} ray_job;

static void search_range(void *context, uint32_t first, uint32_t end, uint32_t thread) {
    (void)thread;
    const ray_job *job = context;
    const fc_ray_batch *batch = job->batch;
    for (size_t i = first; i < end; i++) {
        fc_hit hit =
            fc_search_ray(job->search, fc_vec_load(batch->origins + FC_DIM * i),
                          fc_vec_load(batch->directions + FC_DIM * i), batch->max_distance);
        batch->body[i] = hit.body;
        batch->part[i] = hit.part;
        batch->distance[i] = hit.distance;
        fc_vec_store(batch->normal + FC_DIM * i, fc_vec_load(hit.normal));
    }
}

#define RAY_COST 300u

void fc_search_rays(const fc_search *search, const fc_ray_batch *batch) {
    fc_for_range(&search->scene->threads, batch->count, RAY_COST, search_range,
                 &(ray_job){search, batch});
}

static void keep_hit(void *context, const fc_ray_hit *hit) {
    ray_search *r = context;
    r->out_of_memory |= !FC_PUSH(r->search->queries->spare_hits, describe(&r->ray, r->slot, *hit));
}

static float keep_each_body(void *context, uint32_t slot) {
    ray_search *r = context;
    fc_ray_hit hit;
    r->slot = slot;
    if (fc_ray_body(&hit, &r->ray, r->search->scene->bodies + slot, r->limit)) keep_hit(r, &hit);
    return r->limit;
}

static float keep_each_part(void *context, uint32_t slot) {
    ray_search *r = context;
    r->slot = slot;
    fc_ray_each_part(&r->ray, r->search->scene->bodies + slot, r->limit, keep_hit, r);
    return r->limit;
}

fc_status fc_search_ray_all(const fc_search *search, fc_vec origin, fc_vec direction, float limit,
                            bool every_part) {
    search->queries->spare_hits.count = 0;
    ray_search r;
    walk(&r, search, origin, direction, limit, every_part ? keep_each_part : keep_each_body);
    return r.out_of_memory ? FC_OUT_OF_MEMORY : fc_sort_hits(search->queries, search->scene->end);
}
