/* How the sweep lays its columns over the bodies. A poor plan costs time, never a pair. */
#pragma once

#include "broad/method.h"

/* Across the columns a coordinate is 16 bits, which wrap: 8 for the column, 8 within it. */
enum { FC_COLUMN_BITS = 8 };

/* Coordinates are quantised as clamp((x - origin) * scale, low, high), by axis. That is monotonic,
 * so boxes that overlap still do. */
typedef struct fc_sweep_plan {
    f4 origin, scale, low, high;
    f4 longest;     /* quantised; a body that is longer on any axis is oversized */
    i4 permutation; /* brings the sweep's axis to the front */
    uint32_t axis;  /* the one to sweep along; the next ones, cyclically, run across the columns */
    uint32_t steps; /* coordinates along it are below this */
    /* Columns wrap, so space has no bounds. Each count is a power of two; in 2D the second is 1. */
    uint32_t columns[2];
} fc_sweep_plan;

/* No plan has more. Differences of steps must fit a signed 16-bit lane. */
FC_INLINE uint32_t fc_most_steps(uint32_t bodies) { return fc_minu(bodies / 2 + 128, 32000); }
FC_INLINE uint32_t fc_most_columns(uint32_t bodies) { return fc_maxu(bodies / 16, 16); }

/* Plans from a sample of the bodies, of which there must be at least one. */
fc_sweep_plan fc_plan_sweep(const fc_broad_input *input);
