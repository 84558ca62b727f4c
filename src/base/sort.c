#include "base/sort.h"

/* Wider digits mean fewer passes, until the write cursors no longer fit the nearest cache. */
#define MAX_DIGIT_BITS 11u

/* Below this, clearing the counters costs more than inserting. */
#define INSERTION_LIMIT 32u

static void insertion_sort(fc_sort_item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        fc_sort_item item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(fc_sort_item *to, const fc_sort_item *from, uint32_t count,
                          uint32_t shift, uint32_t bits) {
    uint32_t cursor[1u << MAX_DIGIT_BITS];
    uint32_t mask = (1u << bits) - 1;
    memset(cursor, 0, sizeof *cursor << bits);
    for (uint32_t i = 0; i < count; i++) cursor[(from[i].key >> shift) & mask]++;
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        uint32_t size = cursor[digit];
        cursor[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) to[cursor[(from[i].key >> shift) & mask]++] = from[i];
}

bool fc_sort(fc_sort_list *list, fc_sort_list *spare, uint32_t key_bits) {
    uint32_t count = list->count;
    if (count <= INSERTION_LIMIT || key_bits == 0) {
        insertion_sort(list->items, count);
        return true;
    }
    if (!FC_RESERVE(*spare, count)) return false;
    uint32_t widest = fc_minu(MAX_DIGIT_BITS, fc_bits_below(count) + 1);
    uint32_t passes = (key_bits + widest - 1) / widest;
    uint32_t bits = (key_bits + passes - 1) / passes;
    for (uint32_t shift = 0; shift < key_bits; shift += bits) {
        sort_by_digit(spare->items, list->items, count, shift, bits);
        fc_sort_list sorted = *spare;
        *spare = *list;
        *list = sorted;
    }
    list->count = count;
    return true;
}

uint32_t fc_counts_to_places(uint32_t *counts, uint32_t length, uint32_t gap) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t count = counts[i];
        counts[i] = sum;
        sum += count + gap;
    }
    return sum;
}
