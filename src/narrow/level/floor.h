/* The usual contact with a 2D level: all of it that is near the body is one straight floor, wall or
 * ceiling, which goes on past the body both ways. Its normal is then the way out, and the body's
 * feet are the points.
 *
 * If that is so, these set pair->is_on_floor and append the manifold, if any, to work->found. */
#pragma once

#include "narrow/level/gathering.h"

/* For a row of full tiles, which needs no facets. */
fc_status fc_collide_tile_floor(fc_level_pair *pair);

/* For a search of a chain, or of a region's outline, whose facets are all still pending. */
fc_status fc_collide_pending_floor(const fc_gathering *gather);
