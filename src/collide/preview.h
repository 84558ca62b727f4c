/* A second copy of the bodies, for calls that read the live columns and must change no later
 * result. */
#pragma once

#include "broad/broad.h"
#include "shapes/registry.h"

/* A cache as a whole. It has no slots until it is first used. */
typedef struct fc_preview {
    fc_scene scene;
    fc_broad broad;

    /* Scratch. */
    fc_pair_list pairs;
    fc_sort_list order, spare;
    fc_index_list result; /* the arrays that the last call handed out */
} fc_preview;

FC_INLINE bool fc_preview_is_open(const fc_preview *preview) { return preview->scene.capacity > 0; }

/* Copies the scene, unless the preview is open already. False when memory ran out. */
bool fc_preview_open(fc_preview *preview, const fc_scene *scene, const fc_registry *shapes);

/* Frees it all. The choice of broad phase stays. */
void fc_preview_close(fc_preview *preview);

/* Runs the broad phase, into `pairs`. */
fc_status fc_preview_find_pairs(fc_preview *preview, uint32_t max_pairs);

/* The same, sorted, and without the pairs of two level shapes. */
fc_status fc_preview_list_candidates(fc_preview *preview, uint32_t max_pairs,
                                     fc_candidates *candidates);
