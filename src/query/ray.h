/* A ray against one body. The work is in double, so a ray from far away, or onto a shape far
 * larger than the distance to it, loses nothing. */
#pragma once

#include "base/dvec.h"
#include "shapes/body.h"

typedef struct fc_line {
    dvec origin;
    dvec direction; /* unit */
} fc_line;

typedef struct fc_ray_hit {
    double distance;
    dvec normal; /* out of the shape, of any length but zero */
    uint32_t part;
} fc_ray_hit;

/* The nearest hit, and of those equally near as floats the lowest part. False if there is none
 * whose distance, as a float, is at most `limit`. */
bool fc_ray_body(fc_ray_hit *hit, const fc_line *ray, const fc_body *body, float limit);

/* Whether the ray starts in the body, or on it. One-way shapes hold a point like any other. */
bool fc_body_holds(const fc_body *body, const fc_line *ray);

typedef void fc_ray_visit(void *context, const fc_ray_hit *hit);

/* Visits a hit on each part within `limit`, in no order. A part may have more than one. */
void fc_ray_each_part(const fc_line *ray, const fc_body *body, float limit, fc_ray_visit *visit,
                      void *context);

/* The rest take the ray in the shape's own frame, unscaled. */
bool fc_ray_convex(fc_ray_hit *hit, const fc_line *ray, const fc_shape *shape);

FC_INLINE dvec fc_line_at(const fc_line *ray, double distance) {
    return dvec_add_scaled(ray->origin, ray->direction, distance);
}

/* The hit of a ray that starts inside a solid. */
FC_INLINE bool fc_ray_inside(fc_ray_hit *hit, const fc_line *ray) {
    hit->distance = 0;
    hit->normal = dvec_negate(ray->direction);
    return true;
}

/* The stretch of a ray that lies in a convex shape, narrowed by one bound after another. */
typedef struct fc_span {
    double enter, leave;
    int axis; /* that of the slab that set `enter`; -1 if something else did */
} fc_span;

#define FC_WHOLE_LINE ((fc_span){-INFINITY, INFINITY, -1})

FC_INLINE bool fc_span_is_ahead(const fc_span *span) {
    return span->enter <= span->leave && span->leave >= 0 && span->enter < INFINITY;
}

/* Keeps what lies from `low` to `high` on one axis. A ray along a side gives NaN, and stays. */
FC_INLINE void fc_span_clip(fc_span *span, const fc_line *ray, int axis, double low, double high) {
    double inverse = 1 / ray->direction.at[axis], from = ray->origin.at[axis];
    double enter = ((inverse < 0 ? high : low) - from) * inverse;
    double leave = ((inverse < 0 ? low : high) - from) * inverse;
    span->axis = enter > span->enter ? axis : span->axis;
    span->enter = enter > span->enter ? enter : span->enter;
    span->leave = leave < span->leave ? leave : span->leave;
}

/* The normal of the side, at right angles to `axis`, by which a ray enters a box. */
FC_INLINE dvec fc_side_normal(const fc_line *ray, int axis) {
    dvec normal;
    FC_EACH_AXIS(k) normal.at[k] = k != axis ? 0 : ray->direction.at[k] < 0 ? 1 : -1;
    return normal;
}

/* A ray with axes across it. A corner gets the same coordinates on them from each triangle or
 * segment that has it, so no ray passes between two of those (after Woop, Benthin and Wald,
 * "Watertight ray/triangle intersection", 2013). */
typedef struct fc_sight {
    fc_line ray;
    dvec across[FC_DIM - 1];
} fc_sight;

FC_INLINE fc_sight fc_sight_along(const fc_line *ray) {
    fc_sight sight = {*ray, {dvec_perp(ray->direction)}};
#if FC_DIM == 3
    sight.across[1] = dvec_cross(ray->direction, sight.across[0]);
#endif
    return sight;
}

/* Either side of a triangle, or in 2D of a segment. The normal faces the ray. */
bool fc_ray_facet(fc_ray_hit *hit, const fc_sight *sight, const dvec corners[FC_DIM]);
