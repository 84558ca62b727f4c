/* Which one-way parts of a pair are solid. judge.c decides, and the narrow phase only reads. */
#pragma once

#include "base/pair.h"

typedef enum fc_verdict_kind {
    FC_PASSING, /* they overlap, and did not meet on the solid side: it holds until they part */
    FC_SOLID,   /* as they stand now */
    FC_SUNK     /* solid, and in an overlap: it holds until they part */
} fc_verdict_kind;

/* For two parts in reach of each other, of which one at least is one-way. Such parts are not solid
 * unless they have a verdict that says so. Plain data. */
typedef struct fc_verdict {
    uint32_t a, b; /* slots; a < b */
    uint32_t part_a, part_b;
    uint32_t piece; /* 1 + its place in the tile set, for a tile's one-way piece; or else 0 */
    uint32_t kind;  /* an fc_verdict_kind */
} fc_verdict;

/* Sorted by pair, and then by parts. */
typedef FC_LIST(fc_verdict) fc_verdict_list;

/* Those of one pair. */
typedef struct fc_verdicts {
    const fc_verdict *items;
    uint32_t count;
    bool b_is_two_way; /* B counts as solid from all sides, whatever its shape says */
} fc_verdicts;

fc_verdicts fc_verdicts_of(const fc_verdict_list *list, uint32_t a, uint32_t b);

/* The greatest kind that these parts have, or FC_NONE. */
uint32_t fc_verdict_kind_of(const fc_verdicts *verdicts, uint32_t part_a, uint32_t part_b,
                            uint32_t piece);

/* Whether any child of the other body is passing through this part of A, or of B. */
bool fc_is_being_passed(const fc_verdicts *verdicts, bool is_b, uint32_t part, uint32_t piece);

FC_INLINE bool fc_is_solid_kind(uint32_t kind) { return kind == FC_SOLID || kind == FC_SUNK; }

/* The verdicts on the parts of one body, against one convex part of the other. */
typedef struct fc_part_filter {
    const fc_verdicts *verdicts; /* null if all are solid */
    bool is_b;
    bool covers_all; /* and not just the parts that have a solid side of their own */
    uint32_t other_part;
} fc_part_filter;

FC_INLINE uint32_t fc_verdict_on_part(const fc_part_filter *filter, uint32_t part, uint32_t piece) {
    uint32_t other = filter->other_part;
    return fc_verdict_kind_of(filter->verdicts, filter->is_b ? other : part,
                              filter->is_b ? part : other, piece);
}

/* For a part that has no solid side of its own. */
FC_INLINE bool fc_part_is_solid(const fc_part_filter *filter, uint32_t part) {
    return !filter->covers_all || fc_is_solid_kind(fc_verdict_on_part(filter, part, 0));
}
