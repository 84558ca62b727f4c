/* The bounds stage: from the pose columns to each body's rotation and box. */
#pragma once

#include "bodies/scene.h"

/* Derives the poses and bounds of `count` bodies that take part, from the scene's own columns, and
 * stamps them. One with an invalid pose becomes FC_ROLE_INVALID. */
void fc_update_bounds(fc_scene *scene, const uint32_t *slots, uint32_t count);
