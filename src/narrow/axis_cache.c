#include "narrow/axis_cache.h"

#include "base/sort.h"

/* The pair's entry, or the free one where it would go. The table is at most half full. */
static fc_axis_entry *probe(const fc_axis_table *table, fc_pair pair) {
    uint32_t hash = (pair.a * 0x9e3779b1u + pair.b) * 0x85ebca6bu;
    for (uint32_t at = hash ^ hash >> 15;; at++) {
        fc_axis_entry *entry = table->items + (at & (table->count - 1));
        if (entry->pair.a == entry->pair.b) return entry;
        if (entry->pair.a == pair.a && entry->pair.b == pair.b) return entry;
    }
}

fc_vec fc_axis_cache_find(const fc_axis_cache *cache, fc_pair pair) {
    return cache->last.count ? probe(&cache->last, pair)->axis : FC_VEC_ZERO;
}

static uint32_t table_size(const fc_axis_cache *cache) {
    return cache->found.count ? 2u << fc_bits_below(cache->found.count) : 0;
}

bool fc_axis_cache_reserve(fc_axis_cache *cache) {
    return FC_RESERVE(cache->last, table_size(cache));
}

void fc_axis_cache_commit(fc_axis_cache *cache) {
    fc_axis_table *table = &cache->last;
    table->count = table_size(cache);
    if (table->count) memset(table->items, 0, table->count * sizeof *table->items);
    for (uint32_t i = 0; i < cache->found.count; i++) {
        *probe(table, cache->found.items[i].pair) = cache->found.items[i];
    }
}
