/* A sphere against a shape whose nearest point has a closed form. */
#include "narrow/kernels/lanes.h"
#include "narrow/kernels/primitives.h"

/* `distance` is from the sphere's centre to B's core, negative inside it. */
FC_INLINE void emit_one_point(fc_pair_batch *batch, const wpair *w, wvec normal, f4 distance) {
    f4 depth = (w->a.radius + w->b.radius) - distance;
    wpoint point = {wvec_add_scaled(w->a.position, normal, w->a.radius - 0.5f * depth), depth, {0}};
    wpair_emit(batch, w, depth >= -w->margin, normal, depth, &point, 1, i4_splat(1));
}

void fc_collide_spheres(fc_pair_batch *batch) {
    fc_pair_batch own = *batch; /* a copy, which the stores to manifolds cannot alias */
    for (uint32_t i = 0; i < own.count; i += 4) {
        wpair w = wpair_gather(&own, own.pairs + i, own.count - i);
        f4 distance2 = wvec_dot(w.offset, w.offset), distance = f4_sqrt(distance2);
        wvec normal = wvec_select(distance2 > FC_LEAST_LENGTH2, wvec_scale(w.offset, 1 / distance),
                                  wvec_splat((fc_vec){{0, 1}}));
        emit_one_point(&own, &w, normal, distance);
    }
    *batch = own;
}

/* The signed distance of a point from a box with `axes` axes, and the unit way out. */
FC_INLINE f4 distance_from_box(f4 *outward, const f4 *point, const f4 *half, int axes) {
    f4 excess[FC_DIM], greatest = f4_splat(-INFINITY), distance2 = f4_splat(0);
    FC_UNROLL for (int k = 0; k < axes; k++) {
        excess[k] = f4_abs(point[k]) - half[k];
        greatest = f4_max(greatest, excess[k]);
        outward[k] = f4_max(excess[k], f4_splat(0));
        distance2 += outward[k] * outward[k];
    }
    f4 distance = f4_sqrt(distance2), inverse = 1 / distance;
    i4 outside = distance2 > FC_LEAST_LENGTH2, taken = i4_splat(0);
    FC_UNROLL for (int k = 0; k < axes; k++) {
        i4 nearest_face = (excess[k] == greatest) & ~taken;
        taken |= nearest_face;
        f4 way = f4_select(outside, outward[k] * inverse, f4_keep(nearest_face, f4_splat(1)));
        outward[k] = f4_flip(way, f4_sign(point[k]));
    }
    return f4_select(outside, distance, greatest);
}

#if FC_DIM == 3
/* In the plane through its axis and the point, a cylinder is a rectangle. */
FC_INLINE f4 distance_from_cylinder(wvec *outward, wvec point, const f4 *half) {
    f4 across2 = point.at[0] * point.at[0] + point.at[2] * point.at[2];
    f4 in_plane[2] = {f4_sqrt(across2), point.at[1]}, way[2];
    f4 distance = distance_from_box(way, in_plane, half, 2);
    i4 off_axis = across2 > FC_LEAST_LENGTH2;
    f4 radial = way[0] / in_plane[0];
    *outward = (wvec){{f4_select(off_axis, point.at[0] * radial, way[0]), way[1],
                       f4_keep(off_axis, point.at[2] * radial)}};
    return distance;
}
#endif

FC_INLINE f4 distance_from(fc_shape_type type, wvec *outward, wvec point, const f4 *half) {
#if FC_DIM == 3
    if (type == FC_CYLINDER) return distance_from_cylinder(outward, point, half);
#endif
    (void)type;
    return distance_from_box(outward->at, point.at, half, FC_DIM);
}

/* This sees the sphere's centre mirrored through B's, so the way out is the normal. */
void fc_collide_sphere_primitive(fc_pair_batch *batch) {
    fc_pair_batch own = *batch;
    fc_shape_type type = own.bodies[own.pairs->b].shape->type;
    for (uint32_t i = 0; i < own.count; i += 4) {
        wpair w = wpair_gather(&own, own.pairs + i, own.count - i);
        wmat turn = wrot_matrix(w.b.rotation);
        wvec outward;
        f4 distance = distance_from(type, &outward, wmat_unapply(turn, w.offset), w.b.half.at);
        emit_one_point(&own, &w, wmat_apply(turn, outward), distance);
    }
    *batch = own;
}
