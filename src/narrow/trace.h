/* A record of one pair's way through the general path. */
#pragma once

#include "narrow/convex.h"
#include "narrow/general/clip.h"
#include "narrow/general/simplex.h"

/* All in the pair's own frame, where the larger body is A: see narrow/general/difference.h. */
typedef struct fc_trace {
    bool swapped; /* the caller's B is the larger */
    bool ran_epa;
    fc_simplex simplex;   /* as GJK left it */
    fc_penetration found; /* only its normal is set for a gap wider than the margin */
    fc_patch patch;       /* not set for such a gap */
} fc_trace;

/* fc_collide_convex, which also fills `trace` unless that is null. */
bool fc_trace_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                     fc_vec *axis, fc_trace *trace);
