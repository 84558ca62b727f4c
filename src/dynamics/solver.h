/* The solver: sub-stepped, soft and warm-started, after Erin Catto's "soft step". */
#pragma once

#include "dynamics/contact/contacts.h"

/* All zeros at first. */
typedef struct fc_solver {
    /* State. */
    fc_contact_list previous; /* the last step's contacts, sorted by pair, but for those parked */
    float last_spring_h;      /* of the last step; 0 if there was none */

    /* Scratch. */
    fc_solver_bodies bodies;
    fc_constraint_graph graph;
    fc_contact_solver contacts;
} fc_solver;

/* With the bodies gathered and the contacts prepared: finds each body's velocity and shift, and
 * each contact's forces and impulse. It may add sub-steps to `step`, and changes no state. */
void fc_solver_solve(fc_solver *solver, fc_step_params *step, const fc_motion_store *motion);

/* With the bodies stored: keeps what the next step starts from. */
void fc_solver_commit(fc_solver *solver, const fc_step_params *step);

void fc_solver_free(fc_solver *solver);
