/* The order in which nearby facets are taken: deepest first, and by name among equals. It follows
 * from geometry alone, and not from how the level was spelled. */
#pragma once

#include "narrow/level/level.h"

/* The place of the first open facet that the body's lowest point is over; FC_NONE if there is none.
 * Also gives the greatest depth of any open facet. */
uint32_t fc_find_likely_face(const fc_concave *work, float *greatest_depth);

/* Fills work->order with the places of the facets that are not done. */
fc_status fc_order_open_facets(const fc_level_pair *pair);
