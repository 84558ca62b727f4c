/* The Minkowski difference A - B of two convex bodies, known through its support function.
 *
 * All is in the pair's own frame: the world's axes, with the origin at A's position. It is the
 * difference of the bodies' cores, where a sphere is a point and a capsule a segment. Their radii
 * are added afterwards, which is exact and keeps curved surfaces out of EPA. An ellipsoid gives up
 * the radius of its sharpest curve, so that GJK alone settles its shallow contacts. */
#pragma once

#include "base/dvec.h"
#include "shapes/body.h"

typedef struct fc_core {
    fc_shape_type type;
    const fc_hull *hull;
    dvec half;
    double radius, scale, size;
    dmat rotation;
    dvec position;
} fc_core;

typedef struct fc_difference {
    fc_core a, b;
    double tolerance; /* that of the accuracy promise */
    double rounding;  /* a length that is zero but for the rounding of doubles */
} fc_difference;

/* A point of the difference, and the point of A that it came from. */
typedef struct fc_vertex {
    dvec point;
    dvec on_a;
} fc_vertex;

_Static_assert(sizeof(fc_vertex) % sizeof(f4) == 0, "fc_vertex_copy moves whole rows");

/* In wasm, assigning a struct this large is a call into the engine. */
FC_INLINE void fc_vertex_copy(fc_vertex *to, const fc_vertex *from) {
    FC_UNROLL for (size_t at = 0; at < sizeof *to; at += sizeof(f4)) {
        f4_store((char *)to + at, f4_load((const char *)from + at));
    }
}

/* The least move of B that makes the cores just touch: `depth` along the unit `normal`. */
typedef struct fc_penetration {
    dvec normal;
    double depth; /* negative for a gap */
    dvec on_a;    /* where they would touch; B's point is now at on_a - depth * normal */
} fc_penetration;

void fc_core_init(fc_core *core, const fc_body *body, fc_vec origin);
void fc_difference_init(fc_difference *difference, const fc_body *a, const fc_body *b);

/* The farthest point along a unit direction. */
dvec fc_core_support(const fc_core *core, dvec direction);
void fc_difference_support(fc_vertex *vertex, const fc_difference *difference, dvec direction);

FC_INLINE dvec fc_core_to_pair(const fc_core *core, dvec local) {
    return dvec_add(core->position, dmat_apply(&core->rotation, local));
}

FC_INLINE dvec fc_core_hull_vertex(const fc_core *core, uint32_t index) {
    return dvec_scale(dvec_from(core->hull->vertices[index]), core->scale);
}

#if FC_DIM == 3
/* The point of a cylinder's or a cone's rim that lies farthest along a local direction, with y 0.
 * Any point of the rim serves a direction along the axis. */
FC_INLINE dvec fc_core_rim(const fc_core *core, dvec direction) {
    dvec across = {{direction.at[0], 0, direction.at[2]}};
    if (!dvec_normalize(&across)) across = (dvec){{1, 0, 0}};
    return dvec_scale(across, core->half.at[0]);
}
#endif
