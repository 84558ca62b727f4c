#include "narrow/kernels/clip_along.h"

void fc_clip_along(fc_pair_batch *batch, fc_pair pair, const fc_known_axis *axis) {
    const fc_body *a = batch->bodies + pair.a, *b = batch->bodies + pair.b;
    if (fc_collide_along(batch->manifolds, a, b, axis, fc_pair_margin(&batch->margins, pair))) {
        fc_manifold_name(batch->manifolds++, pair.a, pair.b);
    } else {
        *batch->deferred++ = pair;
    }
}

void fc_clip_along_local(fc_pair_batch *batch, fc_pair pair, const fc_known_axis *local,
                         const fc_rot *frame) {
    fc_known_axis axis = *local;
    axis.normal = fc_rotate(*frame, axis.normal);
    axis.on_a = fc_rotate(*frame, axis.on_a);
    fc_clip_along(batch, pair, &axis);
}
