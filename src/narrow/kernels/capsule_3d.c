/* A capsule against a capsule or a box. A point of A's segment is its position plus `at` times its
 * unit axis. */
#include "narrow/kernels/lanes.h"
#include "narrow/kernels/primitives.h"

/* Shares of the tolerance: how far the overlap along the normal may exceed the depth, and how far
 * the deeper end of a lying capsule may fall short of it. */
#define NORMAL_SHARE 0.4f
#define END_SHARE 0.25f

/* Cores this near count as touching, and take their normal from a separating axis. */
#define TOUCH_SHARE 0.1f

typedef struct touch {
    wvec axis, normal;
    f4 at, depth; /* of the deepest point */
    i4 lying;     /* where the two ends of the stretch that lies on B are set */
    f4 end_at[2], end_depth[2];
    i4 doubtful;
} touch;

FC_INLINE wpoint point_at(const wpair *w, const touch *t, f4 at, f4 depth, i4 id) {
    wvec from_a = wvec_add_scaled(wvec_scale(t->axis, at), t->normal, w->a.radius - 0.5f * depth);
    return (wpoint){wvec_add(w->a.position, from_a), depth, id};
}

/* Two points where the capsule lies on B with both ends of that stretch touching; else one. */
FC_STEP void emit(fc_pair_batch *batch, const wpair *w, const touch *t) {
    f4 first = f4_min(t->end_depth[0], t->depth), second = f4_min(t->end_depth[1], t->depth);
    f4 tilt = wvec_dot(t->axis, t->normal), deeper = f4_max(first, second);
    i4 two = t->lying & (t->end_at[1] - t->end_at[0] > w->tolerance) &
             (f4_min(first, second) >= -w->margin) &
             (deeper >= t->depth - END_SHARE * w->tolerance) &
             (w->a.radius * tilt * tilt <= FC_MAX_STRAY * w->tolerance);
    i4 id = ~two & capsule_point_id(t->at, w->a.half.at[1] - TOUCH_SHARE * w->tolerance);
    wpoint points[2] = {
        point_at(w, t, f4_select(two, t->end_at[0], t->at), f4_select(two, first, t->depth), id),
        point_at(w, t, t->end_at[1], second, i4_splat(1))};
    i4 near = t->depth >= -w->margin;
    wpair_emit(batch, w, near & ~t->doubtful, t->normal, f4_select(two, deeper, t->depth), points,
               2, 1 - two);
    wpair_defer(batch, w, near & t->doubtful);
}

/* The stretch along which the two segments lie side by side. */
FC_INLINE void lie_on_segment(touch *t, const wpair *w, wvec other_axis, f4 cosine) {
    f4 middle = wvec_dot(w->offset, t->axis), reach = w->b.half.at[1] * f4_abs(cosine);
    t->end_at[0] = f4_max(-w->a.half.at[1], middle - reach);
    t->end_at[1] = f4_min(w->a.half.at[1], middle + reach);
    t->lying = f4_abs(cosine) > FC_FACE_COSINE;
    FC_UNROLL for (int end = 0; end < 2; end++) {
        wvec on_b = wvec_add_scaled(w->offset, other_axis, (t->end_at[end] - middle) / cosine);
        wvec between = wvec_add_scaled(on_b, t->axis, -t->end_at[end]);
        f4 gap = wvec_dot(between, t->normal), limit = FC_MAX_STRAY * w->tolerance;
        wvec stray = wvec_add_scaled(between, t->normal, -gap);
        t->end_depth[end] = (w->a.radius + w->b.radius) - gap;
        t->lying &= wvec_dot(stray, stray) <= limit * limit;
    }
    f4 tilt = wvec_dot(other_axis, t->normal);
    t->lying &= w->b.radius * tilt * tilt <= 0.5f * FC_MAX_STRAY * w->tolerance;
}

void fc_collide_capsules(fc_pair_batch *batch) {
    fc_pair_batch own = *batch; /* a copy, which the stores to manifolds cannot alias */
    for (uint32_t i = 0; i < own.count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, own.pairs + i, own.count - i);
        wvec u = turns[0].column[1], v = turns[1].column[1];
        f4 half_a = w.a.half.at[1], half_b = w.b.half.at[1], cosine = wvec_dot(u, v);
        f4 along_u = wvec_dot(w.offset, u), along_v = wvec_dot(w.offset, v);

        /* The lines' closest point by cross products, which stay accurate near parallel; then each
         * segment's closest point to the other's in turn. */
        wvec across = wvec_cross(u, v);
        f4 sine2 = f4_max(wvec_dot(across, across), f4_splat(FC_PARALLEL_SINE2));
        f4 at = f4_clamp(wvec_dot(wvec_cross(w.offset, v), across) / sine2, -half_a, half_a);
        f4 on_b = f4_clamp(cosine * at - along_v, -half_b, half_b);
        at = f4_clamp(cosine * on_b + along_u, -half_a, half_a);
        wvec between = wvec_add_scaled(wvec_add_scaled(w.offset, v, on_b), u, -at);
        f4 distance2 = wvec_dot(between, between), distance = f4_sqrt(distance2);

        touch t = {.axis = u, .normal = wvec_scale(between, 1 / distance), .at = at};
        t.depth = (w.a.radius + w.b.radius) - distance;
        f4 gap = wvec_dot(w.offset, t.normal) - half_a * f4_abs(wvec_dot(u, t.normal)) -
                 half_b * f4_abs(wvec_dot(v, t.normal));
        t.doubtful =
            ~((distance - gap <= NORMAL_SHARE * w.tolerance) & (distance2 > FC_LEAST_LENGTH2));
        lie_on_segment(&t, &w, v, cosine);
        emit(&own, &w, &t);
    }
    *batch = own;
}

/* A segment in a box's frame, mirrored through its centre so that the way out is the normal. */
typedef struct segment {
    wvec center, axis;
    f4 half;
} segment;

FC_INLINE wvec excess_at(const segment *s, wvec half, f4 at) {
    wvec point = wvec_add_scaled(s->center, s->axis, at);
    return wvec_sub(point, wvec_clamp(point, half));
}

/* The slope of the squared distance rises along the segment, and is straight between the places
 * where it crosses the box's six planes. So its root lies between two of those. */
FC_INLINE f4 nearest_at(const segment *s, wvec half) {
    f4 low = -s->half, high = s->half;
    f4 low_slope = wvec_dot(s->axis, excess_at(s, half, low));
    f4 high_slope = wvec_dot(s->axis, excess_at(s, half, high));
    FC_EACH_AXIS(k) {
        f4 inverse = f4_safe_inverse(s->axis.at[k]);
        FC_UNROLL for (int side = 0; side < 2; side++) {
            f4 plane = side ? half.at[k] : -half.at[k];
            f4 at = f4_clamp((plane - s->center.at[k]) * inverse, low, high);
            f4 slope = wvec_dot(s->axis, excess_at(s, half, at));
            i4 falling = slope < 0;
            low = f4_select(falling, at, low);
            low_slope = f4_select(falling, slope, low_slope);
            high = f4_select(falling, high, at);
            high_slope = f4_select(falling, high_slope, slope);
        }
    }
    f4 share = low_slope / f4_min(low_slope - high_slope, f4_splat(-FC_LEAST_LENGTH2));
    return low + (high - low) * f4_clamp(share, f4_splat(0), f4_splat(1));
}

/* The least overlap of the segment and the box over their six separating axes, and that axis. */
FC_INLINE f4 least_overlap(wvec *normal, const segment *s, wvec half) {
    f4 least = f4_splat(INFINITY);
    *normal = wvec_splat(FC_VEC_ZERO);
    FC_EACH_AXIS(k) {
        f4 overlap = half.at[k] + s->half * f4_abs(s->axis.at[k]) - f4_abs(s->center.at[k]);
        wvec axis = wvec_splat(FC_VEC_ZERO);
        axis.at[k] = f4_splat(1);
        *normal = wvec_select(overlap < least, axis, *normal);
        least = f4_min(least, overlap);
    }
    FC_EACH_AXIS(k) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        f4 sine2 = s->axis.at[i] * s->axis.at[i] + s->axis.at[j] * s->axis.at[j];
        f4 inverse = 1 / f4_sqrt(sine2);
        wvec axis = wvec_splat(FC_VEC_ZERO);
        axis.at[i] = s->axis.at[j] * inverse;
        axis.at[j] = -s->axis.at[i] * inverse;
        f4 overlap = half.at[i] * f4_abs(axis.at[i]) + half.at[j] * f4_abs(axis.at[j]) -
                     f4_abs(s->center.at[i] * axis.at[i] + s->center.at[j] * axis.at[j]);
        i4 better = (overlap < least) & (sine2 > FC_PARALLEL_SINE2);
        *normal = wvec_select(better, axis, *normal);
        least = f4_select(better, overlap, least);
    }
    *normal = wvec_flip(*normal, f4_sign(wvec_dot(*normal, s->center)));
    return least;
}

/* The stretch of the segment that lies over the face nearest to the normal, as seen along it. */
FC_INLINE void lie_on_face(touch *t, const wpair *w, const segment *s, wvec normal) {
    i4 face[3];
    wvec_longest_axis(face, normal);
    f4 cosine = f4_splat(0), height = cosine, climb = cosine;
    FC_EACH_AXIS(k) {
        i4 sign = f4_sign(normal.at[k]);
        cosine += f4_keep(face[k], f4_abs(normal.at[k]));
        height += f4_keep(face[k], f4_flip(s->center.at[k], sign) - w->b.half.at[k]);
        climb += f4_keep(face[k], f4_flip(s->axis.at[k], sign));
    }
    height /= cosine;
    climb /= cosine;
    f4 low = -s->half, high = s->half, along_edge = f4_splat(0);
    FC_EACH_AXIS(k) {
        f4 inverse = f4_safe_inverse(s->axis.at[k] - normal.at[k] * climb);
        f4 middle = (normal.at[k] * height - s->center.at[k]) * inverse;
        f4 reach = w->b.half.at[k] * f4_abs(inverse);
        low = f4_select(face[k], low, f4_max(low, middle - reach));
        high = f4_select(face[k], high, f4_min(high, middle + reach));
        along_edge =
            f4_max(along_edge, f4_keep(f4_abs(normal.at[k]) < 0.1f, f4_abs(s->axis.at[k])));
    }
    t->lying = cosine > FC_FACE_COSINE;
    t->doubtful |= ~t->lying & (along_edge > FC_FACE_COSINE); /* it lies along an edge */
    t->end_at[0] = low;
    t->end_at[1] = high;
    t->end_depth[0] = w->a.radius - (height + climb * low);
    t->end_depth[1] = w->a.radius - (height + climb * high);
}

void fc_collide_capsule_box(fc_pair_batch *batch) {
    fc_pair_batch own = *batch;
    for (uint32_t i = 0; i < own.count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, own.pairs + i, own.count - i);
        wmat turn = turns[1];
        touch t = {.axis = turns[0].column[1]};
        segment s = {wmat_unapply(turn, w.offset), wvec_negate(wmat_unapply(turn, t.axis)),
                     w.a.half.at[1]};

        /* A segment inside the box is first moved out until it touches, to find where. */
        wvec normal;
        f4 overlap = least_overlap(&normal, &s, w.b.half);
        segment out = s;
        out.center = wvec_add_scaled(s.center, normal, f4_max(overlap, f4_splat(0)));
        t.at = nearest_at(&out, w.b.half);
        wvec excess = excess_at(&out, w.b.half, t.at);
        f4 distance = f4_sqrt(wvec_dot(excess, excess));
        i4 apart = (overlap < 0) & (distance > TOUCH_SHARE * w.tolerance);
        normal = wvec_select(apart, wvec_scale(excess, 1 / distance), normal);
        t.depth = w.a.radius + f4_select(apart, -distance, overlap);
        t.normal = wmat_apply(turn, normal);

        f4 gap = wvec_dot(s.center, normal) - s.half * f4_abs(wvec_dot(s.axis, normal)) -
                 wvec_dot(w.b.half, wvec_abs(normal));
        t.doubtful = ~(distance - f4_keep(apart, gap) <= NORMAL_SHARE * w.tolerance);
        lie_on_face(&t, &w, &s, normal);
        emit(&own, &w, &t);
    }
    *batch = own;
}
