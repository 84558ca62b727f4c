/* The sub-steps. Each adds gravity and the last one's contact impulses, lets the contacts' springs
 * push, moves the bodies, and then relaxes: it takes the springs' speed out again, and solves
 * friction. */
#include "dynamics/contact_batch.h"

/* Sag falls with the square of this. 2D heaps are deeper, and their sub-steps cheaper. */
#define LEAST_SUBSTEPS (FC_DIM == 3 ? 6u : 8u)
#define LEAST_SUBSTEP_RATE (49.0f * LEAST_SUBSTEPS) /* they serve down to 50 steps a second */

/* A body sinks into its support by about gravity * h^2 whatever its size. Small ones get shorter
 * sub-steps, so that this stays within such a share of their thickness. */
#define GREATEST_SAG 0.003f
#define MOST_SUBSTEPS_FOR_SAG 16.0f

/* Shorter steps move nothing: dividing by them could overflow. */
#define SHORTEST_STEP 1e-9f

/* One round over a contact's points favours the first, and would send a box that lands flat off to
 * one side. So an impact, which changes the load by this share of it, gets more rounds. */
#define JOLT_OF_LOAD 0.5f
#define JOLT_ROUNDS 6

/* One pass hands only a light body's own momentum on from a heavy one to the floor, and meanwhile
 * the heavy one squeezes it out. So its contacts get more passes, at a cost of no more than one
 * pass over all the batches and so many besides. */
#define CRUSHING_PASSES 64u
#define CRUSHING_BUDGET 512u

/* After a long sub-step the springs stiffen again by this share a step, and they are never made for
 * one more than so many times the present. */
#define SPRING_RECOVERY 0.005f
#define SOFTEST_SPRING 3.0f

static void divide(fc_timing *timing, uint32_t substeps, float last_spring_h) {
    timing->substeps = substeps;
    timing->h = timing->dt / (float)substeps;
    timing->inverse_h = 1 / timing->h;
    timing->spring_h =
        fc_clampf((1 - SPRING_RECOVERY) * last_spring_h, timing->h, SOFTEST_SPRING * timing->h);
}

fc_timing fc_timing_of(float dt, float last_spring_h) {
    if (dt < SHORTEST_STEP) return (fc_timing){0};
    fc_timing timing = {.dt = fc_minf(dt, FC_MAX_STEP)};
    uint32_t substeps = (uint32_t)ceilf(timing.dt * LEAST_SUBSTEP_RATE);
    divide(&timing, fc_maxu(LEAST_SUBSTEPS, substeps), last_spring_h);
    return timing;
}

/* Adds sub-steps for the thinnest body that is in a stack. */
static void refine_timing(fc_solver *solver) {
    float thinnest = INFINITY;
    for (uint32_t i = 1; i < solver->bodies.list.count; i++) {
        const fc_solver_body *body = solver->bodies.list.items + i;
        if (fc_count_bits(body->colors) > 1) thinnest = fc_minf(thinnest, body->thickness);
    }
    float rate = sqrtf(fc_length(solver->gravity) / (GREATEST_SAG * thinnest));
    uint32_t substeps = (uint32_t)ceilf(fc_minf(MOST_SUBSTEPS_FOR_SAG, solver->timing.dt * rate));
    if (substeps > solver->timing.substeps)
        divide(&solver->timing, substeps, solver->last_spring_h);
}

/* What the points of each contact bear together. */
typedef struct load {
    f4 push, moment;
} load;

/* A gap may close within the sub-step and no more. An overlap is a spring, or when relaxing just
 * may not deepen. */
FC_INLINE f4 impulse_for(const fc_contact_batch *batch, const fc_point_row *row, f4 speed,
                         f4 inverse_h, bool relaxing) {
    const f4 zero = f4_splat(0);
    f4 gap = row->separation;
    f4 allowed = f4_max(gap, relaxing ? zero : FC_SPRING_RATE * f4_max(gap, batch->spring_reach));
    f4 rigid = f4_max(zero, (row->impulse - row->mass * (allowed * inverse_h)) - row->mass * speed);
    if (!relaxing) return rigid * f4_max(batch->softness, f4_keep(gap > 0, f4_splat(1)));
    /* A bouncy point that bears nothing must keep its speed, to bounce with. */
    return batch->bouncy ? f4_keep((row->impulse > 0) | (batch->restitution == 0), rigid) : rigid;
}

/* Solves the points in turn. They share the normal, so the linear part is kept as one speed, and
 * applied once at the end. */
FC_INLINE load solve_points(fc_sides *sides, const fc_contact_batch *batch, fc_point_row *rows,
                            f4 inverse_h, bool relaxing) {
    f4 inverse_mass = batch->inverse_mass_a + batch->inverse_mass_b;
    f4 speed = fc_linear_speed(sides, batch->normal), added = f4_splat(0);
    load total;
    for (int round = 1;; round++) {
        total = (load){f4_splat(0), f4_splat(0)};
        fc_point_row *row = rows;
        do {
            f4 at_point = speed + fc_spin_speed(sides, &row->levers);
            f4 impulse = impulse_for(batch, row, at_point, inverse_h, relaxing);
            f4 change = impulse - row->impulse;
            row->impulse = impulse;
            fc_apply_spin(sides, batch, &row->levers, change);
            speed += change * inverse_mass;
            added += change;
            total.push += impulse;
            total.moment += fc_push_moment(row, impulse);
        } while (++row < rows + batch->row_count);
        if (batch->row_count == 1 || round == JOLT_ROUNDS) break;
        if (!i4_any(f4_abs(added) > JOLT_OF_LOAD * total.push + batch->least_jolt)) break;
    }
    fc_apply_linear(sides, batch, batch->normal, added);
    return total;
}

static void push(fc_solver *solver) {
    fc_twist *velocity = solver->bodies.velocity.items;
    fc_point_row *rows = solver->rows.items;
    const f4 inverse_h = f4_splat(solver->timing.inverse_h);
    const fc_contact_batch *end = solver->batches.items + solver->batches.count;
    for (const fc_contact_batch *batch = solver->batches.items; batch < end;
         rows += batch++->row_count) {
        fc_sides sides = fc_sides_gather(velocity, batch);
        solve_points(&sides, batch, rows, inverse_h, false);
        fc_sides_scatter(velocity, batch, &sides);
    }
}

FC_INLINE void follow_move(const fc_contact_batch *batch, fc_point_row *rows,
                           const fc_twist *move) {
    fc_sides moved = fc_sides_gather(move, batch);
    f4 parted = fc_linear_speed(&moved, batch->normal);
    for (fc_point_row *row = rows; row < rows + batch->row_count; row++) {
        row->separation += parted + fc_spin_speed(&moved, &row->levers);
    }
}

/* `move` is null if the bodies have not moved since the last time. */
static void relax(fc_solver *solver, uint32_t first, uint32_t count, const fc_twist *move) {
    fc_twist *velocity = solver->bodies.velocity.items;
    fc_contact_batch *batch = solver->batches.items + first, *end = batch + count;
    fc_point_row *rows = solver->rows.items + batch->first_row;
    const f4 inverse_h = f4_splat(solver->timing.inverse_h);
    for (; batch < end; rows += batch++->row_count) {
        if (move) follow_move(batch, rows, move);
        fc_sides sides = fc_sides_gather(velocity, batch);
        load total = solve_points(&sides, batch, rows, inverse_h, true);
        if (move) batch->total_impulse += total.push;
        fc_solve_friction(&sides, batch, &batch->friction.impulse, total.push, total.moment);
        fc_sides_scatter(velocity, batch, &sides);
    }
}

static void bear_crushing(fc_solver *solver) {
    const fc_index_list *crushed = &solver->crushed;
    if (crushed->count == 0) return;
    uint32_t passes =
        fc_minu(CRUSHING_PASSES, (solver->batches.count + CRUSHING_BUDGET) / crushed->count);
    for (uint32_t i = 0; i < passes * crushed->count; i++) {
        relax(solver, crushed->items[i % crushed->count], 1, NULL);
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
    refine_timing(solver);
    fc_resist_rolling(solver);
    fc_build_rows(solver);
    for (uint32_t substep = 0; substep < solver->timing.substeps; substep++) {
        if (substep > 0) measure_carry(&solver->bodies);
        if (solver->any_bouncy) fc_bounce(solver);
        accelerate(solver);
        bear_crushing(solver);
        if (solver->batches.count) push(solver);
        advance(&solver->bodies, solver->timing.h);
        if (solver->batches.count)
            relax(solver, 0, solver->batches.count, solver->bodies.move.items);
    }
    if (fc_store_forces(solver)) fc_push_out(solver);
}
