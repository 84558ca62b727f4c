/* Begin and end events, from merging a frame's sorted pairs with the last one's. */
#pragma once

#include "base/pair.h"

typedef FC_LIST(uint64_t) fc_key_list;

/* All zeros has no slots. */
typedef struct fc_events {
    /* State. */
    fc_key_list touching; /* the fc_pair_key of each pair last reported, sorted */
    uint8_t *vacated;     /* by slot: 1 if a body was removed from it since */

    /* Cache: the range of slots that holds every 1 of `vacated`. */
    uint32_t vacated_first, vacated_end;

    /* Scratch. */
    fc_key_list spare;
} fc_events;

/* The pairs of the body that was in this slot will end, even if another takes its place. */
void fc_events_note_removal(fc_events *events, uint32_t slot);

void fc_events_forget_removals(fc_events *events);

/* Whether these two bodies were last reported as touching. Ask in the order of the pairs, with a
 * cursor that starts at 0. */
FC_INLINE bool fc_events_were_touching(const fc_events *events, uint32_t *cursor, uint32_t a,
                                       uint32_t b) {
    const fc_key_list *touching = &events->touching;
    uint64_t key = fc_pair_key(a, b);
    while (*cursor < touching->count && touching->items[*cursor] < key) ++*cursor;
    return *cursor < touching->count && touching->items[*cursor] == key &&
           !(events->vacated[a] | events->vacated[b]);
}

/* Makes room for the events of a result with so many manifolds. False when memory ran out. */
bool fc_events_reserve(fc_events *events, fc_contacts *contacts, uint32_t manifolds);

/* Fills in `began` and the ended pairs, and takes the contacts' pairs as those now touching. */
void fc_events_write(fc_events *events, fc_contacts *contacts);

void fc_events_free(fc_events *events);
