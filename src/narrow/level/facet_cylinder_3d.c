/* A cylinder: its caps, its side and its rims against the facet's corners and edges. The axis for a
 * rim and an edge is found by iteration, so a result counts as exact only if the two would touch
 * once moved apart along it. */
#include "narrow/level/facet_kernels.h"

/* Newton steps for the nearest point of an ellipse. More change the verdict on few facets. */
#define RIM_STEPS 5

/* An ellipse is taken to be no flatter than this, which keeps the steps finite. */
#define FLATTEST 1e-6f

/* A cap within 8 degrees of a facet may be lying on it. */
#define FLAT_COSINE 0.99f

/* How many tolerances apart the two may be, sideways, and still count as touching. */
#define MOST_STRAY 4.0f

FC_INLINE f4 across_axis(wvec v) { return f4_sqrt(v.at[0] * v.at[0] + v.at[2] * v.at[2]); }

FC_INLINE void try_direction(fc_facet_batch *batch, wvec direction) {
    const fc_vec half = batch->body->half;
    wvec axis = wvec_unit(direction);
    f4 reach = half.y * f4_abs(axis.at[1]) + half.x * across_axis(axis);
    fc_try_axis(batch, axis, reach, f4_abs(wvec_dot(axis, axis) - 1) < 0.001f);
}

/* From the side to each corner, or from the rim if the corner is beyond both side and cap. */
FC_STEP void try_corners(fc_facet_batch *batch) {
    const fc_vec half = batch->body->half;
    for (int i = 0; i < 3; i++) {
        wvec corner = batch->facets.corners[i];
        f4 distance = across_axis(corner), beyond_side = distance - half.x;
        f4 beyond_cap = f4_abs(corner.at[1]) - half.y;
        f4 rise = f4_flip(beyond_cap * distance / beyond_side, f4_sign(corner.at[1]));
        corner.at[1] = f4_keep((beyond_side > 0) & (beyond_cap > 0), rise);
        try_direction(batch, corner);
    }
}

/* The normal of an ellipse with half axes 1 and `flat`, at its point that is nearest to (x, y), as
 * its x for a y of 1. `x` is not negative, and the normal leads out of the upper half. The slope is
 * the first root of a concave function, so Newton's steps rise to it from any lower bound. */
FC_INLINE f4 ellipse_normal(f4 flat, f4 x, f4 y) {
    f4 flat2 = flat * flat, focal = 1 - flat2;
    f4 slope = f4_select(y > 0, f4_max(x / (focal / flat + y), (x - focal) / y),
                         x * flat / f4_sqrt(focal * focal - x * x));
    for (int step = 0; step < RIM_STEPS; step++) {
        f4 inverse = 1 / f4_sqrt(flat2 + slope * slope), bent = focal * inverse;
        slope -= ((bent + y) * slope - x) / (bent * flat2 * inverse * inverse + y);
    }
    return slope;
}

/* Seen along an edge, the cylinder is an ellipse swept along a segment, and the edge is a point. */
FC_STEP void try_edge(fc_facet_batch *batch, int side) {
    const fc_vec half = batch->body->half;
    wvec from = batch->facets.corners[side];
    wvec along = wvec_unit(wvec_sub(batch->facets.corners[side < 2 ? side + 1 : 0], from));
    wvec sideways = wvec_unit((wvec){{along.at[2], f4_splat(0), -along.at[0]}});
    wvec upward = wvec_cross(along, sideways);
    f4 x = wvec_dot(from, sideways), y = wvec_dot(from, upward);
    try_direction(batch, sideways);
    try_direction(batch, wvec_negate(sideways));

    f4 flat = f4_max(f4_splat(FLATTEST), f4_abs(along.at[1]));
    f4 slope = ellipse_normal(flat, f4_abs(x) / half.x,
                              (f4_abs(y) - half.y * f4_abs(upward.at[1])) / half.x);
    try_direction(batch, wvec_add_scaled(wvec_flip(upward, f4_sign(y)), sideways,
                                         f4_flip(slope, f4_sign(x))));
}

/* Finds the facet's point that meets the cylinder once the two are moved apart. */
FC_STEP void find_witness(fc_facet_batch *batch, i4 is_face) {
    const fc_vec half = batch->body->half;
    const wvec *corners = batch->facets.corners;
    wvec axis = batch->axis, shift = wvec_scale(axis, batch->depth);
    /* What lies farthest along the axis is on this line of the side, unless it is a whole cap. */
    f4 across = across_axis(axis), to_rim = f4_keep(across > 0, half.x / across);
    wvec line_start = {{axis.at[0] * to_rim, f4_splat(-half.y), axis.at[2] * to_rim}};
    wvec line = wvec_splat((fc_vec){{0, 2 * half.y, 0}});
    f4 least = f4_splat(INFINITY), bottom = fc_wide_bottom(&batch->facets, axis);
    wvec best = batch->point;
    for (int i = 0; i < 3; i++) {
        wvec edge = wvec_sub(corners[i < 2 ? i + 1 : 0], corners[i]);
        f4 on_edge, on_line;
        fc_wide_closest_shares(&on_edge, &on_line, wvec_add(corners[i], shift), edge, line_start,
                               line);
        wvec point = wvec_add_scaled(corners[i], edge, on_edge);
        point =
            wvec_select((across == 0) & (wvec_dot(corners[i], axis) == bottom), corners[i], point);
        wvec moved = wvec_add(point, shift);
        f4 stray = f4_max(across_axis(moved) - half.x, f4_abs(moved.at[1]) - half.y);
        best = wvec_select(stray < least, point, best);
        least = f4_min(least, stray);
    }
    i4 on_face = is_face & batch->is_over_face;
    batch->point = wvec_select(on_face, batch->point, best);
    batch->certainty = (on_face | (least <= MOST_STRAY * batch->tolerance)) & FC_WITNESSED;
}

void fc_cylinder_against_facets(fc_facet_batch *batch) {
    /* Only a cap can lie flat on a facet. Favouring the facet against the side too would put the
     * point beside the line that a rolling cylinder touches with. */
    f4 bias =
        f4_keep(f4_abs(batch->axis.at[1]) > FLAT_COSINE, f4_splat(FC_FACE_BIAS * batch->tolerance));
    f4 plane_depth = batch->depth, to_beat = plane_depth - bias;
    batch->depth = to_beat;
    f4 half_height = f4_splat(batch->body->half.y);
    fc_try_axis(batch, wvec_splat((fc_vec){{0, 1, 0}}), half_height, i4_splat(-1));
    fc_try_axis(batch, wvec_splat((fc_vec){{0, -1, 0}}), half_height, i4_splat(-1));
    try_corners(batch);
    for (int side = 0; side < 3 && i4_any(batch->depth >= batch->least_depth - batch->tolerance);
         side++) {
        try_edge(batch, side);
    }
    i4 is_face = batch->depth == to_beat;
    batch->depth = f4_select(is_face, plane_depth, batch->depth);
    if (i4_any(batch->depth >= batch->least_depth)) find_witness(batch, is_face);
}
