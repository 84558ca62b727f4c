/* Picks a manifold's points from the many of work->points, as fc_manifold_reduce does. These come
 * in no set order and may come twice, so where they are nearly as good, those with low ids win. */
#pragma once

#include "base/wide.h"
#include "narrow/level/concave.h"

/* Four points. */
typedef struct fc_point_block {
    wvec position;
    f4 depth;
    u4 id;
    i4 tie_break; /* tells apart two with one id that differ by rounding */
    i4 is_open;
} fc_point_block;

/* Fills work->point_blocks from work->points, which has one at least. All are then open. */
bool fc_open_points(fc_concave *work);

/* Gives the manifold, whose normal is set, its depth and its points: from the open ones that are at
 * least so deep. False if there are none. */
bool fc_reduce_points(fc_manifold *manifold, const fc_concave *work, float least_depth,
                      float tolerance);

/* Closes the points that are within `distance` of one of the manifold's. */
void fc_close_points(fc_concave *work, const fc_manifold *manifold, float distance);
