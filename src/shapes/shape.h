/* A shape in its own frame, shared by any number of bodies. */
#pragma once

#include "base/dvec.h"
#include "shapes/hull/hull.h"
#include "shapes/mass.h"

/* A sphere, a capsule and a box are each the box from -half to half, swollen by `radius`. A
 * cylinder or a cone has half = (its radius, its half height, its radius) and is not swollen. Nor
 * is an ellipsoid, whose semi-axes are `half`. */
typedef struct fc_shape {
    uint32_t id;
    fc_shape_type type;
    fc_vec half;
    float radius;
    float size;  /* as the accuracy promise defines it, but without its lower limit */
    float reach; /* from the origin to the farthest point */
    fc_aabb bounds;
    fc_hull *hull;          /* of FC_HULL */
    bool sliver;            /* a hull so thin that its float planes meet far from its true edges */
    struct fc_parts *parts; /* of a shape that is not convex: see shapes/level/parts.h */
    fc_vec one_way;         /* unit: the only side from which it is solid; zero for all sides */
    float least_facing;     /* a normal on that side has a greater cosine with it; 0 if none */
    bool has_one_way;       /* it has such a side, or one of its parts has */
    bool is_fragment;       /* the side is that of a larger solid, which this is a piece of */
    uint32_t compound_uses; /* how many children of live compounds are this shape */
    fc_mass mass;           /* measured when a step first moves a body of this shape */
    uint64_t fingerprint;   /* of a shape that has an id: see shapes/fingerprint.h */
} fc_shape;

FC_INLINE bool fc_is_convex(const fc_shape *shape) {
    return shape->type <= FC_CONE || shape->type == FC_ELLIPSOID;
}

/* A mesh, heightfield, chain or tile map. Two of these never pair. */
FC_INLINE bool fc_is_level(const fc_shape *shape) {
    return shape->type > FC_COMPOUND && shape->type <= FC_TILEMAP;
}

/* An ellipsoid's farthest point along a direction of its own frame. */
FC_INLINE dvec fc_ellipsoid_support(dvec half, dvec direction) {
    FC_EACH_AXIS(k) direction.at[k] *= half.at[k];
    dvec_normalize(&direction);
    FC_EACH_AXIS(k) direction.at[k] *= half.at[k];
    return direction;
}

/* Makes a convex shape, with id 0. On FC_INVALID_ARGUMENT, *element may name the bad point. */
fc_status fc_shape_create(fc_shape **shape, const fc_shape_def *def, uint32_t *element);
void fc_shape_destroy(fc_shape *shape);

/* Sets `bounds`, and the size that follows from it. */
void fc_shape_set_bounds(fc_shape *shape, fc_aabb bounds);
