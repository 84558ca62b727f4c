/* What a sweep makes of two convex pieces of which one at least is one-way. */
#pragma once

#include "ccd/approach.h"
#include "narrow/level/one_way.h"

/* `filter` points into the rest, so it cannot be copied. */
typedef struct fc_sided_sweep {
    const fc_view *view; /* of the other body, if it has parts */
    fc_verdicts verdicts;
    fc_part_filter filter; /* on the other body's parts; the caller sets the mover's */
    uint32_t piece_number; /* likewise */

    /* Of the piece at hand. */
    const fc_body *piece; /* null if sides play no part */
    bool is_on_top;       /* at the start */
} fc_sided_sweep;

FC_INLINE void fc_sided_sweep_open(fc_sided_sweep *s, const fc_sweep *move, const fc_sweep *other,
                                   const fc_view *view) {
    s->view = view;
    s->verdicts.count = s->piece_number = 0;
    s->filter.verdicts = &s->verdicts;
    s->filter.is_b = other->slot > move->slot;
    if (move->verdicts && move->verdicts->count) {
        s->verdicts = fc_verdicts_of(move->verdicts, fc_minu(move->slot, other->slot),
                                     fc_maxu(move->slot, other->slot));
    }
}

/* False if the mover starts in the piece, and is passing through. */
bool fc_sided_sweep_begin(fc_sided_sweep *s, const fc_approach *approach, const fc_body *piece,
                          uint32_t part);

/* Whether a touch of the mover, or of its core alone, is a hit. It may mend the normal. */
bool fc_sided_sweep_stops(const fc_sided_sweep *s, const fc_approach *approach,
                          const fc_nearness *near, bool is_core, fc_vec *normal);
