#include "shapes/body.h"

#include "shapes/level/ellipsoid.h"
#include "shapes/level/parts.h"

#if FC_DIM == 3
/* How far a disc that faces along the unit `axis` reaches on each world axis. Summing the other two
 * squares stays exact where 1 - axis^2 would cancel. */
static fc_vec disc_extent(fc_vec axis, float radius) {
    float x = axis.x * axis.x, y = axis.y * axis.y, z = axis.z * axis.z;
    f4 extent = f4_sqrt((f4){y + z, x + z, x + y, 0}) * radius;
    return (fc_vec){{extent[0], extent[1], extent[2]}};
}

static fc_aabb round_bounds(const fc_body *body, fc_vec axis) {
    fc_vec disc = disc_extent(axis, body->half.x);
    fc_vec top = fc_scale(axis, body->half.y);
    if (body->shape->type == FC_CONE) {
        return fc_aabb_make(fc_min(top, fc_negate(fc_add(top, disc))),
                            fc_max(top, fc_sub(disc, top)));
    }
    fc_vec extent = fc_add(glms_vec3_abs(top), disc);
    return fc_aabb_make(fc_negate(extent), extent);
}
#endif

static fc_aabb turned_box(const fc_mat *turn, fc_vec center, fc_vec half, float radius) {
    fc_vec extent = fc_fill(radius);
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) extent.raw[k] += fabsf(turn->raw[j][k]) * half.raw[j];
    return fc_aabb_around(fc_mat_apply(*turn, center), extent);
}

FC_STEP fc_aabb bounds_about_origin(const fc_body *body) {
    const fc_shape *shape = body->shape;
    fc_mat turn = fc_rot_matrix(body->rotation);
    if (shape->type <= FC_BOX) return turned_box(&turn, FC_VEC_ZERO, body->half, body->radius);
    if (shape->type == FC_ELLIPSOID)
        return fc_aabb_around(FC_VEC_ZERO, fc_ellipsoid_extent(&body->half, &turn));
#if FC_DIM == 3
    if (fc_is_convex(shape)) return round_bounds(body, turn.col[1]);
#endif
    fc_aabb box =
        turned_box(&turn, fc_aabb_center(&shape->bounds), fc_aabb_half(&shape->bounds), 0);
    if (FC_DIM == 3 && shape->type == FC_HEIGHTFIELD) {
        fc_vec down = fc_scale(turn.col[1], -FC_GROUND_DEPTH * shape->size);
        box = fc_aabb_swept(&box, down);
    }
    return fc_aabb_make(fc_scale(box.min, body->scale), fc_scale(box.max, body->scale));
}

fc_aabb fc_body_bounds(const fc_body *body, float padding) {
    const fc_hull *hull = body->shape->hull;
    fc_aabb box = hull ? fc_hull_bounds(hull, &body->rotation) : bounds_about_origin(body);
    float scale = hull ? body->scale : 1, grown = padding + FC_BOUNDS_PADDING * body->size;
    i4 used = {-1, -1, 2 - FC_DIM, 0};
    f4 position = f4_load(body);
    /* The position comes last: rounding keeps order, so boxes that overlap still do after it. */
    fc_aabb_store(&box, f4_keep(used, (fc_aabb_low(&box) * scale - grown) + position),
                  f4_keep(used, (fc_aabb_high(&box) * scale + grown) + position));
    return box;
}
