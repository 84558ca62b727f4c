/* step: a frame of the pipeline with speculative contacts, and the solver between its manifolds and
 * its report. */
#pragma once

#include "dynamics/continuous.h"
#include "dynamics/seams.h"
#include "dynamics/solver.h"
#include "dynamics/speculative_bounds.h"

/* All zeros until the first step, so that a game that only collides pays nothing. */
typedef struct fc_dynamics {
    /* Setting. */
    fc_vec gravity;

    /* These hold state. */
    fc_solver solver;
    fc_sleeping_set sleeping;
    fc_speculative_bounds speculative;

    /* State: a body stamped after this tick was changed by the game, and is to be marked dirty. */
    uint64_t last_step_tick;

    /* Cache. */
    uint64_t pair_cache_tick; /* the pair cache has another once a collide has used it */
    bool may_idle;            /* no body was awake in the last step, so its report holds */
    fc_report_list report;    /* of the last step, without the hits of continuous collision */

    /* Scratch, of the step under way. */
    fc_step_params step;
    bool is_idle;
    fc_seams seams;
    fc_continuous continuous;
} fc_dynamics;

/* The parts of a world that a step drives. */
typedef struct fc_step_context {
    const fc_registry *shapes;
    fc_scene *scene;
    fc_motion_store *motion; /* with the scene's capacity */
    fc_pipeline *pipeline;
    fc_ccd *ccd;
} fc_step_context;

/* The three stages of a step. Until the last one succeeds, no body has moved. */
fc_status fc_step_find_pairs(fc_dynamics *dynamics, const fc_step_context *context, float dt);
fc_status fc_step_find_manifolds(fc_dynamics *dynamics, const fc_step_context *context);
fc_status fc_step_finish(fc_dynamics *dynamics, const fc_step_context *context);

void fc_dynamics_set_gravity(fc_dynamics *dynamics, fc_vec gravity);

/* Forgets what marking every body as new does not clear. */
void fc_dynamics_forget(fc_dynamics *dynamics);

void fc_dynamics_free(fc_dynamics *dynamics);
