/* What a region's outline and pieces say about one point of a view. */
#pragma once

#include "narrow/level/level.h"

#if FC_DIM == 2
/* Whether a full tile or a piece with an area and corners holds the point, and if so which. */
bool fc_region_holds(fc_part *part, const fc_view *view, fc_vec point);

typedef struct fc_outline_spot {
    fc_vec point;
    fc_vec normal; /* out of the solid */
    uint32_t part;
    bool is_corner;
} fc_outline_spot;

/* The outline's nearest point, leaving out those beyond which the solid resumes within `room`, as
 * it does across a hairline between tiles. False if there is no outline. */
bool fc_nearest_on_outline(fc_outline_spot *spot, const fc_view *view, fc_vec point, float room,
                           float tolerance);

/* Whether the region as a whole has this normal at a point of one of its pieces. */
bool fc_is_outline_normal(const fc_view *view, fc_vec point, fc_vec normal, float tolerance);

/* For a pair whose body touches a piece there: the normal, or the outline's if it is a seam's. */
fc_vec fc_correct_region_normal(const fc_level_pair *pair, fc_vec point, fc_vec normal);
#endif
