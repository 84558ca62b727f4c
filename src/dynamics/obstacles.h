/* Sweeps dynamic bodies against obstacles: what they cannot move. For every body those are the
 * static ones and the levels, and for an FC_FAST one the kinematic ones too. */
#pragma once

#include "dynamics/sweep_state.h"

bool fc_is_obstacle(const fc_continuous *continuous, uint32_t slot, bool for_fast);

/* Gives a new path to each of the targets' `swept` bodies that hits one, and adds its hits. */
fc_status fc_sweep_obstacles(fc_continuous *continuous, bool fast);

/* Cuts the last leg of each of those bodies, which are FC_FAST, short of any obstacle. */
fc_status fc_check_last_legs(fc_continuous *continuous);
