#include "narrow/level/level.h"

/* Level shapes spend this share of the tolerance on what counts as one plane, or one spot. */
#define TOLERANCE_SHARE 0.25f

void fc_level_pair_init(fc_level_pair *pair) {
    const fc_view *view = &pair->view;
    float size = fc_minf(pair->body.size, fc_maxf(view->shape->size * view->scale, FC_MIN_SIZE));
    pair->axes = fc_rot_matrix(pair->body.rotation);
    pair->inner = pair->body.shape->hull ? fc_inner_point(&pair->body) : pair->body.position;
    pair->tolerance = TOLERANCE_SHARE * FC_TOLERANCE_OF_SMALLER * size + view->rounding;
    pair->gathered = fc_aabb_empty();
}

fc_vec fc_lowest_point(const fc_level_pair *pair, fc_vec normal) {
    const fc_body *body = &pair->body;
    const fc_hull *hull = body->shape->hull;
    fc_vec down, lowest;
    FC_EACH_AXIS(k) down.raw[k] = -fc_dot(pair->axes.col[k], normal);
    if (hull) {
        lowest = fc_scale(hull->vertices[fc_hull_support(hull, down)], body->scale);
    } else if (body->shape->type == FC_ELLIPSOID) {
        lowest = dvec_round(fc_ellipsoid_support(dvec_from(body->half), dvec_from(down)));
    } else {
        FC_EACH_AXIS(k) lowest.raw[k] = copysignf(body->half.raw[k], down.raw[k]);
    }
#if FC_DIM == 3
    if (body->shape->type == FC_CYLINDER || body->shape->type == FC_CONE) {
        float across = sqrtf(down.x * down.x + down.z * down.z);
        lowest.x = body->half.x * (across > 0 ? down.x / across : 1);
        lowest.z = body->half.x * (across > 0 ? down.z / across : 0);
        if (body->shape->type == FC_CONE) {
            bool apex = 2 * body->half.y * down.y > body->half.x * across;
            lowest.y = -body->half.y;
            if (apex) lowest = (fc_vec){{0, body->half.y, 0}};
        }
    }
#endif
    return fc_add_scaled(fc_add(body->position, fc_mat_apply(pair->axes, lowest)), normal,
                         -body->radius);
}
