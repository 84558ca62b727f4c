/* How a shape's mass is spread, at uniform density and a scale of 1. */
#pragma once

#include "base/vec.h"

/* The axes that a body can turn about. */
#define FC_SPIN_AXES (FC_DIM == 3 ? 3 : 1)

struct fc_shape;

typedef struct fc_mass {
    bool known;
    bool isotropic; /* the inertia is the same about every axis */
    fc_vec center;
    fc_rot axes;                  /* turns the coordinate axes into the principal ones */
    float gyration[FC_SPIN_AXES]; /* about each of those, inertia = mass * gyration^2 */
    float reach;                  /* no point is farther from the centre */
    float thickness;              /* the length that the solver's tolerances follow */
    bool is_measured_for_step;    /* `inner_radius` is set too, which the dynamics does */
    float inner_radius;           /* see fc_inner_radius */
    float volume;
} fc_mass;

/* Fills shape->mass. A flat hull is a plate, a rod or a point; a mesh, a heightfield, a chain or a
 * tile map is its solid bounding box. */
void fc_mass_measure(struct fc_shape *shape);
