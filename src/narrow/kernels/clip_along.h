/* For the kernels that find an axis, and leave the points to the general path's clipping. */
#pragma once

#include "narrow/batch.h"
#include "narrow/convex.h"

#if FC_DIM == 3
/* Appends the pair's manifold, or defers the pair if the clipping cannot make one. */
void fc_clip_along(fc_pair_batch *batch, fc_pair pair, const fc_known_axis *axis);

/* The same for an axis whose vectors are still to be turned by `frame`. */
void fc_clip_along_local(fc_pair_batch *batch, fc_pair pair, const fc_known_axis *local,
                         const fc_rot *frame);
#endif
