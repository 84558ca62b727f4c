/* Which parts are passing through one-way shapes, and which have met them on the solid side. */
#include "snapshot/sections.h"

enum { SLOT_A, SLOT_B, PART_A, PART_B, PIECE, KIND, RECORD_WORDS };

_Static_assert(FC_PASSING == 0 && FC_SOLID == 1 && FC_SUNK == 2, "kinds are stored by number");

/* A removed body's verdicts count for nothing. Those of its successor are kept: a frame that failed
 * may have judged that one, and left the slot marked as vacated. */
static bool is_void(const fc_saving *s, uint32_t slot) {
    uint8_t marks = fc_marks_of(s->world.scratch, slot);
    return !(marks & FC_MARK_FILLED) ||
           (s->world.pipeline->events.vacated[slot] && !(marks & FC_MARK_CURRENT));
}

bool fc_save_verdicts(fc_saving *s) {
    const fc_verdict_list *verdicts = &s->world.pipeline->one_way.verdicts;
    const fc_verdict *end = verdicts->count ? verdicts->items + verdicts->count : verdicts->items;
    const uint8_t *vacated = s->world.pipeline->events.vacated;
    uint32_t count = 0;
    for (const fc_verdict *v = verdicts->items; v != end; v++)
        count += !is_void(s, v->a) && !is_void(s, v->b);
    if (count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_ONE_WAY, 1 + RECORD_WORDS * (uint64_t)count))
        return false;
    fc_put(&s->out, count);
    for (const fc_verdict *v = verdicts->items; v != end; v++) {
        if (is_void(s, v->a) || is_void(s, v->b)) continue;
        const uint32_t record[RECORD_WORDS] = {v->a | vacated[v->a] * FC_WAS_VACATED,
                                               v->b | vacated[v->b] * FC_WAS_VACATED,
                                               v->part_a,
                                               v->part_b,
                                               v->piece,
                                               v->kind};
        fc_put_words(&s->out, record, RECORD_WORDS);
    }
    fc_end_section(&s->out);
    return true;
}

static fc_verdict verdict_at(const fc_restoring *r, size_t i) {
    const uint32_t *record = r->verdicts.words + RECORD_WORDS * i;
    return (fc_verdict){record[SLOT_A] & ~FC_WAS_VACATED,
                        record[SLOT_B] & ~FC_WAS_VACATED,
                        record[PART_A],
                        record[PART_B],
                        record[PIECE],
                        record[KIND]};
}

/* Parts are only ever compared, so any number will do for one. */
fc_status fc_check_verdicts(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_ONE_WAY];
    r->verdicts = fc_take_list(&in, RECORD_WORDS);
    uint64_t last_pair = 0, last_parts = 0;
    for (size_t i = 0; i < r->verdicts.count; i++) {
        fc_verdict v = verdict_at(r, i);
        uint64_t pair = fc_pair_key(v.a, v.b), parts = fc_pair_key(v.part_a, v.part_b);
        bool is_in_order = pair > last_pair || (pair == last_pair && parts >= last_parts);
        fc_expect(&in, is_in_order && v.a < v.b && fc_is_stored_body(r, v.a) &&
                           fc_is_stored_body(r, v.b) && v.kind <= FC_SUNK);
        last_pair = pair;
        last_parts = parts;
    }
    FC_TRY(fc_verdict_on(r, &in));
    return fc_room(FC_RESERVE(r->world.pipeline->one_way.verdicts, r->verdicts.count));
}

/* After the touching pairs, which forget all earlier removals. */
void fc_apply_verdicts(const fc_restoring *r) {
    fc_pipeline *pipeline = r->world.pipeline;
    pipeline->one_way.verdicts.count = r->verdicts.count;
    pipeline->one_way.is_needed |= r->verdicts.count > 0;
    for (size_t i = 0; i < r->verdicts.count; i++) {
        pipeline->one_way.verdicts.items[i] = verdict_at(r, i);
        for (size_t k = SLOT_A; k <= SLOT_B; k++) {
            uint32_t slot = r->verdicts.words[RECORD_WORDS * i + k];
            if (slot & FC_WAS_VACATED)
                fc_events_note_removal(&pipeline->events, slot & ~FC_WAS_VACATED);
        }
    }
}
