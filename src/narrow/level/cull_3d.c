/* Most facets in the bounding box of a turned body do not touch it. One axis shows that for nearly
 * all of them: the body's outward direction at the facet's point that is nearest to its middle. */
#include "narrow/level/cull.h"
#include "narrow/level/lanes.h"

/* How many float32 steps of its distance from the body a corner may be off by. */
#define ROUNDING_STEPS 16

/* The axis need not be unit, and is zero for a point inside a box, a capsule's core or a cylinder.
 */
FC_INLINE f4 reach_toward(wvec *axis, wvec point, const fc_body *body) {
    const fc_hull *hull = body->shape->hull;
    wvec half = wvec_splat(body->half);
    if (hull) {
        /* As if the hull were the ellipsoid that fills its box. */
        const fc_aabb *bounds = &body->shape->bounds;
        wvec extent = wvec_splat(fc_sub(bounds->max, bounds->min));
        wvec center = wvec_splat(fc_scale(fc_aabb_center(bounds), body->scale));
        FC_EACH_AXIS(k) axis->at[k] = (point.at[k] - center.at[k]) / (extent.at[k] * extent.at[k]);
        f4 reach = f4_splat(-INFINITY);
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            reach = f4_max(reach, wvec_dot(*axis, wvec_splat(hull->vertices[i])));
        }
        return reach * body->scale;
    }
    *axis = wvec_sub(point, wvec_clamp(point, half));
    if (body->shape->type <= FC_BOX || body->shape->type == FC_ELLIPSOID)
        return wvec_dot(wvec_abs(*axis), half);

    /* A cylinder, or the one around a cone. */
    f4 distance = f4_sqrt(point.at[0] * point.at[0] + point.at[2] * point.at[2]);
    f4 beyond = f4_max(f4_splat(0), distance - half.at[0]),
       share = f4_keep(beyond > 0, beyond / distance);
    axis->at[0] = point.at[0] * share;
    axis->at[2] = point.at[2] * share;
    return beyond * half.at[0] + f4_abs(axis->at[1]) * half.at[1];
}

uint32_t fc_cull_facets(const fc_level_pair *pair, const wvec corners[3]) {
    const fc_hull *hull = pair->body.shape->hull;
    if (hull && hull->vertex_count > FC_HULL_SCAN_VERTICES) return 0;
    wmat axes = wmat_splat(&pair->axes);
    fc_wide_facet facets;
    f4 farthest2 = f4_splat(0);
    FC_EACH_AXIS(i) {
        facets.corners[i] = wmat_unapply(axes, corners[i]);
        farthest2 = f4_max(farthest2, wvec_dot(facets.corners[i], facets.corners[i]));
    }
    wvec axis;
    f4 reach = reach_toward(&axis, fc_nearest_on_edges(facets.corners), &pair->body);
    f4 length2 = wvec_dot(axis, axis);
    f4 least_gap = pair->body.radius + pair->tolerance - pair->least_depth +
                   ROUNDING_STEPS * FLT_EPSILON * f4_sqrt(farthest2);
    /* What has overflowed or vanished fails these tests, and so stays. */
    return i4_bits((length2 > FLT_MIN) & (reach > -FLT_MAX) &
                   (fc_wide_bottom(&facets, axis) - reach > least_gap * f4_sqrt(length2)));
}
