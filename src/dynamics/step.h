/* What the rest of the world needs to know of step. */
#pragma once

#include "api/world.h"

/* Takes back the last step's look-ahead, for a frame that only collides. */
void fc_step_yield(fc_world *world);

/* Wakes every body, and forgets the contacts' forces. */
void fc_step_forget(fc_world *world);

/* Makes sure that the motion columns exist, and checks those of them that `faults` has bits for. */
fc_status fc_world_open_motion(fc_world *world, uint32_t faults);
