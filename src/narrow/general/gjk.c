#include "narrow/general/gjk.h"

/* Polytopes take under ten. Between two curved surfaces each gains a bit or so. */
#define MAX_ITERATIONS 100

fc_gjk_outcome fc_gjk(fc_penetration *found, fc_simplex *simplex, const fc_difference *difference,
                      double limit, double tolerance) {
    dvec normal = found->normal;
    double distance = INFINITY;
    simplex->count = 0;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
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
        double next = sqrt(dvec_length2(nearest));
        if (next <= difference->rounding) {
            *found = (fc_penetration){normal, 0, fc_simplex_point_on_a(simplex)};
            return FC_GJK_OVERLAP;
        }
        if (next >= distance) break; /* only rounding is left to gain */
        distance = next;
        normal = dvec_scale(nearest, -1 / distance);
    }
    *found = (fc_penetration){normal, -distance, fc_simplex_point_on_a(simplex)};
    return distance > limit ? FC_GJK_FAR : FC_GJK_NEAR;
}
