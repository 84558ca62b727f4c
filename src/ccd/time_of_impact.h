/* The time of impact of two bodies of any shape that both travel and turn. */
#pragma once

#include "ccd/sweep.h"

/* Shares of a body's inner radius. It is stopped this far short of a hit: near enough for the next
 * step to find the contact, but with a gap, which the solver holds rigidly. */
#define FC_STOP_GAP 0.001f
/* A body that leans on something may sink in this far, so that it slides on over seams. */
#define FC_SWEEP_SLOP 0.0625f

/* What counts as a hit. With any of them a body's *core* does: a small ball at its centre, or at
 * that of each child, which nothing gets past however deep the rest has sunk. */
typedef enum fc_sweep_mode {
    FC_SWEEP_OVERLAP, /* any touch, even one that the move starts with */
    FC_SWEEP_TOUCH,   /* the first touch. Parts that start in touch are taken as below */
    FC_SWEEP_SLIDE,   /* a touch that goes on to be deeper than the slop */
    FC_SWEEP_SINK,    /* likewise, but the time is that at which it is so deep */
    FC_SWEEP_CORE     /* the core alone */
} fc_sweep_mode;

typedef struct fc_sweep_hit {
    double time;   /* a fraction of the moves */
    dvec point;    /* in the world, at that time */
    fc_vec normal; /* unit, out of the other body */
    uint32_t part, own_part;
    bool was_touching; /* these two parts, at the start */
    bool is_core;
} fc_sweep_hit;

/* The inner radius that a sweep's tolerances follow: never so small that rounding hides them. */
float fc_sweep_radius(const fc_sweep *move);

/* The first hit of `move` on `other`, which takes the same time. False if there is none. */
bool fc_time_of_impact(fc_sweep_hit *hit, const fc_sweep *move, const fc_sweep *other,
                       fc_sweep_mode mode);
