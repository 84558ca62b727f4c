/* Parts as convex bodies that keep their solid side. */
#pragma once

#include "shapes/level/one_way.h"

void fc_inherit_one_way(fc_piece *piece, const fc_shape *whole, fc_rot whole_rotation);

/* As fc_piece_of_part and fc_child_body, with a shape that has the part's solid side. */

FC_INLINE const fc_body *fc_sided_part(fc_piece *piece, const fc_view *view, const fc_part *part) {
    fc_piece_of_part(piece, view, part);
    if (fc_is_one_way(view->shape)) fc_inherit_one_way(piece, view->shape, FC_ROT_IDENTITY);
    return &piece->body;
}

FC_INLINE const fc_body *fc_sided_child(fc_piece *piece, const fc_body *compound, uint32_t index) {
    piece->body = fc_child_body(compound, index);
    if (fc_is_one_way(compound->shape))
        fc_inherit_one_way(piece, compound->shape, compound->rotation);
    return &piece->body;
}
