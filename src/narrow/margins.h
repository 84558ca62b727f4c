/* How wide a gap the narrow phase looks across: for a pair, its two bodies' margins together. */
#pragma once

#include "base/pair.h"
#include "shapes/body.h"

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

/* Against a level that stands still, a step raises a body's margin by no more than this share of
 * its thickness. The facets in reach grow with its square, and a sweep finds what is farther. */
#define FC_LEVEL_MARGIN 0.25f

/* The margin of a pair in which a shape is made of parts. */
FC_INLINE float fc_concave_margin(const fc_margins *margins, const fc_body *bodies, fc_pair pair) {
    bool is_a = fc_is_level(bodies[pair.a].shape);
    uint32_t level = is_a ? pair.a : pair.b;
    const fc_body *other = bodies + (is_a ? pair.b : pair.a);
    float margin = fc_pair_margin(margins, pair);
    if (!fc_is_level(bodies[level].shape) || fc_body_margin(margins, level) > margins->uniform)
        return margin;
    float most = FC_LEVEL_MARGIN * other->shape->mass.thickness * other->scale;
    return fc_minf(margin, 2 * margins->uniform + most);
}
