/* The general path for one pair of convex bodies: GJK, EPA and clipping.
 *
 * These set a manifold's normal (from A to B), depth and points, and leave its other fields. */
#pragma once

#include "narrow/manifold.h"
#include "shapes/body.h"

/* The least move that parts two bodies, or that brings them together. */
typedef struct fc_separation {
    fc_vec normal;  /* unit, from A to B */
    float distance; /* negative for an overlap */
    fc_vec point_a; /* on each surface, in the world */
    fc_vec point_b;
} fc_separation;

/* False if the gap is wider than `margin`. `axis` warm-starts the search with a direction from A
 * to B in the world, or zero for none, and is set to the best one found either way. */
bool fc_collide_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                       fc_vec *axis);

#if FC_DIM == 3
/* The axis of least overlap, as a kernel has found it for two cores. Vectors have the world's
 * axes. */
typedef struct fc_known_axis {
    fc_vec normal;
    float depth;
    fc_vec on_a;     /* from A's position: where the two would touch once moved apart */
    bool is_witness; /* false if that point was not found */
} fc_known_axis;

/* The points of two bodies along a known axis. False if none is as deep as that. */
bool fc_collide_along(fc_manifold *manifold, const fc_body *a, const fc_body *b,
                      const fc_known_axis *axis, float margin);
#endif

/* As fc_collide_convex, with no points. The distance is good to `tolerance`, or to rounding if that
 * is 0. */
bool fc_separate_convex(fc_separation *separation, const fc_body *a, const fc_body *b, float margin,
                        float tolerance, fc_vec *axis);

/* The gap and the closest points, to rounding. For an overlap: 0, and a point that lies in both. */
float fc_convex_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b);

/* Clips the faces that meet along a given unit normal, and measures depths along it. False if no
 * point of both faces is within `margin`. It adds no witness point, so it finds none for a sphere,
 * a tilted capsule or crossing edges, and on a round rim it may miss the deepest. */
bool fc_clip_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, fc_vec normal,
                    float margin);

/* The body's farthest point along a unit direction of the world, relative to its position. */
fc_vec fc_convex_support(const fc_body *body, fc_vec direction);
