/* The second half of box against box: from a normal to the points. */
#pragma once

#include "narrow/kernels/lanes.h"

/* Pairs that no axis separates. */
typedef struct fc_aabb_hits {
    uint32_t count;
    fc_pair pairs[FC_MAX_BATCH + 4];
    f4 axes[FC_MAX_BATCH + 4]; /* the axis of least overlap, from A to B, and that overlap */
} fc_aabb_hits;

/* Clips each pair along its axis: to a patch of points if `spread`, and else to the deepest. */
void fc_clip_boxes(fc_pair_batch *batch, fc_aabb_hits *hits, bool spread);

/* The same for four pairs that are at hand. */
void fc_clip_four_boxes(fc_pair_batch *batch, const wpair *w, const wvec *normal, f4 overlap,
                        bool spread);
