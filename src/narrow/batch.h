/* The fast paths' common form: a pass over a range of pairs, all of the same two kinds. */
#pragma once

#include "narrow/axis_cache.h"
#include "narrow/manifold.h"
#include "shapes/body.h"

/* What decides a body's fast path. Up to FC_KIND_HULL these follow fc_shape_type. */
typedef enum fc_kind {
    FC_KIND_SPHERE,
    FC_KIND_CAPSULE,
    FC_KIND_BOX,
    FC_KIND_HULL,     /* one that the hull fast paths take */
    FC_KIND_CYLINDER, /* 3D */
    FC_KIND_CONVEX,   /* any other convex body */
    FC_KIND_CONCAVE,
    FC_KIND_COUNT
} fc_kind;

/* Enough pairs to fill the lanes of a kernel's second pass, and few enough that a bin of them for
 * every two kinds stays in cache. A multiple of four. */
#define FC_MAX_BATCH 128u

/* A fast path answers for each pair in one of three ways: it appends a manifold (named with
 * fc_manifold_name), it proves the gap wider than the two margins and appends nothing, or it is in
 * doubt and defers the pair to the general path. An answer never depends on the other pairs. */
typedef struct fc_batch {
    const fc_body *bodies;
    /* Here `a` is the body of the lower kind, or for equal kinds the lower slot. The last pair is
     * repeated up to a multiple of four. */
    const fc_pair *pairs;
    uint32_t count;         /* at most FC_MAX_BATCH */
    fc_manifold *manifolds; /* the next free one; there is room for count + 4 */
    fc_pair *deferred;      /* likewise */
    fc_axis_cache *axes;    /* likewise, in `found` */
} fc_batch;

typedef void fc_fast_path(fc_batch *batch);
