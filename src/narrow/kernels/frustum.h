/* Cylinders and cones against each other.
 *
 * Where two rims cross, the axis of least overlap has no closed form. So these try only the axes
 * that a face gives, and prove the answer: the overlap along any axis is an upper bound on the
 * depth, and how far a point of one shape lies inside the other is a lower bound. Where the two do
 * not meet, the pair is deferred. */
#pragma once

#include "narrow/batch.h"

#if FC_DIM == 3
void fc_collide_frustums(fc_pair_batch *batch);
#endif
