#include "bodies/disabled_pairs.h"

/* Where `slot` is in an ascending list, or would go. */
static uint32_t place_of(const fc_index_list *list, uint32_t slot) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list->items[middle] < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void insert(fc_index_list *list, uint32_t slot) {
    uint32_t at = place_of(list, slot);
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof slot);
    list->items[at] = slot;
}

static void erase(fc_index_list *list, uint32_t slot) {
    uint32_t at = place_of(list, slot);
    FC_ASSERT(at < list->count && list->items[at] == slot);
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof slot);
}

bool fc_pair_is_disabled(const fc_disabled_pairs *pairs, uint32_t a, uint32_t b) {
    if (fc_maxu(a, b) >= pairs->partners.count) return false;
    const fc_index_list *of_a = pairs->partners.items + a, *of_b = pairs->partners.items + b;
    const fc_index_list *shorter = of_a->count <= of_b->count ? of_a : of_b;
    uint32_t other = shorter == of_a ? b : a, at = place_of(shorter, other);
    return at < shorter->count && shorter->items[at] == other;
}

bool fc_disabled_pairs_reserve(fc_disabled_pairs *pairs, uint32_t slot, uint32_t count) {
    if (!FC_RESERVE(pairs->partners, slot + 1)) return false;
    while (pairs->partners.count <= slot)
        pairs->partners.items[pairs->partners.count++] = (fc_index_list){0};
    return FC_RESERVE(pairs->partners.items[slot], count);
}

static bool make_room_for_partner(fc_disabled_pairs *pairs, uint32_t slot) {
    uint32_t count = slot < pairs->partners.count ? pairs->partners.items[slot].count : 0;
    return fc_disabled_pairs_reserve(pairs, slot, count + 1);
}

bool fc_disable_pair(fc_disabled_pairs *pairs, uint32_t a, uint32_t b) {
    if (!make_room_for_partner(pairs, a) || !make_room_for_partner(pairs, b)) return false;
    insert(pairs->partners.items + a, b);
    insert(pairs->partners.items + b, a);
    pairs->count++;
    return true;
}

void fc_enable_pair(fc_disabled_pairs *pairs, uint32_t a, uint32_t b) {
    erase(pairs->partners.items + a, b);
    erase(pairs->partners.items + b, a);
    pairs->count--;
}

void fc_enable_pairs_of(fc_disabled_pairs *pairs, uint32_t slot) {
    if (slot >= pairs->partners.count) return;
    const fc_index_list *own = pairs->partners.items + slot;
    while (own->count) fc_enable_pair(pairs, slot, own->items[own->count - 1]);
}

void fc_disabled_pairs_free(fc_disabled_pairs *pairs) {
    for (uint32_t i = 0; i < pairs->partners.count; i++) fc_free(pairs->partners.items[i].items);
    fc_free(pairs->partners.items);
}
