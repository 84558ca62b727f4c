/* The contact constraints of one step, and the passes over them in the order in which the solver
 * calls them. All that is particular to contacts is in this folder. */
#pragma once

#include "base/sort.h"
#include "dynamics/constraint_graph.h"
#include "dynamics/contact/constraint.h"

/* What presses on a dynamic body. */
typedef struct fc_body_load {
    uint32_t contact_count;
    float force; /* the sum of their normal forces, as the last step left them */
    float depth; /* of the deepest with an immovable body, or 0 */
} fc_body_load;

/* Scratch. All zeros at first. */
typedef struct fc_contact_solver {
    fc_contact_list list;             /* one for each manifold, sorted by pair */
    fc_index_list unloaded;           /* those of them that have points, and start with no force */
    fc_contact_constraint no_contact; /* for the spare lanes of a batch */
    const fc_constraint_graph *graph;
    FC_LIST(struct fc_contact_batch) batches;
    FC_LIST(struct fc_point_row) rows;
    fc_index_list crushed; /* the batches that hold a body under the impact of a far heavier one */
    bool any_bouncy;
    FC_LIST(fc_body_load) loads; /* by solver body */
    fc_index_list last_pass;     /* likewise: see fc_batch_is_marked */
} fc_contact_solver;

/* warm_start.c: makes a contact and an edge of the graph for each manifold, with the forces that it
 * had among the `previous` contacts. `dirty` is the motion store's. False when memory ran out. */
bool fc_contacts_warm_start(fc_contact_solver *contacts, fc_constraint_graph *graph,
                            const fc_manifold *manifolds, const fc_sort_list *order,
                            const fc_contact_list *previous, const uint8_t *dirty);

/* contacts.c: makes room for the graph's batches, and sums the loads. A contact that is not solved
 * gets the impulse of the force that it already bears. False when memory ran out. */
bool fc_contacts_prepare(fc_contact_solver *contacts, const fc_constraint_graph *graph,
                         fc_solver_bodies *bodies, float dt);

/* rolling.c: takes a little spin from the bodies that bear a load. */
void fc_contacts_resist_rolling(const fc_contact_solver *contacts, fc_solver_bodies *bodies,
                                const fc_step_params *step, const float *friction);

/* rows.c: fills the batches' rows, and the bodies' first warm start. */
void fc_contacts_build_rows(fc_contact_solver *contacts, fc_solver_bodies *bodies,
                            const fc_step_params *step, const fc_motion_store *motion);

/* bounce.c: reflects the bouncy contacts that would close in the coming sub-step. */
void fc_contacts_bounce(fc_contact_solver *contacts, fc_solver_bodies *bodies,
                        const fc_step_params *step);

/* solve.c: lets the springs push, before the bodies move in a sub-step. After it, relaxing takes
 * the springs' speed out again, and solves friction. */
void fc_contacts_solve(fc_contact_solver *contacts, fc_solver_bodies *bodies, float inverse_h);
void fc_contacts_relax(fc_contact_solver *contacts, fc_solver_bodies *bodies, float inverse_h);

/* rows.c: hands the forces and impulses back to the list. Marks for the first pass the bodies of
 * each contact that is deeper than its spring reaches; true if any is. */
bool fc_contacts_store_forces(fc_contact_solver *contacts, float inverse_h);

/* push_out.c: parts those contacts by moving the bodies, with no change of velocity. */
void fc_contacts_push_out(fc_contact_solver *contacts, fc_solver_bodies *bodies);

void fc_contacts_free(fc_contact_solver *contacts);
