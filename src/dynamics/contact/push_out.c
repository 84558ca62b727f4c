/* Parts deep overlaps, such as bodies placed inside each other, by moving the bodies alone. Their
 * velocities stay as they are, so nothing is thrown clear. */
#include "dynamics/contact/batch.h"

#define PUSH_OUT_PASSES 3u

/* Over one contact's points. With one, the first would take the whole push, and tip the body. */
#define MOST_ROUNDS 6

/* Each step takes out this share of what is past the spring's reach, but no more than the second
 * share of the thickness, so that no body is moved past the contacts that are known. */
#define PUSH_OUT_SHARE 0.3f
#define GREATEST_PUSH_OUT 0.1f

/* Smaller corrections, as a share of the thickness, do not spread to the neighbours. */
#define LEAST_SPREAD 0.0002f

/* Returns the lanes that it moved by more than a trace. */
FC_INLINE i4 part_batch(const fc_contact_batch *batch, const fc_point_row *rows, fc_twist *move) {
    const f4 zero = f4_splat(0);
    fc_sides moved = fc_sides_gather(move, batch);
    i4 lanes = i4_splat(0);
    f4 pushed[FC_MAX_POINTS] = {0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        i4 unsettled = i4_splat(0);
        for (uint32_t k = 0; k < batch->row_count; k++) {
            const fc_point_row *row = rows + k;
            f4 excess = f4_max(zero, batch->spring_reach - row->separation);
            f4 wanted = f4_min(PUSH_OUT_SHARE * excess, GREATEST_PUSH_OUT * batch->thickness) -
                        f4_max(zero, row->separation);
            f4 push = f4_max(-pushed[k], row->mass * (wanted - fc_point_speed(&moved, batch, row)));
            fc_apply_at_point(&moved, batch, row, push);
            pushed[k] += push;
            unsettled |= f4_abs(push) > LEAST_SPREAD * batch->thickness * row->mass;
        }
        lanes |= unsettled;
        if (batch->row_count == 1 || !i4_any(unsettled)) break;
    }
    fc_sides_scatter(move, batch, &moved);
    return lanes;
}

/* A step reports what it has pushed on, and knows that by the impulse. So a speculative contact
 * that only moved its bodies gets the least there is. */
static void note_pushes(fc_contact_solver *contacts, const fc_contact_batch *batch, i4 lanes) {
    for (uint32_t bits = i4_bits(lanes); bits; bits &= bits - 1) {
        uint32_t index = batch->contact[fc_lowest_bit(bits)];
        if (index == FC_NONE || contacts->list.items[index].manifold.depth >= 0) continue;
        float *impulse = &contacts->list.items[index].impulse;
        *impulse = fc_maxf(*impulse, FLT_MIN);
    }
}

void fc_contacts_push_out(fc_contact_solver *contacts, fc_solver_bodies *bodies) {
    fc_twist *move = bodies->move.items;
    memset(move, 0, bodies->list.count * sizeof *move);
    for (uint32_t pass = 1; pass <= PUSH_OUT_PASSES; pass++) {
        for (uint32_t i = 0; i < contacts->batches.count; i++) {
            const fc_contact_batch *batch = contacts->batches.items + i;
            if (!fc_batch_is_marked(batch, contacts->last_pass.items, pass)) continue;
            i4 lanes = part_batch(batch, contacts->rows.items + batch->first_row, move);
            fc_batch_mark(batch, contacts->last_pass.items, lanes, pass + 1);
            note_pushes(contacts, batch, lanes);
        }
    }
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        FC_EACH_ROW(r) bodies->shift.items[i].row[r] += move[i].row[r];
    }
}
