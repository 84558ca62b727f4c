/* The sub-steps. Each adds gravity and the last one's contact impulses, lets the contacts' springs
 * push, moves the bodies, and then relaxes: it takes the springs' speed out again, and solves
 * friction. */
#include "response/batch.h"

#define LEAST_SUBSTEPS 4u
#define LEAST_SUBSTEP_RATE 195.0f /* a second: four sub-steps serve down to 50 steps a second */

/* Shorter steps move nothing: dividing by them could overflow. */
#define SHORTEST_STEP 1e-9f

/* A contact is a spring and damper: how far it swings in one sub-step, in radians, and its damping
 * ratio. Stiffer ones ring in tall stacks. */
#define SPRING_PHASE 1.2f
#define SPRING_DAMPING 10.0f

fc_timing fc_timing_of(float dt) {
    if (dt < SHORTEST_STEP) return (fc_timing){0};
    fc_timing timing = {.dt = fc_minf(dt, FC_MAX_STEP)};
    timing.substeps = fc_maxu(LEAST_SUBSTEPS, (uint32_t)ceilf(timing.dt * LEAST_SUBSTEP_RATE));
    timing.h = timing.dt / (float)timing.substeps;
    timing.inverse_h = 1 / timing.h;
    float damped = 2 * SPRING_DAMPING + SPRING_PHASE;
    timing.push_rate = SPRING_PHASE / damped * timing.inverse_h;
    timing.softness = SPRING_PHASE * damped / (1 + SPRING_PHASE * damped);
    return timing;
}

/* Gives a row its new impulse. The linear part is kept as two numbers for the whole contact, its
 * speed and the impulse still to be applied, since all points share the normal. */
FC_INLINE void set_impulse(fc_sides *sides, const fc_batch *batch, fc_point_row *row, f4 impulse,
                           f4 *speed, f4 *pending) {
    f4 change = impulse - row->impulse;
    row->impulse = impulse;
    fc_apply_spin(sides, batch, &row->levers, change);
    *speed += change * (batch->inverse_mass_a + batch->inverse_mass_b);
    *pending += change;
}

/* A gap may close within the sub-step and no more; an overlap is a spring. */
static void push(fc_solver *solver) {
    fc_twist *velocity = solver->bodies.velocity.items;
    fc_point_row *row = solver->rows.items;
    const f4 inverse_h = f4_splat(solver->timing.inverse_h);
    const f4 rate = f4_splat(solver->timing.push_rate);
    const f4 softness = f4_splat(solver->timing.softness), zero = f4_splat(0);
    const fc_batch *end = solver->batches.items + solver->batches.count;
    for (const fc_batch *batch = solver->batches.items; batch < end; batch++) {
        fc_sides sides = fc_sides_gather(velocity, batch);
        f4 speed = fc_linear_speed(&sides, batch->normal), pending = zero;
        for (const fc_point_row *last = row + batch->row_count; row < last; row++) {
            f4 gap = row->separation;
            f4 allowed = f4_max(gap * inverse_h, f4_max(gap, batch->spring_reach) * rate);
            f4 rigid = row->impulse - row->mass * (speed + allowed + fc_spin_speed(&sides, &row->levers));
            f4 impulse = f4_max(zero, f4_select(gap > 0, rigid, rigid * softness));
            set_impulse(&sides, batch, row, impulse, &speed, &pending);
        }
        fc_apply_linear(&sides, batch, batch->normal, pending);
        fc_sides_scatter(velocity, batch, &sides);
    }
}

FC_INLINE void follow_move(const fc_batch *batch, fc_point_row *rows, const fc_twist *move) {
    fc_sides moved = fc_sides_gather(move, batch);
    f4 parted = fc_linear_speed(&moved, batch->normal);
    for (fc_point_row *row = rows; row < rows + batch->row_count; row++) {
        row->separation += parted + fc_spin_speed(&moved, &row->levers);
    }
}

static void relax(fc_solver *solver) {
    fc_twist *velocity = solver->bodies.velocity.items;
    const fc_twist *move = solver->bodies.move.items;
    fc_point_row *row = solver->rows.items;
    const f4 inverse_h = f4_splat(solver->timing.inverse_h), zero = f4_splat(0);
    const fc_batch *end = solver->batches.items + solver->batches.count;
    for (fc_batch *batch = solver->batches.items; batch < end; batch++) {
        follow_move(batch, row, move);
        fc_sides sides = fc_sides_gather(velocity, batch);
        f4 speed = fc_linear_speed(&sides, batch->normal), pending = zero;
        f4 total = zero, moment = zero;
        for (const fc_point_row *last = row + batch->row_count; row < last; row++) {
            f4 allowed = f4_max(zero, row->separation) * inverse_h;
            f4 impulse = f4_max(
                zero, row->impulse - row->mass * (speed + allowed + fc_spin_speed(&sides, &row->levers)));
            /* A bouncy point that bears nothing must keep its speed, to bounce with. */
            if (batch->bouncy) impulse = f4_keep((row->impulse > 0) | (batch->restitution == 0), impulse);
            set_impulse(&sides, batch, row, impulse, &speed, &pending);
            total += impulse;
            moment += fc_push_moment(row, impulse);
        }
        fc_apply_linear(&sides, batch, batch->normal, pending);
        batch->total_impulse += total;
        fc_solve_friction(&sides, batch, &batch->friction.impulse, total, moment);
        fc_sides_scatter(velocity, batch, &sides);
    }
}

/* The rows stay the same all through a step, so what all of a body's contacts did to it in one
 * sub-step is just the change in its velocity. Warm-starting the next one therefore needs no pass
 * over the contacts. While they are solved, `carry` holds the velocity without them. */
static void accelerate(fc_solver *solver) {
    fc_solver_bodies *bodies = &solver->bodies;
    fc_twist fall = {.row = {{0}}};
    fall.linear = fc_scale(solver->gravity, solver->timing.h);
    fc_twist *velocity = bodies->velocity.items, *carry = bodies->carry.items;
    const fc_solver_body *list = bodies->list.items;
    for (uint32_t i = 1, count = bodies->list.count; i < count; i++) {
        FC_EACH_ROW(r) {
            f4 alone = velocity[i].row[r];
            if (r == 0 && list[i].inverse_mass > 0) alone += fall.row[0];
            velocity[i].row[r] = alone + carry[i].row[r];
            carry[i].row[r] = alone;
        }
    }
}

static void measure_carry(fc_solver_bodies *bodies) {
    fc_twist *velocity = bodies->velocity.items, *carry = bodies->carry.items;
    for (uint32_t i = 1, count = bodies->list.count; i < count; i++) {
        FC_EACH_ROW(r) carry[i].row[r] = velocity[i].row[r] - carry[i].row[r];
    }
}

static void advance(fc_solver_bodies *bodies, float h) {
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

void fc_solver_solve(fc_solver *solver) {
    fc_build_rows(solver);
    for (uint32_t substep = 0; substep < solver->timing.substeps; substep++) {
        if (substep > 0) measure_carry(&solver->bodies);
        if (solver->any_bouncy) fc_bounce(solver);
        accelerate(solver);
        if (solver->batches.count) push(solver);
        advance(&solver->bodies, solver->timing.h);
        if (solver->batches.count) relax(solver);
    }
    if (fc_store_forces(solver)) fc_push_out(solver);
}
