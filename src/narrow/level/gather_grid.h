/* The facets of a heightfield's or a tile map's cells. */
#pragma once

#include "narrow/level/nearby.h"

/* Also finds whether the body is buried, or at a heightfield's rim. */
void fc_gather_from_grid(fc_gathering *gather);

#if FC_DIM == 2
/* A tile map's outline leaves out its one-way pieces. This adds the tops of those that are solid.
 */
void fc_gather_one_way_tiles(fc_gathering *gather);
#endif
