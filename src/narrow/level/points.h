/* The points at which a body meets the level behind one plane. */
#pragma once

#include "narrow/level/level.h"

/* A point's id is below this if it is a corner of the body, and so holds from one part to the next.
 * The reduction prefers low ids. */
#define FC_PART_ID_BIT 0x80000000u

typedef struct fc_point_search {
    const fc_level_pair *pair;
    fc_plane plane;
    /* Those of these facets that lie behind the plane lend points. */
    fc_nearby *first, *end;
    bool only_coplanar; /* then only those that lie in the plane, which become FC_NEARBY_DONE */
    bool only_feet;     /* the body's own corners, and nothing at the level's edges */

    float depth;   /* the greatest so far */
    uint32_t part; /* where it is */
} fc_point_search;

/* Starts a search that has every gathered facet for a lender, and empties work->points. */
void fc_start_points(fc_point_search *search, const fc_level_pair *pair, fc_plane plane);

/* These add to work->points. The first clips the body against the lenders. The second takes the
 * plane to have no end, as the surface of the given part. */
fc_status fc_clip_against_facets(fc_point_search *search);
fc_status fc_clip_against_plane(fc_point_search *search, uint32_t part);
fc_status fc_add_point(fc_point_search *search, fc_point point, uint32_t part);
