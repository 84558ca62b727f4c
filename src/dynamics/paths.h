/* The paths that bodies take through a step, once it is solved. Most have one leg: the move that
 * the solver found. Continuous collision gives others to those that hit something. */
#pragma once

#include "dynamics/bodies.h"

typedef struct fc_leg {
    fc_sweep move;
    float from, to;    /* fractions of the step */
    fc_twist velocity; /* as it is with the centre of mass at `measured_at` */
    dvec measured_at;
} fc_leg;

typedef struct fc_leg_range {
    uint32_t first, count; /* none while the solver's move stands */
} fc_leg_range;

/* Scratch. All zeros at first. */
typedef struct fc_paths {
    /* Of the step under way. */
    fc_solver_bodies *bodies;
    const fc_step_params *step;
    const fc_scene *scene;
    const fc_verdict_list *verdicts;

    FC_LIST(fc_leg) legs;
    FC_LIST(fc_leg_range) ranges; /* by solver body */
} fc_paths;

/* False when memory ran out. */
bool fc_paths_open(fc_paths *paths, fc_solver_bodies *bodies, const fc_step_params *step,
                   const fc_scene *scene);

/* The move that the solver found for a body, which need not be one of its own. */
fc_sweep fc_solved_move(const fc_paths *paths, uint32_t slot);

uint32_t fc_leg_count(const fc_paths *paths, uint32_t slot);
fc_leg fc_leg_of(const fc_paths *paths, uint32_t slot, uint32_t leg);

/* The part of a leg between two times of the step. */
fc_sweep fc_leg_between(const fc_leg *leg, float from, float to);

/* The velocity of a dynamic body that has gone along a leg to `center`. Legs are straight, so
 * gravity is accounted for by height: the energy is the same wherever a leg is cut. */
fc_twist fc_leg_velocity(const fc_paths *paths, uint32_t slot, const fc_leg *leg, dvec center);

/* The first leg that is added for a body replaces its path, and the others must follow at once.
 * False when memory ran out. */
bool fc_paths_add(fc_paths *paths, uint32_t slot, const fc_leg *leg, bool is_first);

/* Hands the ends of the new paths to the solver's bodies. */
void fc_paths_close(fc_paths *paths);

void fc_paths_free(fc_paths *paths);
