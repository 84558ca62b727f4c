#include "narrow/level/children.h"

#include "narrow/convex.h"
#include "narrow/kernels/table.h"

/* A kernel writes four lanes past the last of its results. */
#define ROOM 5

bool fc_collide_children(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                         bool general) {
    fc_kind kind_a = fc_kind_of(a), kind_b = fc_kind_of(b);
    bool swaps = kind_b < kind_a;
    fc_kernel *kernel = swaps ? fc_kernel_for(kind_b, kind_a) : fc_kernel_for(kind_a, kind_b);
    if (kernel && !general) {
        const fc_body bodies[2] = {*a, *b};
        const fc_pair pair = {swaps, !swaps}, pairs[4] = {pair, pair, pair, pair};
        const fc_axis_cache no_axes = {0};
        fc_manifold found[ROOM];
        fc_pair deferred[ROOM];
        fc_axis_entry axes[ROOM];
        fc_pair_batch batch = {.bodies = bodies,
                               .margins = {.uniform = margin / 2},
                               .axes = &no_axes,
                               .pairs = pairs,
                               .count = 1,
                               .manifolds = found,
                               .deferred = deferred,
                               .found_axes = &(fc_axis_list){.items = axes, .capacity = ROOM}};
        kernel(&batch);
        if (batch.manifolds > found) *manifold = found[0];
        if (batch.deferred == deferred) return batch.manifolds > found;
    }
    fc_vec axis = FC_VEC_ZERO;
    return fc_collide_convex(manifold, a, b, margin, &axis);
}
