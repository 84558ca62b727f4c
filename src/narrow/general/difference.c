#include "narrow/general/difference.h"

#include "shapes/level/ellipsoid.h"

/* Of the larger size. Far above double's rounding, so that a vector of this length still has a
 * direction good to a millionth of a radian; far below any tolerance. */
#define ROUNDING 1e-9

void fc_core_init(fc_core *core, const fc_body *body, fc_vec origin) {
    core->type = body->shape->type;
    core->hull = body->shape->hull;
    core->half = dvec_from(body->half);
    core->radius = core->type == FC_ELLIPSOID ? fc_rolling_radius(&core->half) : body->radius;
    core->scale = body->scale;
    core->size = body->size;
    core->rotation = dmat_from(body->rotation);
    core->position = dvec_sub(dvec_from(body->position), dvec_from(origin));
}

void fc_difference_init(fc_difference *difference, const fc_body *a, const fc_body *b) {
    fc_core_init(&difference->a, a, a->position);
    fc_core_init(&difference->b, b, a->position);
    difference->tolerance = fc_tolerance(a->size, b->size);
    difference->rounding = ROUNDING * fc_maxf(a->size, b->size);
}

FC_INLINE dvec local_support(const fc_core *core, dvec direction) {
    if (core->type == FC_HULL) {
        return fc_core_hull_vertex(core, fc_hull_support(core->hull, dvec_round(direction)));
    }
    if (core->type == FC_ELLIPSOID) return fc_ellipsoid_core_support(&core->half, direction);
    dvec point;
#if FC_DIM == 3
    if (core->type > FC_HULL) {
        double height = core->half.at[1];
        point = fc_core_rim(core, direction);
        point.at[1] = core->type == FC_CONE ? -height : copysign(height, direction.at[1]);
        if (core->type == FC_CYLINDER) return point;
        bool apex = height * direction.at[1] > dvec_dot(point, direction);
        return apex ? (dvec){{0, height, 0}} : point;
    }
#endif
    FC_EACH_AXIS(k) point.at[k] = copysign(core->half.at[k], direction.at[k]);
    return point;
}

FC_INLINE dvec support(const fc_core *core, dvec direction) {
    return fc_core_to_pair(core, local_support(core, dmat_unapply(&core->rotation, direction)));
}

dvec fc_core_support(const fc_core *core, dvec direction) { return support(core, direction); }

void fc_difference_support(fc_vertex *vertex, const fc_difference *difference, dvec direction) {
    dvec on_a = support(&difference->a, direction);
    dvec on_b = support(&difference->b, dvec_negate(direction));
    vertex->on_a = on_a;
    vertex->point = dvec_sub(on_a, on_b);
}
