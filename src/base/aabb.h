/* Axis-aligned boxes, laid out for whole-vector loads. */
#pragma once

#include <math.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/vec.h"

#if FC_DIM == 3
typedef struct fc_aabb {
    fc_vec min;
    float zero_after_min;
    fc_vec max;
    float zero_after_max;
} fc_aabb;

/* A corner as one vector. Lanes from FC_DIM on are zero in 3D and repeat the others in 2D. */
FC_INLINE f4 fc_aabb_low(const fc_aabb *box) { return f4_load(box); }
FC_INLINE f4 fc_aabb_high(const fc_aabb *box) { return f4_load((const float *)box + 4); }

FC_INLINE void fc_aabb_store(fc_aabb *box, f4 low, f4 high) {
    f4_store(box, low);
    f4_store((float *)box + 4, high);
}
#else
typedef struct fc_aabb {
    fc_vec min;
    fc_vec max;
} fc_aabb;

FC_INLINE f4 fc_aabb_low(const fc_aabb *box) {
    return F4_SHUFFLE(f4_load(box), f4_load(box), 0, 1, 0, 1);
}
FC_INLINE f4 fc_aabb_high(const fc_aabb *box) {
    return F4_SHUFFLE(f4_load(box), f4_load(box), 2, 3, 2, 3);
}
FC_INLINE void fc_aabb_store(fc_aabb *box, f4 low, f4 high) {
    f4_store(box, F4_SHUFFLE(low, high, 0, 1, 4, 5));
}
#endif

typedef FC_LIST(fc_aabb) fc_aabb_list;

FC_ASSERT_WORD(fc_aabb, min, 0, "row 0 starts with the low corner");
FC_ASSERT_WORD(fc_aabb, max, FC_DIM == 3 ? 4 : 2, "the high one is row 1, or in 2D ends row 0");
_Static_assert(sizeof(fc_aabb) == (FC_DIM - 1) * sizeof(f4), "an AABB is stored in whole rows");

FC_INLINE fc_aabb fc_aabb_make(fc_vec min, fc_vec max) { return (fc_aabb){.min = min, .max = max}; }

FC_INLINE fc_aabb fc_aabb_around(fc_vec center, fc_vec half) {
    return fc_aabb_make(fc_sub(center, half), fc_add(center, half));
}

/* Overlaps no finite box, and is the neutral element of a union. */
FC_INLINE fc_aabb fc_aabb_empty(void) {
    return fc_aabb_make(fc_fill(INFINITY), fc_fill(-INFINITY));
}

/* Touching counts. */
FC_INLINE bool fc_aabb_overlaps(const fc_aabb *a, const fc_aabb *b) {
    return !i4_any((fc_aabb_low(a) > fc_aabb_high(b)) | (fc_aabb_low(b) > fc_aabb_high(a)));
}

FC_INLINE bool fc_aabb_contains(const fc_aabb *outer, const fc_aabb *inner) {
    return !i4_any((fc_aabb_low(outer) > fc_aabb_low(inner)) |
                   (fc_aabb_high(inner) > fc_aabb_high(outer)));
}

FC_INLINE fc_aabb fc_aabb_union(const fc_aabb *a, const fc_aabb *b) {
    fc_aabb box;
    fc_aabb_store(&box, f4_min(fc_aabb_low(a), fc_aabb_low(b)),
                  f4_max(fc_aabb_high(a), fc_aabb_high(b)));
    return box;
}

FC_INLINE fc_aabb fc_aabb_grown(const fc_aabb *box, float by) {
    return fc_aabb_make(fc_sub(box->min, fc_fill(by)), fc_add(box->max, fc_fill(by)));
}

/* All that the box covers on its way along `travel`. */
FC_INLINE fc_aabb fc_aabb_swept(const fc_aabb *box, fc_vec travel) {
    return fc_aabb_make(fc_add(box->min, fc_min(travel, FC_VEC_ZERO)),
                        fc_add(box->max, fc_max(travel, FC_VEC_ZERO)));
}

FC_INLINE fc_vec fc_aabb_half(const fc_aabb *box) {
    return fc_scale(fc_sub(box->max, box->min), 0.5f);
}

FC_INLINE fc_vec fc_aabb_center(const fc_aabb *box) {
    return fc_scale(fc_add(box->min, box->max), 0.5f);
}

FC_INLINE float fc_aabb_longest_side(const fc_aabb *box) {
    return f4_greatest(fc_aabb_high(box) - fc_aabb_low(box))[0];
}

/* The longest side of the box, once it is stretched to hold the origin. */
FC_INLINE float fc_aabb_size_with_origin(const fc_aabb *box) {
    const f4 origin = f4_splat(0);
    return f4_greatest(f4_max(fc_aabb_high(box), origin) - f4_min(fc_aabb_low(box), origin))[0];
}
