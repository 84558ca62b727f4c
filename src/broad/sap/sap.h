/* Sweep and prune within strips, eight entries at a time. */
#pragma once

#include "broad/sap/strips.h"

/* Gives the sink the pairs of the bodies in the strips. False if the sink stopped it, or if it
 * gave up because a tree would be quicker; the sink's list then has only some of the pairs. */
bool fc_sap_find_pairs(const fc_strip_set *set, fc_pair_sink *sink);
