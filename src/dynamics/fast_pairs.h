/* Sweeps the paths of FC_FAST bodies against all that is no obstacle to them. */
#pragma once

#include "dynamics/sweep_state.h"

/* Adds the hits on sensors and on dynamic bodies. A dynamic FC_FAST body stops at the first dynamic
 * one and goes along with it, so that the next step's solver has their contact. */
fc_status fc_sweep_fast_pairs(fc_continuous *continuous);
