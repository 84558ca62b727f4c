/* One pass over the contacts, in either half of a sub-step. */
#include "dynamics/contact/batch.h"

/* One round over a contact's points favours the first, and would send a box that lands flat off to
 * one side. So an impact gets more rounds. */
#define JOLT_ROUNDS 6

/* One pass hands only a light body's own momentum on from a heavy one to the floor, and meanwhile
 * the heavy one squeezes it out. So its contacts get more passes, at a cost of no more than one
 * pass over all the batches and so many besides. */
#define CRUSHING_PASSES 64u
#define CRUSHING_BUDGET 512u

/* What the points of each contact bear together. */
typedef struct load {
    f4 impulse, moment;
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
            f4 at_point = speed + fc_spin_speed(sides, &row->jacobian);
            f4 impulse = impulse_for(batch, row, at_point, inverse_h, relaxing);
            f4 change = impulse - row->impulse;
            row->impulse = impulse;
            fc_apply_spin(sides, batch, &row->jacobian, change);
            speed += change * inverse_mass;
            added += change;
            total.impulse += impulse;
            total.moment += fc_friction_moment(row, impulse);
        } while (++row < rows + batch->row_count);
        if (batch->row_count == 1 || round == JOLT_ROUNDS) break;
        f4 jolt = f4_min(FC_JOLT_OF_LOAD * total.impulse + batch->least_jolt, batch->sure_jolt);
        if (!i4_any(f4_abs(added) > jolt)) break;
    }
    fc_apply_linear(sides, batch, batch->normal, added);
    return total;
}

FC_INLINE void follow_move(const fc_contact_batch *batch, fc_point_row *rows,
                           const fc_twist *move) {
    fc_sides moved = fc_sides_gather(move, batch);
    f4 parted = fc_linear_speed(&moved, batch->normal);
    for (fc_point_row *row = rows; row < rows + batch->row_count; row++) {
        row->separation += parted + fc_spin_speed(&moved, &row->jacobian);
    }
}

typedef struct pass {
    fc_contact_solver *contacts;
    fc_twist *velocity;
    const fc_twist *move; /* null if the bodies have not moved since the last time */
    float inverse_h;
} pass;

static void relax(void *context, uint32_t first, uint32_t end, uint32_t part) {
    (void)part;
    const pass p = *(const pass *)context;
    fc_contact_batch *batches = p.contacts->batches.items;
    fc_point_row *all_rows = p.contacts->rows.items;
    const f4 rate = f4_splat(p.inverse_h);
    for (fc_contact_batch *batch = batches + first; batch < batches + end; batch++) {
        fc_point_row *rows = all_rows + batch->first_row;
        if (p.move) follow_move(batch, rows, p.move);
        fc_sides sides = fc_sides_gather(p.velocity, batch);
        load total = solve_points(&sides, batch, rows, rate, true);
        if (p.move) batch->total_impulse += total.impulse;
        fc_solve_friction(&sides, batch, &batch->friction.impulse, total.impulse, total.moment);
        fc_sides_scatter(p.velocity, batch, &sides);
    }
}

static void push(void *context, uint32_t first, uint32_t end, uint32_t part) {
    (void)part;
    const pass p = *(const pass *)context;
    const fc_contact_batch *batches = p.contacts->batches.items;
    fc_point_row *all_rows = p.contacts->rows.items;
    const f4 rate = f4_splat(p.inverse_h);
    for (const fc_contact_batch *batch = batches + first; batch < batches + end; batch++) {
        fc_sides sides = fc_sides_gather(p.velocity, batch);
        solve_points(&sides, batch, all_rows + batch->first_row, rate, false);
        fc_sides_scatter(p.velocity, batch, &sides);
    }
}

static void bear_crushing(pass *still) {
    const fc_index_list *crushed = &still->contacts->crushed;
    if (crushed->count == 0) return;
    uint32_t budget = still->contacts->batches.count + CRUSHING_BUDGET;
    uint32_t passes = fc_minu(CRUSHING_PASSES, budget / crushed->count);
    for (uint32_t i = 0; i < passes * crushed->count; i++) {
        uint32_t batch = crushed->items[i % crushed->count];
        relax(still, batch, batch + 1, 0);
    }
}

void fc_contacts_solve(fc_contact_solver *contacts, fc_solver_bodies *bodies, float inverse_h) {
    pass still = {contacts, bodies->velocity.items, NULL, inverse_h};
    bear_crushing(&still);
    fc_for_batches_by_color(contacts->graph, push, &still);
}

void fc_contacts_relax(fc_contact_solver *contacts, fc_solver_bodies *bodies, float inverse_h) {
    pass moved = {contacts, bodies->velocity.items, bodies->move.items, inverse_h};
    fc_for_batches_by_color(contacts->graph, relax, &moved);
}
