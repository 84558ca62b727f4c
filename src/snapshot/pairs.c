/* The pairs that are turned off, and those that touch. */
#include "snapshot/sections.h"

/* Pairs are stored in rising order, each with its lower slot first. */
FC_INLINE bool follows(uint64_t *last, fc_pair pair) {
    uint64_t key = fc_pair_key(pair.a, pair.b);
    bool is_in_order = pair.a < pair.b && key > *last;
    *last = key;
    return is_in_order;
}

bool fc_save_disabled(fc_saving *s) {
    const fc_disabled_pairs *pairs = s->world.disabled_pairs;
    if (pairs->count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_DISABLED, 1 + 2 * (uint64_t)pairs->count))
        return false;
    fc_put(&s->out, pairs->count);
    for (uint32_t a = 0; a < pairs->partners.count; a++) {
        const fc_index_list *partners = pairs->partners.items + a;
        for (uint32_t i = 0; i < partners->count; i++) {
            if (partners->items[i] < a) continue;
            fc_put(&s->out, a);
            fc_put(&s->out, partners->items[i]);
        }
    }
    fc_end_section(&s->out);
    return true;
}

static bool make_room_for_disabled(const fc_restoring *r) {
    fc_index_list *counts = &r->world.scratch->numbers;
    if (!FC_RESERVE(*counts, r->slot_count)) return false;
    memset(counts->items, 0, r->slot_count * sizeof *counts->items);
    for (size_t i = 0; i < 2 * (size_t)r->disabled.count; i++)
        counts->items[r->disabled.words[i]]++;
    for (uint32_t slot = r->slot_count; slot-- > 0;) {
        uint32_t count = counts->items[slot];
        if (count && !fc_disabled_pairs_reserve(r->world.disabled_pairs, slot, count)) return false;
    }
    return true;
}

fc_status fc_check_disabled(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_DISABLED];
    r->disabled = fc_take_list(&in, 2);
    uint64_t last = 0;
    for (size_t i = 0; i < r->disabled.count; i++) {
        fc_pair pair = {r->disabled.words[2 * i], r->disabled.words[2 * i + 1]};
        fc_expect(&in, follows(&last, pair) && fc_is_stored_body(r, pair.a) &&
                           fc_is_stored_body(r, pair.b));
    }
    FC_TRY(fc_verdict_on(r, &in));
    return fc_room(r->disabled.count == 0 || make_room_for_disabled(r));
}

void fc_apply_disabled(const fc_restoring *r) {
    fc_disabled_pairs *pairs = r->world.disabled_pairs;
    for (uint32_t slot = 0; pairs->count && slot < pairs->partners.count; slot++)
        pairs->partners.items[slot].count = 0;
    /* In this order each list comes out rising. */
    for (size_t i = 0; i < 2 * (size_t)r->disabled.count; i++) {
        fc_index_list *partners = pairs->partners.items + r->disabled.words[i];
        partners->items[partners->count++] = r->disabled.words[i ^ 1];
    }
    pairs->count = r->disabled.count;
}

bool fc_save_touching(fc_saving *s) {
    const fc_events *events = &s->world.pipeline->events;
    uint32_t count = events->touching.count, end = s->slot_count;
    if (count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_TOUCHING, 1 + 2 * (uint64_t)count)) return false;
    fc_writer out = s->out;
    const uint64_t *keys = events->touching.items;
    const uint8_t *vacated = events->vacated;
    fc_put(&out, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = (uint32_t)(keys[i] >> 32), b = (uint32_t)keys[i];
        fc_put(&out, a | vacated[a] * FC_WAS_VACATED);
        fc_put(&out, b | vacated[b] * FC_WAS_VACATED);
        end = fc_maxu(end, b + 1);
    }
    s->out = out;
    s->slot_count = end;
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_touching(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_TOUCHING];
    r->touching = fc_take_list(&in, 2);
    uint64_t last = 0;
    const uint8_t *is_filled = r->world.scratch->marks.items;
    const uint32_t *words = r->touching.words;
    uint32_t left = r->touching.count;
    for (uint32_t end = r->slot_count; left > 0; left--, words += 2) {
        fc_pair pair = {words[0] & ~FC_WAS_VACATED, words[1] & ~FC_WAS_VACATED};
        if (!follows(&last, pair) || pair.b >= end) break;
        if (!(is_filled[pair.a] || words[0] != pair.a) ||
            !(is_filled[pair.b] || words[1] != pair.b))
            break;
    }
    fc_expect(&in, left == 0);
    FC_TRY(fc_verdict_on(r, &in));
    FC_TRY(fc_check_pair_count(r, r->touching.count));
    return fc_room(FC_RESERVE(r->world.pipeline->events.touching, r->touching.count + 1));
}

void fc_apply_touching(const fc_restoring *r) {
    fc_events *events = &r->world.pipeline->events;
    fc_events_forget_removals(events);
    events->touching.count = r->touching.count;
    uint64_t *keys = events->touching.items;
    const uint32_t *words = r->touching.words;
    for (uint32_t left = r->touching.count; left > 0; left--, words += 2) {
        uint32_t a = words[0], b = words[1];
        *keys++ = fc_pair_key(a & ~FC_WAS_VACATED, b & ~FC_WAS_VACATED);
        if (!((a | b) & FC_WAS_VACATED)) continue;
        if (a & FC_WAS_VACATED) fc_events_note_removal(events, a & ~FC_WAS_VACATED);
        if (b & FC_WAS_VACATED) fc_events_note_removal(events, b & ~FC_WAS_VACATED);
    }
}
