/* The law of reflection, for games with their own integrator. */
#pragma once

#include "motion/store.h"

/* Applies one impulse for each manifold, in order, and adds it to the manifold's `impulse`.
 * `vacated` is 1 for the slots whose body was removed since the contacts were found. */
void fc_reflect(fc_motion_store *motion, const fc_scene *scene, const uint8_t *vacated,
                fc_contacts *contacts);
