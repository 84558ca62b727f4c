#include "collide/events.h"

void fc_events_note_removal(fc_events *events, uint32_t slot) {
    events->vacated[slot] = 1;
    events->vacated_first = events->vacated_end ? fc_minu(events->vacated_first, slot) : slot;
    events->vacated_end = fc_maxu(events->vacated_end, slot + 1);
}

void fc_events_forget_removals(fc_events *events) {
    memset(events->vacated + events->vacated_first, 0, events->vacated_end - events->vacated_first);
    events->vacated_first = events->vacated_end = 0;
}

static bool reserve_ended(fc_contacts *c, uint32_t needed) {
    if (needed <= c->ended_capacity) return true;
    size_t old = c->ended_capacity, room = fc_grown_capacity(needed);
    bool grown = FC_RESIZE(c->ended_a, old, room) && FC_RESIZE(c->ended_b, old, room);
    if (grown) c->ended_capacity = (uint32_t)room;
    return grown;
}

bool fc_events_reserve(fc_events *events, fc_contacts *contacts, uint32_t manifolds) {
    return reserve_ended(contacts, fc_maxu(events->touching.count, manifolds) + 1) &&
           FC_RESERVE(events->touching, events->touching.count + 1) &&
           FC_RESERVE(events->spare, manifolds + 1);
}

FC_INLINE void write_ended(fc_contacts *c, uint64_t key) {
    c->ended_a[c->ended_count] = (uint32_t)(key >> 32);
    c->ended_b[c->ended_count++] = (uint32_t)key;
}

/* Merges this frame's sorted pairs with the last one's. Returns how many pairs touch. */
FC_INLINE uint32_t merge_pairs(fc_contacts *c, const fc_events *events, const uint8_t *vacated) {
    const uint32_t *body_a = c->body_a, *body_b = c->body_b;
    uint8_t *began = c->began;
    uint64_t *before = events->touching.items, *now = events->spare.items, last_key = 0;
    before[events->touching.count] = UINT64_MAX; /* stops every search */
    c->ended_count = 0;
    for (uint32_t i = 0, count = c->count; i < count; i++) {
        uint64_t key = fc_pair_key(body_a[i], body_b[i]);
        while (__builtin_expect(*before < key, 0)) write_ended(c, *before++);
        /* A refilled slot's old pair is not matched, and so ends with the next search. */
        bool lasts = (*before == key) & !(vacated && (vacated[body_a[i]] | vacated[body_b[i]]));
        bool is_first = key != last_key;
        before += lasts;
        began[i] = is_first & !lasts;
        *now = last_key = key;
        now += is_first;
    }
    while (*before != UINT64_MAX) write_ended(c, *before++);
    return (uint32_t)(now - events->spare.items);
}

void fc_events_write(fc_events *events, fc_contacts *contacts) {
    uint32_t touching = events->vacated_end ? merge_pairs(contacts, events, events->vacated)
                                            : merge_pairs(contacts, events, NULL);
    fc_key_list old = events->touching;
    events->touching = events->spare;
    events->touching.count = touching;
    events->spare = old;
    fc_events_forget_removals(events);
}

void fc_events_free(fc_events *events) {
    FC_FREE_ALL(events->touching.items, events->vacated, events->spare.items);
}
