/* An impulse on one body, from outside a step. */
#pragma once

#include "motion/store.h"

/* Strikes a body that can be pushed with a point mass at `velocity`, without bounce or friction.
 * `normal` is unit and leads out of the body; the mass of its shape must have been measured. */
void fc_strike(fc_motion_store *motion, const fc_scene *scene, uint32_t slot, fc_vec point,
               fc_vec normal, fc_vec velocity, float mass);
