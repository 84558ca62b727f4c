/* What the searches of a tree and of a grid share: both hand their facets to nearby.c. */
#pragma once

#include "narrow/level/gathering.h"

/* These return false to stop the search, and `status` then says why. */

FC_INLINE bool fc_count_parts(fc_gathering *gather, uint32_t count) {
    gather->count += count;
    if (gather->count > gather->limit) gather->status = FC_TOO_MANY_PAIRS;
    return gather->status == FC_OK;
}

/* Moves up to four pending facets to work->nearby. */
bool fc_flush_pending(fc_gathering *gather);

/* Adds a facet, in the shape's own frame. A solid level's corners run anticlockwise about the
 * normal that leads out of it. */
FC_INLINE bool fc_add_solid_facet(fc_gathering *gather, const fc_part *facet) {
    uint32_t lane = gather->pending_count++;
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) gather->pending[j][k][lane] = facet->corners[j].raw[k];
    gather->pending_index[lane] = facet->index;
    return lane < 3 || fc_flush_pending(gather);
}

/* The same, unless it is being passed through. */
FC_INLINE bool fc_add_facet(fc_gathering *gather, const fc_part *facet) {
    return !fc_part_is_solid(&gather->pair->filter, facet->index) ||
           fc_add_solid_facet(gather, facet);
}

/* Adds those of a block's lanes that may touch the body, and sets the others aside. */
bool fc_add_block(fc_gathering *gather, const fc_facet_block *block, uint32_t lanes);
