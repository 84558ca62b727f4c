/* Which parts of a shape are solid from one side only. */
#pragma once

#include "shapes/level/parts.h"

FC_INLINE bool fc_is_one_way(fc_vec direction) { return fc_length2(direction) > 0; }

/* The side from which a part is solid, as a unit direction in the shape's frame; zero for all
 * sides. A part's own direction comes before that of the whole shape. */
FC_INLINE fc_vec fc_part_one_way(const fc_shape *shape, uint32_t part) {
    if (shape->has_one_way && shape->type == FC_COMPOUND) {
        const fc_child *child = shape->parts->children + part;
        if (child->shape->has_one_way) return fc_rotate(child->rotation, child->shape->one_way);
    }
    return shape->one_way;
}
