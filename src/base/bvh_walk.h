/* Walks of a tree that hand out one item at a time:
 *
 *     fc_bvh_ray_walk walk;
 *     fc_bvh_ray_start(&walk, tree, origin, direction, FC_VEC_ZERO);
 *     for (uint32_t item; fc_bvh_ray_next(&walk, nearest, &item);) nearest = ...;
 */
#pragma once

#include <float.h>

#include "base/bvh.h"

typedef struct fc_bvh_box_walk {
    wvec min, max;
    const fc_bvh_node *nodes;
    uint32_t count;
    uint32_t stack[FC_BVH_STACK];
} fc_bvh_box_walk;

FC_INLINE void fc_bvh_box_start(fc_bvh_box_walk *walk, const fc_bvh *tree, const fc_aabb *box) {
    /* An endless box would overlap the empty boxes of unused children. */
    FC_EACH_AXIS(k) {
        walk->min.at[k] = f4_splat(fc_maxf(box->min.raw[k], -FLT_MAX));
        walk->max.at[k] = f4_splat(fc_minf(box->max.raw[k], FLT_MAX));
    }
    walk->nodes = tree->nodes.items;
    walk->count = tree->nodes.count != 0;
    walk->stack[0] = 0;
}

/* The next item whose box overlaps; false when there is none. */
FC_INLINE bool fc_bvh_box_next(fc_bvh_box_walk *walk, uint32_t *item) {
    while (walk->count) {
        uint32_t child = walk->stack[--walk->count];
        if (child & FC_BVH_LEAF) {
            *item = child ^ FC_BVH_LEAF;
            return true;
        }
        const fc_bvh_node *node = &walk->nodes[child];
        uint32_t hits = fc_bvh_overlapping(node, walk->min, walk->max);
        i4_store(walk->stack + walk->count, i4_compress(i4_load(node->child), hits));
        walk->count += fc_count_bits(hits);
    }
    return false;
}

/* A slab's distance is rounded four times, by half a step each. Twice that is allowed for. */
#define FC_BVH_RAY_SLACK (4 * FLT_EPSILON)

typedef struct fc_bvh_ray_walk {
    wvec entry_origin, exit_origin, entry_scale, exit_scale;
    uint32_t entry_side[FC_DIM], exit_side[FC_DIM]; /* byte offsets in a node: its min or its max */
    const fc_bvh_node *nodes;
    uint32_t count;
    struct {
        uint32_t child;
        float entry;
    } stack[FC_BVH_STACK];
} fc_bvh_ray_walk;

/* Walks the same path again, through another tree. */
FC_INLINE void fc_bvh_ray_restart(fc_bvh_ray_walk *walk, const fc_bvh *tree) {
    walk->nodes = tree->nodes.items;
    walk->count = tree->nodes.count != 0;
    walk->stack[0].child = 0;
    walk->stack[0].entry = 0;
}

/* Sweeps a box of half extents `half` (zero for a ray) along origin + t * direction, from t = 0.
 * The direction may have any length, zero included. */
FC_INLINE void fc_bvh_ray_start(fc_bvh_ray_walk *walk, const fc_bvh *tree, fc_vec origin,
                                fc_vec direction, fc_vec half) {
    FC_EACH_AXIS(k) {
        float scale = 1 / direction.raw[k], from = origin.raw[k], reach = half.raw[k];
        bool backward = scale < 0;
        if (reach > 0) reach += (fabsf(from) + reach) * FC_BVH_RAY_SLACK;
        reach = copysignf(reach, scale);
        walk->entry_origin.at[k] = f4_splat(from + reach);
        walk->exit_origin.at[k] = f4_splat(from - reach);
        walk->entry_scale.at[k] = f4_splat(scale * (1 - FC_BVH_RAY_SLACK));
        walk->exit_scale.at[k] = f4_splat(scale * (1 + FC_BVH_RAY_SLACK));
        walk->entry_side[k] = (uint32_t)(k * sizeof(f4) + backward * sizeof(wvec));
        walk->exit_side[k] = (uint32_t)(k * sizeof(f4) + !backward * sizeof(wvec));
    }
    fc_bvh_ray_restart(walk, tree);
}

/* Bit i is set if child i is reached by `limit`, which is then at (*entry)[i]. A ray that lies in a
 * box's side gives 0 * infinity, and f4_max and f4_min skip that NaN, so touching counts. */
FC_INLINE uint32_t fc_bvh_ray_test(const fc_bvh_ray_walk *walk, const fc_bvh_node *node, f4 limit,
                                   f4 *entry) {
    f4 first = f4_splat(0), last = limit;
    FC_EACH_AXIS(k) {
        f4 entry_side = f4_load((const char *)node + walk->entry_side[k]);
        f4 exit_side = f4_load((const char *)node + walk->exit_side[k]);
        first = f4_max(first, (entry_side - walk->entry_origin.at[k]) * walk->entry_scale.at[k]);
        last = f4_min(last, (exit_side - walk->exit_origin.at[k]) * walk->exit_scale.at[k]);
    }
    *entry = first;
    return i4_bits(first <= last);
}

/* The next item whose box is reached at a t of at most `limit`, nearer ones first as a rule; false
 * when there is none. `limit` may be infinite, and may shrink from call to call. */
FC_INLINE bool fc_bvh_ray_next(fc_bvh_ray_walk *walk, float limit, uint32_t *item) {
    f4 limits = f4_splat(fc_minf(limit, FLT_MAX));
    uint32_t count = walk->count;
    while (count) {
        count--;
        if (walk->stack[count].entry > limit) continue;
        uint32_t child = walk->stack[count].child;
        while (!(child & FC_BVH_LEAF)) {
            const fc_bvh_node *node = &walk->nodes[child];
            f4 entries;
            uint32_t hits = fc_bvh_ray_test(walk, node, limits, &entries);
            if (!hits) break;
            float entry[4];
            f4_store(entry, entries);
            uint32_t nearest = fc_lowest_bit(hits);
            for (hits &= hits - 1; hits; hits &= hits - 1) {
                uint32_t lane = fc_lowest_bit(hits);
                uint32_t farther = entry[lane] < entry[nearest] ? nearest : lane;
                nearest ^= lane ^ farther;
                walk->stack[count].child = node->child[farther];
                walk->stack[count++].entry = entry[farther];
            }
            child = node->child[nearest];
        }
        /* A path that has overflowed float meets every box, an empty one too. */
        if ((child & FC_BVH_LEAF) && child != FC_BVH_UNUSED) {
            walk->count = count;
            *item = child ^ FC_BVH_LEAF;
            return true;
        }
    }
    walk->count = 0;
    return false;
}
