/* A part as a convex body, placed for a test against one other body.
 *
 * Such tests run in a view: a frame with the concave body's axes and the world's lengths, whose
 * origin is at the other body. Numbers there are small however wide or far away the level is. */
#pragma once

#include "base/dvec.h"
#include "shapes/body.h"
#include "shapes/level/parts.h"

/* Cuts and a prism's bottom lie this many radii from a view's origin: so far that the shortest way
 * out of a piece never leads through them, unless the body is buried. */
#define FC_CUT_RADII 2.0f

typedef struct fc_view {
    const fc_shape *shape;
    float scale;
    fc_rot rotation; /* from the view's axes to the world's */
    fc_vec origin;   /* in the world */
    dvec focus;      /* the same point from the shape's origin, on the view's axes */
    float radius;    /* pieces are true within this distance of the origin, and may be cut beyond */
    float rounding;  /* how far float32 may have moved a corner near the origin */
} fc_view;

/* A view of `concave` about a point of the world. Everything to be tested, with its margin and its
 * travel, must lie within `radius` of that point. */
fc_view fc_view_make(const fc_body *concave, fc_vec origin, float radius);

/* A body of the world as the view sees it. */
fc_body fc_view_body(const fc_view *view, const fc_body *body);

/* A box of the view in the shape's own frame, padded for rounding: what a search takes. A travel
 * in the view is only divided by the scale. */
fc_aabb fc_view_search_box(const fc_view *view, const fc_aabb *box);

FC_INLINE fc_vec fc_view_to_world(const fc_view *view, fc_vec point) {
    return fc_add(view->origin, fc_rotate(view->rotation, point));
}

/* A compound's child, in whatever frame the compound's body is. */
fc_body fc_child_body(const fc_body *compound, uint32_t index);

/* A point well within a convex body, whose origin need not be. */
fc_vec fc_inner_point(const fc_body *body);

/* A level's part in a view. A facet far wider than the view is cut down to a similar one. */
typedef struct fc_facet {
    fc_vec corners[FC_DIM]; /* a tile's lowest and highest */
    fc_vec normal; /* unit, with the corners anticlockwise about it; up for a heightfield */
    uint32_t index;
} fc_facet;

fc_facet fc_view_facet(const fc_view *view, const fc_part *part);

/* The same for corners that are those of a facet whatever the level, such as one side of a tile. */
fc_facet fc_view_flat_facet(const fc_view *view, const fc_part *part);

/* `body` points into the rest, so a piece cannot be copied. */
typedef struct fc_piece {
    fc_body body;
    fc_shape shape;
    fc_hull hull;
    fc_vec vertices[FC_DIM == 3 ? 6 : 2];
    wvec blocks[FC_DIM - 1];
    fc_plane planes[FC_DIM == 3 ? 5 : 2];
} fc_piece;

/* Any part as a body in the view: a child, a flat hull, a tile's box, or the prism from a
 * heightfield's triangle down to below the view. Returns &piece->body. */
const fc_body *fc_piece_of_part(fc_piece *piece, const fc_view *view, const fc_part *part);
const fc_body *fc_piece_of_facet(fc_piece *piece, const fc_view *view, const fc_facet *facet);

/* The facet alone, as a flat hull, whatever shape it came from. */
const fc_body *fc_piece_flat(fc_piece *piece, const fc_facet *facet);
