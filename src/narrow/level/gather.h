/* What the searches of a tree and of a grid share: both hand blocks of facets to gather.c. */
#pragma once

#include "narrow/level/level.h"

typedef struct fc_gathering {
    fc_level_pair *pair;
    fc_aabb box; /* what is searched, in the shape's own frame */
    /* The view's origin in that frame, as the sum of two floats. */
    wvec origin, origin_rest;
    uint32_t limit, count; /* of the parts in the box */
    fc_status status;
    fc_facet_block pending; /* facets that are near the body, until there are four */
    uint32_t pending_count;
} fc_gathering;

/* These return false to stop the search, and `status` then says why. */

FC_INLINE bool fc_count_parts(fc_gathering *gather, uint32_t count) {
    gather->count += count;
    if (gather->count > gather->limit) gather->status = FC_TOO_MANY_PAIRS;
    return gather->status == FC_OK;
}

/* Moves the pending facets to work->nearby. */
bool fc_flush_pending(fc_gathering *gather);

/* Adds a facet, in the shape's own frame. A solid level's corners run anticlockwise about the
 * normal that leads out of it. */
FC_INLINE bool fc_add_facet(fc_gathering *gather, const fc_part *facet) {
    uint32_t lane = gather->pending_count++;
    FC_EACH_AXIS(j) wvec_set_lane(gather->pending.corners + j, lane, facet->corners[j]);
    gather->pending.index[lane] = facet->index;
    return lane < 3 || fc_flush_pending(gather);
}

/* Adds those of a block's lanes that may touch the body, and sets the others aside. */
bool fc_add_block(fc_gathering *gather, const fc_facet_block *block, uint32_t lanes);

FC_INLINE wvec fc_corner_in_view(const fc_gathering *gather, wvec corner) {
    corner = wvec_sub(wvec_sub(corner, gather->origin), gather->origin_rest);
    return wvec_scale(corner, f4_splat(gather->pair->view.scale));
}

/* gather_grid.c: also finds whether the body is buried in a tile, or at a heightfield's rim. */
void fc_gather_from_grid(fc_gathering *gather);

#if FC_DIM == 3
/* cull_3d.c: the lanes whose facets are plainly out of the body's reach. */
uint32_t fc_cull_facets(const fc_gathering *gather, const fc_facet_block *block);
#endif
