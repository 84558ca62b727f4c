#include "character/figure.h"

#include "query/cast.h"
#include "shapes/level/piece.h"

uint32_t fc_figure_count(const fc_body *body) {
    return fc_is_convex(body->shape) ? 1 : body->shape->parts->count;
}

/* Shrinks the core along each of its own axes, so that both its ends come in by `inset`. */
static void draw_in(fc_core *core, const fc_body *body, double inset) {
    fc_vec center = fc_aabb_center(&body->shape->bounds), half = fc_aabb_half(&body->shape->bounds);
    FC_EACH_AXIS(k) {
        double extent = (double)half.raw[k] * body->scale - body->radius;
        double share = extent > inset ? inset / extent : 1;
        dvec axis = core->rotation.column[k];
        core->position = dvec_add_scaled(core->position, axis, share * center.raw[k] * body->scale);
        core->rotation.column[k] = dvec_scale(axis, 1 - share);
    }
    core->radius += inset;
}

/* The middle of the ball whose radius fc_inner_radius gives. */
static dvec inner_point(const fc_body *body) {
    const fc_hull *hull = body->shape->hull;
    if (!hull) return dvec_from(body->position);
    fc_vec local = fc_scale(fc_hull_center(hull), body->scale);
    return dvec_from(fc_add(body->position, fc_rotate(body->rotation, local)));
}

void fc_figure_init(fc_figure *figure, const fc_body *body, uint32_t index, double least_radius) {
    fc_body part = *body;
    part.position = FC_VEC_ZERO;
    if (!fc_is_convex(part.shape)) part = fc_child_body(&part, index);
    fc_core_init(&figure->core, &part, FC_VEC_ZERO);
    if (part.radius < least_radius) draw_in(&figure->core, &part, least_radius - part.radius);
    figure->inner = inner_point(&part);
    figure->bounds = fc_body_bounds(&part, (float)least_radius);
}

void fc_point_core(fc_core *core, dvec point) {
    core->type = FC_BOX;
    core->half = DVEC_ZERO;
    core->radius = 0;
    core->position = point;
}
