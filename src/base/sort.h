/* A stable radix sort, in time linear in the count whatever the keys. */
#pragma once

#include "base/memory.h"

typedef struct fc_sort_item {
    uint64_t key;
    uint32_t value;
} __attribute__((packed, aligned(4))) fc_sort_item;

typedef FC_LIST(fc_sort_item) fc_sort_list;

/* Sorts `list` by keys below 2^key_bits. `spare` is working room, kept by the caller so that a
 * steady frame allocates nothing; the two lists may trade buffers. False when memory ran out. */
bool fc_sort(fc_sort_list *list, fc_sort_list *spare, uint32_t key_bits);

/* For a counting sort: turns counts into first places, with `gap` free after each. Returns the end.
 */
uint32_t fc_counts_to_places(uint32_t *counts, uint32_t length, uint32_t gap);

/* How many bits the numbers below `end` need. */
FC_INLINE uint32_t fc_bits_below(uint32_t end) {
    return end <= 1 ? 0 : 32 - (uint32_t)__builtin_clz(end - 1);
}
