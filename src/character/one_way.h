/* One-way obstacles. Whether one stops a cast follows from where that starts and what it hits. */
#pragma once

#include "character/surroundings.h"

/* Whether the character, at `at`, is deeper in the obstacle than any touch. It opens it if so. */
bool fc_is_inside_obstacle(const fc_surroundings *s, fc_obstacle *obstacle, dvec at);

/* Whether a one-way obstacle is solid where the character, at `at`, touches it: at `point`, with
 * the normal of its bound. */
bool fc_one_way_blocks(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at, dvec point);
