/* The accuracy promise, from which the tolerances of the narrow phase derive. */
#pragma once

#include "base/simd.h"

/* A shape's size is the longest side of its local box, origin included, but at least this. */
#define FC_MIN_SIZE 0.001f

/* The share of the smaller size that no player can see. */
#define FC_TOLERANCE_OF_SMALLER 0.001f

/* The share of the larger size that float32 rounding of its pose takes: some sixteen steps. */
#define FC_TOLERANCE_OF_LARGER 0.000002f

/* How many tolerances a point may be off a surface: half of what the promise allows. A point along
 * a tilted capsule lies inside it by less than its radius times the squared sine of the tilt. */
#define FC_MAX_STRAY 5.0f

/* The error allowed in the depth of a pair. Each stage spends a named fraction of it. */
FC_INLINE float fc_tolerance(float size_a, float size_b) {
    return FC_TOLERANCE_OF_SMALLER * fc_minf(size_a, size_b) +
           FC_TOLERANCE_OF_LARGER * fc_maxf(size_a, size_b);
}
