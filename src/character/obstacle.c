#include "character/obstacle.h"

#include "narrow/general/simplex.h"

/* Flat parts take under ten of either. Round ones gain a bit or two with each. */
#define MAX_GJK_ITERATIONS 48
#define MAX_CAST_STEPS 32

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

fc_bound fc_obstacle_bound(const fc_obstacle *obstacle, const fc_core *figure, dvec normal) {
    dvec apart = dvec_sub(farthest_of(obstacle, normal), fc_farthest(figure, dvec_negate(normal)));
    return (fc_bound){normal, dvec_dot(normal, apart) + figure->radius + radius_of(obstacle)};
}

/* Whether the point is over the facet, seen along its normal. */
FC_INLINE bool is_over_face(const fc_obstacle *facet, dvec point) {
    const dvec *corners = facet->corners;
#if FC_DIM == 3
    FC_EACH_AXIS(i) {
        dvec edge = dvec_sub(corners[(i + 1) % 3], corners[i]);
        if (dvec_dot(dvec_cross(edge, dvec_sub(point, corners[i])), facet->face) < 0) return false;
    }
    return true;
#else
    dvec edge = dvec_sub(corners[1], corners[0]);
    double along = dvec_dot(dvec_sub(point, corners[0]), edge);
    return along >= 0 && along <= dvec_length2(edge);
#endif
}

/* Most contacts with a level are within a face, and need no search. */
FC_INLINE bool measure_face(const fc_obstacle *facet, fc_gauge *gauge, fc_bound *bound, dvec at) {
    dvec normal = facet->face, corner = dvec_sub(facet->corners[0], at);
    if (facet->kind == FC_OBSTACLE_FACET &&
        dvec_dot(normal, dvec_sub(gauge->figure->position, corner)) < 0)
        normal = dvec_negate(normal);
    dvec tip = fc_farthest(gauge->figure, dvec_negate(normal));
    double height = dvec_dot(normal, dvec_sub(tip, corner));
    tip = dvec_add(tip, at);
    if (!(height > 0) || !is_over_face(facet, tip)) return false;
    *bound = (fc_bound){normal, dvec_dot(normal, at) - height + gauge->figure->radius};
    gauge->point = dvec_add_scaled(tip, normal, -height);
    return true;
}

double fc_obstacle_gap(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound, dvec at,
                       double enough) {
    if (obstacle->kind != FC_OBSTACLE_SOLID && measure_face(obstacle, gauge, bound, at))
        return fc_bound_gap(bound, at);

    double radii = gauge->figure->radius + radius_of(obstacle);
    double least, most = INFINITY; /* the distance of the cores lies between these */
    dvec normal = bound->normal;
    fc_simplex simplex;
    simplex.count = 0;
    for (int left = MAX_GJK_ITERATIONS;; left--) {
        fc_vertex *vertex = simplex.vertices + simplex.count;
        dvec on_figure = dvec_add(at, fc_farthest(gauge->figure, dvec_negate(normal)));
        vertex->on_a = farthest_of(obstacle, normal);
        vertex->point = dvec_sub(on_figure, vertex->on_a);
        least = dvec_dot(normal, vertex->point);
        if (least - radii > enough) break;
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
        gap = fc_obstacle_gap(obstacle, gauge, bound, at, INFINITY);
        if (gap == -INFINITY) gauge->point = dvec_add(at, gauge->figure->position);
    }
    return dvec_dot(bound->normal, course->direction) < 0 ? distance : INFINITY;
}
