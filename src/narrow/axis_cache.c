#include "narrow/axis_cache.h"

#include "base/sort.h"

FC_INLINE uint32_t hash_of(fc_pair pair) {
    uint32_t hash = (pair.a * FC_HASH_FACTOR + pair.b) * 0x85ebca6bu;
    return hash ^ hash >> 15;
}

fc_axis_entry *fc_axis_cache_recall(const fc_axis_cache *cache, fc_axis_list *found,
                                    const fc_pair *pairs, uint32_t count) {
    fc_axis_entry *entries = found->items + found->count;
    const fc_axis_entry *last = cache->entries.items;
    const uint32_t *table = cache->table.items;
    uint32_t size = cache->table.count;
    for (uint32_t i = 0; i < count; i++) {
        fc_pair pair = pairs[i];
        entries[i] = (fc_axis_entry){FC_VEC_ZERO, pair};
        for (uint32_t at = hash_of(pair); size && table[at & (size - 1)]; at++) {
            const fc_axis_entry *entry = last + table[at & (size - 1)] - 1;
            if ((entry->pair.a ^ pair.a) | (entry->pair.b ^ pair.b)) continue;
            entries[i].axis = entry->axis;
            break;
        }
    }
    found->count += count;
    return entries;
}

/* At most a quarter full, so that a probe seldom goes on, and always ends. */
static uint32_t table_size(const fc_axis_list *entries) {
    return entries->count ? 4u << fc_bits_below(entries->count) : 0;
}

bool fc_axis_cache_reserve(fc_axis_cache *cache, const fc_axis_list *found) {
    return FC_RESERVE(cache->table, table_size(found));
}

void fc_axis_cache_replace(fc_axis_cache *cache, fc_axis_list *found) {
    fc_axis_cache_clear(cache);
    if (found->count == 0) return;
    fc_axis_list entries = *found;
    *found = cache->entries;
    cache->entries = entries;
    uint32_t size = cache->table.count = table_size(&entries), *table = cache->table.items;
    FC_ASSERT(size <= cache->table.capacity);
    memset(table, 0, size * sizeof *table);
    for (uint32_t i = entries.count; i > 0; i--) {
        uint32_t at = hash_of(entries.items[i - 1].pair);
        while (table[at & (size - 1)]) at++;
        table[at & (size - 1)] = i;
    }
}
