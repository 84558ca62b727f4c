/* What is particular to solid levels: a heightfield's ground in 3D, and a tile map in 2D. */
#pragma once

#include "narrow/level/ghosts.h"
#include "narrow/level/points.h"

/* Whether the normal leads from the touched part into more of the solid. For a tile map that is
 * all there is to a ghost. */
bool fc_leads_through_solid(const fc_level_pair *pair, const fc_touch *touch);

fc_plane fc_exit_from_solid(const fc_level_pair *pair, const fc_facet *facet);

#if FC_DIM == 3
/* If the plane is one of a heightfield's walls, adds the points at which the body meets it. */
fc_status fc_clip_against_walls(fc_point_search *search);
#endif
