#include "character/obstacle.h"

#include "narrow/general/simplex.h"

/* Flat parts take under ten of either. Round ones gain a bit or two with each. */
#define MAX_GJK_ITERATIONS 48
#define MAX_CAST_STEPS 32

/* A gap that is not yet the last of a cast may fall short by this share of what is left to close.
 */
#define ROUGH 0.1

/* A cast has arrived within this many of the gauge's tolerances. */
#define ARRIVAL_TOLERANCES 16

FC_INLINE dvec farthest_of(const fc_obstacle *obstacle, dvec direction) {
    if (obstacle->kind == FC_OBSTACLE_SOLID) return fc_farthest(&obstacle->solid, direction);
    int best = 0;
    double most = dvec_dot(obstacle->corners[0], direction);
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) {
        double reach = dvec_dot(obstacle->corners[i], direction);
        best = reach > most ? i : best;
        most = reach > most ? reach : most;
    }
    if (obstacle->kind == FC_OBSTACLE_COLUMN && dvec_dot(obstacle->skirt, direction) > 0)
        return dvec_add(obstacle->corners[best], obstacle->skirt);
    return obstacle->corners[best];
}

FC_INLINE double radius_of(const fc_obstacle *obstacle) {
    return obstacle->kind == FC_OBSTACLE_SOLID ? obstacle->solid.radius : 0;
}

FC_INLINE fc_bound bound_along(const fc_obstacle *obstacle, const fc_figure *figure, dvec normal) {
    dvec apart =
        dvec_sub(farthest_of(obstacle, normal), fc_figure_farthest(figure, dvec_negate(normal)));
    return (fc_bound){normal, dvec_dot(normal, apart) + figure->core.radius + radius_of(obstacle)};
}

fc_bound fc_obstacle_bound(const fc_obstacle *obstacle, const fc_figure *figure, dvec normal) {
    return bound_along(obstacle, figure, normal);
}

void fc_obstacle_open(fc_obstacle *obstacle, const fc_figure *figure, dvec at) {
    dvec inner = dvec_add(at, figure->inner), normal;
    if (obstacle->kind == FC_OBSTACLE_SOLID) {
        normal = dvec_sub(inner, obstacle->solid.position);
    } else {
        dvec edge = dvec_sub(obstacle->corners[1], obstacle->corners[0]);
#if FC_DIM == 3
        normal = dvec_cross(edge, dvec_sub(obstacle->corners[2], obstacle->corners[0]));
#else
        normal = dvec_perp(edge);
#endif
    }
    bool has_normal = dvec_normalize(&normal);
    if (obstacle->kind != FC_OBSTACLE_SOLID) obstacle->face = has_normal ? normal : DVEC_ZERO;
    if (obstacle->kind == FC_OBSTACLE_FACET &&
        dvec_dot(normal, dvec_sub(inner, obstacle->corners[0])) < 0)
        normal = dvec_negate(normal);
    obstacle->bound = bound_along(obstacle, figure, has_normal ? normal : (dvec){{0, 1}});
    obstacle->is_open = true;
}

/* A bit for each side of the facet that the point is outside of, seen along its normal. */
FC_INLINE uint32_t sides_passed(const fc_obstacle *facet, dvec point) {
    const dvec *corners = facet->corners;
#if FC_DIM == 3
    uint32_t sides = 0;
    FC_EACH_AXIS(i) {
        dvec edge = dvec_sub(corners[(i + 1) % 3], corners[i]);
        double inset = dvec_dot(dvec_cross(edge, dvec_sub(point, corners[i])), facet->face);
        sides |= (uint32_t)(inset < 0) << i;
    }
    return sides;
#else
    dvec edge = dvec_sub(corners[1], corners[0]);
    double along = dvec_dot(dvec_sub(point, corners[0]), edge);
    return (uint32_t)(along < 0) | (uint32_t)(along > dvec_length2(edge)) << 1;
#endif
}

/* Most contacts with a level are within a face, and need no search. Returns 0 for those, and else a
 * bit for each side that the closest point may lie on. */
FC_INLINE uint32_t measure_face(const fc_obstacle *facet, fc_gauge *gauge, fc_bound *bound,
                                dvec at) {
    const fc_figure *figure = gauge->figure;
    dvec normal = facet->face, corner = dvec_sub(facet->corners[0], at);
    if (facet->kind == FC_OBSTACLE_FACET && dvec_dot(normal, dvec_sub(figure->inner, corner)) < 0)
        normal = dvec_negate(normal);
    dvec tip = fc_figure_farthest(figure, dvec_negate(normal));
    double height = dvec_dot(normal, dvec_sub(tip, corner));
    if (!(height > 0)) return (1u << FC_DIM) - 1;
    tip = dvec_add(tip, at);
    uint32_t sides = sides_passed(facet, tip);
    if (sides) return sides;
    *bound = (fc_bound){normal, dvec_dot(normal, at) - height + figure->core.radius};
    gauge->point = dvec_add_scaled(tip, normal, -height);
    return 0;
}

bool fc_obstacle_faces(const fc_obstacle *facet, fc_gauge *gauge, fc_bound *bound, dvec at) {
    return facet->kind != FC_OBSTACLE_SOLID && measure_face(facet, gauge, bound, at) == 0;
}

/* The distance to a side is the distance to the whole, if a bound proves it. */
FC_STEP bool measure_sides(const fc_obstacle *facet, fc_gauge *gauge, fc_bound *bound, dvec at,
                           double enough, uint32_t sides) {
#if FC_DIM == 3
    const fc_figure *figure = gauge->figure;
    for (; sides; sides &= sides - 1) {
        uint32_t i = fc_lowest_bit(sides);
        fc_edge_distance found;
        if (!fc_spindle_to_edge(&found, &figure->spindle, dvec_sub(facet->corners[i], at),
                                dvec_sub(facet->corners[i < 2 ? i + 1 : 0], at)))
            return false;
        fc_bound proof = bound_along(facet, figure, found.normal);
        double gap = fc_bound_gap(&proof, at);
        bool is_clear = gap > enough && gap + dvec_dot(proof.normal, gauge->onward) > enough;
        if (!is_clear && gap + figure->core.radius < found.distance - gauge->tolerance) continue;
        *bound = proof;
        gauge->point = dvec_add(at, found.point);
        return true;
    }
#else
    (void)facet, (void)gauge, (void)bound, (void)at, (void)enough, (void)sides;
#endif
    return false;
}

/* GJK. */
FC_STEP double search_gap(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound, dvec at,
                          double enough) {
    double radii = gauge->figure->core.radius + radius_of(obstacle);
    double least, most = INFINITY; /* the distance of the cores lies between these */
    dvec normal = bound->normal;
    fc_simplex simplex;
    simplex.count = 0;
    for (int left = MAX_GJK_ITERATIONS;; left--) {
        fc_vertex *vertex = simplex.vertices + simplex.count;
        dvec on_figure = dvec_add(at, fc_figure_farthest(gauge->figure, dvec_negate(normal)));
        vertex->on_a = farthest_of(obstacle, normal);
        vertex->point = dvec_sub(on_figure, vertex->on_a);
        least = dvec_dot(normal, vertex->point);
        double spare = least - radii - enough;
        if (spare > 0 &&
            (spare + dvec_dot(normal, gauge->onward) > 0 || most - least < ROUGH * spare))
            break;
        if (most - least <= gauge->tolerance || left == 0) {
            gauge->point =
                dvec_add_scaled(fc_simplex_point_on_a(&simplex), normal, radius_of(obstacle));
            break;
        }
        simplex.count++;
        dvec nearest = fc_simplex_reduce(&simplex);
        most = dvec_length(nearest);
        if (!(most > gauge->tolerance) || simplex.count > FC_DIM) return -INFINITY;
        normal = dvec_scale(nearest, 1 / most);
    }
    *bound = (fc_bound){normal, dvec_dot(normal, at) - least + radii};
    return least - radii;
}

double fc_obstacle_gap(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound, dvec at,
                       double enough) {
    if (obstacle->kind != FC_OBSTACLE_SOLID) {
        uint32_t sides = measure_face(obstacle, gauge, bound, at);
        if (!sides ||
            (gauge->figure->is_spindle && measure_sides(obstacle, gauge, bound, at, enough, sides)))
            return fc_bound_gap(bound, at);
    }
    return search_gap(obstacle, gauge, bound, at, enough);
}

/* Newton's method on a convex function never steps past its first root. */
double fc_obstacle_cast(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound,
                        const fc_course *course, double level) {
    double near = ARRIVAL_TOLERANCES * gauge->tolerance, distance = 0;
    double gap = fc_bound_gap(bound, course->from);
    for (int step = 0; step < MAX_CAST_STEPS; step++) {
        bool has_arrived = step > 0 && gap <= level + near;
        if (gap > level || step > 0) {
            double closing = -dvec_dot(bound->normal, course->direction);
            if (closing <= 0) return INFINITY;
            if (gap > level) distance += (gap - level) / closing;
            if (distance > course->length) return INFINITY;
        }
        if (has_arrived) break;
        dvec at = dvec_add_scaled(course->from, course->direction, distance);
        gauge->onward = dvec_scale(course->direction, course->length - distance);
        gap = fc_obstacle_gap(obstacle, gauge, bound, at, level + near);
        if (gap == -INFINITY) gauge->point = dvec_add(at, gauge->figure->inner);
    }
    return dvec_dot(bound->normal, course->direction) < 0 ? distance : INFINITY;
}
