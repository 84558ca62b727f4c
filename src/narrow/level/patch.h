/* The way out of a level where that of every facet on its own is a ghost. */
#pragma once

#include "narrow/level/ghosts.h"

typedef enum fc_patch_outcome {
    FC_PATCH_FOUND,      /* `found` is from the level to the body, and *part is where they touch */
    FC_PATCH_NO_SHORTER, /* no way out is shorter than `depth_to_beat` */
    FC_PATCH_NOT_FOUND   /* the surface is not convex there, or too finely cut */
} fc_patch_outcome;

/* Looks for a real normal by which the body leaves the surface around a ghost. */
fc_patch_outcome fc_separate_from_patch(fc_separation *found, uint32_t *part,
                                        const fc_level_pair *pair, const fc_touch *ghost,
                                        float depth_to_beat);
