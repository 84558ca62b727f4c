/* A character's shape, as its controller measures it.
 *
 * A convex shape, or each child of a compound, is a core swollen by a radius. A shape with sharp
 * edges is given one: its core is drawn in a little, and its faces stay where they were. The core
 * then stays clear of whatever the shape touches, so every contact has one closest point and one
 * normal, and both come from GJK alone. */
#pragma once

#include "character/spindle.h"
#include "narrow/general/difference.h"

/* On the world's axes, about the character's position. */
typedef struct fc_figure {
    fc_core core; /* its `rotation` includes the drawing in, so its columns are not unit */
    bool is_spindle;
    fc_spindle spindle; /* the same core, if it is one */
    dvec inner;         /* a point well inside */
    fc_aabb bounds;     /* of the core */
} fc_figure;

/* How many figures a convex or compound body has. */
uint32_t fc_figure_count(const fc_body *body);

void fc_figure_init(fc_figure *figure, const fc_body *body, uint32_t index, double least_radius);

/* A figure that is one point, with no radius. Its bounds are not set. */
void fc_point_figure(fc_figure *figure, dvec point);

/* As fc_core_support, in line for spheres, capsules and boxes. */
FC_INLINE dvec fc_farthest(const fc_core *core, dvec direction) {
    if (core->type > FC_BOX) return fc_core_support(core, direction);
    dvec point = core->position;
    FC_EACH_AXIS(k) {
        if (core->half.at[k] == 0) continue;
        dvec axis = core->rotation.column[k];
        point = dvec_add_scaled(point, axis, copysign(core->half.at[k], dvec_dot(axis, direction)));
    }
    return point;
}

FC_INLINE dvec fc_figure_farthest(const fc_figure *figure, dvec direction) {
    return figure->is_spindle ? fc_spindle_farthest(&figure->spindle, direction)
                              : fc_farthest(&figure->core, direction);
}
