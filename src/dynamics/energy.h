/* Keeps the solver from making energy. Its passes stop short of convergence, and its Jacobians are
 * those of the step's start, so a hard or spinning impact can leave with more than it came with. */
#pragma once

#include "dynamics/constraint_graph.h"

/* Before the bodies' velocities are changed. */
void fc_note_energy(fc_solver_bodies *bodies);

/* Once solved: takes back what any island has gained, unless a kinematic body or a restitution
 * above 1 drives it. */
void fc_limit_energy(fc_solver_bodies *bodies, const fc_constraint_graph *graph,
                     const fc_step_params *step, const fc_motion_store *motion);
