/* Finds the points within a fixed radius of one another, exactly as float64 would. */
#pragma once

#include "base/bvh.h"

/* A child of a node of the tree, leaf or not. Branch 4 * node + lane is that lane of that node. */
typedef struct fc_branch {
    uint32_t size;                   /* its points; 0 if the lane is unused */
    uint32_t node;                   /* the one below it, or FC_NONE for a leaf */
    uint32_t first_block, end_block; /* a leaf's points */
} fc_branch;

/* All zeros at first. */
typedef struct fc_point_index {
    fc_bvh tree;
    FC_LIST(fc_branch) branches;
    FC_LIST(wvec) blocks; /* four points each, leaf after leaf; spare lanes are infinitely far */
    fc_index_list ids;    /* by 4 * block + lane: the point's index in the input */
    double radius;
    /* Offsets are multiplied by `scale`, so that their squares neither vanish nor overflow near the
     * radius. A squared length up to `inner` is surely within it, and one above `outer` is not. */
    float scale, inner, outer;
    fc_aabb_list boxes;
    fc_bvh_scratch scratch;
} fc_point_index;

/* The radius is above zero. False when memory ran out. */
bool fc_point_index_build(fc_point_index *index, const fc_vec *points, uint32_t count,
                          double radius);
void fc_point_index_free(fc_point_index *index);

/* Bit i is set if a leaf's point i is at most the radius from `point`. */
uint32_t fc_leaf_neighbours(const fc_point_index *index, const fc_branch *leaf, fc_vec point);

FC_INLINE fc_vec fc_leaf_point(const fc_point_index *index, const fc_branch *leaf, uint32_t i) {
    return wvec_lane(&index->blocks.items[leaf->first_block + i / 4], i % 4);
}

FC_INLINE uint32_t fc_leaf_id(const fc_point_index *index, const fc_branch *leaf, uint32_t i) {
    return index->ids.items[4 * leaf->first_block + i];
}

FC_INLINE f4 fc_scaled_length2(const fc_point_index *index, wvec offset) {
    offset = wvec_scale(offset, f4_splat(index->scale));
    return wvec_dot(offset, offset);
}

/* The lanes of a node that may have a point within the radius of the box from `min` to `max`. */
FC_INLINE uint32_t fc_lanes_near(const fc_point_index *index, uint32_t node, wvec min, wvec max) {
    const fc_bvh_node *boxes = &index->tree.nodes.items[node];
    wvec gap;
    FC_EACH_AXIS(k) {
        f4 apart = f4_max(boxes->min.at[k] - max.at[k], min.at[k] - boxes->max.at[k]);
        gap.at[k] = f4_max(apart, f4_splat(0));
    }
    return i4_bits(fc_scaled_length2(index, gap) <= index->outer);
}

/* Of the used lanes of a node, those whose points are all surely within the radius of `point`. */
FC_INLINE uint32_t fc_lanes_within(const fc_point_index *index, uint32_t node, wvec point) {
    const fc_bvh_node *boxes = &index->tree.nodes.items[node];
    wvec reach;
    FC_EACH_AXIS(k)
    reach.at[k] = f4_max(boxes->max.at[k] - point.at[k], point.at[k] - boxes->min.at[k]);
    return i4_bits(fc_scaled_length2(index, reach) <= index->inner);
}
