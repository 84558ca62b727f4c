#include "narrow/kernels/frustum.h"

#include "narrow/kernels/clip_along.h"
#include "narrow/kernels/lanes.h"

/* The share of the tolerance by which the two bounds may differ. */
#define SLACK 0.2f

/* Each halves the turn about a side, down to about float32's resolution. */
#define TURNS 18

/* A point that is off a direction by less than this angle lies on it, to rounding. */
#define LEAST_ANGLE 1e-6f

/* A solid of revolution about its Y axis. */
typedef struct frustum {
    wvec center;
    wmat turn;
    f4 bottom, top, half_height;
} frustum;

/* A plane that touches a frustum, and the point of the other shape that lies deepest behind it. */
typedef struct face {
    wvec normal, deepest;
    f4 overlap;
} face;

/* In its own frame. All four lanes hold one kind of shape. */
FC_STEP void make_frustum(frustum *f, const wbody *lanes, const fc_body *first) {
    f->bottom = lanes->half.at[0];
    f->top = first->shape->type == FC_CONE ? f4_splat(0) : f->bottom;
    f->half_height = lanes->half.at[1];
}

FC_STEP void unturn(wvec *local, const wmat *frame, const wvec *v) {
    *local = wmat_unapply(*frame, *v);
}

/* From its own frame to the one that it is placed in. */
FC_STEP void place_point(wvec *point, const frustum *f) {
    *point = wvec_add(f->center, wmat_apply(f->turn, *point));
}

FC_INLINE f4 distance_from_axis(wvec v) {
    return f4_sqrt(v.at[0] * v.at[0] + v.at[2] * v.at[2] + FC_LEAST_LENGTH2);
}

/* Sets the face's deepest point: the frustum's farthest against the normal. */
FC_STEP void find_deepest(face *to, const frustum *f) {
    wvec d;
    unturn(&d, &f->turn, &to->normal);
    f4 across = distance_from_axis(d);
    i4 is_top = (f->top - f->bottom) * across > 2 * f->half_height * d.at[1];
    f4 scale = f4_select(is_top, f->top, f->bottom) / -across;
    to->deepest = (wvec){
        {d.at[0] * scale, f4_select(is_top, f->half_height, -f->half_height), d.at[2] * scale}};
    place_point(&to->deepest, f);
}

/* Brings a point of its own frame into it: first to its height, then to its radius there. */
FC_STEP void bring_inside(wvec *point, const frustum *f) {
    f4 height = f4_clamp(point->at[1], -f->half_height, f->half_height);
    f4 share = 0.5f + 0.5f * height * f4_safe_inverse(f->half_height);
    f4 radius = f->bottom + share * (f->top - f->bottom);
    f4 scale = f4_min(f4_splat(1), radius / distance_from_axis(*point));
    *point = (wvec){{point->at[0] * scale, height, point->at[2] * scale}};
}

typedef struct search {
    frustum own, other; /* both in the frame of the first, whose faces are tried */
    f4 cosine, sine;    /* of the angle by which the normals of its side rise */
    f4 side_offset;
    wvec nearest; /* a point of the other that is near its center, for faces that lie flat */
    f4 slack, margin;

    i4 is_apart, is_proved;
    face proved;
} search;

/* Whether a point of the other shape shows that the depth is no less than the face's overlap: it is
 * that far inside, or across a gap it lies straight over the face. */
FC_STEP i4 is_witness(const search *s, const face *f, const wvec *point) {
    f4 height = f4_abs(point->at[1]) - s->own.half_height;
    f4 beside = s->cosine * distance_from_axis(*point) + s->sine * point->at[1] - s->side_offset;
    wvec moved = wvec_add_scaled(*point, f->normal, f->overlap), inside = moved;
    bring_inside(&inside, &s->own);
    wvec miss = wvec_sub(moved, inside);
    return (wvec_dot(miss, miss) <= s->slack * s->slack) &
           ((f->overlap <= 0) | (f4_max(height, beside) + f->overlap <= s->slack));
}

/* The first face to be proved stays, so that ties go the same way each frame. */
FC_STEP void try_face(search *s, const face *f) {
    s->is_apart |= f->overlap < -s->margin;
    i4 is_open = ~(s->is_apart | s->is_proved);
    if (!i4_any(is_open)) return;
    i4 by_deepest = is_witness(s, f, &f->deepest);
    i4 taken = (by_deepest | is_witness(s, f, &s->nearest)) & is_open;
    wvec witness = wvec_select(by_deepest, f->deepest, s->nearest);
    s->proved = (face){wvec_select(taken, f->normal, s->proved.normal),
                       wvec_select(taken, witness, s->proved.deepest),
                       f4_select(taken, f->overlap, s->proved.overlap)};
    s->is_proved |= taken;
}

static void try_caps(search *s) {
    for (int sign = -1; sign <= 1; sign += 2) {
        face cap;
        cap.normal = wvec_splat((fc_vec){{0, (float)sign, 0}});
        find_deepest(&cap, &s->other);
        cap.overlap = s->own.half_height - cap.normal.at[1] * cap.deepest.at[1];
        try_face(s, &cap);
    }
}

/* How far a point lies ahead of the direction (x, z), in a turn about the axis. */
FC_INLINE f4 lead(const wvec *point, f4 x, f4 z) { return x * point->at[2] - z * point->at[0]; }

/* The overlap lessens as the normal turns toward the deepest point, so bisection finds the least.
 * Where an edge crosses the side, that point jumps between its ends, and the witness is between. */
static void try_side(search *s) {
    f4 x = s->other.center.at[0], z = s->other.center.at[2];
    x = f4_select(x * x + z * z > FC_LEAST_LENGTH2, x, f4_splat(1));
    wvec ahead = s->other.center, behind = ahead;
    face side;
    float step = 1;
    for (int turn = 0;; turn++, step *= 0.5f) {
        f4 inverse = 1 / f4_sqrt(x * x + z * z);
        x *= inverse;
        z *= inverse;
        side.normal = (wvec){{s->cosine * x, s->sine, s->cosine * z}};
        find_deepest(&side, &s->other);
        side.overlap = s->side_offset - wvec_dot(side.normal, side.deepest);
        s->is_apart |= side.overlap < -s->margin;
        if (!i4_any(~(s->is_apart | s->is_proved))) return;
        f4 off = lead(&side.deepest, x, z);
        i4 is_off =
            f4_abs(off) > LEAST_ANGLE * f4_abs(x * side.deepest.at[0] + z * side.deepest.at[2]);
        ahead = wvec_select(is_off & (off < 0), ahead, side.deepest);
        behind = wvec_select(is_off & (off > 0), behind, side.deepest);
        if (turn == TURNS) break;
        f4 tangent = f4_keep(is_off, f4_flip(f4_splat(step), f4_sign(off))), last_x = x;
        x -= tangent * z;
        z += tangent * last_x;
    }
    f4 first = lead(&ahead, x, z), span = first - lead(&behind, x, z);
    f4 share = f4_clamp(first * f4_safe_inverse(span), f4_splat(0), f4_splat(1));
    side.deepest = wvec_add_scaled(ahead, wvec_sub(behind, ahead), share);
    try_face(s, &side);
}

/* `nearest` comes in as the first's center, in the other's frame. */
static void try_faces(search *s) {
    const frustum *own = &s->own, *other = &s->other;
    f4 height = 2 * own->half_height, taper = own->bottom - own->top;
    f4 inverse = 1 / f4_sqrt(height * height + taper * taper);
    s->cosine = height * inverse;
    s->sine = taper * inverse;
    s->side_offset = s->cosine * own->bottom - s->sine * own->half_height;
    bring_inside(&s->nearest, other);
    place_point(&s->nearest, other);
    try_caps(s);
    try_side(s);
}

/* The proved face is that of body B if `side` is 1, and else of A. */
static void clip_proved(fc_pair_batch *batch, const fc_pair *pairs, const search *s, uint32_t lanes,
                        int side) {
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        fc_known_axis axis = {wvec_lane(&s->proved.normal, lane), s->proved.overlap[lane],
                              wvec_lane(&s->proved.deepest, lane), true};
        if (side) {
            axis.normal = fc_negate(axis.normal);
            axis.on_a = fc_sub(axis.on_a, wvec_lane(&s->other.center, lane));
        } else {
            axis.on_a = fc_add_scaled(axis.on_a, axis.normal, axis.depth);
        }
        const fc_body *owner = batch->bodies + (side ? pairs[lane].b : pairs[lane].a);
        fc_clip_along_local(batch, pairs[lane], &axis, &owner->rotation);
    }
}

void fc_collide_frustums(fc_pair_batch *batch) {
    const fc_body *first[2] = {batch->bodies + batch->pairs->a, batch->bodies + batch->pairs->b};
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, batch->pairs + i, batch->count - i);
        const wvec to_body[2] = {wvec_negate(w.offset), w.offset}; /* each from the other */
        search s = {.slack = SLACK * w.tolerance, .margin = w.margin};
        uint32_t open = w.live;
        for (int side = 1; side >= 0 && open; side--) {
            make_frustum(&s.own, side ? &w.b : &w.a, first[side]);
            make_frustum(&s.other, side ? &w.a : &w.b, first[1 - side]);
            const wmat *own = turns + side, *other = turns + 1 - side;
            unturn(&s.other.center, own, to_body + 1 - side);
            for (int k = 0; k < 3; k++) unturn(s.other.turn.column + k, own, other->column + k);
            unturn(&s.nearest, other, to_body + side);
            try_faces(&s);
            clip_proved(batch, w.pairs, &s, open & i4_bits(s.is_proved), side);
            open &= ~i4_bits(s.is_apart | s.is_proved);
        }
        wpair_defer(batch, &w, ~(s.is_apart | s.is_proved));
    }
}
