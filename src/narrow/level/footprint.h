/* The part of a convex body that is turned to a plane. */
#pragma once

#include "narrow/general/feature.h"
#include "narrow/level/level.h"

/* A point, a segment, or a polygon that runs clockwise about the plane's normal. Its corners are
 * points of the body's surface. */
typedef struct fc_footprint {
    uint32_t count;
    /* A round body's lowest point may follow them, so that there is one more foot than `count`. */
    uint32_t foot_count;
    fc_vec face_normal; /* of a polygon */
    fc_vec feet[FC_MAX_FEATURE + 1];
    uint32_t ids[FC_MAX_FEATURE + 1]; /* from the corners' names, below 2^31 */
} fc_footprint;

void fc_find_footprint(fc_footprint *print, const fc_level_pair *pair, fc_vec normal);
