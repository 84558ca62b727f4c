#include "base/sort.h"

#include "base/cache.h"

/* The highest digit first, with about as many values as there are items. That leaves each item
 * within a few places of its own, and one pass of insertion ends the work. */

/* Up to this many items are dealt out in one go. More would miss the cache with every write, so
 * they are first split by a narrow digit. */
#define CACHED_ITEMS 32768u
#define WIDE_DIGIT_BITS 14u
#define NARROW_DIGIT_BITS 8u

/* A group of up to this many is left to the insertion. */
#define INSERTION_LIMIT 24u

static void insertion_sort(fc_sort_item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        fc_sort_item item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Returns the size of the largest group. */
FC_STEP uint32_t sort_by_digit(fc_sort_item *to, const fc_sort_item *from, uint32_t count,
                               uint32_t shift, uint32_t bits) {
    uint32_t places[1u << WIDE_DIGIT_BITS];
    uint32_t mask = (1u << bits) - 1, largest = 0;
    memset(places, 0, sizeof *places << bits);
    for (const fc_sort_item *item = from; item < from + count; item++) {
        largest = fc_maxu(largest, ++places[(item->key >> shift) & mask]);
    }
    fc_counts_to_places(places, mask + 1, 0);
    fc_prefetch_all(to, count * sizeof *to, count);
    for (const fc_sort_item *item = from; item < from + count; item++) {
        fc_sort_item copy = *item;
        to[places[(copy.key >> shift) & mask]++] = copy;
    }
    return largest;
}

/* Writes the items to `to`, nearly sorted by their low `key_bits`, and spoils `from`. Each level
 * takes five bits or more, which bounds the recursion. */
static void group(fc_sort_item *to, fc_sort_item *from, uint32_t count,
                  uint32_t key_bits) { /* NOLINT(misc-no-recursion) */
    uint32_t bits =
        count > CACHED_ITEMS ? NARROW_DIGIT_BITS : fc_minu(fc_bits_below(count), WIDE_DIGIT_BITS);
    uint32_t shift = key_bits - fc_minu(bits, key_bits);
    if (sort_by_digit(to, from, count, shift, key_bits - shift) <= INSERTION_LIMIT || shift == 0)
        return;
    for (uint32_t start = 0, end; start + INSERTION_LIMIT < count; start = end) {
        uint64_t digits = to[start].key >> shift;
        end = start + 1;
        if (to[start + INSERTION_LIMIT].key >> shift != digits) continue;
        while (end < count && to[end].key >> shift == digits) end++;
        memcpy(from + start, to + start, (end - start) * sizeof *to);
        group(to + start, from + start, end - start, shift);
    }
}

bool fc_sort(fc_sort_list *list, fc_sort_list *spare, uint32_t key_bits) {
    uint32_t count = list->count;
    if (count > INSERTION_LIMIT) {
        if (!FC_RESERVE(*spare, count)) return false;
        group(spare->items, list->items, count, key_bits);
        fc_sort_list grouped = *spare;
        *spare = *list;
        *list = grouped;
        list->count = count;
    }
    insertion_sort(list->items, count);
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
