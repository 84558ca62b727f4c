/* Measures of four facets at once. */
#pragma once

#include <float.h>

#include "narrow/level/level.h"

/* A facet has three edges in 3D. In 2D it is its own only edge. */
#define FC_FACET_EDGES (FC_DIM == 3 ? 3 : 1)

FC_INLINE wmat wmat_splat(const fc_mat *m) {
    wmat wide;
    FC_EACH_AXIS(k) wide.column[k] = wvec_splat(m->col[k]);
    return wide;
}

/* A vector with no length stays as it is. */
FC_INLINE wvec wvec_unit(wvec v) {
    return wvec_scale(v, 1 / f4_sqrt(f4_max(f4_splat(FLT_MIN), wvec_dot(v, v))));
}

/* The least that any corner reaches along a direction. */
FC_INLINE f4 fc_wide_bottom(const fc_wide_facet *facet, wvec direction) {
    f4 bottom = wvec_dot(facet->corners[0], direction);
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) {
        bottom = f4_min(bottom, wvec_dot(facet->corners[i], direction));
    }
    return bottom;
}

#if FC_DIM == 3
/* Of the facets' edges, the points that are nearest to the origin. */
FC_INLINE wvec fc_nearest_on_edges(const wvec corners[3]) {
    wvec nearest = corners[0];
    f4 least = f4_splat(INFINITY);
    FC_EACH_AXIS(i) {
        wvec edge = wvec_sub(corners[(i + 1) % 3], corners[i]);
        f4 share = -wvec_dot(corners[i], edge) / wvec_dot(edge, edge);
        wvec point =
            wvec_add_scaled(corners[i], edge, f4_min(f4_splat(1), f4_max(f4_splat(0), share)));
        f4 distance2 = wvec_dot(point, point);
        nearest = wvec_select(distance2 < least, point, nearest);
        least = f4_min(least, distance2);
    }
    return nearest;
}
#endif

/* The shares of two segments, p + s * u and q + t * v, at which they are closest. Either may be a
 * point. Parallel ones give some pair of closest points. */
FC_INLINE void fc_wide_closest_shares(f4 *s, f4 *t, wvec p, wvec u, wvec q, wvec v) {
    const f4 zero = f4_splat(0), one = f4_splat(1), tiny = f4_splat(FLT_MIN);
    wvec offset = wvec_sub(q, p);
    f4 uu = f4_max(tiny, wvec_dot(u, u)), vv = f4_max(tiny, wvec_dot(v, v)), uv = wvec_dot(u, v);
    /* Taking v out of u first keeps nearly parallel segments from cancelling. */
    wvec across = wvec_add_scaled(u, v, -uv / vv);
    *s = f4_clamp(wvec_dot(across, offset) / f4_max(tiny, wvec_dot(across, across)), zero, one);
    *t = f4_clamp((uv * *s - wvec_dot(v, offset)) / vv, zero, one);
    *s = f4_clamp((uv * *t + wvec_dot(u, offset)) / uu, zero, one);
}

/* The least lane, in every lane. */
FC_INLINE i4 i4_least(i4 a) {
    a = i4_min(a, (i4)F4_SHUFFLE(a, a, 2, 3, 0, 1));
    return i4_min(a, (i4)F4_SHUFFLE(a, a, 1, 0, 3, 2));
}
