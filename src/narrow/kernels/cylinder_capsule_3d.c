/* A capsule against a cylinder, four pairs at once, in the cylinder's frame. The capsule's core is
 * one edge with two corners, and normals point from it to the cylinder. */
#include "narrow/kernels/cylinder.h"

/* The share of the tolerance by which the deepest points may miss each other. */
#define SLACK 0.3f

typedef struct search {
    wvec center, axis; /* the capsule's */
    f4 half, radius, half_height;
    wvec normal; /* the best so far */
    f4 overlap;
    f4 at; /* where along the core it touches, if that lies square to the normal */
} search;

/* Takes the direction, which need not be unit, if the overlap along it is the least yet. */
FC_STEP void consider(search *s, wvec direction, f4 at) {
    f4 length2 = wvec_dot(direction, direction);
    wvec normal = wvec_scale(direction, 1 / f4_sqrt(length2));
    f4 overlap = cylinder_reach(normal, s->radius, s->half_height) + wvec_dot(normal, s->center) +
                 s->half * f4_abs(wvec_dot(normal, s->axis));
    i4 better = (overlap < s->overlap) & (length2 > FC_LEAST_LENGTH2);
    s->normal = wvec_select(better, normal, s->normal);
    s->overlap = f4_select(better, overlap, s->overlap);
    s->at = f4_select(better, at, s->at);
}

/* An end leaves by the nearest way: across the rim if it is beyond both side and cap, and else by
 * the side. Caps have their own turn. */
FC_INLINE void consider_end(search *s, f4 at) {
    wvec end = wvec_add_scaled(s->center, s->axis, at);
    f4 distance = f4_sqrt(end.at[0] * end.at[0] + end.at[2] * end.at[2]);
    f4 beside = distance - s->radius, above = f4_abs(end.at[1]) - s->half_height;
    f4 rise = f4_keep((beside > 0) & (above > 0), distance * above / beside);
    consider(s, (wvec){{-end.at[0], f4_flip(-rise, f4_sign(end.at[1])), -end.at[2]}}, at);
}

/* Returns the lanes where a rim's axis was not found. */
FC_INLINE i4 consider_edge(search *s, f4 tolerance) {
    const f4 *d = s->axis.at, zero = f4_splat(0);
    f4 sine2 = d[0] * d[0] + d[2] * d[2], sine = f4_sqrt(sine2);
    i4 askew = sine2 > FC_LEAST_LENGTH2;
    f4 x = f4_select(askew, d[0] / sine, f4_splat(1)), z = f4_keep(askew, d[2] / sine);
    wvec across = {{z, zero, -x}}, up = {{-d[1] * x, sine, -d[1] * z}};
    fc_cylinder_view view = {s->radius,
                             s->half_height,
                             sine,
                             f4_abs(d[1]),
                             -wvec_dot(across, s->center),
                             -wvec_dot(up, s->center)};

    f4 beside_axis = -(x * s->center.at[0] + z * s->center.at[2]) * f4_safe_inverse(sine);
    consider(s, wvec_flip(across, f4_sign(view.across)), beside_axis);
    fc_view_axis rims[2];
    i4 unsettled = fc_find_rim_axes(rims, &view, tolerance);
    for (int k = 0; k < 2; k++) {
        wvec normal = wvec_add_scaled(wvec_scale(across, rims[k].across), up, rims[k].up);
        wvec mirrored = cylinder_support(normal, s->radius, s->half_height);
        consider(s, normal, -wvec_dot(wvec_add(mirrored, s->center), s->axis));
    }
    return unsettled;
}

/* Along the side or on a cap, a capsule may touch at a second point. */
FC_INLINE i4 may_lie(const search *s, const wpair *w) {
    f4 tilt = wvec_dot(s->normal, s->axis);
    i4 aligned = f4_max(f4_abs(s->axis.at[1]), f4_abs(s->normal.at[1])) > FC_FACE_COSINE;
    return aligned & (w->a.radius * tilt * tilt <= FC_MAX_STRAY * w->tolerance);
}

void fc_collide_capsule_cylinder(fc_pair_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, batch->pairs + i, batch->count - i);
        wmat turn = turns[1];
        wvec axis = turns[0].column[1];
        f4 zero = f4_splat(0);
        search s = {wvec_negate(wmat_unapply(turn, w.offset)),
                    wmat_unapply(turn, axis),
                    w.a.half.at[1],
                    w.b.half.at[0],
                    w.b.half.at[1],
                    {{zero, zero, zero}},
                    f4_splat(INFINITY),
                    zero};
        consider(&s, (wvec){{zero, f4_flip(f4_splat(1), f4_sign(-s.center.at[1])), zero}}, zero);
        consider_end(&s, s.half);
        consider_end(&s, -s.half);
        i4 doubtful = consider_edge(&s, w.tolerance);

        /* The answer holds if moving the core out along it brings its point to the surface. */
        f4 lean = s.half * wvec_dot(s.normal, s.axis), slack = SLACK * w.tolerance;
        f4 at = f4_select(2 * f4_abs(lean) > slack, f4_flip(s.half, f4_sign(lean)),
                          f4_clamp(s.at, -s.half, s.half));
        wvec out = wvec_add_scaled(wvec_add_scaled(s.center, s.axis, at), s.normal, -s.overlap);
        doubtful |= ~(cylinder_excess(out, s.radius, s.half_height) <= slack);

        f4 depth = s.overlap + w.a.radius;
        wvec normal = wmat_apply(turn, s.normal);
        wvec on_core = wvec_scale(axis, at);
        wvec from_a = wvec_add_scaled(on_core, normal, w.a.radius - 0.5f * depth);
        i4 id = capsule_point_id(at, s.half);
        wpoint point = {wvec_add(w.a.position, from_a), depth, id};
        i4 near = depth >= -w.margin, sure = near & ~doubtful, lying = may_lie(&s, &w);
        wpair_emit(batch, &w, sure & ~lying, normal, depth, &point, 1, i4_splat(1));
        wpair_defer(batch, &w, near & doubtful);
        for (uint32_t lanes = i4_bits(sure & lying) & w.live; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            fc_known_axis known = {wvec_lane(&normal, lane), s.overlap[lane],
                                   wvec_lane(&on_core, lane), true};
            fc_clip_along(batch, w.pairs[lane], &known);
        }
    }
}
