/* The broad phase: from the scene's boxes to the pairs that are worth a closer look. */
#pragma once

#include "broad/static_pairs.h"

enum { FC_PARKED = 1, FC_HAS_PARKED_CONTACT = 2 };

/* Moving bodies that stand still, and whose pairs with each other the caller already has. */
typedef struct fc_parked {
    FC_LIST(uint8_t) marks; /* by slot; empty while nothing is parked */
    fc_bvh tree;            /* of those marked FC_PARKED */
    fc_index_list slots;    /* those that await their tree; then working room */
} fc_parked;

FC_INLINE bool fc_is_parked(const fc_parked *parked, uint32_t slot) {
    return slot < parked->marks.count && (parked->marks.items[slot] & FC_PARKED);
}

/* The chosen method, with what it keeps between frames. All zeros is `auto`, with nothing kept. */
typedef struct fc_broad {
    fc_broad_phase_def def; /* call fc_broad_free before changing it */
    void *state;
    fc_static_pairs statics;
    fc_parked parked; /* the caller's to fill and to free */
} fc_broad;

/* Replaces `pairs` by exactly those that pass fc_may_pair and whose bounds overlap, each once, in
 * any order. Past `max_pairs` it stops early with FC_TOO_MANY_PAIRS. It may settle loose statics,
 * which changes the scene's active list; the bounds of those must be their true ones. Pairs of
 * two parked bodies may be left out. */
fc_status fc_broad_find_pairs(fc_broad *broad, fc_scene *scene, uint32_t max_pairs,
                              fc_pair_list *pairs);

/* Appends the method's cells, nodes or cluster boxes, for drawing. Call it straight after a
 * successful fc_broad_find_pairs on the same scene. False when memory ran out. */
bool fc_broad_list_cells(const fc_broad *broad, const fc_scene *scene, fc_aabb_list *cells);

/* Lets go of all that is kept, so that `broad` can serve another scene. The method stays. */
void fc_broad_free(fc_broad *broad);
