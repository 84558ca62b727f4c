/* The facets of a heightfield's or a tile map's cells. */
#pragma once

#include "narrow/level/nearby.h"

/* Also finds whether the body is buried, or at a heightfield's rim. */
void fc_gather_from_grid(fc_gathering *gather);
