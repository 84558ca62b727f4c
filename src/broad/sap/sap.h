/* Sweep and prune within strips, eight entries at a time. */
#pragma once

#include "broad/sap/strips.h"

/* Gives the sink the pairs of the bodies in the strips. False if the sink stopped it, or if it
 * gave up because a tree would be quicker; the sink's list then has only some of the pairs. */
bool fc_sap_find_pairs(const fc_strip_set *set, fc_pair_sink *sink);

enum { FC_SAP_GROUP = 8 };

/* The same for the pairs whose first entry lies from `first` up to `end`. Both are multiples of
 * FC_SAP_GROUP, unless `end` is the last. It adds what it spends to `work`. */
bool fc_sap_sweep(const fc_strip_set *set, uint32_t first, uint32_t end, uint64_t *work,
                  fc_pair_sink *sink);

/* Whether a sweep that has spent `work` to find so many pairs should go on. */
bool fc_sap_beats_tree(const fc_strip_set *set, uint64_t work, uint32_t pairs);
