/* The broad phase: from the scene's boxes to the pairs that are worth a closer look. */
#pragma once

#include "broad/static_pairs.h"

/* The chosen method, with what it keeps between frames. All zeros is `auto`, with nothing kept. */
typedef struct fc_broad {
    fc_broad_phase_def def; /* call fc_broad_free before changing it */
    void *state;
    fc_static_pairs statics;
} fc_broad;

/* Replaces `pairs` by exactly those that pass fc_may_pair and whose bounds overlap, each once, in
 * any order. Past `max_pairs` it stops early with FC_TOO_MANY_PAIRS. It may settle loose statics,
 * which changes the scene's active list; the bounds of those must be their true ones. */
fc_status fc_broad_find_pairs(fc_broad *broad, fc_scene *scene, uint32_t max_pairs,
                              fc_pair_list *pairs);

/* Appends the method's cells, nodes or cluster boxes, for drawing. Call it straight after a
 * successful fc_broad_find_pairs on the same scene. False when memory ran out. */
bool fc_broad_list_cells(const fc_broad *broad, const fc_scene *scene, fc_box_list *cells);

/* Lets go of all that is kept, so that `broad` can serve another scene. The method stays. */
void fc_broad_free(fc_broad *broad);
