/* Shapes that are solid from one side only. A part's own side comes before that of the whole. */
#pragma once

#include "shapes/level/piece.h"

/* A normal faces a direction if its cosine with that is above this. A side that runs along the
 * direction, to within a degree, does not. */
#define FC_LEAST_FACING 0.02f

/* Whether all of the shape has a solid side. `has_one_way` says whether any of it has. */
FC_INLINE bool fc_is_one_way(const fc_shape *shape) { return shape->least_facing > 0; }

/* Its solid side, in whatever frame the body is. */
FC_INLINE fc_vec fc_solid_side(const fc_body *body) {
    return fc_rotate(body->rotation, body->shape->one_way);
}

/* Whether a touch with this normal, out of a convex body, is on its solid side. */
FC_INLINE bool fc_is_on_solid_side(const fc_body *body, fc_vec normal) {
    return !fc_is_one_way(body->shape) ||
           fc_dot(fc_solid_side(body), normal) > body->shape->least_facing;
}

/* For a shape that is finished but not yet used. The direction is a unit one. */
void fc_shape_set_one_way(fc_shape *shape, fc_vec direction);

/* Gives `mapped`, which has just been made of `child` by `map`, the image of the child's solid
 * side, or else of that of `whole`. */
void fc_map_one_way(fc_shape *mapped, fc_rot rotation, const fc_child *child, const fc_shape *whole,
                    const dmat *map);

/* The faces of a box or a hull, in its own frame. Round shapes have none. */
FC_INLINE uint32_t fc_face_count(fc_shape_type type, const fc_hull *hull) {
    return hull ? hull->face_count : type == FC_BOX ? 2 * FC_DIM : 0;
}

FC_INLINE fc_vec fc_face_normal(const fc_hull *hull, uint32_t face) {
    if (hull) return hull->planes[face].normal;
    fc_vec normal = FC_VEC_ZERO;
    normal.raw[face / 2] = face % 2 ? 1 : -1;
    return normal;
}

/* Whether the parts of a one-way shape make one solid, with faces between them that stop nothing.
 */
FC_INLINE bool fc_has_fragments(const fc_shape *shape) {
    return fc_is_one_way(shape) && shape->parts && shape->type != FC_FACETS;
}
