/* Parking takes sleepers out of a step's broad phase, sort and solver. Their manifolds lie sorted
 * at the front of the frame's, and join the others only to be reported. */
#pragma once

#include "api/world.h"

/* Before a step's broad phase, with the bounds widened: unparks if anything parked has changed. */
void fc_park_review(fc_world *world);

/* After fc_solver_prepare: unparks, and returns true, if a parked body has woken. */
bool fc_park_disturbed(fc_world *world);

/* Merges the parked manifolds into frame.order and stepping.impulses. False when memory ran out. */
bool fc_park_merge(fc_world *world);

/* After fc_solver_commit: parks the sleepers if that is due, and there is memory for it. */
void fc_park(fc_world *world);

/* Hands everything back to the frame and the solver. */
void fc_unpark(fc_world *world);
