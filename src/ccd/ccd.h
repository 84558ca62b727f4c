/* Fast bodies in a frame. Their hits join frame.order alone, and never the manifolds that the next
 * frame may keep. Both sweeps reserve anew what fc_report needs. */
#pragma once

#include "api/world.h"

/* For collide, after fc_frame_sort: sweeps each fast body from where the last frame left it. */
fc_status fc_fast_sweep_past(fc_world *world);

/* For step, once frame.order and stepping.impulses hold what is to be reported: sweeps the moves
 * that the solver found, and cuts each short at its first solid hit. */
fc_status fc_fast_sweep_ahead(fc_world *world);

/* Ends a frame that succeeded: the next sweeps start from where the bodies are now. */
void fc_fast_commit(fc_scene *scene);
