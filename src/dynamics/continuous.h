/* Continuous collision in a step. The solver holds what a body is near when the step begins; this
 * sweeps the moves that it found, and mends those that run into anything else.
 *
 * 1. obstacles.c: each body that is quick for its size is swept against what it cannot move,
 *    bounces or slides off it, and goes on for the rest of the step. No body depends on another.
 * 2. fast_pairs.c: the paths of FC_FAST bodies are swept against dynamic bodies and sensors. */
#pragma once

#include "dynamics/sweep_state.h"

/* With the fields of the step set, and its paths open: changes the moves and the velocities of the
 * solver's bodies, and leaves the hits in `ccd`. */
fc_status fc_continuous_run(fc_continuous *continuous);

void fc_continuous_free(fc_continuous *continuous);
