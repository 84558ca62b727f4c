/* Each costly pair's last normal or separating axis, to start the next search from.
 *
 * A frame reads the last one's table and writes a new one, so entries need no removal, a failed
 * frame leaves no trace, and what a pair finds does not depend on the order of the pairs. */
#pragma once

#include "base/pair.h"
#include "base/vec.h"

typedef struct fc_axis_entry {
    fc_vec axis;
    fc_pair pair;
} fc_axis_entry;

typedef FC_LIST(fc_axis_entry) fc_axis_list;

typedef struct fc_axis_cache {
    fc_axis_list found; /* by the frame under way */
    fc_axis_list last;
    /* A hash table of one more than each index into `last`. Its count is 0 or a power of two. */
    fc_index_list table;
} fc_axis_cache;

/* Appends an entry for each pair to `found`, which must have room, and returns the first. Its axis
 * is last frame's, or zero, and is the caller's to replace. Of two for one pair the later counts.
 */
fc_axis_entry *fc_axis_cache_recall(fc_axis_cache *cache, const fc_pair *pairs, uint32_t count);

/* Makes `found` the table that the next frame reads. Reserve first; then it cannot fail. */
bool fc_axis_cache_reserve(fc_axis_cache *cache);
void fc_axis_cache_commit(fc_axis_cache *cache);
