/* Pairs among lists of bodies, through a tree that is built for the one search. */
#pragma once

#include "broad/sink.h"

/* Only memory to reuse; all zeros at first. */
typedef struct fc_tree_search {
    fc_bvh tree;
    fc_bvh_scratch scratch;
} fc_tree_search;

/* Both are false if the sink stopped them or memory ran out. */

/* The pairs with one body from each list; the lists share none. */
bool fc_tree_pairs_between(fc_tree_search *search, const uint32_t *some, uint32_t some_count,
                           const uint32_t *others, uint32_t other_count, fc_pair_sink *sink);

/* The pairs within one list, which is reordered. Crowds that cannot pair among themselves, such as
 * bullets, are never tested against each other. */
bool fc_tree_pairs_within(fc_tree_search *search, uint32_t *slots, uint32_t count,
                          fc_pair_sink *sink);

void fc_tree_search_free(fc_tree_search *search);
