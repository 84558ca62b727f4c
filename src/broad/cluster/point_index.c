#include "broad/cluster/point_index.h"

#include <float.h>

/* A leaf's points are the bits of one word. */
enum { LEAF_SIZE = 32 };

/* A squared length in float32 is off by at most seven half steps. This is over twice that. */
#define ROUNDING_BAND (8 * FLT_EPSILON)

/* Finite in float32, and enough to lift the least float32 to where its square is a normal one. */
#define MAX_SCALE 1e30

static void fill_leaf(fc_point_index *index, fc_branch *leaf, const fc_vec *points,
                      uint32_t group) {
    const uint32_t *start = index->scratch.group_start.items + group;
    const uint32_t *ids = index->scratch.order.items + start[0];
    uint32_t size = start[1] - start[0], first = index->blocks.count;
    *leaf = (fc_branch){size, FC_NONE, first, first + (size + 3) / 4};
    index->blocks.count = leaf->end_block;
    wvec *blocks = index->blocks.items + first;
    blocks[(size - 1) / 4] = wvec_splat(fc_fill(INFINITY));
    for (uint32_t i = 0; i < size; i++) {
        wvec_set_lane(&blocks[i / 4], i % 4, points[ids[i]]);
        index->ids.items[4 * first + i] = ids[i];
    }
}

bool fc_point_index_build(fc_point_index *index, const fc_vec *points, uint32_t count,
                          double radius) {
    index->radius = radius;
    index->scale = (float)(radius * MAX_SCALE > 1 ? 1 / radius : MAX_SCALE);
    float limit = (float)(radius * index->scale * radius * index->scale);
    index->inner = limit * (1 - ROUNDING_BAND);
    index->outer = limit * (1 + ROUNDING_BAND);

    if (!FC_RESERVE(index->boxes, count)) return false;
    for (uint32_t i = 0; i < count; i++) index->boxes.items[i] = fc_aabb_make(points[i], points[i]);
    if (!fc_bvh_build_groups(&index->tree, index->boxes.items, count, LEAF_SIZE, &index->scratch))
        return false;
    uint32_t blocks = count / 4 + index->scratch.group_start.count;
    index->branches.count = 4 * index->tree.nodes.count;
    index->blocks.count = 0;
    if (!FC_RESERVE(index->branches, index->branches.count) || !FC_RESERVE(index->blocks, blocks) ||
        !FC_RESERVE(index->ids, 4 * (size_t)blocks))
        return false;

    fc_branch *branches = index->branches.items;
    for (uint32_t b = index->branches.count; b-- > 0;) {
        uint32_t child = index->tree.nodes.items[b / 4].child[b % 4];
        branches[b] = (fc_branch){.node = FC_NONE};
        if (child < FC_BVH_LEAF) {
            branches[b].node = child;
            for (uint32_t i = 0; i < 4; i++) branches[b].size += branches[4 * child + i].size;
        } else if (child != FC_BVH_UNUSED) {
            fill_leaf(index, &branches[b], points, child ^ FC_BVH_LEAF);
        }
    }
    return true;
}

static bool is_within(fc_vec a, fc_vec b, double radius) {
    double sum = 0;
    FC_EACH_AXIS(k) {
        double offset = (double)a.raw[k] - b.raw[k];
        sum += offset * offset;
    }
    return sqrt(sum) <= radius;
}

uint32_t fc_leaf_neighbours(const fc_point_index *index, const fc_branch *leaf, fc_vec point) {
    wvec from = wvec_splat(point);
    uint32_t found = 0;
    i4 unsure = {0};
    for (uint32_t block = leaf->end_block; block-- > leaf->first_block;) {
        f4 length2 = fc_scaled_length2(index, wvec_sub(index->blocks.items[block], from));
        i4 near = length2 <= index->outer;
        unsure |= near & (length2 > index->inner);
        found = found << 4 | i4_bits(near);
    }
    for (uint32_t rest = i4_any(unsure) ? found : 0; rest; rest &= rest - 1) {
        uint32_t i = fc_lowest_bit(rest);
        if (!is_within(fc_leaf_point(index, leaf, i), point, index->radius)) found ^= 1u << i;
    }
    return found;
}

void fc_point_index_free(fc_point_index *index) {
    FC_FREE_ALL(index->tree.nodes.items, index->branches.items, index->blocks.items,
                index->ids.items, index->boxes.items);
    fc_bvh_scratch_free(&index->scratch);
}
