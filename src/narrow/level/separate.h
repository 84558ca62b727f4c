/* The shortest way out of a facet on its own. */
#pragma once

#include "narrow/level/level.h"

/* Settles the `wanted` lanes that are FC_NEARBY_UNKNOWN, and the others too if the body has a
 * kernel.
 */
void fc_separate_group(const fc_level_pair *pair, fc_nearby_group *group, uint32_t wanted);

/* The general path, which leaves a facet FC_WITNESSED. It sees the solid behind a solid level's
 * facet too. */
void fc_separate_exactly(const fc_level_pair *pair, fc_nearby *nearby);

/* GJK and EPA for any piece in the view. False if it is out of reach. */
bool fc_separate_piece(fc_separation *found, const fc_level_pair *pair, const fc_body *piece,
                       fc_vec guess);

#if FC_DIM == 3
/* On a cylinder or a cone the general path finds a normal only to a degree or so, which would tilt
 * it along an edge. Returns one at right angles to an edge of the facet, if that is as short a way
 * out. */
fc_vec fc_square_to_edge(const fc_level_pair *pair, const fc_facet *facet, fc_vec normal,
                         float depth);
#endif
