/* GJK (Gilbert, Johnson and Keerthi): the point of the difference nearest to the origin. */
#pragma once

#include "narrow/general/simplex.h"

typedef enum fc_gjk_outcome {
    FC_GJK_FAR,    /* the gap is wider than the limit; only `normal`, which proves it, is set */
    FC_GJK_NEAR,   /* the penetration is set, and its depth is negative */
    FC_GJK_OVERLAP /* the simplex holds the origin, and `on_a` lies in both cores */
} fc_gjk_outcome;

/* Starts from the unit direction in found->normal. The gap comes out at most `tolerance` too wide,
 * and the gap along the normal at most that much too narrow. */
fc_gjk_outcome fc_gjk(fc_penetration *found, fc_simplex *simplex, const fc_difference *difference,
                      double limit, double tolerance);
