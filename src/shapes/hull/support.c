/* A hull's farthest corner in a direction, and its bounds. */
#include "shapes/hull/hull.h"

/* A walk leaves at most three nodes waiting on each level, and 2^31 corners need 14 levels. */
#define MAX_WAITING 48

/* The best corner so far in each lane: how far it reaches, and its block. */
typedef struct leaders {
    f4 reach;
    i4 block;
} leaders;

FC_INLINE leaders scan(leaders best, const fc_hull *hull, wvec direction, uint32_t first,
                       uint32_t end) {
    i4 block = i4_splat((int32_t)first);
    for (uint32_t i = first; i < end; i++, block += 1) {
        f4 reach = wvec_dot(hull->blocks[i], direction);
        best.block = i4_max(best.block & (reach <= best.reach), block & (reach > best.reach));
        best.reach = f4_max(best.reach, reach);
    }
    return best;
}

/* Depth first, the most promising box first. A box's reach is summed in the same order as a
 * corner's, so rounding never puts it below a corner inside it: the result is that of a full scan.
 * Climbing from corner to corner would be quicker on a ball, but can stop short on rounded input.
 */
static leaders search_tree(leaders best, const fc_hull *hull, wvec direction) {
    struct {
        uint32_t node;
        float reach;
    } waiting[MAX_WAITING];
    uint32_t count = 1, block_count = (hull->vertex_count + 3) / 4;
    float best_reach = -INFINITY;
    waiting[0].node = 0;
    waiting[0].reach = INFINITY;
    while (count > 0) {
        uint32_t node = waiting[--count].node;
        if (waiting[count].reach <= best_reach) continue;
        if (node >= hull->node_count) {
            uint32_t first =
                fc_minu((node - hull->node_count) * FC_HULL_LEAF_BLOCKS, block_count - 1);
            best = scan(best, hull, direction, first,
                        fc_minu(first + FC_HULL_LEAF_BLOCKS, block_count));
            best_reach = f4_greatest(best.reach)[0];
            continue;
        }
        wvec farthest;
        FC_EACH_AXIS(k) {
            farthest.at[k] = f4_select(direction.at[k] < 0, hull->nodes[node].min.at[k],
                                       hull->nodes[node].max.at[k]);
        }
        f4 reach = wvec_dot(farthest, direction);
        uint32_t greatest = fc_lowest_bit(i4_bits(reach == f4_greatest(reach)) | 8);
        for (uint32_t i = 1; i <= 4; i++) {
            uint32_t lane = (greatest + i) % 4;
            waiting[count].node = 4 * node + lane + 1;
            waiting[count].reach = reach[lane];
            count += reach[lane] > best_reach;
        }
    }
    return best;
}

uint32_t fc_hull_support(const fc_hull *hull, fc_vec direction) {
    leaders best = {f4_splat(-INFINITY), i4_splat(0)};
    if (hull->node_count > 0) {
        best = search_tree(best, hull, wvec_splat(direction));
    } else {
        best = scan(best, hull, wvec_splat(direction), 0, (hull->vertex_count + 3) / 4);
    }
    i4 index = (best.block * 4 + (i4){0, 1, 2, 3}) & (best.reach == f4_greatest(best.reach));
    index = i4_max(index, (i4)F4_SHUFFLE(index, index, 2, 3, 0, 1));
    return fc_minu(fc_maxu((uint32_t)index[0], (uint32_t)index[1]), hull->vertex_count - 1);
}

FC_STEP fc_aabb bounds_by_supports(const fc_hull *hull, const fc_rot *rotation) {
    fc_aabb box = fc_aabb_empty();
    fc_mat turn = fc_rot_matrix(*rotation), rows = fc_mat_transpose(turn);
    for (int i = 0; i < 2 * FC_DIM; i++) {
        uint32_t corner = fc_hull_support(hull, fc_scale(rows.col[i / 2], i % 2 ? -1 : 1));
        fc_vec turned = fc_mat_apply(turn, hull->vertices[corner]);
        box = fc_aabb_make(fc_min(box.min, turned), fc_max(box.max, turned));
    }
    return box;
}

/* Lane k is the least lane of rows.at[k]; the other lanes are as fc_aabb_store takes them. */
FC_INLINE f4 least_of_each(wvec rows) {
    f4 x = rows.at[0], y = rows.at[1];
    f4 xy = f4_min(F4_SHUFFLE(x, y, 0, 4, 1, 5), F4_SHUFFLE(x, y, 2, 6, 3, 7));
#if FC_DIM == 3
    f4 z = rows.at[2], zero = f4_splat(0);
    z = f4_min(F4_SHUFFLE(z, zero, 0, 4, 1, 5), F4_SHUFFLE(z, zero, 2, 6, 3, 7));
    return f4_min(F4_SHUFFLE(xy, z, 0, 1, 4, 5), F4_SHUFFLE(xy, z, 2, 3, 6, 7));
#else
    return f4_min(xy, F4_SHUFFLE(xy, xy, 2, 3, 0, 1));
#endif
}

fc_aabb fc_hull_bounds(const fc_hull *hull, const fc_rot *rotation) {
    /* One scan serves all the axes, so it stays ahead of the tree for longer. */
    if (hull->vertex_count > 8 * FC_HULL_SCAN_VERTICES) return bounds_by_supports(hull, rotation);
    wrot spread;
    FC_UNROLL for (size_t k = 0; k < sizeof *rotation / sizeof(float); k++) spread.at[k] =
        f4_splat(rotation->raw[k]);
    wmat turn = wrot_matrix(spread);
    wvec low = wmat_apply(turn, hull->blocks[0]), high = low;
    for (uint32_t i = 1; i < (hull->vertex_count + 3) / 4; i++) {
        wvec turned = wmat_apply(turn, hull->blocks[i]);
        FC_EACH_AXIS(k) {
            low.at[k] = f4_min(low.at[k], turned.at[k]);
            high.at[k] = f4_max(high.at[k], turned.at[k]);
        }
    }
    fc_aabb box;
    fc_aabb_store(&box, least_of_each(low), 0 - least_of_each(wvec_negate(high)));
    return box;
}
