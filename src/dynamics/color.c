/* Graph colouring. Contacts of one colour share no body that can be pushed, so any four of them can
 * be solved at once. Within a colour they are grouped by their number of points, so that a ball
 * does not pay for the four points of a box in the next lane. */
#include "dynamics/contact_batch.h"

#define COLORS 32u

/* The contacts for which no colour is left have a batch each. */
#define OVERFLOW_GROUP (COLORS * FC_MAX_POINTS)

/* Contacts with immovable bodies take the last colours, and so have the last word: a heavy pile
 * then squeezes its own bodies rather than pushing them through the floor. */
FC_INLINE uint32_t choose_group(fc_solver_body *a, fc_solver_body *b, uint32_t point_count) {
    bool pushes_a = a->inverse_mass > 0, pushes_b = b->inverse_mass > 0;
    if (point_count == 0 || !(pushes_a | pushes_b)) return FC_NONE;
    uint32_t unused = ~(a->colors | b->colors);
    if (unused == 0) return OVERFLOW_GROUP;
    uint32_t color = pushes_a && pushes_b ? fc_lowest_bit(unused) : fc_bits_below(unused / 2 + 1);
    a->colors |= (uint32_t)pushes_a << color;
    b->colors |= (uint32_t)pushes_b << color;
    return color * FC_MAX_POINTS + (FC_MAX_POINTS - point_count);
}

static void count_groups(fc_solver *solver, uint32_t counts[OVERFLOW_GROUP + 1]) {
    const uint32_t *index = solver->bodies.index.items;
    fc_solver_body *bodies = solver->bodies.list.items;
    float *load = solver->bodies.load.items;
    for (uint32_t i = 0; i < solver->contacts.count; i++) {
        fc_contact *contact = solver->contacts.items + i;
        const fc_manifold *m = &contact->manifold;
        uint32_t a = index[m->a], b = index[m->b];
        float push = fc_total_push(contact);
        contact->group = choose_group(bodies + a, bodies + b, m->point_count);
        if (contact->group != FC_NONE) {
            counts[contact->group]++;
            load[a] += push;
            load[b] += push;
        } else { /* asleep, and bearing the same load as before */
            contact->impulse = push * solver->timing.dt;
        }
    }
}

bool fc_form_batches(fc_solver *solver) {
    uint32_t next_lane[OVERFLOW_GROUP + 1] = {0};
    count_groups(solver, next_lane);

    uint32_t lanes = 0;
    size_t rows = 0;
    for (uint32_t group = 0; group <= OVERFLOW_GROUP; group++) {
        uint32_t count = next_lane[group] * (group == OVERFLOW_GROUP ? 4 : 1);
        if (group % FC_MAX_POINTS == 0) lanes = (lanes + 3) & ~3u;
        next_lane[group] = lanes;
        size_t begun = (lanes + count + 3) / 4 - (lanes + 3) / 4;
        rows += begun * (FC_MAX_POINTS - group % FC_MAX_POINTS);
        lanes += count;
    }
    if (!FC_RESERVE(solver->batches, lanes / 4) || !FC_RESERVE(solver->rows, rows) ||
        !FC_RESERVE(solver->crushed, lanes / 4))
        return false;
    solver->batches.count = lanes / 4;

    fc_contact_batch *batches = solver->batches.items;
    for (uint32_t i = 0; i < lanes / 4; i++) i4_store(batches[i].contact, i4_splat(-1));
    for (uint32_t i = 0; i < solver->contacts.count; i++) {
        uint32_t group = solver->contacts.items[i].group;
        if (group == FC_NONE) continue;
        batches[next_lane[group] / 4].contact[next_lane[group] % 4] = i;
        next_lane[group] += group == OVERFLOW_GROUP ? 4 : 1;
    }
    return true;
}
