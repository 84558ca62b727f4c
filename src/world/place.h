/* The bounds stage: from the pose columns to each body's rotation and box. */
#pragma once

#include "broad/scene.h"

/* Derives the poses and bounds of `count` bodies that take part, from the scene's own columns, and
 * stamps them. One with an invalid pose becomes FC_ROLE_INVALID. */
void fc_place_bodies(fc_scene *scene, const uint32_t *slots, uint32_t count);
