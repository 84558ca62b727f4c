/* The way out of a level where that of every facet on its own is a ghost. */
#pragma once

#include "narrow/level/ghosts.h"

/* Looks for a real normal by which the body leaves the surface around a ghost, with a depth below
 * `depth_to_beat`. `found` is then from the level to the body, and *part is where they touch. */
bool fc_separate_from_patch(fc_separation *found, uint32_t *part, const fc_level_pair *pair,
                            const fc_touch *ghost, float depth_to_beat);
