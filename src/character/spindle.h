/* A point, a rod or a cylinder: the cores that most characters have, and their closest points in
 * closed form. GJK only ever comes near a cylinder's rim, and takes ten iterations to do so. */
#pragma once

#include "base/dvec.h"

typedef struct fc_spindle {
    dvec center, axis; /* unit */
    double half_height;
    double rim; /* its radius; 0 for a rod */
} fc_spindle;

/* A unit direction with less than this across the axis is along it, but for rounding. */
#define FC_LEAST_ACROSS 1e-12

FC_INLINE dvec fc_spindle_farthest(const fc_spindle *spindle, dvec direction) {
    double along = dvec_dot(spindle->axis, direction);
    dvec point =
        dvec_add_scaled(spindle->center, spindle->axis, copysign(spindle->half_height, along));
    if (FC_DIM == 2 || spindle->rim == 0) return point;
    /* Twice, so that a small part across the axis is at right angles to it after rounding. */
    dvec across = dvec_without(dvec_add_scaled(direction, spindle->axis, -along), spindle->axis);
    double length2 = dvec_length2(across);
    if (length2 < FC_LEAST_ACROSS * FC_LEAST_ACROSS) return point;
    return dvec_add_scaled(point, across, spindle->rim / sqrt(length2));
}

#if FC_DIM == 3
typedef struct fc_edge_distance {
    double distance;
    dvec normal; /* unit, from the edge to the spindle */
    dvec point;  /* on the edge */
} fc_edge_distance;

/* False if they meet. */
bool fc_spindle_to_edge(fc_edge_distance *found, const fc_spindle *spindle, dvec from, dvec to);
#endif
