/* Impulses on one body, from outside a step. The mass of its shape must have been measured. */
#pragma once

#include "motion/store.h"

/* A body with its rows of the columns. */
typedef struct fc_rigid_body {
    const fc_body *body;
    uint32_t flags;
    float inverse_mass;
    float *velocity, *angular_velocity;
} fc_rigid_body;

/* Changes the velocities of a dynamic body. A null `point` is the centre of mass. */
void fc_apply_impulse(const fc_rigid_body *rigid, fc_vec impulse, const fc_vec *point);

/* Of a point that goes with the body as a step would move it. */
fc_vec fc_velocity_at(const fc_rigid_body *rigid, fc_vec point);

/* Strikes a body that can be pushed with a point mass at `velocity`, without bounce or friction.
 * `normal` is unit and leads out of the body. */
void fc_strike(fc_motion_store *motion, const fc_scene *scene, uint32_t slot, fc_vec point,
               fc_vec normal, fc_vec velocity, float mass);
