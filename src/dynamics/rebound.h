/* The impact of one body on things that it cannot move, solved at once. */
#pragma once

#include "dynamics/twist.h"
#include "narrow/manifold.h"

#define FC_MAX_IMPACT_POINTS (4 * FC_MAX_POINTS)

typedef struct fc_impact_point {
    fc_vec normal;   /* toward the body */
    fc_vec arm;      /* from its centre of mass */
    fc_vec velocity; /* of the surface */
    float friction, restitution;
    float impulse; /* the result: along the normal, for a mass of 1 */
} fc_impact_point;

/* Changes `velocity` so that no point closes. Points that close more slowly than `resting_speed` do
 * not bounce. On surfaces at rest, and with no restitution above 1, the energy never rises. */
void fc_solve_impact(fc_twist *velocity, const fc_spin_axes *axes, fc_impact_point *points,
                     uint32_t count, float resting_speed);
