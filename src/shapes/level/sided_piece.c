#include "shapes/level/sided_piece.h"

void fc_inherit_one_way(fc_piece *piece, const fc_shape *whole, fc_rot whole_rotation) {
    fc_body *body = &piece->body;
    if (fc_is_one_way(body->shape)) return;
    if (body->shape != &piece->shape) piece->shape = *body->shape;
    body->shape = &piece->shape;
    piece->shape.one_way = fc_unrotate(body->rotation, fc_rotate(whole_rotation, whole->one_way));
    piece->shape.least_facing = whole->least_facing;
    piece->shape.has_one_way = true;
    piece->shape.is_fragment = fc_has_fragments(whole);
}
