/* Each general pair's last normal or separating axis, to warm-start GJK.
 *
 * A frame reads the last one's table and writes a new one, so entries need no removal, a failed
 * frame leaves no trace, and what a pair finds does not depend on the order of the pairs. */
#pragma once

#include "base/pair.h"
#include "base/vec.h"

typedef struct fc_axis_entry {
    fc_pair pair; /* (0, 0) where free */
    fc_vec axis;
} fc_axis_entry;

/* The list's count is the table's size: 0, or a power of two. */
typedef FC_LIST(fc_axis_entry) fc_axis_table;

typedef struct fc_axis_cache {
    fc_axis_table last;
    FC_LIST(fc_axis_entry) found; /* by the frame under way */
} fc_axis_cache;

/* Zero if the last frame did not see the pair. */
fc_vec fc_axis_cache_find(const fc_axis_cache *cache, fc_pair pair);

/* Makes `found` the table that the next frame reads. Reserve first; then it cannot fail. */
bool fc_axis_cache_reserve(fc_axis_cache *cache);
void fc_axis_cache_commit(fc_axis_cache *cache);
