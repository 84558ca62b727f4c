/* Damping, by which a body's speed falls as e^(-damping * time). */
#pragma once

#include "dynamics/bodies.h"

/* Sets what each damped body keeps through one of the step's sub-steps. */
void fc_prepare_damping(fc_solver_bodies *bodies, const fc_step_params *step,
                        const fc_motion_store *motion);

/* At the start of a sub-step, before gravity is added. */
void fc_damp_bodies(fc_solver_bodies *bodies);
