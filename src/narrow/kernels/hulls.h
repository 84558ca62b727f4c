/* The kernels of small hulls and of 2D polygons. Each is an fc_kernel. */
#pragma once

#include "narrow/batch.h"

/* The greatest of the values offered in each lane, and its index. */
typedef struct wchoice {
    f4 value;
    i4 index;
} wchoice;

FC_INLINE wchoice wchoice_none(void) { return (wchoice){f4_splat(-INFINITY), i4_splat(0)}; }

/* Indices must rise from offer to offer. Ties go to the first, and NaN never wins. */
FC_INLINE wchoice wchoice_offer(wchoice best, f4 value, i4 index) {
    return (wchoice){f4_max(best.value, value), i4_max(best.index, index & (value > best.value))};
}

#if FC_DIM == 3
/* A hull or a box against a hull. */
void fc_collide_hulls(fc_pair_batch *batch);

/* A sphere or a capsule against a hull. */
void fc_collide_round_hull(fc_pair_batch *batch);
#else
/* Any two of circle, capsule, box and small hull, as polygons with rounded corners. */
void fc_collide_polygons(fc_pair_batch *batch);
#endif
