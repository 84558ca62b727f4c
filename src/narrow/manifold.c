#include "narrow/manifold.h"

#include <math.h>

/* On a flat contact rounding decides which point is deepest. Within this share of the tolerance the
 * lowest id does instead, so that the same points are picked from frame to frame. */
#define EQUAL_DEPTH 0.0625f

/* For the same reason, a rival must beat the best spread so far by this factor. */
#define RIVAL 1.02f

/* Of two points that are as good, the one with the lower of these wins. It tells apart two
 * with one id that differ by rounding. */
FC_INLINE uint32_t tie_break(const fc_point *point) {
    uint32_t bits = fc_bits_of_float(point->depth);
    FC_EACH_AXIS(k) bits = bits * FC_HASH_FACTOR + fc_bits_of_float(point->position.raw[k]);
    return bits;
}

FC_INLINE uint32_t deepest_point(const fc_point *points, uint32_t count, float tolerance,
                                 bool unordered) {
    float depth = points[0].depth;
    for (uint32_t i = 1; i < count; i++) depth = fc_maxf(depth, points[i].depth);
    uint64_t least = UINT64_MAX;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = (uint64_t)points[i].id << 32 | (unordered ? tie_break(points + i) >> 1 : i);
        key |= -(uint64_t)(points[i].depth < depth - EQUAL_DEPTH * tolerance);
        best = key < least ? i : best;
        least = key < least ? key : least;
    }
    return best;
}

#if FC_DIM == 3
/* Twice the area of a triangle as seen along the normal; positive if it runs anticlockwise. */
FC_INLINE float area(fc_vec normal, fc_vec a, fc_vec b, fc_vec c) {
    return fc_dot(normal, fc_cross(fc_sub(b, a), fc_sub(c, a)));
}
#endif

/* What a point would add to those kept: the square of a length to one, twice an area to more. */
FC_INLINE float gain(const fc_manifold *m, fc_vec point) {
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

/* The first point that adds more than `*most`, or a later one that plainly adds more still. */
FC_INLINE const fc_point *first_widest(float *most, const fc_manifold *m, const fc_point *points,
                                       uint32_t count) {
    const fc_point *best = NULL;
    for (uint32_t i = 0; i < count; i++) {
        float added = gain(m, points[i].position);
        if (!(added > RIVAL * *most)) continue;
        best = points + i;
        *most = added;
    }
    return best;
}

/* The point that adds most, once each is marked down by its id. */
FC_INLINE const fc_point *widest(float *most, const fc_manifold *m, const fc_point *points,
                                 uint32_t count) {
    const float per_id = (RIVAL - 1) / (float)(UINT32_MAX >> 1);
    const fc_point *best = NULL;
    uint64_t greatest = (uint64_t)fc_bits_of_float(*most) << 32 | UINT32_MAX;
    for (const fc_point *point = points; point < points + count; point++) {
        float added = gain(m, point->position) * (1 - per_id * (float)(int32_t)(point->id >> 1));
        uint64_t key = (uint64_t)fc_bits_of_float(fc_maxf(0, added)) << 32 | ~tie_break(point);
        best = key > greatest ? point : best;
        greatest = key > greatest ? key : greatest;
    }
    *most = fc_float_of_bits((uint32_t)(greatest >> 32));
    return best;
}

FC_INLINE void reduce(fc_manifold *manifold, const fc_point *points, uint32_t count,
                      float tolerance, bool unordered) {
    manifold->points[0] =
        points[count == 1 ? 0 : deepest_point(points, count, tolerance, unordered)];
    manifold->point_count = 1;
    manifold->depth = manifold->points[0].depth;
    float least_gain = tolerance * tolerance;
    while (manifold->point_count < fc_minu(count, FC_MAX_POINTS)) {
        float best_gain = least_gain;
        const fc_point *best = unordered ? widest(&best_gain, manifold, points, count)
                                         : first_widest(&best_gain, manifold, points, count);
        if (!best) return;
        /* A thin plate's edge is two tolerances wide, so a height of half of one must count. */
        if (manifold->point_count == 1) least_gain = 0.5f * tolerance * sqrtf(best_gain);
        add_point(manifold, *best);
        manifold->depth = fc_maxf(manifold->depth, best->depth);
    }
}

void fc_manifold_reduce(fc_manifold *manifold, const fc_point *points, uint32_t count,
                        float tolerance) {
    reduce(manifold, points, count, tolerance, false);
}

void fc_manifold_reduce_unordered(fc_manifold *manifold, const fc_point *points, uint32_t count,
                                  float tolerance) {
    reduce(manifold, points, count, tolerance, true);
}
