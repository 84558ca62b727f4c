#include "character/figure.h"

#include "shapes/level/piece.h"

uint32_t fc_figure_count(const fc_body *body) {
    return fc_is_convex(body->shape) ? 1 : body->shape->parts->count;
}

/* Shrinks the core along each of its own axes, so that both its ends come in by `inset`. */
static void draw_in(fc_core *core, const fc_body *body, double inset) {
    fc_vec center = fc_aabb_center(&body->shape->bounds), half = fc_aabb_half(&body->shape->bounds);
    FC_EACH_AXIS(k) {
        double extent = (double)half.raw[k] * body->scale - core->radius;
        double share = extent > inset ? inset / extent : 1;
        dvec axis = core->rotation.column[k];
        core->position = dvec_add_scaled(core->position, axis, share * center.raw[k] * body->scale);
        core->rotation.column[k] = dvec_scale(axis, 1 - share);
    }
    core->radius += inset;
}

static bool find_spindle(fc_spindle *spindle, const fc_core *core) {
    if (core->type != FC_SPHERE && core->type != FC_CAPSULE && core->type != FC_CYLINDER)
        return false;
    double length = dvec_length(core->rotation.column[1]);
    spindle->center = core->position;
    spindle->axis = length > 0 ? dvec_scale(core->rotation.column[1], 1 / length) : (dvec){{0, 1}};
    spindle->half_height = length * core->half.at[1];
    spindle->rim =
        core->type == FC_CYLINDER ? dvec_length(core->rotation.column[0]) * core->half.at[0] : 0;
    return length > 0 || spindle->rim == 0;
}

void fc_figure_init(fc_figure *figure, const fc_body *body, uint32_t index, double least_radius) {
    fc_body part = *body;
    part.position = FC_VEC_ZERO;
    if (!fc_is_convex(part.shape)) part = fc_child_body(&part, index);
    fc_core_init(&figure->core, &part, FC_VEC_ZERO);
    if (figure->core.radius < least_radius)
        draw_in(&figure->core, &part, least_radius - figure->core.radius);
    figure->is_spindle = find_spindle(&figure->spindle, &figure->core);
    figure->inner = dvec_from(fc_inner_point(&part));
    figure->bounds = fc_aabb_make(FC_VEC_ZERO, FC_VEC_ZERO);
    FC_EACH_AXIS(k) {
        dvec axis = DVEC_ZERO;
        axis.at[k] = 1;
        figure->bounds.max.raw[k] = (float)fc_figure_farthest(figure, axis).at[k];
        figure->bounds.min.raw[k] = (float)fc_figure_farthest(figure, dvec_negate(axis)).at[k];
    }
}

void fc_point_figure(fc_figure *figure, dvec point) {
    figure->core.radius = 0;
    figure->is_spindle = true;
    figure->spindle = (fc_spindle){.center = point, .axis = {{0, 1}}};
    figure->inner = point;
}
