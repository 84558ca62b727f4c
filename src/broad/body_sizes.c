#include "broad/body_sizes.h"

enum { SAMPLES = 48 };

fc_body_sizes fc_sample_body_sizes(const fc_broad_input *input) {
    float sorted[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const fc_aabb *box = &input->bounds[input->slots[fc_sample_index(i, input->count)]];
        float size = fc_maxf(fc_aabb_longest_side(box), FC_MIN_BOX_SIDE);
        uint32_t at = i;
        for (; at > 0 && sorted[at - 1] > size; at--) sorted[at] = sorted[at - 1];
        sorted[at] = size;
    }
    return (fc_body_sizes){sorted[SAMPLES / 2], sorted[SAMPLES - 1 - SAMPLES / 16]};
}
