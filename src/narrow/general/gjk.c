#include "narrow/general/gjk.h"

/* Polytopes take under ten. Between two curved surfaces each gains a bit or so. */
#define MAX_ITERATIONS 100

/* When a step gains nothing, the search ends if the bounds are within this share of the pair's
 * tolerance. If not it goes on: beside a long edge the normal can still be far off when what is
 * left to gain in distance is already below rounding. */
#define STALL_SHARE 0.2

fc_gjk_outcome fc_gjk(fc_penetration *found, fc_simplex *simplex, const fc_difference *difference,
                      double limit, double tolerance) {
    dvec normal = found->normal;
    double distance = INFINITY, good_enough = STALL_SHARE * difference->tolerance;
    simplex->count = 0;
    for (int left = MAX_ITERATIONS; left > 0; left--) {
        fc_vertex *vertex = simplex->vertices + simplex->count;
        fc_difference_support(vertex, difference, normal);
        double gap = -dvec_dot(normal, vertex->point); /* a lower bound; `distance` is an upper */
        if (gap > limit) {
            found->normal = normal;
            return FC_GJK_FAR;
        }
        if (distance - gap <= tolerance) break;

        simplex->count++;
        dvec nearest = fc_simplex_reduce(simplex);
        double next = dvec_length(nearest);
        if (next <= difference->rounding || (left == 1 && next <= good_enough)) {
            *found = (fc_penetration){normal, 0, fc_simplex_point_on_a(simplex)};
            return FC_GJK_OVERLAP;
        }
        if (next >= distance && distance - gap <= good_enough) break;
        distance = next;
        normal = dvec_scale(nearest, -1 / distance);
    }
    *found = (fc_penetration){normal, -distance, fc_simplex_point_on_a(simplex)};
    return distance > limit ? FC_GJK_FAR : FC_GJK_NEAR;
}
