/* Axis-aligned boxes, laid out for whole-vector loads. */
#pragma once

#include <math.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/vec.h"

#if FC_DIM == 3
typedef struct fc_box {
    fc_vec min;
    float zero_after_min;
    fc_vec max;
    float zero_after_max;
} fc_box;

/* A corner as one vector. Lanes from FC_DIM on are zero in 3D and repeat the others in 2D. */
FC_INLINE f4 fc_box_low(const fc_box *box) { return f4_load(box); }
FC_INLINE f4 fc_box_high(const fc_box *box) { return f4_load((const float *)box + 4); }

FC_INLINE void fc_box_store(fc_box *box, f4 low, f4 high) {
    f4_store(box, low);
    f4_store((float *)box + 4, high);
}
#else
typedef struct fc_box {
    fc_vec min;
    fc_vec max;
} fc_box;

FC_INLINE f4 fc_box_low(const fc_box *box) {
    return F4_SHUFFLE(f4_load(box), f4_load(box), 0, 1, 0, 1);
}
FC_INLINE f4 fc_box_high(const fc_box *box) {
    return F4_SHUFFLE(f4_load(box), f4_load(box), 2, 3, 2, 3);
}
FC_INLINE void fc_box_store(fc_box *box, f4 low, f4 high) {
    f4_store(box, F4_SHUFFLE(low, high, 0, 1, 4, 5));
}
#endif

typedef FC_LIST(fc_box) fc_box_list;

FC_INLINE fc_box fc_box_make(fc_vec min, fc_vec max) { return (fc_box){.min = min, .max = max}; }

FC_INLINE fc_box fc_box_around(fc_vec center, fc_vec half) {
    return fc_box_make(fc_sub(center, half), fc_add(center, half));
}

/* Overlaps no finite box, and is the neutral element of a union. */
FC_INLINE fc_box fc_box_empty(void) { return fc_box_make(fc_fill(INFINITY), fc_fill(-INFINITY)); }

/* Touching counts. */
FC_INLINE bool fc_box_overlaps(const fc_box *a, const fc_box *b) {
    return !i4_any((fc_box_low(a) > fc_box_high(b)) | (fc_box_low(b) > fc_box_high(a)));
}

FC_INLINE bool fc_box_contains(const fc_box *outer, const fc_box *inner) {
    return !i4_any((fc_box_low(outer) > fc_box_low(inner)) |
                   (fc_box_high(inner) > fc_box_high(outer)));
}

FC_INLINE fc_box fc_box_union(const fc_box *a, const fc_box *b) {
    fc_box box;
    fc_box_store(&box, f4_min(fc_box_low(a), fc_box_low(b)),
                 f4_max(fc_box_high(a), fc_box_high(b)));
    return box;
}

FC_INLINE fc_box fc_box_grown(const fc_box *box, float by) {
    return fc_box_make(fc_sub(box->min, fc_fill(by)), fc_add(box->max, fc_fill(by)));
}

/* All that the box covers on its way along `travel`. */
FC_INLINE fc_box fc_box_swept(const fc_box *box, fc_vec travel) {
    return fc_box_make(fc_add(box->min, fc_min(travel, FC_VEC_ZERO)),
                       fc_add(box->max, fc_max(travel, FC_VEC_ZERO)));
}

FC_INLINE fc_vec fc_box_half(const fc_box *box) {
    return fc_scale(fc_sub(box->max, box->min), 0.5f);
}

FC_INLINE fc_vec fc_box_center(const fc_box *box) {
    return fc_scale(fc_add(box->min, box->max), 0.5f);
}

FC_INLINE float fc_box_longest_side(const fc_box *box) {
    return f4_greatest(fc_box_high(box) - fc_box_low(box))[0];
}

/* The longest side of the box, once it is stretched to hold the origin. */
FC_INLINE float fc_box_size_with_origin(const fc_box *box) {
    const f4 origin = f4_splat(0);
    return f4_greatest(f4_max(fc_box_high(box), origin) - f4_min(fc_box_low(box), origin))[0];
}
