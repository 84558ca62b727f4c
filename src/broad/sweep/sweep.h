/* Sweep and prune within columns, eight entries at a time. */
#pragma once

#include "broad/sweep/columns.h"

/* Gives the sink the pairs of the bodies in the columns. False if the sink stopped it, or if it
 * gave up because a tree would be quicker; the sink's list then has only some of the pairs. */
bool fc_sweep_columns(const fc_column_set *set, fc_pair_sink *sink);
