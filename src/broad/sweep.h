/* Sweep and prune within columns, eight entries at a time. */
#pragma once

#include "broad/columns.h"

typedef struct fc_sweep_result {
    bool gave_up;    /* it wasted more work than a tree would take; the sink has only some pairs */
    float mean_scan; /* how many entries ahead a group of eight had to look */
} fc_sweep_result;

/* Gives the sink the pairs of the bodies in the columns. False if the sink
 * stopped it or memory ran out. */
bool fc_sweep_columns(const fc_column_set *set, fc_pair_sink *sink, fc_sweep_result *result);
