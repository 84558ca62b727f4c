#include "ccd/facet_planes.h"

/* A side's plane lies outside the corners by this share of their distance, for rounding. */
#define SIDE_ROUNDING (8 * FLT_EPSILON)

/* The offset comes from all the corners, so that a sliver's poor normal still bounds it. */
FC_INLINE fc_plane side_along(const fc_facet *facet, fc_vec inward, float rounding) {
    if (!fc_normalize(&inward)) return (fc_plane){FC_VEC_ZERO, -rounding};
    float offset = INFINITY;
    FC_EACH_AXIS(i) offset = fc_minf(offset, fc_dot(facet->corners[i], inward));
    return (fc_plane){inward, offset - rounding};
}

fc_facet_planes fc_facet_planes_of(const fc_facet *facet, bool is_solid, dvec mover) {
    const fc_vec *corners = facet->corners;
    bool is_above = is_solid || fc_dot(fc_sub(dvec_round(mover), corners[0]), facet->normal) > 0;
    fc_facet_planes planes;
    planes.face = fc_plane_through(corners[0], is_above ? fc_negate(facet->normal) : facet->normal);
    float farthest2 = 0;
    FC_EACH_AXIS(i) farthest2 = fc_maxf(farthest2, fc_length2(corners[i]));
    float rounding = SIDE_ROUNDING * sqrtf(farthest2);
    FC_EACH_AXIS(i) {
        fc_vec inward = fc_sub(corners[(i + 1) % FC_DIM], corners[i]);
#if FC_DIM == 3
        inward = fc_cross(is_solid ? (fc_vec){{0, 1, 0}} : facet->normal, inward);
#endif
        planes.sides[i] = side_along(facet, inward, rounding);
    }
    return planes;
}

/* Narrows a span of time to when the pivot is within `radius` of the plane's inner side. */
FC_INLINE void clip_span(double span[2], fc_plane plane, const fc_approach *approach,
                         float radius) {
    dvec normal = dvec_from(plane.normal);
    double gap = plane.offset - dvec_dot(approach->center, normal) - radius;
    double closing = dvec_dot(approach->travel, normal);
    if (gap > closing * span[0] && gap > closing * span[1]) {
        span[1] = -1;
    } else if (gap > closing * span[0]) {
        span[0] = gap / closing;
    } else if (gap > closing * span[1]) {
        span[1] = gap / closing;
    }
}

bool fc_ball_may_reach(const fc_facet_planes *planes, const fc_approach *approach, float radius,
                       double limit) {
    if (approach->other_turns) return true;
    double span[2] = {0, limit};
    clip_span(span, planes->face, approach, radius);
    for (int i = 0; i < FC_DIM && span[1] >= 0; i++)
        clip_span(span, planes->sides[i], approach, radius);
    return span[1] >= 0;
}

FC_INLINE fc_nearness nearness_to(fc_plane plane, const fc_approach *approach, double time) {
    fc_nearness near = {.time = time, .normal = plane.normal, .plane = plane.offset};
    near.gap = fc_approach_gap(approach, &near, time);
    return near;
}

bool fc_approach_facet(const fc_facet_planes *planes, const fc_approach *approach,
                       fc_nearness *near, const fc_approach_goal *touch) {
    *near = nearness_to(planes->face, approach, 0);
    if (!fc_approach_plane(approach, near, touch)) return false;
    dvec pivot = dvec_add_scaled(approach->center, approach->travel, near->time);
    for (const fc_plane *side = planes->sides; side < planes->sides + FC_DIM; side++) {
        if (dvec_dot(pivot, dvec_from(side->normal)) >= side->offset) continue;
        fc_nearness beside = nearness_to(*side, approach, near->time);
        if (!fc_approach_plane(approach, &beside, touch)) return false;
    }
    return true;
}
