/* The broad phase: from the bodies' AABBs to the pairs that are worth a closer look. */
#pragma once

#include "broad/method.h"
#include "broad/static_pairs.h"

/* Bodies of the active list that stand still, and whose pairs with each other the caller has. */
typedef struct fc_frozen_bodies {
    const uint8_t *is_frozen; /* by slot, below `slot_end` */
    uint32_t slot_end;
    const fc_bvh *tree; /* of their AABBs */
} fc_frozen_bodies;

typedef struct fc_broad_search {
    fc_scene *scene;       /* its static tree may be rebuilt, which changes its active list */
    const fc_aabb *bounds; /* by slot: the scene's own, or larger for bodies that are not static */
    uint32_t max_pairs;
    fc_frozen_bodies frozen; /* all zeros for none */
} fc_broad_search;

/* All zeros is `auto`. The pairs do not depend on any of this. */
typedef struct fc_broad {
    /* Setting. Call fc_broad_free before changing it. */
    fc_broad_phase_def def;

    /* Cache. */
    void *method_cache;
    fc_static_pairs statics;

    /* Scratch. */
    fc_index_list unfrozen;
} fc_broad;

/* Replaces `pairs` by exactly those that pass fc_may_pair and whose bounds overlap, each once, in
 * any order. Pairs of two frozen bodies may be left out. Past `max_pairs` it stops early with
 * FC_TOO_MANY_PAIRS. */
fc_status fc_broad_find_pairs(fc_broad *broad, const fc_broad_search *search, fc_pair_list *pairs);

/* Appends the method's cells, nodes or cluster boxes, for drawing. Call it straight after a
 * successful search of the scene's own bounds. False when memory ran out. */
bool fc_broad_list_cells(const fc_broad *broad, const fc_scene *scene, fc_aabb_list *cells);

/* Lets go of all that is kept, so that `broad` can serve another scene. The method stays. */
void fc_broad_free(fc_broad *broad);
