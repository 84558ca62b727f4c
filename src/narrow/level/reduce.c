#include "narrow/level/reduce.h"

#include "narrow/level/lanes.h"

#define EACH_BLOCK(block, work)                                                                    \
    for (fc_point_block * (block) = (work)->point_blocks.items,                                    \
                          *end = (block) + (work)->point_blocks.count;                             \
         (block) < end; (block)++)

bool fc_open_points(fc_concave *work) {
    const uint32_t last = work->points.count - 1;
    if (!FC_RESERVE(work->point_blocks, last / 4 + 1)) return false;
    work->point_blocks.count = last / 4 + 1;
    uint32_t first = 0;
    EACH_BLOCK(block, work) {
        const fc_point *at[4];
        FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
            at[lane] = work->points.items + fc_minu(first + lane, last);
        }
        f4 columns[4];
        f4_gather(columns, at[0], at[1], at[2], at[3]);
        u4 bits = (u4)columns[FC_DIM];
        FC_EACH_AXIS(k) {
            block->position.at[k] = columns[k];
            bits = bits * FC_HASH_FACTOR + (u4)columns[k];
        }
        block->depth = columns[FC_DIM];
        block->id = (u4){at[0]->id, at[1]->id, at[2]->id, at[3]->id};
        block->tie_break = (i4)(bits >> 2);
        block->is_open = i4_splat(-1);
        first += 4;
    }
    return true;
}

/* The best so far in each lane. */
typedef struct contest {
    i4 score, tie_break, index, next;
} contest;

FC_INLINE contest start_contest(void) {
    return (contest){i4_splat(INT32_MIN), i4_splat(INT32_MAX), i4_splat(0), {0, 1, 2, 3}};
}

FC_INLINE void enter(contest *best, const fc_point_block *block, i4 lanes, i4 score) {
    i4 wins_tie = (score == best->score) & (block->tie_break < best->tie_break);
    lanes &= (score > best->score) | wins_tie;
    best->score = i4_select(lanes, score, best->score);
    best->tie_break = i4_select(lanes, block->tie_break, best->tie_break);
    best->index = i4_select(lanes, best->next, best->index);
    best->next += 4;
}

FC_INLINE const fc_point *winner(const contest *best, const fc_concave *work, int32_t *score) {
    i4 greatest = ~i4_least(~best->score), leads = best->score == greatest;
    leads &= best->tie_break == i4_least(i4_select(leads, best->tie_break, i4_splat(INT32_MAX)));
    *score = greatest[0];
    return work->points.items + i4_least(i4_select(leads, best->index, i4_splat(INT32_MAX)))[0];
}

FC_INLINE const fc_point *deepest_point(const fc_concave *work, float least_depth,
                                        float tolerance) {
    f4 depth = f4_splat(-INFINITY);
    EACH_BLOCK(block, work) depth = f4_select(block->is_open, f4_max(depth, block->depth), depth);
    depth = f4_greatest(depth);
    if (depth[0] < least_depth || depth[0] == -INFINITY) return NULL;
    depth = f4_max(depth - FC_EQUAL_DEPTH * tolerance, f4_splat(least_depth));
    contest best = start_contest();
    EACH_BLOCK(block, work) {
        i4 lowness = (i4)(block->id ^ INT32_MAX);
        enter(&best, block, block->is_open & (block->depth >= depth), lowness);
    }
    int32_t score;
    return winner(&best, work, &score);
}

/* What points would add to those kept: the square of a length to one, twice an area to more. */
typedef struct spread {
    wvec first;
#if FC_DIM == 3
    uint32_t count;
    wvec outward[3]; /* at right angles to each side, and as long */
    f4 far_offset;   /* of the side that `first` is not on */
#endif
} spread;

FC_INLINE void measure_spread(spread *kept, const fc_manifold *m) {
    fc_vec a = m->points[0].position;
    kept->first = wvec_splat(a);
#if FC_DIM == 3
    kept->count = m->point_count;
    if (m->point_count == 1) return;
    /* Two points are a triangle with no area, whose sides lead both ways. */
    fc_vec b = fc_sub(m->points[1].position, a);
    fc_vec c = fc_sub(m->points[m->point_count - 1].position, a);
    fc_vec up = fc_scale(m->normal, copysignf(1, fc_dot(m->normal, fc_cross(b, c))));
    fc_vec far = fc_cross(fc_sub(c, b), up);
    kept->outward[0] = wvec_splat(fc_cross(b, up));
    kept->outward[1] = wvec_splat(fc_cross(up, c));
    kept->outward[2] = wvec_splat(far);
    kept->far_offset = f4_splat(fc_dot(far, b));
#endif
}

FC_INLINE f4 gain(const spread *kept, wvec points) {
    points = wvec_sub(points, kept->first);
#if FC_DIM == 3
    if (kept->count > 1) {
        f4 near = f4_max(wvec_dot(kept->outward[0], points), wvec_dot(kept->outward[1], points));
        return f4_max(near, wvec_dot(kept->outward[2], points) - kept->far_offset);
    }
#endif
    return wvec_dot(points, points);
}

/* The point that adds most, once each is marked down by its id. */
FC_INLINE const fc_point *widest_point(float *most, const fc_manifold *manifold,
                                       const fc_concave *work, float least_depth) {
    const float per_id = (FC_RIVAL - 1) / (float)INT32_MAX;
    spread kept;
    measure_spread(&kept, manifold);
    contest best = start_contest();
    EACH_BLOCK(block, work) {
        f4 added = gain(&kept, block->position) * (1 - per_id * f4_from_i4((i4)(block->id >> 1)));
        enter(&best, block, block->is_open & (block->depth >= least_depth),
              (i4)f4_max(f4_splat(0), added));
    }
    int32_t score;
    const fc_point *point = winner(&best, work, &score);
    *most = fc_float_of_bits((uint32_t)score);
    return point;
}

bool fc_reduce_points(fc_manifold *manifold, const fc_concave *work, float least_depth,
                      float tolerance) {
    const fc_point *point = deepest_point(work, least_depth, tolerance);
    if (!point) return false;
    fc_manifold_start(manifold, point);
    float least_gain = tolerance * tolerance;
    while (manifold->point_count < fc_minu(work->points.count, FC_MAX_POINTS)) {
        float added;
        point = widest_point(&added, manifold, work, least_depth);
        if (!(added > least_gain)) break;
        if (manifold->point_count == 1) least_gain = fc_least_area(added, tolerance);
        fc_manifold_add(manifold, *point);
    }
    return true;
}

void fc_close_points(fc_concave *work, const fc_manifold *manifold, float distance) {
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        const wvec kept = wvec_splat(manifold->points[k].position);
        EACH_BLOCK(block, work) {
            wvec offset = wvec_sub(block->position, kept);
            block->is_open &= wvec_dot(offset, offset) > distance * distance;
        }
    }
}
