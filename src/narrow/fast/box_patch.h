/* The second half of box against box: from a normal to the points. */
#pragma once

#include "narrow/batch.h"

/* A pair that no axis separates: its axis of least overlap, from A to B, and that overlap. */
typedef struct fc_box_axis {
    fc_vec normal;
    float overlap;
} fc_box_axis;

/* Clips `count` pairs, each along its axis. Both arrays are padded to a multiple of four. */
void fc_clip_boxes(fc_batch *batch, const fc_pair *pairs, const fc_box_axis *axes, uint32_t count);
