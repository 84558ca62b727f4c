/* Rays against each convex shape, and against one triangle or segment. */
#include "query/ray.h"

/* A hull that is only a segment or a point is hit within this share of its size, which is a few
 * steps of the float32 numbers that aim the ray. */
#define THREAD_RADIUS 1e-6

/* Nearer than this share of its radius to a cone's axis, a hit is on the apex. */
#define APEX_RADIUS 1e-7

/* A ray that runs along a hull's face crosses its plane wherever rounding has it, and in double
 * that may be far outside the other planes. So double may move a hit by only this share of the
 * size. */
#define MOST_REFINEMENT 1e-4

/* For a ray in a triangle's plane the corners' weights are rounding noise. So the point that they
 * give must be on the ray, to this share of the corners' distance. */
#define ON_RAY 1e-7

/* A ray is brought up to this many times the shape's reach, and so still starts outside. */
#define CLOSE_REACHES 1.5

/* Where a t^2 + 2 b t + c <= 0, for a >= 0. The roots are taken in the form that does not cancel,
 * which also gives the right infinite one as `a` vanishes. */
FC_INLINE fc_span between_roots(double a, double b, double c, double discriminant) {
    const fc_span nowhere = {INFINITY, -INFINITY, -1};
    if (discriminant < 0) return nowhere;
    double q = -(b + copysign(sqrt(discriminant), b));
    if (q == 0) return c > 0 ? nowhere : a == 0 ? FC_WHOLE_LINE : (fc_span){0, 0, -1};
    double first = q / a, second = c / q;
    return first < second ? (fc_span){first, second, -1} : (fc_span){second, first, -1};
}

/* Where from + t * along is within `radius` of the origin. */
FC_INLINE fc_span within_radius(dvec from, dvec along, double radius) {
    double a = dvec_length2(along), b = dvec_dot(from, along);
    double c = dvec_length2(from) - radius * radius;
    return between_roots(a, b, c, b * b - a * c);
}

/* `normal` is that of the curved side where the span enters it. */
FC_INLINE bool hit_span(fc_ray_hit *hit, const fc_line *ray, const fc_span *span, dvec normal) {
    if (!fc_span_is_ahead(span)) return false;
    if (span->enter < 0) return fc_ray_inside(hit, ray);
    hit->distance = span->enter;
    hit->normal = span->axis < 0 ? normal : fc_side_normal(ray, span->axis);
    return true;
}

static bool ray_ball(fc_ray_hit *hit, const fc_line *ray, dvec center, double radius) {
    dvec from = dvec_sub(ray->origin, center);
    fc_span span = within_radius(from, ray->direction, radius);
    return hit_span(hit, ray, &span, dvec_add_scaled(from, ray->direction, span.enter));
}

static bool ray_ellipsoid(fc_ray_hit *hit, const fc_line *ray, fc_vec half) {
    dvec from = ray->origin, along = ray->direction, normal;
    FC_EACH_AXIS(k) {
        from.at[k] /= half.raw[k];
        along.at[k] /= half.raw[k];
    }
    /* By the line's nearest point, since squares of a flat shape's long axes would cancel. */
    double a = dvec_length2(along), b = dvec_dot(from, along);
    double miss2 = dvec_length2(dvec_add_scaled(from, along, -b / a));
    fc_span span = between_roots(a, b, dvec_length2(from) - 1, a * (1 - miss2));
    FC_EACH_AXIS(k) normal.at[k] = (from.at[k] + along.at[k] * span.enter) / half.raw[k];
    dvec_normalize(&normal);
    return hit_span(hit, ray, &span, normal);
}

/* The segment runs `half` either way from `center` along the unit `axis`. A ray that is in the
 * endless tube around it beyond an end can reach the rest only through that end's ball. */
static bool ray_capsule(fc_ray_hit *hit, const fc_line *ray, dvec center, dvec axis, double half,
                        double radius) {
    dvec from = dvec_sub(ray->origin, center);
    fc_span tube =
        within_radius(dvec_without(from, axis), dvec_without(ray->direction, axis), radius);
    if (!fc_span_is_ahead(&tube)) return false;
    dvec entry = dvec_add_scaled(from, ray->direction, tube.enter > 0 ? tube.enter : 0);
    double height = dvec_dot(entry, axis);
    if (fabs(height) <= half) return hit_span(hit, ray, &tube, dvec_without(entry, axis));
    return ray_ball(hit, ray, dvec_add_scaled(center, axis, copysign(half, height)), radius);
}

static bool ray_box(fc_ray_hit *hit, const fc_line *ray, fc_vec half) {
    fc_span span = FC_WHOLE_LINE;
    FC_EACH_AXIS(k) fc_span_clip(&span, ray, k, -half.raw[k], half.raw[k]);
    return hit_span(hit, ray, &span, DVEC_ZERO);
}

#if FC_DIM == 3
FC_INLINE dvec level_part(dvec v) { return (dvec){{v.at[0], 0, v.at[2]}}; }

static bool ray_cylinder(fc_ray_hit *hit, const fc_line *ray, double radius, double half) {
    fc_span span = within_radius(level_part(ray->origin), level_part(ray->direction), radius);
    fc_span_clip(&span, ray, 1, -half, half);
    return hit_span(hit, ray, &span, level_part(fc_line_at(ray, span.enter)));
}

static bool ray_cone(fc_ray_hit *hit, const fc_line *ray, double radius, double half) {
    double slope = radius / (2 * half);
    dvec from = level_part(ray->origin), along = level_part(ray->direction);
    double width = slope * (half - ray->origin.at[1]), widening = -slope * ray->direction.at[1];
    double a = dvec_length2(along) - widening * widening;
    double b = dvec_dot(from, along) - width * widening;
    double c = dvec_length2(from) - width * width, discriminant = b * b - a * c;
    fc_span span = between_roots(a, b, c, a < 0 && discriminant < 0 ? 0 : discriminant);
    if (a < 0) {
        /* Steeper than the side: the ray is in the double cone but for the stretch between the
         * roots, and ours is the half in which it is lower. */
        if (span.enter > span.leave) span.enter = span.leave = 0;
        span = widening > 0 ? (fc_span){span.leave, INFINITY, -1}
                            : (fc_span){-INFINITY, span.enter, -1};
    }
    fc_span_clip(&span, ray, 1, -half, half);
    dvec normal = level_part(fc_line_at(ray, span.enter));
    double from_axis = dvec_length(normal);
    normal.at[1] = slope * from_axis;
    return hit_span(hit, ray, &span, from_axis > APEX_RADIUS * radius ? normal : (dvec){{0, 1, 0}});
}

bool fc_ray_facet(fc_ray_hit *hit, const fc_sight *sight, const dvec corners[3]) {
    double x[3], y[3];
    FC_EACH_AXIS(i) {
        dvec corner = dvec_sub(corners[i], sight->ray.origin);
        x[i] = dvec_dot(corner, sight->across[0]);
        y[i] = dvec_dot(corner, sight->across[1]);
    }
    double weight[3] = {x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0],
                        x[0] * y[1] - y[0] * x[1]};
    bool negative = (weight[0] < 0) | (weight[1] < 0) | (weight[2] < 0);
    bool positive = (weight[0] > 0) | (weight[1] > 0) | (weight[2] > 0);
    if (negative == positive) return false;

    dvec to_hit = DVEC_ZERO;
    double span2 = 0, per_weight = 1 / (weight[0] + weight[1] + weight[2]);
    FC_EACH_AXIS(i) {
        dvec corner = dvec_sub(corners[i], sight->ray.origin);
        to_hit = dvec_add_scaled(to_hit, corner, weight[i] * per_weight);
        span2 += dvec_length2(corner);
    }
    double distance = dvec_dot(to_hit, sight->ray.direction), noise2 = ON_RAY * ON_RAY * span2;
    if (dvec_length2(dvec_without(to_hit, sight->ray.direction)) > noise2) return false;
    dvec normal = dvec_cross(dvec_sub(corners[1], corners[0]), dvec_sub(corners[2], corners[0]));
    double facing = dvec_dot(normal, sight->ray.direction);
    bool in_plane = dvec_dot(normal, dvec_sub(corners[0], sight->ray.origin)) == 0;
    if (in_plane && distance * distance <= noise2) distance = 0;
    if (distance < 0 || facing == 0) return false;
    hit->distance = distance;
    hit->normal = facing < 0 ? normal : dvec_negate(normal);
    return true;
}

static bool ray_face(fc_ray_hit *hit, const fc_line *ray, const fc_hull *hull, uint32_t face) {
    fc_sight sight = fc_sight_along(ray);
    const uint32_t *ring = hull->face_vertices + hull->face_start[face];
    for (uint32_t i = 2; i < hull->face_start[face + 1] - hull->face_start[face]; i++) {
        dvec corners[3] = {dvec_from(hull->vertices[ring[0]]),
                           dvec_from(hull->vertices[ring[i - 1]]),
                           dvec_from(hull->vertices[ring[i]])};
        if (fc_ray_facet(hit, &sight, corners)) return true;
    }
    return false;
}
#else
bool fc_ray_facet(fc_ray_hit *hit, const fc_sight *sight, const dvec corners[2]) {
    double side[2], ahead[2];
    FC_EACH_AXIS(i) {
        dvec corner = dvec_sub(corners[i], sight->ray.origin);
        side[i] = dvec_dot(corner, sight->across[0]);
        ahead[i] = dvec_dot(corner, sight->ray.direction);
    }
    if (side[0] * side[1] > 0 || (ahead[0] < 0 && ahead[1] < 0)) return false;
    if (side[0] == side[1]) { /* the ray runs along the segment, and meets its nearer end */
        fc_ray_inside(hit, &sight->ray);
        if (ahead[0] > 0 && ahead[1] > 0) hit->distance = ahead[ahead[1] < ahead[0]];
        return true;
    }
    dvec normal = dvec_perp(dvec_sub(corners[1], corners[0]));
    hit->distance = (side[0] * ahead[1] - side[1] * ahead[0]) / (side[0] - side[1]);
    if (dvec_dot(normal, dvec_sub(corners[0], sight->ray.origin)) == 0) {
        hit->distance = ahead[0] > 0 && ahead[1] > 0 ? ahead[ahead[1] < ahead[0]] : 0;
    }
    hit->normal = dvec_dot(normal, sight->ray.direction) < 0 ? normal : dvec_negate(normal);
    return hit->distance >= 0;
}

static bool ray_face(fc_ray_hit *hit, const fc_line *ray, const fc_hull *hull, uint32_t face) {
    fc_sight sight = fc_sight_along(ray);
    dvec corners[2] = {dvec_from(hull->vertices[face]),
                       dvec_from(hull->vertices[(face + 1) % hull->vertex_count])};
    return fc_ray_facet(hit, &sight, corners);
}
#endif

/* The normals and offsets of the planes from `first` on, with the last repeated if need be. */
FC_INLINE f4 gather_planes(wvec *normals, const fc_hull *hull, uint32_t first) {
    const fc_plane *plane[4];
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        plane[lane] = hull->planes + fc_minu(first + lane, hull->face_count - 1);
    }
#if FC_DIM == 3
    f4 columns[4];
    f4_gather(columns, plane[0], plane[1], plane[2], plane[3]);
    *normals = (wvec){{columns[0], columns[1], columns[2]}};
    return columns[3];
#else
    FC_EACH_AXIS(k) {
        normals->at[k] = (f4){plane[0]->normal.raw[k], plane[1]->normal.raw[k],
                              plane[2]->normal.raw[k], plane[3]->normal.raw[k]};
    }
    return (f4){plane[0]->offset, plane[1]->offset, plane[2]->offset, plane[3]->offset};
#endif
}

/* Picks the face in float, four at a time, and then meets that one in double. */
static bool ray_polytope(fc_ray_hit *hit, const fc_line *ray, const fc_hull *hull, float size) {
    wvec origin = wvec_splat(dvec_round(ray->origin));
    wvec direction = wvec_splat(dvec_round(ray->direction));
    f4 enter = f4_splat(-INFINITY), leave = f4_splat(INFINITY);
    i4 faces = i4_splat(0);
    for (uint32_t first = 0; first < hull->face_count; first += 4) {
        wvec normals;
        f4 offsets = gather_planes(&normals, hull, first);
        f4 outward = wvec_dot(normals, direction);
        f4 room = (offsets - wvec_dot(normals, origin)) / f4_abs(outward);
        i4 later = (outward < 0) & (-room > enter);
        enter = f4_select(later, -room, enter);
        faces = i4_select(later, (int32_t)first + (i4){0, 1, 2, 3}, faces);
        leave = f4_min(leave, f4_select(outward < 0, leave, room));
    }
    f4 last = f4_greatest(enter);
    fc_span span = {last[0], f4_least(leave)[0], -1};
    if (!fc_span_is_ahead(&span)) return false;
    uint32_t face = (uint32_t)faces[fc_lowest_bit(i4_bits(enter == last))];
    const fc_plane *plane = hull->planes + fc_minu(face, hull->face_count - 1);
    dvec normal = dvec_from(plane->normal);
    double outward = dvec_dot(normal, ray->direction);
    double exact = (plane->offset - dvec_dot(normal, ray->origin)) / outward;
    if (outward < 0 && fabs(exact - span.enter) <= MOST_REFINEMENT * size) span.enter = exact;
    span.leave = INFINITY;
    return hit_span(hit, ray, &span, normal);
}

/* The nearest face, by its corners. `within` is the planes' word that the ray starts inside, which
 * counts only if the ray crosses the surface in just one place. */
static bool ray_sliver(fc_ray_hit *hit, const fc_line *ray, const fc_hull *hull, bool within) {
    hit->distance = INFINITY;
    double farthest = -1;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        fc_ray_hit next;
        if (!ray_face(&next, ray, hull, face)) continue;
        if (next.distance > farthest) farthest = next.distance;
        if (next.distance >= hit->distance) continue;
        hit->distance = next.distance;
        hit->normal = next.normal;
    }
    if (within && (float)farthest == (float)hit->distance) return fc_ray_inside(hit, ray);
    return farthest >= 0;
}

static bool ray_hull(fc_ray_hit *hit, const fc_line *ray, const fc_shape *shape) {
    const fc_hull *hull = shape->hull;
    if (hull->face_count > 2) {
        bool hits = ray_polytope(hit, ray, hull, shape->size);
        if (!shape->sliver) return hits;
        fc_aabb start = fc_aabb_make(dvec_round(ray->origin), dvec_round(ray->origin));
        bool in_bounds = fc_aabb_contains(&shape->bounds, &start);
        return ray_sliver(hit, ray, hull, hits && hit->distance == 0 && in_bounds);
    }
#if FC_DIM == 3
    if (hull->face_count == 2) return ray_face(hit, ray, hull, 0);
#endif
    dvec start = dvec_from(hull->vertices[0]);
    dvec end = dvec_from(hull->vertices[hull->vertex_count - 1]), axis = dvec_sub(end, start);
    double half = dvec_length(axis) / 2;
    double radius = THREAD_RADIUS * fc_maxf(shape->size, FC_MIN_SIZE);
    if (!dvec_normalize(&axis)) return ray_ball(hit, ray, start, radius);
    return ray_capsule(hit, ray, dvec_lerp(start, end, 0.5), axis, half, radius);
}

static bool ray_near(fc_ray_hit *hit, const fc_line *ray, const fc_shape *shape) {
    switch (shape->type) {
    case FC_SPHERE: return ray_ball(hit, ray, DVEC_ZERO, shape->radius);
    case FC_CAPSULE:
        return ray_capsule(hit, ray, DVEC_ZERO, (dvec){{0, 1}}, shape->half.y, shape->radius);
    case FC_ELLIPSOID: return ray_ellipsoid(hit, ray, shape->half);
    case FC_BOX: return ray_box(hit, ray, shape->half);
#if FC_DIM == 3
    case FC_CYLINDER: return ray_cylinder(hit, ray, shape->half.x, shape->half.y);
    case FC_CONE: return ray_cone(hit, ray, shape->half.x, shape->half.y);
#endif
    default: return ray_hull(hit, ray, shape);
    }
}

/* A distant ray is first brought up close: squares of its distance would swamp the shape. */
bool fc_ray_convex(fc_ray_hit *hit, const fc_line *ray, const fc_shape *shape) {
    double skipped =
        -dvec_dot(ray->origin, ray->direction) - CLOSE_REACHES * fc_maxf(shape->reach, FC_MIN_SIZE);
    skipped = skipped > 0 ? skipped : 0;
    fc_line near = {fc_line_at(ray, skipped), ray->direction};
    if (!ray_near(hit, &near, shape)) return false;
    /* From so far that the shape is lost in rounding, the normal may cancel to nothing. */
    if (dvec_length2(hit->normal) == 0) hit->normal = dvec_negate(ray->direction);
    hit->distance += skipped;
    hit->part = 0;
    return true;
}
