/* What the narrow phase finds for one pair of convex pieces. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

#define FC_MAX_POINTS (FC_DIM == 3 ? 4 : 2)

typedef struct fc_point {
    fc_vec position; /* in the world, midway between the surfaces */
    float depth;
    uint32_t id; /* holds while the same features touch; distinct within a manifold */
} fc_point;

/* One cache line in 2D. Two in 3D, the first of which holds a whole one-point manifold. */
typedef struct fc_manifold {
    fc_vec normal; /* unit, from A to B */
    float depth;   /* that of the deepest point; negative for a gap */
    uint32_t a, b; /* slots; a < b once the manifold is in a frame's list */
    uint32_t part_a, part_b;
    uint32_t point_count;
    fc_point points[FC_MAX_POINTS];
#if FC_DIM == 3
    uint32_t padding[3];
#endif
} fc_manifold;

typedef FC_LIST(fc_manifold) fc_manifold_list;

/* Merging a concave pair's manifolds loses normals and points that a body at rest needs. For a
 * solver, a merged manifold is therefore followed by its details: those that it was merged from,
 * with this bit set in `part_a`. The details are solved, and the merged one is reported. */
#define FC_DETAIL_BIT 0x80000000u

FC_INLINE bool fc_is_detail(const fc_manifold *manifold) {
    return manifold->part_a & FC_DETAIL_BIT;
}

/* Names the manifold of two whole bodies. Its normal runs from `from` to `to`, which may be in
 * either order: it is turned so that it runs from the lower slot. */
FC_INLINE void fc_manifold_name(fc_manifold *manifold, uint32_t from, uint32_t to) {
    manifold->normal = fc_scale(manifold->normal, from < to ? 1.0f : -1.0f);
    manifold->a = fc_minu(from, to);
    manifold->b = fc_maxu(from, to);
    manifold->part_a = manifold->part_b = 0;
}

FC_INLINE void fc_manifold_start(fc_manifold *manifold, const fc_point *first) {
    manifold->points[0] = *first;
    manifold->point_count = 1;
    manifold->depth = first->depth;
}

/* Ids are hashes, and clipping can name two near corners of a face alike, so they may clash. */
FC_INLINE void fc_manifold_add(fc_manifold *m, fc_point point) {
    for (uint32_t tries = 0; tries < m->point_count; tries++) {
        for (uint32_t i = 0; i < m->point_count; i++) point.id += m->points[i].id == point.id;
    }
    m->points[m->point_count++] = point;
    m->depth = fc_maxf(m->depth, point.depth);
}

/* On a flat contact rounding decides which point is deepest. Within this share of the tolerance the
 * lowest id does instead, so that the same points are picked from frame to frame. */
#define FC_EQUAL_DEPTH 0.0625f

/* For the same reason, a rival must beat the best spread so far by this factor. */
#define FC_RIVAL 1.02f

/* Twice the area that a point must add to two whose distance has this square. A thin plate's edge
 * is two tolerances wide, so a height of half of one must count. */
FC_INLINE float fc_least_area(float length2, float tolerance) {
    return 0.5f * tolerance * sqrtf(length2);
}

/* Sets the manifold's points to at most FC_MAX_POINTS well-spread ones of `count` (at least one),
 * the deepest among them, and its depth to theirs. Its normal must be set. Points within
 * `tolerance` of each other count as one, and depths within a fraction of it as equal. */
void fc_manifold_reduce(fc_manifold *manifold, const fc_point *points, uint32_t count,
                        float tolerance);
