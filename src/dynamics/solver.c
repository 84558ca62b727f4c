/* The sub-steps. Each adds gravity and the last one's impulses, solves the constraints as springs,
 * moves the bodies, and then relaxes the constraints. */
#include "dynamics/solver.h"

#include "dynamics/damping.h"
#include "dynamics/energy.h"

/* The thinnest body that is in a stack, for the gravity that it feels. */
static float least_stacked_thickness(const fc_solver_bodies *bodies) {
    float least = INFINITY;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        float scale = fc_maxf(1, fabsf(bodies->gravity_scale.items[i]));
        if (body->constraint_count > 1) least = fc_minf(least, body->thickness / scale);
    }
    return least;
}

/* The rows stay the same all through a step, so what all of a body's constraints did to it in one
 * sub-step is just the change in its velocity. Warm-starting the next one therefore needs no pass
 * over the constraints. While they are solved, `warm_start` holds the velocity without them. */
static void integrate_velocities(fc_solver_bodies *bodies, const fc_step_params *step) {
    fc_twist fall = {.row = {{0}}};
    fall.linear = fc_scale(step->gravity, step->h);
    fc_twist *velocity = bodies->velocity.items, *warm_start = bodies->warm_start.items;
    const float *gravity_scale = bodies->gravity_scale.items;
    for (uint32_t i = 1, count = bodies->list.count; i < count; i++) {
        FC_EACH_ROW(r) {
            f4 alone = velocity[i].row[r];
            if (r == 0) alone += fall.row[0] * gravity_scale[i];
            velocity[i].row[r] = alone + warm_start[i].row[r];
            warm_start[i].row[r] = alone;
        }
    }
}

static void measure_warm_start(fc_solver_bodies *bodies) {
    fc_twist *velocity = bodies->velocity.items, *warm_start = bodies->warm_start.items;
    for (uint32_t i = 1, count = bodies->list.count; i < count; i++) {
        FC_EACH_ROW(r) warm_start[i].row[r] = velocity[i].row[r] - warm_start[i].row[r];
    }
}

static void integrate_positions(fc_solver_bodies *bodies, float h) {
    fc_twist *velocity = bodies->velocity.items, *move = bodies->move.items;
    fc_twist *shift = bodies->shift.items;
    for (uint32_t i = 0, count = bodies->list.count; i < count; i++) {
        FC_EACH_ROW(r) {
            f4 moved = velocity[i].row[r] * h;
            move[i].row[r] = moved;
            shift[i].row[r] += moved;
        }
    }
}

/* Each sub-step moves a body at the velocity that it ends with. In free flight the mean is known,
 * and with it a body follows its parabola. */
static void take_back_overshoot(fc_solver_bodies *bodies, const fc_step_params *step,
                                const fc_motion_store *motion) {
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        if (body->constraint_count) continue;
        fc_vec gained = fc_sub(bodies->velocity.items[i].linear, fc_velocity(motion, body->slot));
        fc_twist *shift = bodies->shift.items + i;
        shift->linear = fc_add_scaled(shift->linear, gained, -0.5f * step->h);
    }
}

void fc_solver_solve(fc_solver *solver, fc_step_params *step, const fc_motion_store *motion) {
    FC_ASSERT(step->dt > 0);
    fc_solver_bodies *bodies = &solver->bodies;
    fc_contact_solver *contacts = &solver->contacts;
    fc_step_params_refine(step, least_stacked_thickness(bodies), solver->last_spring_h);
    fc_note_energy(bodies);
    fc_contacts_resist_rolling(contacts, bodies, step, motion->friction);
    fc_contacts_build_rows(contacts, bodies, step, motion);
    fc_prepare_damping(bodies, step, motion);
    for (uint32_t substep = 0; substep < step->substeps; substep++) {
        if (substep > 0) measure_warm_start(bodies);
        fc_damp_bodies(bodies);
        fc_contacts_bounce(contacts, bodies, step);
        integrate_velocities(bodies, step);
        fc_contacts_solve(contacts, bodies, step->inverse_h);
        integrate_positions(bodies, step->h);
        fc_contacts_relax(contacts, bodies, step->inverse_h);
    }
    take_back_overshoot(bodies, step, motion);
    if (fc_contacts_store_forces(contacts, step->inverse_h)) fc_contacts_push_out(contacts, bodies);
    fc_limit_energy(bodies, &solver->graph, step, motion);
}

void fc_solver_commit(fc_solver *solver, const fc_step_params *step) {
    solver->last_spring_h = step->spring_h;
    fc_contact_list spare = solver->previous;
    solver->previous = solver->contacts.list;
    solver->contacts.list = spare;
}

void fc_solver_free(fc_solver *solver) {
    fc_free(solver->previous.items);
    fc_solver_bodies_free(&solver->bodies);
    fc_graph_free(&solver->graph);
    fc_contacts_free(&solver->contacts);
}
