/* What has the pipeline find speculative contacts: for each body a margin and an AABB that take in
 * all that it may touch in the coming step. */
#pragma once

#include "dynamics/params.h"
#include "motion/store.h"
#include "shapes/registry.h"

/* By slot. All zeros has none. */
typedef struct fc_speculative_bounds {
    uint32_t capacity;
    float *margins; /* state for a sleeper, which keeps the one that it fell asleep with */
    fc_aabb *aabbs; /* cache */
} fc_speculative_bounds;

/* False when memory ran out. */
bool fc_speculative_bounds_reserve(fc_speculative_bounds *bounds, uint32_t capacity);
void fc_speculative_bounds_free(fc_speculative_bounds *bounds);

/* Gives a body the scene's own. A static body needs this whenever it has changed. */
FC_INLINE void fc_speculative_bounds_reset(fc_speculative_bounds *bounds, const fc_scene *scene,
                                           uint32_t slot) {
    bounds->margins[slot] = scene->padding;
    bounds->aabbs[slot] = scene->bounds[slot];
}

/* Sets those of the active bodies, and measures the mass of each shape that is to move. `island` is
 * the sleeping set's. */
void fc_speculative_bounds_update(fc_speculative_bounds *bounds, const fc_step_params *step,
                                  const fc_scene *scene, const fc_motion_store *motion,
                                  const uint32_t *island, const fc_registry *shapes);
