/* How the sweep lays its strips over the bodies. A poor plan costs time, never a pair. */
#pragma once

#include "broad/method.h"

/* Across the strips a coordinate is 16 bits, which wrap: 8 for the strip, 8 within it. */
enum { FC_STRIP_BITS = 8 };

/* Coordinates are quantised as clamp((x - origin) * scale, low, high), by axis. That is monotonic,
 * so boxes that overlap still do. */
typedef struct fc_sap_plan {
    f4 origin, scale, low, high;
    f4 longest;     /* quantised; a body that is longer on any axis is oversized */
    i4 permutation; /* brings the sweep's axis to the front */
    uint32_t axis;  /* the one to sweep along; the next ones, cyclically, run across the strips */
    uint32_t steps; /* coordinates along it are below this */
    /* Strips wrap, so space has no bounds. Each count is a power of two; in 2D the second is 1. */
    uint32_t strips[2];
} fc_sap_plan;

/* No plan has more. Differences of steps must fit a signed 16-bit lane. */
FC_INLINE uint32_t fc_most_steps(uint32_t bodies) { return fc_minu(bodies / 2 + 128, 32000); }
FC_INLINE uint32_t fc_most_strips(uint32_t bodies) { return fc_maxu(bodies / 16, 16); }

/* Plans from a sample of the bodies, of which there must be at least one. */
fc_sap_plan fc_sap_plan_for(const fc_broad_input *input);
