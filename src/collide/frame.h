/* The stages of a frame, from the scene's bounds to sorted manifolds. */
#pragma once

#include "api/world.h"

/* Makes an active body's bounds hold `box` as well, for the next fc_frame_find_pairs alone. */
bool fc_frame_widen(fc_world *world, uint32_t slot, const fc_aabb *box);

/* Undoes fc_frame_widen, for a frame that fails before its broad phase. */
void fc_frame_restore_bounds(fc_world *world);

/* Lets a body's pairs be found across a gap wider by `distance`, until this is called again or the
 * body is derived anew. The caller widens its bounds. */
FC_INLINE void fc_frame_look_ahead(fc_world *world, uint32_t slot, float distance) {
    fc_scene *scene = &world->scene;
    float margin = scene->padding + distance;
    if (scene->bodies[slot].margin == margin) return;
    scene->bodies[slot].margin = margin;
    fc_scene_touch(scene, slot);
}

/* Fills frame.candidates, frame.manifolds and frame.order in turn. The last also reserves all that
 * fc_report needs. */
fc_status fc_frame_find_pairs(fc_world *world);
fc_status fc_frame_find_manifolds(fc_world *world);
fc_status fc_frame_sort(fc_world *world);

void fc_frame_free(fc_frame *frame);
