/* GJK's simplex, and its point nearest to the origin. */
#pragma once

#include "narrow/general/difference.h"

typedef struct fc_simplex {
    fc_vertex vertices[FC_DIM + 1];
    double weights[FC_DIM + 1]; /* of the nearest point */
    int count;
} fc_simplex;

/* Returns the point nearest to the origin, and drops the vertices that have no weight in it. A
 * full simplex remains only if it holds the origin. Flat simplices are fine. */
dvec fc_simplex_reduce(fc_simplex *simplex);

/* The point of A that goes with the nearest point. */
dvec fc_simplex_point_on_a(const fc_simplex *simplex);
