#include "narrow/manifold.h"

#include <math.h>

/* On a flat contact rounding decides which point is deepest. Within this share of the tolerance the
 * lowest id does instead, so that the same points are picked from frame to frame. */
#define EQUAL_DEPTH 0.0625f

/* For the same reason, a rival must beat the best spread so far by this factor. */
#define RIVAL 1.02f

static uint32_t deepest_point(const fc_point *points, uint32_t count, float tolerance) {
    float depth = points[0].depth;
    for (uint32_t i = 1; i < count; i++) depth = fc_maxf(depth, points[i].depth);
    uint32_t best = FC_NONE;
    for (uint32_t i = 0; i < count; i++) {
        if (points[i].depth < depth - EQUAL_DEPTH * tolerance) continue;
        if (best == FC_NONE || points[i].id < points[best].id) best = i;
    }
    return best;
}

#if FC_DIM == 3
/* Twice the area of a triangle as seen along the normal; positive if it runs anticlockwise. */
static float area(fc_vec normal, fc_vec a, fc_vec b, fc_vec c) {
    return fc_dot(normal, fc_cross(fc_sub(b, a), fc_sub(c, a)));
}
#endif

/* What a point would add to those kept: the square of a length to one, twice an area to more. */
static float gain(const fc_manifold *m, fc_vec point) {
    fc_vec a = m->points[0].position;
#if FC_DIM == 3
    if (m->point_count > 1) {
        fc_vec b = m->points[1].position;
        float first = area(m->normal, a, b, point);
        if (m->point_count == 2) return fabsf(first);
        fc_vec c = m->points[2].position;
        float outward = area(m->normal, a, b, c) > 0 ? -1 : 1;
        return fc_maxf(outward * first, fc_maxf(outward * area(m->normal, b, c, point),
                                                outward * area(m->normal, c, a, point)));
    }
#endif
    return fc_length2(fc_sub(point, a));
}

/* Ids are hashes, and clipping can name two near corners of a face alike, so they may clash. */
static void add_point(fc_manifold *m, fc_point point) {
    for (uint32_t tries = 0; tries < m->point_count; tries++) {
        for (uint32_t i = 0; i < m->point_count; i++) point.id += m->points[i].id == point.id;
    }
    m->points[m->point_count++] = point;
}

void fc_manifold_reduce(fc_manifold *manifold, const fc_point *points, uint32_t count,
                        float tolerance) {
    manifold->points[0] = points[count == 1 ? 0 : deepest_point(points, count, tolerance)];
    manifold->point_count = 1;
    manifold->depth = manifold->points[0].depth;
    float least_gain = tolerance * tolerance;
    while (manifold->point_count < fc_minu(count, FC_MAX_POINTS)) {
        const fc_point *best = NULL;
        float best_gain = least_gain;
        for (uint32_t i = 0; i < count; i++) {
            float added = gain(manifold, points[i].position);
            if (!(added > RIVAL * best_gain)) continue;
            best = points + i;
            best_gain = added;
        }
        if (!best) return;
        /* A thin plate's edge is two tolerances wide, so a height of half of one must count. */
        if (manifold->point_count == 1) least_gain = 0.5f * tolerance * sqrtf(best_gain);
        add_point(manifold, *best);
        manifold->depth = fc_maxf(manifold->depth, best->depth);
    }
}
