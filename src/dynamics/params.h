/* What holds for one whole step: its gravity, and how its time is divided. */
#pragma once

#include "base/vec.h"

/* Times are in seconds. */
typedef struct fc_step_params {
    fc_vec gravity;
    float dt; /* 0 if nothing is to move */
    uint32_t substeps;
    float h, inverse_h; /* of one sub-step */
    /* The springs are as stiff as the longest recent sub-step allows: ones that followed each
     * uneven frame would pump a tower into swaying. */
    float spring_h;
} fc_step_params;

/* Nothing bounces that is slower than gravity makes it in two steps: it comes to rest. */
FC_INLINE float fc_resting_speed(const fc_step_params *step, float gravity_scale) {
    return 2 * fc_length(step->gravity) * fabsf(gravity_scale) * step->dt;
}

fc_step_params fc_step_params_of(fc_vec gravity, float dt, float last_spring_h);

/* Adds sub-steps if a stack with a body this thin would sag too far without them. */
void fc_step_params_refine(fc_step_params *step, float thickness, float last_spring_h);
