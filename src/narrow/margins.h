/* How wide a gap the narrow phase looks across: for a pair, its two bodies' margins together. */
#pragma once

#include "base/pair.h"

typedef struct fc_margins {
    float uniform;        /* of every body, if `by_slot` is null */
    const float *by_slot; /* a step raises each body's margin, to find speculative contacts */
} fc_margins;

FC_INLINE float fc_body_margin(const fc_margins *margins, uint32_t slot) {
    return margins->by_slot ? margins->by_slot[slot] : margins->uniform;
}

FC_INLINE float fc_pair_margin(const fc_margins *margins, fc_pair pair) {
    return fc_body_margin(margins, pair.a) + fc_body_margin(margins, pair.b);
}
