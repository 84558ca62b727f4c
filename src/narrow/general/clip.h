/* From a normal to the points where two cores meet along it. */
#pragma once

#include "narrow/general/feature.h"

#define FC_MAX_PATCH (FC_DIM == 3 ? 2 * FC_MAX_FEATURE : 2)

/* A point of A's feature, and B's straight across from it at on_a - depth * normal. */
typedef struct fc_patch_point {
    dvec on_a;
    double depth; /* between the cores */
    uint32_t id;  /* never 0 */
} fc_patch_point;

typedef struct fc_patch {
    fc_feature a, b;
    uint32_t count;
    fc_patch_point points[FC_MAX_PATCH];
} fc_patch;

/* Finds the two features and the corners of their common part as seen along the normal, at any
 * depth. There may be none: between two corners, or two edges that cross. */
void fc_clip(fc_patch *patch, const fc_difference *difference, const fc_penetration *penetration);
