/* The narrow phase for pairs in which a shape is made of parts. */
#pragma once

#include "base/pair.h"
#include "base/sort.h"
#include "narrow/convex.h"

/* Working memory, kept between calls so that a steady frame allocates nothing. All zeros is ready
 * for use. */
typedef struct fc_concave {
    bool with_details; /* for the pair at hand */
    FC_LIST(struct fc_nearby) nearby;
    FC_LIST(struct fc_facet_block) culled;
    fc_index_list lenders;
    FC_LIST(fc_point) points;
    fc_manifold_list found;
    fc_index_list
        next_merged; /* by manifold of `found`: the next that has joined the same leader */
    fc_sort_list order, point_order, spare;
} fc_concave;

typedef struct fc_concave_options {
    float margin;
    uint32_t max_pairs;
    bool with_details; /* see FC_DETAIL_BIT */
} fc_concave_options;

/* Appends the manifolds of any two bodies of which one at least is not convex: ghost-free, merged,
 * and sorted by part. Normals run from `a` to `b`; the slots are not set. Two
 * levels have none. FC_TOO_MANY_PAIRS if the pair has more parts in reach than `max_pairs` allows.
 */
fc_status fc_collide_concave(fc_concave *work, const fc_body *a, const fc_body *b,
                             const fc_concave_options *options, fc_manifold_list *manifolds);

/* Fetches what these pairs will read of a large level. Each has its concave body in `b`; `bounds`
 * is by slot. */
void fc_concave_prefetch(const fc_body *bodies, const fc_aabb *bounds, const fc_pair *pairs,
                         uint32_t count);

/* Whether any two bodies overlap or touch, and if so the first two parts found that do. */
bool fc_concave_overlap(const fc_body *a, const fc_body *b, uint32_t *part_a, uint32_t *part_b);

/* The gap between any two bodies but two levels, and the closest point of each; if they overlap, 0
 * and a point of both. Infinite, with the points unchanged, for a tile map with no solid tile. */
float fc_concave_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b);

void fc_concave_free(fc_concave *work);
