#include "narrow/axis_cache.h"

#include "base/sort.h"

FC_INLINE uint32_t hash_of(fc_pair pair) {
    uint32_t hash = (pair.a * FC_HASH_FACTOR + pair.b) * 0x85ebca6bu;
    return hash ^ hash >> 15;
}

fc_axis_entry *fc_axis_cache_recall(fc_axis_cache *cache, const fc_pair *pairs, uint32_t count) {
    fc_axis_entry *entries = cache->found.items + cache->found.count;
    const fc_axis_entry *last = cache->last.items;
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
    cache->found.count += count;
    return entries;
}

/* At most a quarter full, so that a probe seldom goes on, and always ends. */
static uint32_t table_size(const fc_axis_cache *cache) {
    return cache->found.count ? 4u << fc_bits_below(cache->found.count) : 0;
}

bool fc_axis_cache_reserve(fc_axis_cache *cache) {
    return FC_RESERVE(cache->table, table_size(cache));
}

void fc_axis_cache_commit(fc_axis_cache *cache) {
    uint32_t size = cache->table.count = table_size(cache), *table = cache->table.items;
    if (size == 0) return;
    fc_axis_list found = cache->found;
    cache->found = cache->last;
    cache->found.count = 0;
    cache->last = found;
    memset(table, 0, size * sizeof *table);
    for (uint32_t i = found.count; i > 0; i--) {
        uint32_t at = hash_of(found.items[i - 1].pair);
        while (table[at & (size - 1)]) at++;
        table[at & (size - 1)] = i;
    }
}
