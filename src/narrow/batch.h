/* The kernels' common form: a pass over a range of pairs, all of the same two kinds. */
#pragma once

#include "narrow/axis_cache.h"
#include "narrow/manifold.h"
#include "narrow/margins.h"
#include "shapes/kind.h"

/* Enough pairs to fill the lanes of a kernel's second pass, and few enough that a bin of them for
 * every two kinds stays in cache. */
#define FC_MAX_BATCH 128u
_Static_assert(FC_MAX_BATCH % 4 == 0, "a full bin needs no padding");

/* A kernel answers for each pair in one of three ways: it appends a manifold (named with
 * fc_manifold_name), it proves the gap wider than the two margins and appends nothing, or it is in
 * doubt and defers the pair to the general path. An answer never depends on the other pairs. */
typedef struct fc_pair_batch {
    const fc_body *bodies;
    fc_margins margins;
    const fc_axis_cache *axes;
    /* Here `a` is the body of the lower kind, or for equal kinds the lower slot. The last pair is
     * repeated up to a multiple of four. */
    const fc_pair *pairs;
    uint32_t count;           /* at most FC_MAX_BATCH */
    fc_manifold *manifolds;   /* the next free one; there is room for count + 4 */
    fc_pair *deferred;        /* likewise */
    fc_axis_list *found_axes; /* likewise */
} fc_pair_batch;

typedef void fc_kernel(fc_pair_batch *batch);
