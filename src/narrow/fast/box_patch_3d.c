/* Each box's face nearest to the normal holds its deepest corner or edge. Seen along the normal,
 * A's is a rectangle and B's a parallelogram, and the corners of their common part are among twelve
 * candidates: both ends of each of B's edges once clipped, and A's four corners. No lane branches,
 * whichever box owns the normal, and crossing edges need no case of their own. */
#include "narrow/fast/box_patch.h"

#include "narrow/fast/lanes.h"

/* Shares of the tolerance. Within the slack, a corner of B on the rim of A's face stays a corner,
 * with its id. Depths within EQUAL are equal, so that rounding does not pick the points. If no
 * point comes within SHORTFALL of the axis's overlap, the faces do not hold the closest points. */
#define SLACK 0.125f
#define EQUAL 0.0625f
#define SHORTFALL 0.25f

/* Each candidate's spread counts this much more than the one before, to settle ties for good. */
#define FAVOR 0.002f

#define CANDIDATES 12

/* A box's face. Each bit is that of an axis in the names of the box's corners. */
typedef struct face {
    wvec normal, u, v; /* unit */
    f4 half_normal, half_u, half_v;
    f4 cosine;             /* to the direction that it was chosen for */
    i4 name, bit_u, bit_v; /* the name is that of the corner at -u, -v */
} face;

FC_INLINE f4 pick(const i4 axis[3], f4 x, f4 y, f4 z) {
    return (f4)((axis[0] & (i4)x) | (axis[1] & (i4)y) | (axis[2] & (i4)z));
}

FC_INLINE face face_toward(const wbody *box, wvec direction) {
    wmat m = wrot_matrix(box->rotation);
    wvec local = wmat_unapply(m, direction);
    i4 axis[3];
    wvec_longest_axis(axis, local);
    f4 cosine = pick(axis, local.at[0], local.at[1], local.at[2]);
    const f4 *half = box->half.at;
    face f = {.half_normal = pick(axis, half[0], half[1], half[2]),
              .half_u = f4_select(axis[0], half[1], half[0]),
              .half_v = f4_select(axis[2], half[1], half[2]),
              .cosine = f4_abs(cosine),
              .bit_u = 1 - axis[0],
              .bit_v = 4 + 2 * axis[2]};
    f.name = (cosine > 0) & (7 - f.bit_u - f.bit_v);
    f.u = wvec_select(axis[0], m.column[1], m.column[0]);
    f.v = wvec_select(axis[2], m.column[1], m.column[2]);
    FC_EACH_AXIS(k) {
        f4 along = pick(axis, m.column[0].at[k], m.column[1].at[k], m.column[2].at[k]);
        f.normal.at[k] = f4_flip(along, f4_sign(cosine));
    }
    return f;
}

/* A place on A's face, and the depth of B's face there. */
typedef struct spot {
    f4 u, v, depth;
} spot;

FC_INLINE spot spot_along(spot from, spot by, f4 t) {
    return (spot){from.u + by.u * t, from.v + by.v * t, from.depth + by.depth * t};
}

typedef struct candidate {
    spot at;
    i4 id, valid;
} candidate;

FC_INLINE candidate make_candidate(spot at, i4 id, i4 valid, f4 shallowest) {
    return (candidate){at, id, valid & (at.depth >= shallowest)};
}

/* Clips the edge of B's face through `middle`, from -1 to 1 times `half`. It owns the corner that
 * it starts at, named `name`; the far one is the next edge's. */
FC_INLINE void clip_edge(candidate ends[2], spot middle, spot half, spot reach, spot inverse,
                         i4 name, i4 bit, f4 shallowest) {
    f4 mid_u = -middle.u * inverse.u, mid_v = -middle.v * inverse.v;
    f4 enter = f4_max(mid_u - reach.u, mid_v - reach.v);
    f4 leave = f4_min(mid_u + reach.u, mid_v + reach.v);
    i4 cut = enter > -1, edge = name | bit << 3;
    enter = f4_max(enter, f4_splat(-1));
    i4 crosses = enter <= f4_min(leave, f4_splat(1));
    ends[0] =
        make_candidate(spot_along(middle, half, enter), name | (cut & edge), crosses, shallowest);
    ends[1] = make_candidate(spot_along(middle, half, leave), edge | 64, crosses & (leave < 1),
                             shallowest);
}

FC_INLINE spot spot_negate(spot s) { return (spot){-s.u, -s.v, -s.depth}; }

/* B's face is `center` plus from -1 to 1 times each of `sides`. */
FC_INLINE void clip_edges(candidate *c, const face *a, const face *b, spot center,
                          const spot sides[2], f4 slack, f4 shallowest) {
    f4 one = f4_splat(1);
    FC_UNROLL for (int k = 0; k < 2; k++) {
        spot half = sides[k], other = k ? sides[0] : spot_negate(sides[1]);
        spot inverse = {f4_safe_inverse(half.u), f4_safe_inverse(half.v), one};
        spot reach = {(a->half_u + slack) * f4_abs(inverse.u),
                      (a->half_v + slack) * f4_abs(inverse.v), one};
        i4 name = k ? b->name | b->bit_u : b->name, bit = k ? b->bit_v : b->bit_u;
        clip_edge(c + 2 * k, spot_along(center, other, one), half, reach, inverse, name, bit,
                  shallowest);
        clip_edge(c + 4 + 2 * k, spot_along(center, other, -one), spot_negate(half), reach,
                  spot_negate(inverse), name ^ (b->bit_u | b->bit_v), bit, shallowest);
    }
}

FC_INLINE void add_corners(candidate *c, const face *a, const face *b, spot center,
                           const spot sides[2], f4 slack, f4 shallowest) {
    f4 inverse = f4_safe_inverse(sides[0].u * sides[1].v - sides[0].v * sides[1].u);
    f4 within_u = 1 - 0.5f * slack / b->half_u, within_v = 1 - 0.5f * slack / b->half_v;
    FC_UNROLL for (int k = 0; k < 4; k++) {
        spot at = {k & 1 ? a->half_u : -a->half_u, k & 2 ? a->half_v : -a->half_v, center.depth};
        f4 u = at.u - center.u, v = at.v - center.v;
        f4 s = (u * sides[1].v - v * sides[1].u) * inverse;
        f4 t = (v * sides[0].u - u * sides[0].v) * inverse;
        at.depth += s * sides[0].depth + t * sides[1].depth;
        i4 name = a->name | (k & 1 ? a->bit_u : i4_splat(0)) | (k & 2 ? a->bit_v : i4_splat(0));
        c[k] = make_candidate(at, name | 128, (f4_abs(s) < within_u) & (f4_abs(t) < within_v),
                              shallowest);
    }
}

/* A score's low bits give way to its candidate's index, so one maximum finds both. A negative
 * score, or an invalid candidate's, loses to the 0 that the search starts from. */
FC_INLINE i4 rank(i4 best, f4 score, const candidate *c, int index) {
    return i4_max(best, (((i4)score & ~15) | index) & c[index].valid);
}

FC_INLINE candidate winner(const candidate *c, i4 best) {
    i4 index = best & 15;
    f4 rows[4];
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        const candidate *from = c + index[lane];
        rows[0][lane] = from->at.u[lane];
        rows[1][lane] = from->at.v[lane];
        rows[2][lane] = from->at.depth[lane];
        rows[3][lane] = ((f4)from->id)[lane];
    }
    return (candidate){{rows[0], rows[1], rows[2]}, (i4)rows[3], best > 15};
}

/* Twice the area of the triangle that a spot makes with a line, positive on its left. */
typedef struct line {
    f4 per_u, per_v, offset;
} line;

FC_INLINE line line_through(spot from, spot to, i4 flip) {
    f4 per_u = f4_flip(from.v - to.v, flip), per_v = f4_flip(to.u - from.u, flip);
    return (line){per_u, per_v, per_u * from.u + per_v * from.v};
}
FC_INLINE f4 area(line l, spot s) { return l.per_u * s.u + l.per_v * s.v - l.offset; }

#define EACH_CANDIDATE(i) FC_UNROLL for (int i = 0; i < CANDIDATES; i++) /* NOLINT */

/* The deepest, the farthest from it, the one that makes the largest triangle, and the one that adds
 * most to that. A point that adds no more than the tolerance is not valid, nor any after it. */
FC_INLINE void reduce(candidate kept[4], const candidate *c, f4 overlap, f4 tolerance) {
    i4 best = i4_splat(0);
    f4 deep_enough = overlap - EQUAL * tolerance, floor = overlap - SHORTFALL * tolerance;
    EACH_CANDIDATE(i) best = rank(best, f4_min(c[i].at.depth, deep_enough) - floor, c, i);
    kept[0] = winner(c, best);
    spot first = kept[0].at;

    best = i4_splat(0);
    EACH_CANDIDATE(i) {
        f4 u = c[i].at.u - first.u, v = c[i].at.v - first.v;
        best = rank(best, (u * u + v * v) * (1 + FAVOR * (float)i), c, i);
    }
    kept[1] = winner(c, best);
    kept[1].valid = (f4)best > tolerance * tolerance;
    f4 least_area = 0.5f * tolerance * f4_sqrt((f4)best);

    line base = line_through(first, kept[1].at, i4_splat(0));
    f4 areas[CANDIDATES];
    best = i4_splat(0);
    EACH_CANDIDATE(i) {
        areas[i] = area(base, c[i].at);
        best = rank(best, f4_abs(areas[i]) * (1 + FAVOR * (float)i), c, i);
    }
    kept[2] = winner(c, best);
    kept[2].valid = kept[1].valid & ((f4)best > least_area);

    i4 outward = f4_sign(-area(base, kept[2].at));
    line second = line_through(kept[1].at, kept[2].at, outward);
    line third = line_through(kept[2].at, first, outward);
    best = i4_splat(0);
    EACH_CANDIDATE(i) {
        f4 added =
            f4_max(f4_flip(areas[i], outward), f4_max(area(second, c[i].at), area(third, c[i].at)));
        best = rank(best, added * (1 + FAVOR * (float)i), c, i);
    }
    kept[3] = winner(c, best);
    kept[3].valid = kept[2].valid & ((f4)best > least_area);
}

FC_INLINE void clip_four(fc_batch *batch, const wpair *w, wvec normal, f4 overlap) {
    face a = face_toward(&w->a, normal), b = face_toward(&w->b, wvec_negate(normal));

    /* Takes a vector from the centre of A's face to a spot, by sliding it along the normal. */
    wmat project;
    project.column[2] = wvec_scale(a.normal, -1 / a.cosine);
    project.column[0] = wvec_add_scaled(a.u, project.column[2], wvec_dot(normal, a.u));
    project.column[1] = wvec_add_scaled(a.v, project.column[2], wvec_dot(normal, a.v));
    wvec origin = wvec_scale(a.normal, a.half_normal);
    wvec outline[3] = {wvec_scale(b.u, b.half_u), wvec_scale(b.v, b.half_v),
                       wvec_sub(wvec_add_scaled(w->offset, b.normal, b.half_normal), origin)};
    spot spots[3];
    FC_EACH_AXIS(k) {
        wvec seen = wmat_unapply(project, outline[k]);
        spots[k] = (spot){seen.at[0], seen.at[1], seen.at[2]};
    }

    candidate candidates[CANDIDATES], kept[4];
    f4 slack = SLACK * w->tolerance, shallowest = -w->margin - EQUAL * w->tolerance;
    clip_edges(candidates, &a, &b, spots[2], spots, slack, shallowest);
    add_corners(candidates + 8, &a, &b, spots[2], spots, slack, shallowest);
    reduce(kept, candidates, overlap, w->tolerance);

    i4 is_patch = f4_max(a.cosine, b.cosine) > FC_FACE_COSINE, counts = i4_splat(0);
    f4 depth = 0 - w->margin;
    wpoint points[4];
    FC_UNROLL for (int k = 0; k < 4; k++) {
        spot at = kept[k].at;
        i4 counted = k ? kept[k].valid & is_patch : i4_splat(-1);
        at.depth = f4_clamp(at.depth, 0 - w->margin, overlap);
        wvec on_a = wvec_add_scaled(origin, a.u, f4_clamp(at.u, -a.half_u, a.half_u));
        on_a = wvec_add_scaled(on_a, a.v, f4_clamp(at.v, -a.half_v, a.half_v));
        wvec middle = wvec_add_scaled(on_a, normal, -0.5f * at.depth);
        points[k] = (wpoint){wvec_add(w->a.position, middle), at.depth, kept[k].id};
        depth = f4_select(counted, f4_max(depth, at.depth), depth);
        counts -= counted;
    }
    wpair_emit(batch, w, kept[0].valid, normal, depth, points, 4, counts);
    wpair_defer(batch, w, ~kept[0].valid);
}

void fc_clip_boxes(fc_batch *batch, const fc_pair *pairs, const fc_box_axis *axes, uint32_t count) {
    for (uint32_t i = 0; i < count; i += 4) {
        wpair w = wpair_gather(batch->bodies, pairs + i, count - i);
        f4 axis[4];
        f4_gather(axis, axes + i, axes + i + 1, axes + i + 2, axes + i + 3);
        clip_four(batch, &w, (wvec){{axis[0], axis[1], axis[2]}}, axis[3]);
    }
}
