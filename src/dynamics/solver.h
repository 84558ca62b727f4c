/* The contact solver: sub-stepped, soft and warm-started, after Erin Catto's "soft step".
 *
 * One step runs fc_solver_warm_start and fc_solver_prepare, which may fail and change nothing that
 * lasts, then fc_solver_solve and fc_solver_commit, which cannot fail. */
#pragma once

#include "base/sort.h"
#include "dynamics/twist.h"
#include "motion/store.h"
#include "narrow/manifold.h"

/* One manifold, with the forces that acted in it: where the next step starts from. */
typedef struct fc_contact {
    fc_manifold manifold;
    union {
        struct {
            float push[FC_MAX_POINTS]; /* on B, along the normal */
            fc_vec friction;
#if FC_DIM == 3
            float torque; /* of friction, about the normal */
#endif
        };
        f4 forces[FC_TWIST_ROWS];
    };
    /* The points are those of the moment when A has moved this far against B. It is zero but for
     * a contact that was aimed at a coming touch; the manifold's `depth` is always the present one.
     */
    fc_vec lead;
    float impulse;  /* along the normal, over the whole step */
    uint32_t group; /* contacts of one group are batched together; FC_NONE if it is not solved */
} fc_contact;

typedef FC_LIST(fc_contact) fc_contact_list;

FC_INLINE float fc_total_push(const fc_contact *contact) {
    float push = contact->push[0];
    FC_UNROLL for (int k = 1; k < FC_MAX_POINTS; k++) push += contact->push[k];
    return push;
}

/* A body that moves in this step. The rows are loaded for four bodies and transposed. */
typedef struct fc_solver_body {
    fc_vec center; /* of mass, in the world */
    float inverse_mass;
#if FC_DIM == 3
    fc_mat spin_axes; /* column k: the angular velocity that a spin of 1 about axis k stands for */
#else
    float spin_axes;
#endif
    float thickness; /* infinite if nothing can push it */
    uint32_t slot;
    uint32_t colors; /* a bit for each colour that one of its contacts has */
#if FC_DIM == 2
    uint32_t padding;
#endif
} fc_solver_body;

typedef FC_LIST(fc_twist) fc_twist_list;

/* Index 0 of each list stands for every body that stays where it is. */
typedef struct fc_solver_bodies {
    FC_LIST(fc_solver_body) list;
    fc_twist_list velocity;
    fc_twist_list carry;  /* what contacts add to the velocity in a sub-step: its warm start */
    fc_twist_list move;   /* in the latest sub-step */
    fc_twist_list shift;  /* since the step began */
    fc_float_list load;   /* the sum of the pushes on it, as the last step left them */
    fc_index_list mark;   /* working room for one number a body */
    fc_index_list index;  /* by slot */
    fc_index_list waking; /* by island: not 0 if it wakes in this step */
} fc_solver_bodies;

/* What follows from the length of the step. Times are in seconds. */
typedef struct fc_timing {
    float dt; /* 0 if nothing is to move */
    uint32_t substeps;
    float h, inverse_h; /* of one sub-step */
    /* The springs are as stiff as the longest recent sub-step allows: ones that followed each
     * uneven frame would pump a tower into swaying. */
    float spring_h;
} fc_timing;

typedef struct fc_solver {
    fc_motion_store motion;
    fc_vec gravity;
    bool never_sleeps;
    bool wake_all;
    uint32_t slot_end; /* no slot from here on holds a body, or did at the last step */
    uint32_t awake_count, sleeping_count; /* as the last step left them */
    float last_spring_h;
    fc_contact_list last; /* its contacts, sorted by pair */
    /* Sleepers' contacts that were kept out of `last`, sorted too. The count is 0 but for the step
     * that takes them back. */
    fc_contact_list parked;

    fc_timing timing;
    fc_solver_bodies bodies;
    fc_contact_list contacts; /* one for each manifold, in the frame's order */
    fc_index_list unloaded;   /* those of them that have points, and start with no force */
    fc_contact no_contact;    /* for the spare lanes of a batch */
    FC_LIST(struct fc_contact_batch) batches;
    FC_LIST(struct fc_point_row) rows;
    fc_index_list crushed; /* the batches that hold a body under the impact of a far heavier one */
    bool any_bouncy;
} fc_solver;

FC_INLINE float fc_solver_thickness(const fc_body *body) {
    return fc_maxf(body->shape->mass.thickness * body->scale, FC_MIN_SIZE);
}

fc_timing fc_timing_of(float dt, float last_spring_h);

/* Fills `contacts`, each with the forces that it had in the last step. False when memory ran out.
 */
bool fc_solver_warm_start(fc_solver *solver, const fc_manifold *manifolds,
                          const fc_sort_list *order);

/* Chooses the bodies that move, and deals the contacts out to batches. Likewise. */
bool fc_solver_prepare(fc_solver *solver, const fc_scene *scene);

/* Finds each body's velocity and shift, and each contact's forces and impulse. */
void fc_solver_solve(fc_solver *solver);

/* Between solving and committing: how far the body with this index in solver->bodies will move,
 * and a way to make it move and turn by only a share of that. */
fc_vec fc_solver_shift(const fc_solver *solver, uint32_t index);
void fc_solver_cut_short(fc_solver *solver, uint32_t index, float share);

/* Writes the new velocities and poses to the columns, and puts resting islands to sleep. Returns
 * the slots that moved, for the caller to place. */
const fc_index_list *fc_solver_commit(fc_solver *solver, fc_scene *scene);

void fc_solver_free(fc_solver *solver);
