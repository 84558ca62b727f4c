#include "narrow/level/verdicts.h"

/* The first of `items` whose key is not below this one. */
FC_INLINE uint32_t first_from(const fc_verdict *items, uint32_t count, uint64_t key, bool by_part) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const fc_verdict *at = items + middle;
        uint64_t own = by_part ? fc_pair_key(at->part_a, at->part_b) : fc_pair_key(at->a, at->b);
        if (own < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

fc_verdicts fc_verdicts_of(const fc_verdict_list *list, uint32_t a, uint32_t b) {
    uint32_t first = first_from(list->items, list->count, fc_pair_key(a, b), false), end = first;
    while (end < list->count && list->items[end].a == a && list->items[end].b == b) end++;
    return (fc_verdicts){first < end ? list->items + first : NULL, end - first, false};
}

uint32_t fc_verdict_kind_of(const fc_verdicts *verdicts, uint32_t part_a, uint32_t part_b,
                            uint32_t piece) {
    uint32_t kind = FC_NONE;
    uint32_t i = first_from(verdicts->items, verdicts->count, fc_pair_key(part_a, part_b), true);
    for (; i < verdicts->count; i++) {
        const fc_verdict *at = verdicts->items + i;
        if (at->part_a != part_a || at->part_b != part_b) break;
        if (at->piece == piece && (kind == FC_NONE || at->kind > kind)) kind = at->kind;
    }
    return kind;
}

bool fc_is_being_passed(const fc_verdicts *verdicts, bool is_b, uint32_t part, uint32_t piece) {
    for (uint32_t i = 0; i < verdicts->count; i++) {
        const fc_verdict *at = verdicts->items + i;
        if (at->kind == FC_PASSING && (is_b ? at->part_b : at->part_a) == part &&
            at->piece == piece)
            return true;
    }
    return false;
}
