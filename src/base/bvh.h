/* A bounding-volume tree with four children a node: the one tree behind static bodies, meshes,
 * queries and the `bvh` broad phase. Walks that give one item at a time are in bvh_walk.h. */
#pragma once

#include "base/aabb.h"
#include "base/wide.h"

#define FC_BVH_LEAF 0x80000000u
#define FC_BVH_UNUSED UINT32_MAX

/* No tree is deeper, whatever its boxes, so a walk needs at most FC_BVH_STACK entries. */
#define FC_BVH_MAX_DEPTH 48
#define FC_BVH_STACK (3 * FC_BVH_MAX_DEPTH + 4)

/* A child is a node's index, FC_BVH_LEAF | an item, or FC_BVH_UNUSED with an empty box. */
typedef struct fc_bvh_node {
    wvec min, max;
    uint32_t child[4];
} fc_bvh_node;

FC_ASSERT_WORD(fc_bvh_node, min, 0, "a ray's walk picks a side by its offset");
FC_ASSERT_WORD(fc_bvh_node, max, 4 * FC_DIM, "a ray's walk picks a side by its offset");

/* All zeros is an empty tree; free it with fc_free(tree.nodes.items). Node 0 is the root, and a
 * node stands before its children. */
typedef struct fc_bvh {
    FC_LIST(fc_bvh_node) nodes;
} fc_bvh;

/* Working room for builds, all zeros at first. Keep it and rebuilds allocate nothing. */
typedef struct fc_bvh_scratch {
    fc_index_list order;       /* after a build: the items, neighbours in space side by side */
    fc_index_list group_start; /* after fc_bvh_build_groups: see there */
    fc_index_list keys, spare;
} fc_bvh_scratch;

void fc_bvh_scratch_free(fc_bvh_scratch *scratch);

/* Builds a tree of `count` items: items[0..count), or 0..count-1 if `items` is null. An item's box
 * is boxes[item], and must be finite. False when memory ran out; the tree is then as it was. */
bool fc_bvh_build(fc_bvh *tree, const fc_aabb *boxes, const uint32_t *items, uint32_t count,
                  fc_bvh_scratch *scratch);

/* The same with working room of its own, for a tree that is seldom rebuilt. */
bool fc_bvh_build_once(fc_bvh *tree, const fc_aabb *boxes, const uint32_t *items, uint32_t count);

/* As fc_bvh_build over boxes 0..count-1, but each leaf is a group of 1 to `group_size` neighbours,
 * such as a packet of triangles. Leaf g holds order.items[group_start.items[g] ..
 * group_start.items[g + 1]) of the scratch, and there are group_start.count - 1 groups. */
bool fc_bvh_build_groups(fc_bvh *tree, const fc_aabb *boxes, uint32_t count, uint32_t group_size,
                         fc_bvh_scratch *scratch);

/* Turns the corners of four boxes into lanes. It overwrites `low` and `high`. */
FC_INLINE void fc_aabbs_to_lanes(wvec *min, wvec *max, f4 low[4], f4 high[4]) {
    f4_transpose(low);
    f4_transpose(high);
    FC_EACH_AXIS(k) {
        min->at[k] = low[k];
        max->at[k] = high[k];
    }
}

/* The box around a node's children. */
FC_INLINE fc_aabb fc_bvh_node_box(const fc_bvh_node *node) {
    f4 low[4] = {{0}}, high[4] = {{0}};
    FC_EACH_AXIS(k) {
        low[k] = node->min.at[k];
        high[k] = node->max.at[k];
    }
    f4_transpose(low);
    f4_transpose(high);
    fc_aabb box;
    fc_aabb_store(&box, f4_min(f4_min(low[0], low[1]), f4_min(low[2], low[3])),
                  f4_max(f4_max(high[0], high[1]), f4_max(high[2], high[3])));
    return box;
}

/* The box around everything; empty for an empty tree. */
FC_INLINE fc_aabb fc_bvh_bounds(const fc_bvh *tree) {
    return tree->nodes.count ? fc_bvh_node_box(tree->nodes.items) : fc_aabb_empty();
}

/* Appends each node's box, for drawing. False when memory ran out. */
bool fc_bvh_list_boxes(const fc_bvh *tree, fc_aabb_list *boxes);

/* Bit i is set if child i overlaps the box from `min` to `max`, which must be finite. */
FC_INLINE uint32_t fc_bvh_overlapping(const fc_bvh_node *node, wvec min, wvec max) {
    i4 hit = i4_splat(-1);
    FC_EACH_AXIS(k) hit &= (node->min.at[k] <= max.at[k]) & (min.at[k] <= node->max.at[k]);
    return i4_bits(hit);
}

/* Takes a batch of results, (a[i], b[i]) for i below `count`. False stops the search. */
typedef bool fc_bvh_report(void *context, const uint32_t *a, const uint32_t *b, uint32_t count);

/* Reports (query, item) wherever boxes[query] overlaps an item, for queries[0..count), or for
 * 0..count-1 if `queries` is null. Much quicker than a walk for each. False if it was stopped. */
bool fc_bvh_query(const fc_bvh *tree, const fc_aabb *boxes, const uint32_t *queries, uint32_t count,
                  fc_bvh_report *report, void *context);

/* Reports each two items that overlap, once, in either order. False if it was stopped. */
bool fc_bvh_self_pairs(const fc_bvh *tree, fc_bvh_report *report, void *context);
