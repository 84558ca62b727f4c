/* A walk of a tree by distance from a box, which hands out one item at a time:
 *
 *     fc_bvh_near_walk walk;
 *     fc_bvh_near_start(&walk, tree, &box);
 *     for (uint32_t item; fc_bvh_near_next(&walk, nearest, &item);) nearest = ...;
 */
#pragma once

#include <float.h>

#include "base/bvh.h"

/* A gap is rounded some four times, by half a step each. Twice that is allowed for. */
#define FC_BVH_GAP_SLACK (4 * FLT_EPSILON)

typedef struct fc_bvh_near_walk {
    wvec min, max;
    const fc_bvh_node *nodes;
    uint32_t count;
    struct {
        uint32_t child;
        float gap;
    } stack[FC_BVH_STACK];
} fc_bvh_near_walk;

/* The box must be finite. */
FC_INLINE void fc_bvh_near_start(fc_bvh_near_walk *walk, const fc_bvh *tree, const fc_aabb *box) {
    walk->min = wvec_splat(box->min);
    walk->max = wvec_splat(box->max);
    walk->nodes = tree->nodes.items;
    walk->count = tree->nodes.count != 0;
    walk->stack[0].child = 0;
    walk->stack[0].gap = 0;
}

/* The gap to each child's box, and never more. */
FC_INLINE f4 fc_bvh_gaps(const fc_bvh_near_walk *walk, const fc_bvh_node *node) {
    f4 sum = f4_splat(0);
    FC_EACH_AXIS(k) {
        f4 gap = f4_max(node->min.at[k] - walk->max.at[k], walk->min.at[k] - node->max.at[k]);
        gap = f4_max(f4_splat(0), gap);
        sum += gap * gap;
    }
    return f4_sqrt(f4_min(sum, f4_splat(FLT_MAX))) * (1 - FC_BVH_GAP_SLACK);
}

/* The next item whose box is within `limit`, nearer ones first as a rule; false when there is none.
 * `limit` may be infinite, and may shrink from call to call. */
FC_INLINE bool fc_bvh_near_next(fc_bvh_near_walk *walk, float limit, uint32_t *item) {
    while (walk->count) {
        uint32_t first = --walk->count, child = walk->stack[first].child;
        if (walk->stack[first].gap > limit) continue;
        if (child & FC_BVH_LEAF) {
            *item = child ^ FC_BVH_LEAF;
            return true;
        }
        const fc_bvh_node *node = walk->nodes + child;
        float gaps[4];
        f4_store(gaps, fc_bvh_gaps(walk, node));
        for (uint32_t lane = 0; lane < 4; lane++) {
            if (node->child[lane] == FC_BVH_UNUSED || gaps[lane] > limit) continue;
            uint32_t at = walk->count++;
            for (; at > first && walk->stack[at - 1].gap < gaps[lane]; at--)
                walk->stack[at] = walk->stack[at - 1];
            walk->stack[at].child = node->child[lane];
            walk->stack[at].gap = gaps[lane];
        }
    }
    return false;
}
