/* The geometry of a touch on a one-way part. All bodies here are convex and in one frame, and their
 * shapes have the parts' solid sides. */
#pragma once

#include "narrow/level/verdicts.h"
#include "shapes/level/one_way.h"

/* A body that has sunk by no more than this is still on top: more than the solver or a sweep lets
 * it sink, so that it gets from one part onto the next. */
float fc_one_way_lip(const fc_body *a, const fc_body *b);

/* How far the body reaches along a unit direction. */
float fc_top_along(const fc_body *body, fc_vec direction);

/* How far a body is from being wholly above a plane that touches the solid side. */
typedef struct fc_sinking {
    float depth;   /* negative if it is above; minus infinity if neither body is one-way */
    fc_vec normal; /* of the plane, from A to B */
} fc_sinking;

/* Whichever body is one-way, and the worse of the two if both are. The planes are those of the
 * faces, and the one across the direction itself. */
fc_sinking fc_sinking_of(const fc_body *a, const fc_body *b);

/* Whether a normal from A to B is on the solid side of both. With `was_above`, a corner is solid
 * right round to the side. */
bool fc_meet_on_solid_sides(const fc_body *a, const fc_body *b, fc_vec normal, bool was_above);

/* Where a body that has come from outside first touches a piece. */
typedef struct fc_first_touch {
    const fc_body *piece;
    const fc_view *view;        /* of the shape that the piece is a part of; may be null */
    const fc_body *from, *body; /* at the start of its move, and at the touch */
    fc_vec travel, point;
} fc_first_touch;

/* False on a side that is not solid, and on a seam of a surface that the body is passing through.
 * The normal leads out of the piece. Where the body only meets the lip of a slope, it becomes the
 * slope's. */
bool fc_one_way_stops(const fc_first_touch *touch, fc_vec *normal);

FC_INLINE bool fc_is_one_way_piece(const fc_part *part) {
    return part->tile_piece && fc_is_one_way(part->tile_piece->shape);
}

/* As fc_verdict has it. */
FC_INLINE uint32_t fc_piece_number(const fc_shape *shape, const fc_part *part) {
    if (!fc_is_one_way_piece(part)) return 0;
    return 1 + (uint32_t)(part->tile_piece - shape->parts->tileset.pieces.items);
}

FC_INLINE bool fc_tile_piece_is_solid(const fc_part_filter *filter, const fc_shape *map,
                                      const fc_part *part) {
    uint32_t piece = filter->verdicts ? fc_piece_number(map, part) : 0;
    return piece ? fc_is_solid_kind(fc_verdict_on_part(filter, part->index, piece))
                 : fc_part_is_solid(filter, part->index);
}
