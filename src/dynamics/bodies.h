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
    fc_spin_axes spin_axes;
    float thickness; /* infinite for a kinematic body */
    uint32_t slot;
    uint32_t constraint_count; /* of those that can move it */
#if FC_DIM == 2
    uint32_t padding;
#endif
} fc_solver_body;

_Static_assert(sizeof(fc_solver_body) % sizeof(f4) == 0, "a body is loaded in whole rows");

typedef FC_LIST(fc_twist) fc_twist_list;

/* Of an island, for energy.c. */
typedef struct fc_energy_balance {
    dvec momentum;
    double mass, kinetic, gain;
    double won;       /* the kinetic part of the gains, without the losses */
    bool is_grounded; /* it touches something that stays where it is */
} fc_energy_balance;

typedef struct fc_damped_body {
    uint32_t index;
    float linear_loss, angular_loss; /* the shares of its velocities that a sub-step takes */
    fc_vec lost_fall;                /* and what it takes of the speed that gravity adds in it */
} fc_damped_body;

/* Scratch. Index 0 of each list stands for every body that stays where it is. */
typedef struct fc_solver_bodies {
    FC_LIST(fc_solver_body) list;
    fc_twist_list velocity;
    fc_twist_list warm_start; /* what its constraints added to the velocity in the last sub-step */
    fc_twist_list move;       /* in the latest sub-step */
    fc_twist_list shift;      /* since the step began */
    FC_LIST(float) gravity_scale;   /* 0 for a kinematic body */
    FC_LIST(fc_damped_body) damped; /* only those that are */
    fc_index_list index;            /* by slot: the body's index in those lists */
    fc_index_list moved;            /* the slots whose poses were written back */

    fc_float_list gain; /* of energy */
    fc_index_list island;
    FC_LIST(fc_energy_balance) balances; /* at each island's root */
} fc_solver_bodies;

FC_INLINE float fc_solver_thickness(const fc_body *body) {
    return fc_maxf(body->shape->mass.thickness * body->scale, FC_MIN_SIZE);
}

/* From the body's origin to the point that it turns about: its centre of mass if it is dynamic,
 * and else the origin itself, as the hinge of a door or a paddle. */
FC_INLINE fc_vec fc_pivot_of(const fc_body *body, float inverse_mass) {
    return fc_scale(body->shape->mass.center, inverse_mass > 0 ? body->scale : 0);
}

/* How far from there the farthest point is that turning moves into new space. */
FC_INLINE float fc_turning_reach(const fc_body *body, bool is_dynamic) {
    if (body->shape->type == FC_SPHERE) return 0;
    return body->scale * (is_dynamic ? body->shape->mass.reach : body->shape->reach);
}

/* Fills shape->mass, with its inner radius. */
void fc_measure_shape(fc_shape *shape);

/* Speculative contacts alone hold a body that moves less than this share of its inner radius in a
 * step. Past it, the move is swept. */
#define FC_SAFE_TRAVEL 0.5f

/* Takes in the dynamic and the moving kinematic bodies that are awake. False when memory ran out.
 */
bool fc_gather_bodies(fc_solver_bodies *bodies, const fc_step_params *step, const fc_scene *scene,
                      const fc_motion_store *motion, const fc_sleeping_set *sleeping);

FC_INLINE fc_vec fc_gravity_on(const fc_solver_bodies *bodies, const fc_step_params *step,
                               uint32_t index) {
    return fc_scale(step->gravity, bodies->gravity_scale.items[index]);
}

/* Once solved: how far the body with this index will move. */
FC_INLINE fc_vec fc_solved_shift(const fc_solver_bodies *bodies, const fc_step_params *step,
                                 uint32_t index) {
    (void)step;
    return bodies->shift.items[index].linear;
}

/* Gives it another move and another velocity. */
void fc_redirect_body(fc_solver_bodies *bodies, uint32_t index, fc_vec shift, fc_turn turn,
                      const fc_twist *velocity);

/* Its spin axes once it has turned to `rotation`. */
fc_spin_axes fc_turned_spin_axes(const fc_solver_body *solved, const fc_body *body,
                                 fc_rot rotation);

/* Writes the new velocities and poses to the columns, and fills `moved`. A body that has just
 * fallen asleep stays where it is. */
void fc_store_bodies(fc_solver_bodies *bodies, const fc_step_params *step, fc_scene *scene,
                     fc_motion_store *motion, const fc_sleeping_set *sleeping);

void fc_solver_bodies_free(fc_solver_bodies *bodies);
