#include "narrow/manifold.h"

static const fc_point *deepest_point(const fc_point *points, uint32_t count, float tolerance) {
    float depth = points[0].depth;
    for (uint32_t i = 1; i < count; i++) depth = fc_maxf(depth, points[i].depth);
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = (uint64_t)points[i].id << 32 | i;
        key |= -(uint64_t)(points[i].depth < depth - FC_EQUAL_DEPTH * tolerance);
        least = key < least ? key : least;
    }
    return points + fc_minu((uint32_t)least, count - 1);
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

/* The first point that adds more than `*most`, or a later one that plainly adds more still. */
FC_INLINE const fc_point *first_widest(float *most, const fc_manifold *m, const fc_point *points,
                                       uint32_t count) {
    const fc_point *best = NULL;
    for (uint32_t i = 0; i < count; i++) {
        float added = gain(m, points[i].position);
        if (!(added > FC_RIVAL * *most)) continue;
        best = points + i;
        *most = added;
    }
    return best;
}

void fc_manifold_reduce(fc_manifold *manifold, const fc_point *points, uint32_t count,
                        float tolerance) {
    fc_manifold_start(manifold, count == 1 ? points : deepest_point(points, count, tolerance));
    float least_gain = tolerance * tolerance;
    while (manifold->point_count < fc_minu(count, FC_MAX_POINTS)) {
        float added = least_gain;
        const fc_point *best = first_widest(&added, manifold, points, count);
        if (!best) return;
        if (manifold->point_count == 1) least_gain = fc_least_area(added, tolerance);
        fc_manifold_add(manifold, *best);
    }
}
