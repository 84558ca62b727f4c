/* Box against box: the fifteen separating axes, in A's frame. */
#include "narrow/kernels/box_patch.h"
#include "narrow/kernels/primitives.h"

/* An edge axis must beat the faces by this share of the tolerance. Between resting boxes several of
 * them all but equal the face's, and the normal would flicker. */
#define FACE_BIAS 0.1f

/* Boxes that share an axis, as upright ones do, have no edge axis that is not a face's too. They
 * count as sharing one while its tilt moves the smaller box's corners by less than the bias. */
#define SHARED_SINE2                                                                               \
    (0.25f * FACE_BIAS * FACE_BIAS * FC_TOLERANCE_OF_SMALLER * FC_TOLERANCE_OF_SMALLER)

typedef struct relative {
    wmat turn_a; /* from this frame to the world */
    wmat turn;   /* B's axes */
    wvec offset;
    const wvec *half_a, *half_b;
} relative;

FC_STEP void relate(relative *r, const wpair *w) {
    r->half_a = &w->a.half;
    r->half_b = &w->b.half;
    r->turn_a = wrot_matrix(w->a.rotation);
    r->offset = wmat_unapply(r->turn_a, w->offset);
    wmat turn_b = wrot_matrix(w->b.rotation);
    FC_EACH_AXIS(j) r->turn.column[j] = wmat_unapply(r->turn_a, turn_b.column[j]);
}

/* Axes 0 to 2 are A's faces, 3 to 5 B's, and 6 + 3 * j + i is A's axis i across B's axis j. */
typedef struct least_axis {
    f4 overlap;
    i4 index;
} least_axis;

FC_INLINE void consider(least_axis *least, f4 overlap, int index) {
    least->index = i4_max(least->index, (overlap < least->overlap) & index);
    least->overlap = f4_min(least->overlap, overlap);
}

FC_STEP void least_face(least_axis *found, const relative *r) {
    least_axis least = {f4_splat(INFINITY), i4_splat(0)};
    FC_EACH_AXIS(k) {
        f4 overlap = r->half_a->at[k] - f4_abs(r->offset.at[k]);
        FC_EACH_AXIS(j) overlap += r->half_b->at[j] * f4_abs(r->turn.column[j].at[k]);
        consider(&least, overlap, k);
    }
    FC_EACH_AXIS(j) {
        wvec axis = r->turn.column[j];
        f4 reach = r->half_b->at[j] + wvec_dot(*r->half_a, wvec_abs(axis));
        consider(&least, reach - f4_abs(wvec_dot(r->offset, axis)), 3 + j);
    }
    *found = least;
}

FC_INLINE i4 share_an_axis(const relative *r) {
    f4 least = f4_splat(1);
    FC_EACH_AXIS(j) {
        wvec axis = r->turn.column[j];
        f4 x = axis.at[0] * axis.at[0], y = axis.at[1] * axis.at[1], z = axis.at[2] * axis.at[2];
        least = f4_min(least, f4_min(x + y, f4_min(x, y) + z));
    }
    return least < SHARED_SINE2;
}

/* The three axes across B's axis j. B's reach comes from true dot products: the usual shortcut,
 * that two of its axes cross to the third, is off by a rounding step, which for nearly parallel
 * edges is the whole answer. */
FC_STEP void least_edge(least_axis *found, const relative *r, int j, int j1, int j2) {
    least_axis least = *found;
    wvec axis = r->turn.column[j];
    wvec reach = wvec_scale(wvec_abs(wvec_cross(axis, r->turn.column[j1])), r->half_b->at[j1]);
    reach =
        wvec_add_scaled(reach, wvec_abs(wvec_cross(axis, r->turn.column[j2])), r->half_b->at[j2]);
    reach = wvec_sub(reach, wvec_abs(wvec_cross(axis, r->offset)));
    FC_EACH_AXIS(i) {
        int i1 = (i + 1) % 3, i2 = (i + 2) % 3;
        f4 x = axis.at[i1], y = axis.at[i2], sine2 = x * x + y * y;
        f4 overlap = reach.at[i] + r->half_a->at[i1] * f4_abs(y) + r->half_a->at[i2] * f4_abs(x);
        i4 parallel = sine2 < FC_PARALLEL_SINE2; /* as a float, NaN, which is never the least */
        consider(&least, (f4)((i4)(overlap / f4_sqrt(sine2)) | parallel), 6 + 3 * j + i);
    }
    *found = least;
}

/* Both are zero where the index is not from 0 to 2. */

FC_INLINE wvec axis_of_a(i4 i) {
    wvec axis;
    FC_EACH_AXIS(k) axis.at[k] = f4_keep(i == k, f4_splat(1));
    return axis;
}

FC_INLINE wvec axis_of_b(const relative *r, i4 j) {
    wvec axis;
    FC_EACH_AXIS(k) {
        axis.at[k] = (f4)(((j == 0) & (i4)r->turn.column[0].at[k]) |
                          ((j == 1) & (i4)r->turn.column[1].at[k]) |
                          ((j == 2) & (i4)r->turn.column[2].at[k]));
    }
    return axis;
}

FC_INLINE void append(fc_aabb_hits *hits, const wpair *w, const f4 axes[4], i4 lanes) {
    uint32_t bits = i4_bits(lanes) & w->live, count = hits->count;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        hits->pairs[count] = w->pairs[lane];
        hits->axes[count] = axes[lane];
        count += bits >> lane & 1;
    }
    hits->count = count;
}

FC_INLINE f4 greatest_part(wvec v) {
    return f4_max(f4_max(f4_abs(v.at[0]), f4_abs(v.at[1])), f4_abs(v.at[2]));
}

/* The axis of least overlap, either way along it, and whether a face lies across it. */
typedef struct found_axis {
    wvec axis;
    i4 on_face;
} found_axis;

FC_STEP void use_edges(found_axis *found, const relative *r, i4 index, i4 by_edge) {
    i4 j = -(index >= 9) - (index >= 12);
    wvec axis = wvec_cross(axis_of_a(index - (6 + 3 * j)), axis_of_b(r, j));
    axis = wvec_scale(axis, 1 / f4_sqrt(wvec_dot(axis, axis)));
    found->axis = wvec_select(by_edge, axis, found->axis);
    found->on_face =
        ~by_edge |
        (f4_max(greatest_part(axis), greatest_part(wmat_unapply(r->turn, axis))) > FC_FACE_COSINE);
}

/* Sorts the pairs that no axis separates by whether a face lies across their normal. Where all four
 * rest on faces, as in a stack, they need not wait for others. */
FC_STEP void keep_hits(fc_pair_batch *batch, fc_aabb_hits *faces, fc_aabb_hits *edges,
                       const wpair *w, const relative *r, const found_axis *found, f4 overlap) {
    wvec normal =
        wmat_apply(r->turn_a, wvec_flip(found->axis, f4_sign(wvec_dot(found->axis, r->offset))));
    i4 near = overlap >= -w->margin;
    if (i4_bits(near & found->on_face) == FC_ALL_LANES) {
        fc_clip_four_boxes(batch, w, &normal, overlap, true);
        return;
    }
    f4 rows[4];
    wvec_rows(rows, normal, overlap, i4_splat(0));
    append(faces, w, rows, near & found->on_face);
    append(edges, w, rows, near & ~found->on_face);
}

void fc_collide_boxes(fc_pair_batch *batch) {
    fc_aabb_hits faces, edges;
    faces.count = edges.count = 0;
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w = wpair_gather(batch, batch->pairs + i, batch->count - i);
        relative r;
        least_axis least;
        relate(&r, &w);
        least_face(&least, &r);
        found_axis found = {wvec_add(axis_of_a(least.index), axis_of_b(&r, least.index - 3)),
                            i4_splat(-1)};
        i4 askew = ~share_an_axis(&r) & (least.overlap >= -w.margin);
        if (i4_any(askew)) {
            least_axis edge = {f4_splat(INFINITY), i4_splat(0)};
            FC_EACH_AXIS(j) least_edge(&edge, &r, j, (j + 1) % 3, (j + 2) % 3);
            i4 by_edge = askew & (edge.overlap < least.overlap - FACE_BIAS * w.tolerance);
            least.overlap = f4_select(by_edge, edge.overlap, least.overlap);
            use_edges(&found, &r, edge.index, by_edge);
        }
        keep_hits(batch, &faces, &edges, &w, &r, &found, least.overlap);
    }
    fc_clip_boxes(batch, &faces, true);
    fc_clip_boxes(batch, &edges, false);
}
