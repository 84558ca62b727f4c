/* A cylinder against shapes with straight edges. Each is an fc_kernel, or shared by them.
 *
 * The axis of least overlap is one of few: a face's normal, the cylinder's axis, the way from that
 * axis to a corner, or one at right angles to an edge. Seen along an edge, the edge is a point and
 * the cylinder two half ellipses joined by straight sides, so those last are found in a plane. */
#pragma once

#include "narrow/kernels/clip_along.h"
#include "narrow/kernels/lanes.h"

#if FC_DIM == 3
void fc_collide_capsule_cylinder(fc_pair_batch *batch);

/* A box or a hull against a cylinder. */
void fc_collide_hull_cylinder(fc_pair_batch *batch);

/* The cylinder as seen along four edges. `up` is the way that its axis points there. */
typedef struct fc_cylinder_view {
    f4 radius, half_height;
    f4 sine, cosine; /* of the angle between the edge and the axis; neither is negative */
    f4 across, up;   /* from the edge to the cylinder's center */
} fc_cylinder_view;

/* A unit direction in such a view, from the edge toward the cylinder, and the overlap along it. */
typedef struct fc_view_axis {
    f4 across, up, overlap;
} fc_view_axis;

/* For each rim, the direction nearby along which the overlap is least; NaN where it has none.
 * Returns the lanes where one was not found to a small share of the tolerance. */
i4 fc_find_rim_axes(fc_view_axis axes[2], const fc_cylinder_view *view, f4 tolerance);

/* These take vectors of the cylinder's own frame. */

/* How far it reaches along a unit direction. */
FC_INLINE f4 cylinder_reach(wvec direction, f4 radius, f4 half_height) {
    const f4 *d = direction.at;
    return radius * f4_sqrt(d[0] * d[0] + d[2] * d[2]) + half_height * f4_abs(d[1]);
}

/* Its farthest point along a direction. For one along the axis, that is the middle of a cap. */
FC_INLINE wvec cylinder_support(wvec direction, f4 radius, f4 half_height) {
    const f4 *d = direction.at;
    f4 scale = radius / f4_sqrt(d[0] * d[0] + d[2] * d[2] + FC_LEAST_LENGTH2);
    return (wvec){{d[0] * scale, f4_flip(half_height, f4_sign(d[1])), d[2] * scale}};
}

/* How far a point lies beyond the side or a cap, whichever is more. */
FC_INLINE f4 cylinder_excess(wvec point, f4 radius, f4 half_height) {
    const f4 *p = point.at;
    return f4_max(f4_sqrt(p[0] * p[0] + p[2] * p[2]) - radius, f4_abs(p[1]) - half_height);
}
#endif
