/* Bodies dealt into long strips that lie side by side, each sorted along its length. */
#pragma once

#include "broad/sap/plan.h"

/* The sweep reads this far past the last entry. */
enum { FC_STRIP_PADDING = 8 };

/* One body in one strip. */
typedef union fc_strip_entry {
    i4 whole;
    struct {
        struct {
            int16_t min, max;
        } axis[3]; /* quantised; the sweep's axis comes first */
        /* The slot, and from bit 24 on, a bit for each way in which the body begins in the strip
         * before. A pair belongs to the one strip where the two share no such bit. */
        uint32_t tag;
    };
} fc_strip_entry;

_Static_assert(sizeof(fc_strip_entry) == sizeof(i4), "eight entries are transposed as rows");
FC_ASSERT_WORD(fc_strip_entry, tag, 3, "the tag is the last two of the eight fields");

#define FC_ENTRY_SLOT 0xffffffu

typedef FC_LIST(fc_strip_entry) fc_strip_entry_list;

/* All zeros at first. */
typedef struct fc_strip_set {
    /* Strip after strip, each closed by an entry that starts after, and ends before, all others.
     * FC_STRIP_PADDING more of those follow. */
    fc_strip_entry_list entries;
    fc_index_list ends;      /* by strip: the index of its closing entry */
    fc_index_list oversized; /* the slots that are too large, in the order of the input */
    bool wraps; /* bodies lie so far apart that their coordinates may seem to overlap */
    fc_strip_entry_list spare;
    fc_index_list step_places;
} fc_strip_set;

/* False when memory ran out. */
bool fc_strips_fill(fc_strip_set *set, const fc_sap_plan *plan, const fc_broad_input *input);

void fc_strips_free(fc_strip_set *set);
