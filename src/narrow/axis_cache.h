/* Each costly pair's last normal or separating axis, to start the next search from.
 *
 * A frame only reads the cache, and lists the axes that it finds. When it ends, that list replaces
 * the cache. So entries need no removal, and what a pair finds does not depend on the order of the
 * pairs. Where a search starts shows in the last bits of its result, so the entries are state. */
#pragma once

#include "base/pair.h"
#include "base/vec.h"

typedef struct fc_axis_entry {
    fc_vec axis;
    fc_pair pair;
} fc_axis_entry;

_Static_assert(offsetof(fc_axis_entry, axis) + 4 * sizeof(float) <= sizeof(fc_axis_entry),
               "kernels load a whole row from `axis` on");

typedef FC_LIST(fc_axis_entry) fc_axis_list;

typedef struct fc_axis_cache {
    /* State: the last frame's axes, in no order. Of two for one pair the later counts. */
    fc_axis_list entries;
    /* Cache: a hash table of one more than each entry's index. Its count is 0 or a power of two. */
    fc_index_list table;
} fc_axis_cache;

/* Appends an entry for each pair to `found`, which must have room, and returns the first. Its axis
 * is last frame's, or zero, and is the caller's to replace. */
fc_axis_entry *fc_axis_cache_recall(const fc_axis_cache *cache, fc_axis_list *found,
                                    const fc_pair *pairs, uint32_t count);

/* Replaces the entries by `found`, and empties that. Reserve first; then it cannot fail. */
bool fc_axis_cache_reserve(fc_axis_cache *cache, const fc_axis_list *found);
void fc_axis_cache_replace(fc_axis_cache *cache, fc_axis_list *found);

FC_INLINE void fc_axis_cache_clear(fc_axis_cache *cache) {
    cache->entries.count = cache->table.count = 0;
}
