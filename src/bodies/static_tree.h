/* Keeping the scene's static tree. */
#pragma once

#include "bodies/scene.h"

/* Adds `work` to the static tree's debt, and rebuilds the tree if that now pays, which settles
 * loose statics and so changes the active list. `work` counts visits to loose statics since the
 * last call. No result depends on it; if memory runs out, the bodies just stay loose. */
void fc_scene_settle(fc_scene *scene, uint32_t work);
