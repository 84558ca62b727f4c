/* The points at which a body meets the level behind one plane. */
#pragma once

#include "narrow/level/level.h"

/* A point's id is below this if it is a corner of the body, and so holds from one part to the next.
 * The reduction prefers low ids. */
#define FC_PART_ID_BIT 0x80000000u

typedef struct fc_point_search {
    const fc_level_pair *pair;
    fc_plane plane;
    /* Of these groups and lanes, the facets that lie behind the plane lend points. */
    fc_nearby_group *first, *end;
    i4 lanes;
    bool only_coplanar; /* then only those that lie in the plane, which become FC_NEARBY_DONE */
    bool only_feet;     /* the body's own corners, and nothing at the level's edges */

    float depth;   /* the greatest so far */
    uint32_t part; /* where it is */
} fc_point_search;

/* Starts a search that has every nearby facet for a lender, and empties work->points. */
FC_INLINE void fc_start_points(fc_point_search *search, const fc_level_pair *pair, fc_plane plane) {
    search->pair = pair;
    search->plane = plane;
    search->first = pair->work->nearby.items;
    search->end = search->first + pair->work->nearby.count;
    search->lanes = i4_splat(-1);
    search->only_coplanar = search->only_feet = false;
    search->depth = -INFINITY;
    search->part = FC_NONE;
    pair->work->points.count = 0;
}

FC_INLINE fc_status fc_add_point(fc_point_search *search, fc_point point, uint32_t part) {
    point.depth = fc_maxf(point.depth, 0 - search->pair->margin);
    bool leads =
        (point.depth > search->depth) | ((point.depth == search->depth) & (part < search->part));
    search->depth = fc_maxf(search->depth, point.depth);
    search->part = leads ? part : search->part;
    return FC_PUSH(search->pair->work->points, point) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* These add to work->points. The first clips the body against the lenders. The second takes the
 * plane to have no end, as the surface of the given part. */
fc_status fc_clip_against_facets(fc_point_search *search);
fc_status fc_clip_against_plane(fc_point_search *search, uint32_t part);
