/* What each character keeps from one move to the next. */
#include "snapshot/sections.h"

#define ROT_WORDS (FC_DIM == 3 ? 4 : 2)

/* Where each field of a record begins. */
enum {
    SLOT,
    POSITION,
    REMAINDER = POSITION + FC_DIM,
    GROUND = REMAINDER + FC_DIM,
    GROUND_POSITION,
    GROUND_ROTATION = GROUND_POSITION + FC_DIM,
    PRESS = GROUND_ROTATION + ROT_WORDS,
    PRESS_NORMAL,
    DROP_REACH = PRESS_NORMAL + FC_DIM,
    PASSING_COUNT,
    PASSING,
    RECORD_WORDS = PASSING + FC_MOST_PASSED
};

_Static_assert(FC_MOST_PASSED == 4, "a stored record has room for four");

/* A ground that has been removed is stored as none, so that no generation need be. */
static void write_record(uint32_t *record, const fc_character_states *states, uint32_t slot) {
    const fc_character_state *state = states->items + slot;
    memset(record, 0, RECORD_WORDS * sizeof *record);
    record[SLOT] = slot;
    memcpy(record + POSITION, state->position.raw, sizeof state->position.raw);
    memcpy(record + REMAINDER, state->remainder.raw, sizeof state->remainder.raw);
    if (state->ground && states->items[state->ground - 1].generation == state->ground_generation) {
        record[GROUND] = state->ground;
        memcpy(record + GROUND_POSITION, state->ground_position.raw,
               sizeof state->ground_position.raw);
        memcpy(record + GROUND_ROTATION, state->ground_rotation.raw,
               sizeof state->ground_rotation.raw);
    }
    record[PRESS] = state->press;
    memcpy(record + PRESS_NORMAL, state->press_normal.raw, sizeof state->press_normal.raw);
    record[DROP_REACH] = fc_bits_of_float(state->drop_reach);
    record[PASSING_COUNT] = state->passing_count;
    memcpy(record + PASSING, state->passing, sizeof state->passing);
}

static fc_character_state read_record(const uint32_t *record) {
    fc_character_state state = {.position = fc_stored_vec(record + POSITION),
                                .remainder = fc_stored_vec(record + REMAINDER),
                                .ground = record[GROUND],
                                .ground_position = fc_stored_vec(record + GROUND_POSITION),
                                .press = record[PRESS],
                                .press_normal = fc_stored_vec(record + PRESS_NORMAL),
                                .drop_reach = fc_float_of_bits(record[DROP_REACH]),
                                .passing_count = record[PASSING_COUNT]};
    memcpy(state.passing, record + PASSING, sizeof state.passing);
    memcpy(state.ground_rotation.raw, record + GROUND_ROTATION, sizeof state.ground_rotation.raw);
    return state;
}

/* Writes a body's record, and tells whether it has ever been moved as a character. */
static bool has_record(uint32_t *record, const fc_character_states *states, uint32_t slot) {
    if (slot >= states->count) return false;
    write_record(record, states, slot);
    uint32_t bits = 0;
    FC_UNROLL for (int k = POSITION; k < RECORD_WORDS; k++) bits |= record[k];
    return bits;
}

bool fc_save_characters(fc_saving *s) {
    const fc_character_states *states = &s->world.characters->states;
    fc_snapshot_scratch *scratch = s->world.scratch;
    fc_index_list *records = &scratch->numbers;
    records->count = 0;
    for (uint32_t i = 0; states->count && i < scratch->slots.count; i++) {
        if (!FC_RESERVE(*records, records->count + RECORD_WORDS)) return false;
        if (has_record(records->items + records->count, states, scratch->slots.items[i]))
            records->count += RECORD_WORDS;
    }
    if (records->count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_CHARACTERS, 1 + records->count)) return false;
    fc_put(&s->out, records->count / RECORD_WORDS);
    fc_put_words(&s->out, records->items, records->count);
    fc_end_section(&s->out);
    return true;
}

static bool is_sound(const fc_restoring *r, const uint32_t *record) {
    const float far = FC_MAX_COORDINATE;
    return fc_is_stored_body(r, record[SLOT]) &&
           (!record[GROUND] || fc_is_stored_body(r, record[GROUND] - 1)) &&
           fc_floats_lie_within(record + POSITION, GROUND - POSITION, -far, far) &&
           fc_floats_lie_within(record + GROUND_POSITION, FC_DIM, -far, far) &&
           fc_floats_lie_within(record + GROUND_ROTATION, ROT_WORDS, -FC_UNIT_BOUND,
                                FC_UNIT_BOUND) &&
           fc_floats_lie_within(record + PRESS_NORMAL, FC_DIM, -FC_UNIT_BOUND, FC_UNIT_BOUND) &&
           fc_floats_lie_within(record + DROP_REACH, 1, 0, FC_MARGIN_BOUND) &&
           record[PASSING_COUNT] <= FC_MOST_PASSED + 1;
}

fc_status fc_check_characters(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_CHARACTERS];
    r->characters = fc_take_list(&in, RECORD_WORDS);
    for (size_t i = 0; i < r->characters.count; i++)
        fc_expect(&in, is_sound(r, r->characters.words + RECORD_WORDS * i));
    FC_TRY(fc_verdict_on(r, &in));
    return fc_room(!r->characters.count ||
                   fc_characters_open(r->world.characters, r->slot_count, 0));
}

void fc_apply_characters(const fc_restoring *r) {
    fc_character_states *states = &r->world.characters->states;
    uint32_t used = fc_minu(states->count, fc_maxu(r->old_end, r->slot_count));
    if (used > 0) memset(states->items, 0, used * sizeof *states->items);
    for (size_t i = 0; i < r->characters.count; i++) {
        const uint32_t *record = r->characters.words + RECORD_WORDS * i;
        states->items[record[SLOT]] = read_record(record);
    }
}
