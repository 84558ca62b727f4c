/* Four pairs at a time: reading them from a batch, and writing their manifolds back. */
#pragma once

#include "narrow/batch.h"
#include "shapes/wide_body.h"

/* Kernels write manifolds in rows, and collide/report.c and the solver read them so. */
FC_ASSERT_WORD(fc_manifold, normal, 0, "row 0 is the normal and the depth");
FC_ASSERT_WORD(fc_manifold, depth, FC_DIM, "row 0 is the normal and the depth");
FC_ASSERT_WORD(fc_manifold, a, FC_DIM + 1, "the next row is the slots and the parts");
FC_ASSERT_WORD(fc_manifold, b, FC_DIM + 2, "the next row is the slots and the parts");
FC_ASSERT_WORD(fc_manifold, part_a, FC_DIM + 3, "the next row is the slots and the parts");
FC_ASSERT_WORD(fc_manifold, part_b, FC_DIM + 4, "the next row is the slots and the parts");
_Static_assert(sizeof(fc_manifold) % FC_CACHE_LINE == 0, "a list's manifolds share no cache line");
FC_ASSERT_WORD(fc_point, position, 0, "a point's row is its position and depth");
FC_ASSERT_WORD(fc_point, depth, FC_DIM, "a point's row is its position and depth");
FC_ASSERT_WORD(fc_point, id, FC_DIM + 1, "in 2D the id ends that row");

typedef struct wpair {
    const fc_pair *pairs;
    uint32_t live; /* a bit for each lane that is not padding */
    wbody a, b;
    wvec offset; /* from A's position to B's */
    f4 margin, tolerance;
} wpair;

typedef struct wpoint {
    wvec position;
    f4 depth;
    i4 id;
} wpoint;

FC_INLINE f4 wpair_margin(const fc_margins *margins, const fc_pair *p) {
    const float *of = margins->by_slot;
    if (!of) return f4_splat(2 * margins->uniform);
    return (f4){of[p[0].a], of[p[1].a], of[p[2].a], of[p[3].a]} +
           (f4){of[p[0].b], of[p[1].b], of[p[2].b], of[p[3].b]};
}

/* `left` is how many pairs there are from `pairs` on. */
FC_INLINE void wpair_read(wpair *w, const fc_pair_batch *batch, const fc_pair *pairs,
                          uint32_t left) {
    const fc_body *bodies = batch->bodies;
    w->pairs = pairs;
    w->margin = wpair_margin(&batch->margins, pairs);
    w->live = (1u << fc_minu(left, 4)) - 1;
    w->a = wbody_gather((const fc_body *const[]){bodies + pairs[0].a, bodies + pairs[1].a,
                                                 bodies + pairs[2].a, bodies + pairs[3].a});
    w->b = wbody_gather((const fc_body *const[]){bodies + pairs[0].b, bodies + pairs[1].b,
                                                 bodies + pairs[2].b, bodies + pairs[3].b});
    w->offset = wvec_sub(w->b.position, w->a.position);
    w->tolerance = wbody_tolerance(&w->a, &w->b);
}

FC_INLINE wpair wpair_gather(const fc_pair_batch *batch, const fc_pair *pairs, uint32_t left) {
    wpair w; /* not initialised, which in wasm would be a call into the engine */
    wpair_read(&w, batch, pairs, left);
    return w;
}

#if FC_DIM == 3
/* The same as a call, which also gives the rotations of A and B as matrices. It is for kernels so
 * long that they keep all this in memory anyway. */
void fc_load_pairs(wpair *w, wmat turns[2], const fc_pair_batch *batch, const fc_pair *pairs,
                   uint32_t left);
#endif

/* A vector and a depth as four rows. 2D has room for `extra` too. */
FC_INLINE void wvec_rows(f4 rows[4], wvec v, f4 depth, i4 extra) {
    rows[3] = (f4)extra;
    FC_EACH_AXIS(k) rows[k] = v.at[k];
    rows[FC_DIM] = depth;
    f4_transpose(rows);
}

/* Appends the lanes of `hits`, each with its first `counts` of `most` points. The normal runs from
 * A to B. Every lane is written, and those that miss are overwritten, so there is no branch. */
FC_INLINE void wpair_emit(fc_pair_batch *batch, const wpair *w, i4 hits, wvec normal, f4 depth,
                          const wpoint *points, int most, i4 counts) {
    f4 low = f4_load(w->pairs), high = f4_load(w->pairs + 2), zero = f4_splat(0);
    i4 a = (i4)F4_SHUFFLE(low, high, 0, 2, 4, 6), b = (i4)F4_SHUFFLE(low, high, 1, 3, 5, 7);
    f4 heads[4], names[4] = {(f4)i4_min(a, b), (f4)i4_max(a, b), zero, zero};
    wvec_rows(heads, wvec_flip(normal, (a > b) & INT32_MIN), depth, (i4)zero);
    f4_transpose(names);

    uint32_t kept = i4_bits(hits) & w->live;
    fc_manifold *lanes[4], *next = batch->manifolds;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        fc_manifold *m = lanes[lane] = next;
        next += kept >> lane & 1;
        f4_store(m, heads[lane]);
        f4_store(&m->a, names[lane]);
        m->point_count = (uint32_t)counts[lane];
    }
    batch->manifolds = next;
    FC_UNROLL for (int k = 0; k < most; k++) {
        f4 rows[4];
        wvec_rows(rows, points[k].position, points[k].depth, points[k].id);
        FC_UNROLL for (int lane = 0; lane < 4; lane++) {
            f4_store(lanes[lane]->points + k, rows[lane]);
            if (FC_DIM == 3) lanes[lane]->points[k].id = (uint32_t)points[k].id[lane];
        }
    }
}

/* Leaves the lanes of `doubtful` to the general path. */
FC_INLINE void wpair_defer(fc_pair_batch *batch, const wpair *w, i4 doubtful) {
    for (uint32_t lanes = i4_bits(doubtful) & w->live; lanes; lanes &= lanes - 1) {
        *batch->deferred++ = w->pairs[fc_lowest_bit(lanes)];
    }
}

/* A square of a length below this has lost bits to underflow, and gives no direction. */
#define FC_LEAST_LENGTH2 1e-30f

/* Unit vectors whose cross product has a square below this are parallel, to rounding. */
#define FC_PARALLEL_SINE2 1e-14f

/* The inverse of this is large enough to stand for "never", and still safe to multiply by a length.
 */
#define FC_LEAST_DIVISOR 1e-20f

/* A face within 5 degrees of the normal gives a patch of points, as on the general path. */
#define FC_FACE_COSINE 0.996f

/* Masks for the axis on which each lane's vector is longest; ties go to the first. */
FC_INLINE void wvec_longest_axis(i4 axis[FC_DIM], wvec v) {
    v = wvec_abs(v);
    f4 longest = v.at[0];
    FC_EACH_AXIS(k) longest = f4_max(longest, v.at[k]);
    i4 taken = i4_splat(0);
    FC_EACH_AXIS(k) {
        axis[k] = k == FC_DIM - 1 ? ~taken : (v.at[k] == longest) & ~taken;
        taken |= axis[k];
    }
}

/* 1 / x, but finite for 0. */
FC_INLINE f4 f4_safe_inverse(f4 x) {
    return f4_flip(1 / f4_max(f4_abs(x), f4_splat(FC_LEAST_DIVISOR)), f4_sign(x));
}

/* For a point that is `at` from the middle of a capsule's core: 0 and 1 at its ends, and 2 for all
 * between. */
FC_INLINE i4 capsule_point_id(f4 at, f4 half) {
    return i4_select(f4_abs(at) < half, i4_splat(2), 1 & (at > 0));
}
