/* Pairs of bodies, and the keys that put them in order. */
#pragma once

#include "base/memory.h"

/* Two body slots, with a < b. */
typedef struct fc_pair {
    uint32_t a, b;
} fc_pair;

FC_ASSERT_WORD(fc_pair, b, 1, "kernels take the even lanes for `a` and the odd ones for `b`");
_Static_assert(sizeof(fc_pair) == 2 * sizeof(uint32_t), "kernels load two pairs as one row");

typedef FC_LIST(fc_pair) fc_pair_list;

/* Orders pairs by (a, b). */
FC_INLINE uint64_t fc_pair_key(uint32_t a, uint32_t b) { return (uint64_t)a << 32 | b; }

/* The same order in 2 * slot_bits bits, which fc_sort takes in fewer passes. */
FC_INLINE uint64_t fc_short_pair_key(uint32_t a, uint32_t b, uint32_t slot_bits) {
    return (uint64_t)a << slot_bits | b;
}
