/* Queries over all the bodies of a scene. */
#pragma once

#include "base/sort.h"
#include "narrow/level/concave.h"
#include "query/cast.h"
#include "query/index.h"

/* What a world keeps for its queries, so that they allocate nothing once warm. All zeros at first.
 */
typedef struct fc_queries {
    /* Setting. */
    fc_ignore_list ignored;

    /* Cache. */
    fc_index index;

    /* Scratch, and the last query's result. */
    FC_LIST(fc_hit) hits, spare_hits;
    fc_index_list slots;
    fc_sort_list order, spare;
    fc_concave concave;
    fc_manifold_list manifolds;
} fc_queries;

void fc_queries_free(fc_queries *queries);

/* What one query looks at. Its index must have been prepared. */
typedef struct fc_search {
    fc_queries *queries;
    const fc_scene *scene;
    fc_query_filter filter;
} fc_search;

#define FC_MISS ((fc_hit){.body = FC_NONE, .distance = INFINITY})

/* The direction must not be zero. */
fc_hit fc_search_ray(const fc_search *search, fc_vec origin, fc_vec direction, float limit);
void fc_search_rays(const fc_search *search, const fc_ray_batch *batch);

fc_hit fc_search_nearest(const fc_search *search, fc_vec point, float limit);
fc_status fc_search_cast(fc_hit *hit, const fc_search *search, const fc_body *body,
                         fc_vec translation);

/* These fill queries->hits, nearest first. */
fc_status fc_search_ray_all(const fc_search *search, fc_vec origin, fc_vec direction, float limit,
                            bool every_part);
fc_status fc_search_cast_all(const fc_search *search, const fc_body *body, fc_vec translation);

/* These fill queries->slots. */
fc_status fc_search_point(const fc_search *search, fc_vec point);
fc_status fc_search_bounds(const fc_search *search, const fc_aabb *box);
fc_status fc_search_overlaps(const fc_search *search, const fc_body *body);

/* Fills queries->hits from queries->spare_hits, by distance, slot and part. Of the hits on one
 * part, only the nearest is kept. */
fc_status fc_sort_hits(fc_queries *queries, uint32_t slot_end);

/* The deepest overlap of two bodies, with the normal that leads `body` out of `other`. Its depth is
 * negative if there is none. The one-way parts of `other` are left out. */
typedef struct fc_overlap {
    float depth;
    fc_vec normal;
    fc_vec point; /* on `other` */
    uint32_t part;
} fc_overlap;

fc_status fc_deepest_overlap(fc_overlap *overlap, fc_queries *queries, const fc_body *body,
                             const fc_body *other);

FC_INLINE fc_hit fc_hit_make(uint32_t body, uint32_t part, float distance, fc_vec point,
                             fc_vec normal) {
    fc_hit hit = {.body = body, .part = part, .distance = distance};
    fc_vec_store(hit.point, point);
    fc_vec_store(hit.normal, fc_plain_zeros(normal));
    return hit;
}
