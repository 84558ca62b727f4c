/* Bodies dealt into long columns that lie side by side, each sorted along its length. */
#pragma once

#include "broad/sweep/plan.h"

/* The sweep reads this far past the last entry. */
enum { FC_COLUMN_PADDING = 8 };

/* One body in one column. */
typedef union fc_column_entry {
    i4 whole;
    struct {
        struct {
            int16_t min, max;
        } axis[3]; /* quantised; the sweep's axis comes first */
        /* The slot, and from bit 24 on, a bit for each way in which the body begins in the column
         * before. A pair belongs to the one column where the two share no such bit. */
        uint32_t tag;
    };
} fc_column_entry;

#define FC_ENTRY_SLOT 0xffffffu

typedef FC_LIST(fc_column_entry) fc_column_entry_list;

/* All zeros at first. */
typedef struct fc_column_set {
    /* Column after column, each closed by an entry that starts after, and ends before, all others.
     * FC_COLUMN_PADDING more of those follow. */
    fc_column_entry_list entries;
    fc_index_list ends;      /* by column: the index of its closing entry */
    fc_index_list oversized; /* the slots that are too large, in the order of the input */
    bool wraps; /* bodies lie so far apart that their coordinates may seem to overlap */
    fc_column_entry_list spare;
    fc_index_list step_places;
} fc_column_set;

/* False when memory ran out. */
bool fc_columns_fill(fc_column_set *set, const fc_sweep_plan *plan, const fc_broad_input *input);

void fc_columns_free(fc_column_set *set);
