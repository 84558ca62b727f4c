/* The narrow phase for pairs in which a shape is made of parts. */
#pragma once

#include "base/pair.h"
#include "base/sort.h"
#include "narrow/convex.h"
#include "narrow/level/verdicts.h"

/* Working memory, kept between calls so that a steady frame allocates nothing. All zeros is ready
 * for use. */
typedef struct fc_concave {
    bool with_details; /* for the pair at hand */
    FC_LIST(struct fc_nearby_group) nearby;
    FC_LIST(struct fc_facet_block) culled;
    fc_pair_list hits;
    fc_index_list listed; /* what the block lists point into */
    FC_LIST(fc_point) points;
    FC_LIST(struct fc_point_block) point_blocks;
    fc_manifold_list found;
    fc_index_list
        next_merged; /* by manifold of `found`: the next that has joined the same leader */
    fc_sort_list order, spare;
} fc_concave;

/* The blocks of a mesh or a chain that reach into a box of its own frame. */
typedef struct fc_block_list {
    fc_aabb box;
    uint32_t *items;
    uint32_t count;
} fc_block_list;

typedef struct fc_concave_options {
    const fc_block_list *blocks; /* of the pair's level, which spare a search; may be null */
    float margin;
    uint32_t max_pairs;
    bool with_details;           /* see FC_DETAIL_BIT */
    bool general;                /* use no kernels for a compound's children */
    const fc_verdicts *verdicts; /* null makes one-way parts solid from all sides */
} fc_concave_options;

/* However low max_pairs is, one pair may have this many parts in reach: they are not results. */
FC_INLINE uint32_t fc_part_limit(uint32_t max_pairs) { return fc_maxu(max_pairs, 65536u); }

/* Appends the manifolds of any two bodies of which one at least is not convex: ghost-free, merged,
 * and sorted by part. Normals run from `a` to `b`; the slots are not set. Two
 * levels have none. FC_TOO_MANY_PAIRS if the pair has more parts in reach than `max_pairs` allows.
 */
fc_status fc_collide_concave(fc_concave *work, const fc_body *a, const fc_body *b,
                             const fc_concave_options *options, fc_manifold_list *manifolds);

#define FC_MOST_LISTS 64u

/* Makes a list for each of up to FC_MOST_LISTS boxes of the world, grown by their margins. The
 * lists hold until the next call. They are empty, with empty boxes, if the body is no mesh or
 * chain. */
fc_status fc_list_blocks(fc_concave *work, fc_block_list *lists, const fc_body *level,
                         const fc_aabb *boxes, const float *margins, uint32_t count);

/* Whether any two bodies overlap or touch, and if so the first two parts found that do. */
bool fc_concave_overlap(const fc_body *a, const fc_body *b, uint32_t *part_a, uint32_t *part_b);

/* The gap between any two bodies but two levels, and the closest point of each; if they overlap, 0
 * and a point of both. Infinite, with the points unchanged, for a tile map with no solid tile. */
float fc_concave_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b);

void fc_concave_free(fc_concave *work);
