/* A sphere or a capsule: the closest points of its core and the facet, or separating axes once the
 * core itself has gone through. */
#include "narrow/level/facet_kernels.h"

/* Closest points that are nearer than this share of the tolerance give no direction. */
#define LEAST_DISTANCE 0.25f

/* The lanes in which the core passes through the facet. */
FC_INLINE i4 core_crosses(const fc_wide_facet *facets, float half_height) {
    f4 offset = wvec_dot(facets->normal, facets->corners[0]);
    i4 crosses = f4_abs(offset) < half_height * f4_abs(facets->normal.at[1]);
    i4 left = i4_splat(0), right = left;
    FC_EACH_AXIS(i) {
#if FC_DIM == 3
        const wvec *from = facets->corners + i, *to = facets->corners + (i + 1) % 3;
        f4 side = from->at[0] * to->at[2] - from->at[2] * to->at[0];
#else
        f4 side = facets->corners[i].at[0];
#endif
        left |= side < 0;
        right |= side > 0;
    }
    return crosses & (FC_DIM == 3 ? left ^ right : left & right);
}

/* The axes at right angles to both the core and an edge. */
FC_STEP void try_sideways(fc_facet_batch *batch, i4 lanes) {
    const wvec *corners = batch->facets.corners;
    for (int i = 0; i < FC_FACET_EDGES; i++) {
#if FC_DIM == 3
        wvec edge = wvec_sub(corners[(i + 1) % 3], corners[i]);
        wvec axis = wvec_unit((wvec){{edge.at[2], f4_splat(0), -edge.at[0]}});
#else
        (void)corners;
        wvec axis = {{f4_splat(1), f4_splat(0)}};
#endif
        i4 valid = lanes & (wvec_dot(axis, axis) > 0.5f);
        fc_try_axis(batch, axis, f4_splat(batch->body->radius), valid);
        fc_try_axis(batch, wvec_negate(axis), f4_splat(batch->body->radius), valid);
    }
}

void fc_round_against_facets(fc_facet_batch *batch) {
    const fc_wide_facet *facets = &batch->facets;
    float radius = batch->body->radius, half_height = batch->body->half.y;
    wvec core_start = wvec_splat((fc_vec){{0, -half_height}});
    wvec core = wvec_splat((fc_vec){{0, 2 * half_height}});
    f4 distance2 = f4_splat(INFINITY);
    wvec closest = core, between = core;
    FC_UNROLL for (int i = 0; i < FC_FACET_EDGES; i++) {
        wvec edge = wvec_sub(facets->corners[(i + 1) % FC_DIM], facets->corners[i]);
        f4 on_edge, on_core;
        fc_wide_closest_shares(&on_edge, &on_core, facets->corners[i], edge, core_start, core);
        wvec point = wvec_add_scaled(facets->corners[i], edge, on_edge), offset = point;
        offset.at[1] -= half_height * (2 * on_core - 1);
        f4 length2 = wvec_dot(offset, offset);
        i4 nearer = length2 < distance2;
        closest = wvec_select(nearer, point, closest);
        between = wvec_select(nearer, offset, between);
        distance2 = f4_min(distance2, length2);
    }
    f4 distance = f4_sqrt(distance2);
    i4 is_face = batch->is_over_face & (batch->depth <= radius + LEAST_DISTANCE * batch->tolerance);
    i4 is_through = ~is_face & (core_crosses(facets, half_height) |
                                (distance <= LEAST_DISTANCE * batch->tolerance));
    i4 at_edge = ~is_face & ~is_through;
    batch->axis = wvec_select(at_edge, wvec_scale(between, 1 / distance), batch->axis);
    batch->depth = f4_select(at_edge, radius - distance, batch->depth);
    batch->point = wvec_select(is_face, batch->point, closest);
    batch->certainty = ~is_through & FC_WITNESSED;
    if (i4_any(is_through)) try_sideways(batch, is_through);
}
