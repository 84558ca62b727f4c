/* Each box's face nearest to the normal holds its deepest corner or edge. Seen along the normal,
 * A's is a rectangle and B's a parallelogram, and the corners of their common part are among twelve
 * candidates: both ends of each of B's edges once clipped, and A's four corners. No lane branches,
 * whichever box owns the normal, and crossing edges need no case of their own. */
#include "narrow/kernels/box_patch.h"

/* Shares of the tolerance. Within the slack, a corner of B on the rim of A's face stays a corner,
 * with its id. Depths within EQUAL are equal, so that rounding does not pick the points. If none
 * comes within SHORTFALL of the axis's overlap, the faces do not hold the closest points. */
#define SLACK 0.125f
#define EQUAL 0.0625f
#define SHORTFALL 0.25f

/* Each candidate's spread counts this much more than the one before, to settle ties for good. */
#define FAVOR 0.002f

#define CANDIDATES 12

/* An id is the name of a corner of B, or of an edge from it, with these marks. */
#define EDGE_SHIFT 3
#define FAR_END 64
#define OF_A 128

/* A box's face. A corner's name has a bit for each axis on which it is on the positive side. */
typedef struct face {
    wvec normal, side[2]; /* unit */
    f4 height, half[2];
    f4 cosine;       /* to the direction that it was chosen for */
    i4 name, bit[2]; /* the corner at minus both sides, and each side's bit */
} face;

/* A place on A's face, and the depth of B's face there. */
typedef struct spot {
    f4 u, v, depth;
} spot;

typedef struct candidate {
    spot at;
    i4 id, valid;
    f4 weight;
} candidate;

typedef struct patch {
    face a, b;
    spot sides[2], center; /* B's face is its centre plus from -1 to 1 times each side */
    f4 slack, shallowest;
    candidate candidates[CANDIDATES + 1]; /* those that any lane has */
    int count;
    candidate kept[4];
} patch;

FC_INLINE f4 pick(const i4 axis[3], f4 x, f4 y, f4 z) {
    return (f4)((axis[0] & (i4)x) | (axis[1] & (i4)y) | (axis[2] & (i4)z));
}

FC_STEP void find_face(face *f, const wbody *box, const wvec *normal, int32_t flip) {
    wmat m = wrot_matrix(box->rotation);
    wvec local = wmat_unapply(m, *normal);
    i4 axis[3];
    wvec_longest_axis(axis, local);
    f4 cosine = f4_flip(pick(axis, local.at[0], local.at[1], local.at[2]), i4_splat(flip));
    FC_EACH_AXIS(k) {
        f4 x = m.column[0].at[k], y = m.column[1].at[k], z = m.column[2].at[k];
        f->normal.at[k] = f4_flip(pick(axis, x, y, z), f4_sign(cosine));
        f->side[0].at[k] = f4_select(axis[0], y, x);
        f->side[1].at[k] = f4_select(axis[2], y, z);
    }
    const f4 *half = box->half.at;
    f->height = pick(axis, half[0], half[1], half[2]);
    f->half[0] = f4_select(axis[0], half[1], half[0]);
    f->half[1] = f4_select(axis[2], half[1], half[2]);
    f->cosine = f4_abs(cosine);
    f->bit[0] = 1 - axis[0];
    f->bit[1] = 4 + 2 * axis[2];
    f->name = (cosine > 0) & (7 - f->bit[0] - f->bit[1]);
}

/* Slides B's face along the normal onto A's. */
FC_STEP void project(patch *p, const wvec *offset, const wvec *normal) {
    const face *a = &p->a, *b = &p->b;
    wvec down = wvec_scale(a->normal, -1 / a->cosine);
    wvec u = wvec_add_scaled(a->side[0], down, wvec_dot(*normal, a->side[0]));
    wvec v = wvec_add_scaled(a->side[1], down, wvec_dot(*normal, a->side[1]));
    FC_UNROLL for (int k = 0; k < 2; k++) {
        wvec side = wvec_scale(b->side[k], b->half[k]);
        p->sides[k] = (spot){wvec_dot(side, u), wvec_dot(side, v), wvec_dot(side, down)};
    }
    wvec center =
        wvec_add_scaled(wvec_add_scaled(*offset, b->normal, b->height), a->normal, -a->height);
    p->center = (spot){wvec_dot(center, u), wvec_dot(center, v), wvec_dot(center, down)};
}

FC_INLINE spot spot_along(spot from, spot by, f4 t) {
    return (spot){from.u + by.u * t, from.v + by.v * t, from.depth + by.depth * t};
}

/* Returns where the next one goes. Its weight follows its number, not its place in the list, so
 * that no lane depends on another. */
FC_INLINE candidate *offer(candidate *c, const patch *p, spot at, i4 id, i4 valid, int number) {
    valid &= at.depth >= p->shallowest;
    *c = (candidate){at, id, valid, f4_splat(1 + FAVOR * (float)number)};
    return c + i4_any(valid);
}

/* Clips B's two edges along one side. Each owns the corner that it starts at, and leaves the far
 * one to the next edge. */
FC_STEP candidate *clip_edges(candidate *c, const patch *p, int k) {
    f4 per_u = f4_safe_inverse(p->sides[k].u), per_v = f4_safe_inverse(p->sides[k].v);
    f4 reach_u = (p->a.half[0] + p->slack) * f4_abs(per_u);
    f4 reach_v = (p->a.half[1] + p->slack) * f4_abs(per_v);
    i4 name = p->b.name | (p->b.bit[0] & -k);
    f4 way = f4_splat(1), across = f4_splat((float)(2 * k - 1));
    FC_UNROLL for (int edge = 0; edge < 2; edge++) {
        spot middle = spot_along(p->center, p->sides[!k], across * way);
        f4 mid_u = middle.u * per_u * -way, mid_v = middle.v * per_v * -way;
        f4 enter = f4_max(mid_u - reach_u, mid_v - reach_v);
        f4 leave = f4_min(mid_u + reach_u, mid_v + reach_v);
        i4 cut = enter > -1, id = name | p->b.bit[k] << EDGE_SHIFT;
        enter = f4_max(enter, f4_splat(-1));
        i4 crosses = enter <= f4_min(leave, f4_splat(1));
        int number = 4 * k + 2 * edge;
        c = offer(c, p, spot_along(middle, p->sides[k], enter * way), name | (cut & id), crosses,
                  number);
        c = offer(c, p, spot_along(middle, p->sides[k], leave * way), id | FAR_END,
                  crosses & (leave < 1), number + 1);
        name ^= p->b.bit[0] | p->b.bit[1];
        way = -way;
    }
    return c;
}

FC_STEP candidate *add_corners(candidate *c, const patch *p) {
    const spot *sides = p->sides;
    f4 inverse = f4_safe_inverse(sides[0].u * sides[1].v - sides[0].v * sides[1].u);
    f4 most_s = 1 - 0.5f * p->slack / p->b.half[0], most_t = 1 - 0.5f * p->slack / p->b.half[1];
    FC_UNROLL for (int k = 0; k < 4; k++) {
        spot at = {k & 1 ? p->a.half[0] : -p->a.half[0], k & 2 ? p->a.half[1] : -p->a.half[1],
                   p->center.depth};
        f4 u = at.u - p->center.u, v = at.v - p->center.v;
        f4 s = (u * sides[1].v - v * sides[1].u) * inverse;
        f4 t = (v * sides[0].u - u * sides[0].v) * inverse;
        i4 inside = (f4_abs(s) < most_s) & (f4_abs(t) < most_t);
        if (!i4_any(inside)) continue;
        at.depth += s * sides[0].depth + t * sides[1].depth;
        i4 name = p->a.name | (p->a.bit[0] & -(k & 1)) | (p->a.bit[1] & -(k >> 1));
        c = offer(c, p, at, name | OF_A, inside, 8 + k);
    }
    return c;
}

/* A score's low bits give way to its candidate's index, so one maximum finds both. A negative
 * score, or an invalid candidate's, loses to the 0 that the search starts from. */
typedef struct ranking {
    i4 best, index;
} ranking;

FC_INLINE void rank(ranking *r, const candidate *c, f4 score) {
    r->best = i4_max(r->best, (((i4)score & ~15) | r->index) & c->valid);
    r->index += 1;
}

/* Keeps the best, and returns its score. */
FC_INLINE f4 keep(patch *p, int k, ranking r) {
    i4 index = r.best & 15;
    candidate *kept = p->kept + k;
    f4 u, v, depth;
    i4 id;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        const candidate *from = p->candidates + index[lane];
        u[lane] = from->at.u[lane];
        v[lane] = from->at.v[lane];
        depth[lane] = from->at.depth[lane];
        id[lane] = from->id[lane];
    }
    kept->at = (spot){u, v, depth};
    kept->id = id;
    return (f4)(r.best ^ index);
}

#define EACH_CANDIDATE(c)                                                                          \
    for (const candidate *c = p->candidates; c < p->candidates + p->count; c++) /* NOLINT */

FC_STEP void keep_deepest(patch *p, f4 overlap, f4 tolerance) {
    f4 deep_enough = overlap - EQUAL * tolerance, lowest = overlap - SHORTFALL * tolerance;
    ranking r = {0};
    EACH_CANDIDATE(c) rank(&r, c, f4_min(c->at.depth, deep_enough) - lowest);
    p->kept[0].valid = keep(p, 0, r) > 0;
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

/* The farthest from the deepest, the one that makes the largest triangle, and the one that adds
 * most to that. A point that adds no more than the tolerance is not valid, nor any after it. */
FC_STEP void keep_spread(patch *p, f4 tolerance) {
    candidate *kept = p->kept;
    ranking r = {0};
    EACH_CANDIDATE(c) {
        f4 u = c->at.u - kept[0].at.u, v = c->at.v - kept[0].at.v;
        rank(&r, c, (u * u + v * v) * c->weight);
    }
    f4 length = f4_sqrt(keep(p, 1, r)), least_area = 0.5f * tolerance * length;
    kept[1].valid = length > tolerance;

    line base = line_through(kept[0].at, kept[1].at, i4_splat(0));
    r = (ranking){0};
    EACH_CANDIDATE(c) rank(&r, c, f4_abs(area(base, c->at)) * c->weight);
    kept[2].valid = kept[1].valid & (keep(p, 2, r) > least_area);

    i4 outward = f4_sign(-area(base, kept[2].at));
    line rim[3];
    FC_EACH_AXIS(k) rim[k] = line_through(kept[k].at, kept[(k + 1) % 3].at, outward);
    r = (ranking){0};
    EACH_CANDIDATE(c) {
        f4 added = f4_max(area(rim[0], c->at), f4_max(area(rim[1], c->at), area(rim[2], c->at)));
        rank(&r, c, added * c->weight);
    }
    kept[3].valid = kept[2].valid & (keep(p, 3, r) > least_area);
}

FC_STEP void place_point(wpoint *point, const candidate *c, const face *a, const wpair *w,
                         const wvec *normal, f4 overlap) {
    f4 depth = f4_clamp(c->at.depth, 0 - w->margin, overlap);
    wvec at = wvec_add_scaled(wvec_scale(a->normal, a->height), *normal, -0.5f * depth);
    at = wvec_add_scaled(at, a->side[0], f4_clamp(c->at.u, -a->half[0], a->half[0]));
    at = wvec_add_scaled(at, a->side[1], f4_clamp(c->at.v, -a->half[1], a->half[1]));
    *point = (wpoint){wvec_add(w->a.position, at), depth, c->id};
}

void fc_clip_four_boxes(fc_pair_batch *batch, const wpair *w, const wvec *normal, f4 overlap,
                        bool spread) {
    patch p;
    p.slack = SLACK * w->tolerance;
    p.shallowest = -w->margin - EQUAL * w->tolerance;
    find_face(&p.a, &w->a, normal, 0);
    find_face(&p.b, &w->b, normal, INT32_MIN);
    project(&p, &w->offset, normal);
    candidate *end = add_corners(clip_edges(clip_edges(p.candidates, &p, 0), &p, 1), &p);
    p.count = (int)(end - p.candidates);
    keep_deepest(&p, overlap, w->tolerance);

    wpoint points[4];
    place_point(points, p.kept, &p.a, w, normal, overlap);
    f4 depth = points[0].depth;
    i4 counts = i4_splat(1);
    if (spread) keep_spread(&p, w->tolerance);
    int most = 1;
    for (; spread && most < 4 && i4_any(p.kept[most].valid); most++) {
        place_point(points + most, p.kept + most, &p.a, w, normal, overlap);
        depth = f4_select(p.kept[most].valid, f4_max(depth, points[most].depth), depth);
        counts -= p.kept[most].valid;
    }
    wpair_emit(batch, w, p.kept[0].valid, *normal, depth, points, most, counts);
    wpair_defer(batch, w, ~p.kept[0].valid);
}

void fc_clip_boxes(fc_pair_batch *batch, fc_aabb_hits *hits, bool spread) {
    for (uint32_t i = hits->count; i % 4; i++) {
        hits->pairs[i] = hits->pairs[i - 1];
        hits->axes[i] = hits->axes[i - 1];
    }
    for (uint32_t i = 0; i < hits->count; i += 4) {
        wpair w = wpair_gather(batch, hits->pairs + i, hits->count - i);
        f4 axis[4] = {hits->axes[i], hits->axes[i + 1], hits->axes[i + 2], hits->axes[i + 3]};
        f4_transpose(axis);
        fc_clip_four_boxes(batch, &w, &(wvec){{axis[0], axis[1], axis[2]}}, axis[3], spread);
    }
}
