/* The solver's bodies: those that move in this step, from the columns and back to them. */
#pragma once

#include "dynamics/params.h"
#include "dynamics/sleeping_set.h"
#include "dynamics/twist.h"
#include "motion/store.h"

/* The rows are loaded for four bodies and transposed. */
typedef struct fc_solver_body {
    fc_vec center;      /* of mass, in the world */
    float inverse_mass; /* 0 for a kinematic body */
#if FC_DIM == 3
    fc_mat spin_axes; /* column k: the angular velocity that a spin of 1 about axis k stands for */
#else
    float spin_axes;
#endif
    float thickness; /* infinite for a kinematic body */
    uint32_t slot;
    uint32_t constraint_count; /* of those that can move it */
#if FC_DIM == 2
    uint32_t padding;
#endif
} fc_solver_body;

_Static_assert(sizeof(fc_solver_body) % sizeof(f4) == 0, "a body is loaded in whole rows");

typedef FC_LIST(fc_twist) fc_twist_list;

/* Scratch. Index 0 of each list stands for every body that stays where it is. */
typedef struct fc_solver_bodies {
    FC_LIST(fc_solver_body) list;
    fc_twist_list velocity;
    fc_twist_list warm_start; /* what its constraints added to the velocity in the last sub-step */
    fc_twist_list move;       /* in the latest sub-step */
    fc_twist_list shift;      /* since the step began */
    fc_index_list index;      /* by slot: the body's index in those lists */
    fc_index_list moved;      /* the slots whose poses were written back */
} fc_solver_bodies;

FC_INLINE float fc_solver_thickness(const fc_body *body) {
    return fc_maxf(body->shape->mass.thickness * body->scale, FC_MIN_SIZE);
}

/* Takes in the dynamic and the moving kinematic bodies that are awake. False when memory ran out.
 */
bool fc_gather_bodies(fc_solver_bodies *bodies, const fc_step_params *step, const fc_scene *scene,
                      const fc_motion_store *motion, const fc_sleeping_set *sleeping);

/* Once solved: how far the body with this index will move, and a way to make it move and turn by
 * only a share of that. */
fc_vec fc_solved_shift(const fc_solver_bodies *bodies, const fc_step_params *step, uint32_t index);
void fc_cut_shift_short(fc_solver_bodies *bodies, const fc_step_params *step, uint32_t index,
                        float share);

/* Writes the new velocities and poses to the columns, and fills `moved`. A body that has just
 * fallen asleep stays where it is. */
void fc_store_bodies(fc_solver_bodies *bodies, const fc_step_params *step, fc_scene *scene,
                     fc_motion_store *motion, const fc_sleeping_set *sleeping);

void fc_solver_bodies_free(fc_solver_bodies *bodies);
