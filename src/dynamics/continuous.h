/* Continuous collision in a step: sweeps the moves that the solver found for FC_FAST bodies, and
 * cuts each short at its first solid hit. */
#pragma once

#include "ccd/sweep.h"
#include "dynamics/bodies.h"

/* The step, once solved. */
typedef struct fc_solved_step {
    fc_solver_bodies *bodies;
    const fc_step_params *step;
    const uint8_t *faults;          /* the motion store's */
    const fc_report_list *contacts; /* those that are to be reported */
} fc_solved_step;

/* Leaves the hits in `sweeps`. */
fc_status fc_sweep_solved_moves(fc_sweeps *sweeps, const fc_solved_step *solved, fc_index *index,
                                fc_scene *scene, uint32_t max_pairs);
