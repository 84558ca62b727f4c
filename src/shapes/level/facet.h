/* Measures of one facet or tile in a view. */
#pragma once

#include "shapes/level/piece.h"

FC_INLINE bool fc_view_has_tiles(const fc_view *view) {
    return FC_DIM == 2 && view->shape->type == FC_TILEMAP;
}

FC_INLINE bool fc_view_has_ground(const fc_view *view) {
    return FC_DIM == 3 && view->shape->type == FC_HEIGHTFIELD;
}

/* How far the part reaches along a direction. The ground below a triangle is not counted. */
FC_INLINE float fc_facet_top(const fc_view *view, const fc_facet *facet, fc_vec direction) {
    const fc_vec *corners = facet->corners;
    if (fc_view_has_tiles(view)) {
        return direction.x * corners[direction.x > 0].x + direction.y * corners[direction.y > 0].y;
    }
    float top = fc_dot(corners[0], direction);
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) top = fc_maxf(top, fc_dot(corners[i], direction));
    return top;
}

/* How far inside its nearest side a point lies, seen along the normal; negative outside. Not for a
 * tile. */
float fc_facet_inset(const fc_facet *facet, fc_vec point);

/* The part's closest point. The ground below a triangle is not counted. */
fc_vec fc_facet_closest(const fc_view *view, const fc_facet *facet, fc_vec point);

/* Whether the point is within a tile, or in the ground below a heightfield's triangle. */
bool fc_facet_buries(const fc_view *view, const fc_facet *facet, fc_vec point);

#if FC_DIM == 3
/* Whether the point is within the heightfield's outer walls. */
bool fc_within_footprint(const fc_view *view, fc_vec point);

/* The same, but false above or below a hole. */
bool fc_is_over_ground(const fc_view *view, fc_vec point);
#endif

#if FC_DIM == 2
/* The solid tile that holds a point; FC_NONE if there is none, or the shape is no tile map. */
uint32_t fc_tile_holding(const fc_view *view, fc_vec point);
#endif
