/* One convex body against a level, in three stages:
 *
 *   nearby.c    gathers the parts in reach, and settles those that need no GJK;
 *   supports.c  picks the planes that the body rests on, deepest first;
 *   points.c    makes a manifold of each.
 *
 * A part that lies wholly behind a chosen plane is cleared by that plane's push, so it gets no
 * normal of its own and only lends points. That alone removes most ghosts, and spares a flat
 * floor's triangles their GJK; seams.h judges the normals that remain. All of it is in
 * the view. */
#pragma once

#include "narrow/level/concave.h"
#include "shapes/level/facet.h"

typedef enum fc_nearby_state {
    FC_NEARBY_UNKNOWN, /* `depth` is only an upper bound */
    FC_NEARBY_FACE,    /* touched on an open face */
    FC_NEARBY_EDGE,    /* touched elsewhere, by a normal that may be a ghost */
    FC_NEARBY_GHOST,
    FC_NEARBY_DONE
} fc_nearby_state;

/* A part in reach, and what it gives on its own. */
typedef struct fc_nearby {
    fc_facet facet;
    uint32_t name; /* from its corners, so the same however the level was spelled */
    fc_nearby_state state;
    float depth;
    fc_vec normal; /* toward the body */
    fc_vec point;  /* on the part */
} fc_nearby;

typedef enum fc_support_kind {
    FC_SUPPORT_REAL,     /* the part's own normal */
    FC_SUPPORT_OPTIONAL, /* a ghost's stand-in: it counts only where the body is over the level */
    FC_SUPPORT_NEEDED, /* the same, but no other plane reports an overlap as deep as the ghost's */
    FC_SUPPORT_BURIED  /* the way out of solid ground: it counts everywhere */
} fc_support_kind;

typedef struct fc_support {
    fc_plane plane;
    uint32_t nearby; /* the part that it came from */
    fc_support_kind kind;
} fc_support;

/* Only the deepest planes speak for other parts, which keeps the work linear in the parts. */
#define FC_COVERING_SUPPORTS 32u

typedef struct fc_level_pair {
    fc_concave *work;
    fc_view view;
    fc_body body; /* at the view's origin */
    fc_mat axes;  /* the body's */
    fc_vec inner; /* a point within the body */
    float margin;
    /* Minus the margin, and a hair less so that exact touches survive rounding. */
    float least_depth;
    float tolerance;
    uint32_t buried_in; /* the index of the part that holds `inner`, or FC_NONE */
} fc_level_pair;

/* The body's lowest point along a unit normal. */
FC_INLINE fc_vec fc_lowest_point(const fc_level_pair *pair, fc_vec normal) {
    const fc_body *body = &pair->body;
    if (body->shape->type > FC_BOX) return fc_convex_support(body, fc_negate(normal));
    fc_vec point = fc_scale(normal, -body->radius);
    FC_EACH_AXIS(k) {
        fc_vec axis = pair->axes.col[k];
        point = fc_add_scaled(point, axis, -copysignf(body->half.raw[k], fc_dot(axis, normal)));
    }
    return point;
}

FC_INLINE float fc_depth_below(const fc_level_pair *pair, fc_plane plane) {
    return plane.offset - fc_dot(plane.normal, fc_lowest_point(pair, plane.normal));
}

/* A sort key's upper half: greater depths come first. */
FC_INLINE uint64_t fc_depth_key(float depth) {
    uint32_t bits = fc_bits_of_float(depth);
    return (uint64_t)(bits >> 31 ? bits : ~bits & INT32_MAX) << 32;
}

FC_INLINE uint32_t fc_mix_id(uint32_t id, uint32_t with) {
    uint32_t mixed = (id ^ with) * FC_HASH_FACTOR;
    return mixed ^ mixed >> 15;
}

/* Fills work->nearby, with at most `limit` parts. */
fc_status fc_gather_nearby(fc_level_pair *pair, uint32_t limit);

/* Fills work->supports. */
fc_status fc_choose_supports(fc_level_pair *pair);

/* The manifold of one support, with the level's part in `part_a`. It may have no points. */
fc_status fc_support_manifold(fc_manifold *manifold, const fc_level_pair *pair, uint32_t support);
