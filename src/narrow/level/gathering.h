/* A search of a level for the facets near one body, while it is under way. */
#pragma once

#include "narrow/level/level.h"

typedef struct fc_gathering {
    fc_level_pair *pair;
    fc_aabb box; /* what is searched, in the shape's own frame */
    /* The view's origin in that frame, as the sum of two floats. */
    wvec origin, origin_rest;
    uint32_t limit, count; /* of the parts in the box */
    fc_status status;
    /* Facets that are near the body, until there are four: by corner, axis and facet. */
    float pending[FC_DIM][FC_DIM][8];
    uint32_t pending_index[8];
    uint32_t pending_count;
} fc_gathering;

FC_INLINE wvec fc_corner_in_view(const fc_gathering *gather, wvec corner) {
    corner = wvec_sub(wvec_sub(corner, gather->origin), gather->origin_rest);
    return wvec_scale(corner, f4_splat(gather->pair->view.scale));
}
