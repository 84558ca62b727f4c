/* The pairs of bodies that the game has turned off. */
#pragma once

#include "base/memory.h"

/* State. All zeros has none. */
typedef struct fc_disabled_pairs {
    /* By slot: the slots that it does not pair with, ascending. Each pair is in both its lists. */
    FC_LIST(fc_index_list) partners;
    uint32_t count; /* of pairs */
} fc_disabled_pairs;

bool fc_pair_is_disabled(const fc_disabled_pairs *pairs, uint32_t a, uint32_t b);

/* Makes room for a slot to have so many partners. False when memory ran out. */
bool fc_disabled_pairs_reserve(fc_disabled_pairs *pairs, uint32_t slot, uint32_t count);

/* The pair must be enabled. False, with no change, when memory ran out. */
bool fc_disable_pair(fc_disabled_pairs *pairs, uint32_t a, uint32_t b);

/* The pair must be disabled. */
void fc_enable_pair(fc_disabled_pairs *pairs, uint32_t a, uint32_t b);

/* For a body that is removed. */
void fc_enable_pairs_of(fc_disabled_pairs *pairs, uint32_t slot);

void fc_disabled_pairs_free(fc_disabled_pairs *pairs);
