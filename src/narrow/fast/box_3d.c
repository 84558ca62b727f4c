/* Box against box: the fifteen separating axes, in A's frame. */
#include "narrow/fast/box_patch.h"
#include "narrow/fast/lanes.h"
#include "narrow/fast/primitives.h"

/* An edge axis must beat the faces by this share of the tolerance. Between resting boxes several of
 * them all but equal the face's, and the normal would flicker. */
#define FACE_BIAS 0.1f

/* Edges whose cross product is shorter than the root of this are parallel, and give no axis. */
#define PARALLEL_SINE2 1e-14f

/* Pairs are tested this many at a time, and those that touch are then clipped in full lanes. */
#define RANGE 256u

typedef struct relative {
    wmat turn; /* B's axes */
    wvec offset, half_a, half_b;
} relative;

/* Axes 0 to 2 are A's faces, 3 to 5 B's, and 6 + 3 * j + i is A's axis i across B's axis j. */
typedef struct least_axis {
    f4 overlap;
    i4 index;
} least_axis;

FC_INLINE void consider(least_axis *least, f4 overlap, int index) {
    least->index = i4_max(least->index, (overlap < least->overlap) & index);
    least->overlap = f4_min(least->overlap, overlap);
}

FC_INLINE least_axis least_face(const relative *r) {
    wmat spread;
    FC_EACH_AXIS(j) spread.column[j] = wvec_abs(r->turn.column[j]);
    wvec on_a = wvec_sub(wvec_add(r->half_a, wmat_apply(spread, r->half_b)), wvec_abs(r->offset));
    wvec on_b = wvec_sub(wvec_add(r->half_b, wmat_unapply(spread, r->half_a)),
                         wvec_abs(wmat_unapply(r->turn, r->offset)));
    least_axis least = {on_a.at[0], i4_splat(0)};
    FC_UNROLL for (int k = 1; k < 6; k++) consider(&least, k < 3 ? on_a.at[k] : on_b.at[k - 3], k);
    return least;
}

/* B's reach comes from true cross products of its axes. The usual shortcut, that each equals the
 * third axis, is off by a rounding step, which for nearly parallel edges is the whole answer. */
FC_INLINE least_axis least_edge(const relative *r) {
    wvec crossed[3];
    FC_EACH_AXIS(j) {
        crossed[j] = wvec_abs(wvec_cross(r->turn.column[(j + 1) % 3], r->turn.column[(j + 2) % 3]));
    }
    least_axis least = {f4_splat(INFINITY), i4_splat(0)};
    FC_EACH_AXIS(j) FC_EACH_AXIS(i) {
        int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        f4 x = r->turn.column[j].at[i1], y = r->turn.column[j].at[i2];
        f4 overlap = r->half_a.at[i1] * f4_abs(y) + r->half_a.at[i2] * f4_abs(x) +
                     r->half_b.at[j1] * crossed[j2].at[i] + r->half_b.at[j2] * crossed[j1].at[i] -
                     f4_abs(r->offset.at[i2] * x - r->offset.at[i1] * y);
        f4 sine2 = x * x + y * y;
        f4 parallel = (f4)(sine2 < PARALLEL_SINE2); /* NaN, which is never the least */
        consider(&least, (f4)((i4)(overlap / f4_sqrt(sine2)) | (i4)parallel), 6 + 3 * j + i);
    }
    return least;
}

/* The unit axis with this index, from A toward B. */
FC_INLINE wvec axis_of(const relative *r, i4 index) {
    i4 is_edge = index >= 6;
    i4 j = i4_select(is_edge, -(index >= 9) - (index >= 12), index - 3);
    i4 i = index - (is_edge & (6 + 3 * j));
    wvec of_a, of_b = wvec_select(j == 0, r->turn.column[0],
                                  wvec_select(j == 1, r->turn.column[1], r->turn.column[2]));
    FC_EACH_AXIS(k) of_a.at[k] = f4_keep(i == k, f4_splat(1));
    wvec axis = wvec_select(is_edge, wvec_cross(of_a, of_b), wvec_select(index < 3, of_a, of_b));
    f4 length = f4_flip(f4_sqrt(wvec_dot(axis, axis)), f4_sign(wvec_dot(axis, r->offset)));
    return wvec_scale(axis, 1 / length);
}

/* Appends the pairs that no axis separates, and returns how many. */
FC_INLINE uint32_t test_four(fc_pair *pairs, fc_box_axis *axes, const wpair *w) {
    wmat turn_a = wrot_matrix(w->a.rotation), turn_b = wrot_matrix(w->b.rotation);
    relative r = {.offset = wmat_unapply(turn_a, w->offset), w->a.half, w->b.half};
    FC_EACH_AXIS(j) r.turn.column[j] = wmat_unapply(turn_a, turn_b.column[j]);
    least_axis face = least_face(&r), edge = least_edge(&r);
    i4 by_edge = edge.overlap < face.overlap - FACE_BIAS * w->tolerance;
    f4 overlap = f4_select(by_edge, edge.overlap, face.overlap), rows[4];
    wvec axis = axis_of(&r, i4_select(by_edge, edge.index, face.index));
    wvec_rows(rows, wmat_apply(turn_a, axis), overlap, i4_splat(0));

    uint32_t near = i4_bits(overlap >= -w->margin) & w->live, count = 0;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        pairs[count] = w->pairs[lane];
        f4_store(axes + count, rows[lane]);
        count += near >> lane & 1;
    }
    return count;
}

void fc_collide_boxes(fc_batch *batch) {
    const fc_body *bodies = batch->bodies;
    for (uint32_t start = 0; start < batch->count; start += RANGE) {
        fc_pair pairs[RANGE + 4];
        fc_box_axis axes[RANGE + 4];
        uint32_t count = 0, end = fc_minu(batch->count, start + RANGE);
        for (uint32_t i = start; i < end; i += 4) {
            wpair w = wpair_gather(bodies, batch->pairs + i, end - i);
            count += test_four(pairs + count, axes + count, &w);
        }
        for (uint32_t i = count; i % 4; i++) {
            pairs[i] = pairs[count - 1];
            axes[i] = axes[count - 1];
        }
        fc_clip_boxes(batch, pairs, axes, count);
    }
}
