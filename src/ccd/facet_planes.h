/* The planes that bound a level's facet. Any of them that a mover stays outside of spares a search
 * for their distance, and most facets near a path are never reached. */
#pragma once

#include "ccd/approach.h"
#include "shapes/level/piece.h"

/* Each normal leads in, toward the facet: as that of an fc_nearness does. */
typedef struct fc_facet_planes {
    fc_plane face; /* on the mover's side */
    fc_plane sides[FC_DIM];
} fc_facet_planes;

/* `is_solid` if the facet is the top of a prism that goes straight down. */
fc_facet_planes fc_facet_planes_of(const fc_facet *facet, bool is_solid, dvec mover);

/* False if a ball about the mover's pivot stays outside up to the time `limit`. */
bool fc_ball_may_reach(const fc_facet_planes *planes, const fc_approach *approach, float radius,
                       double limit);

/* Advances `near` from the start to when the mover reaches the face's plane. False if it does not,
 * or if it stays outside one of the sides from then on. */
bool fc_approach_facet(const fc_facet_planes *planes, const fc_approach *approach,
                       fc_nearness *near, const fc_approach_goal *touch);
