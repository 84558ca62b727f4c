/* A shape with a pose: what the narrow phase and the queries work on. */
#pragma once

#include "base/cache.h"
#include "base/tolerance.h"
#include "shapes/shape.h"

/* 16-byte rows, which kernels load for four bodies and transpose. Lengths are already scaled, but
 * for those behind `shape`. */
typedef struct fc_body {
#if FC_DIM == 3
    fc_vec position;
    float radius;
    fc_rot rotation;
    fc_vec half;
#else
    fc_vec position;
    fc_rot rotation;
    fc_vec half;
    float radius;
#endif
    float size; /* at least FC_MIN_SIZE */
    float scale;
    uint32_t padding;
    union {
        const fc_shape *shape;
        uint32_t same_size_in_wasm[2];
    };
} fc_body;

#define FC_BODY_HALF_WORD (FC_DIM == 3 ? 8 : 4)
FC_ASSERT_WORD(fc_body, position, 0, "kernels load row 0 as the position");
FC_ASSERT_WORD(fc_body, rotation, FC_DIM == 3 ? 4 : 2, "it is row 1, or in 2D ends row 0");
FC_ASSERT_WORD(fc_body, radius, FC_DIM == 3 ? 3 : 6, "it ends row 0, or in 2D follows `half`");
FC_ASSERT_WORD(fc_body, half, FC_BODY_HALF_WORD, "kernels load a row from `half` on");
FC_ASSERT_WORD(fc_body, size, FC_BODY_HALF_WORD + 3, "it ends the row of `half`");
_Static_assert(sizeof(fc_body) == (FC_DIM == 3 ? 64 : 48), "a body fills at most one cache line");

/* In 2D a body may lie across two cache lines. */
FC_INLINE void fc_body_prefetch(const fc_body *body) {
    fc_prefetch(body);
    if (FC_DIM == 2) fc_prefetch(&body->size);
}

/* Gives a body its shape and scale; its pose stays. */
FC_INLINE void fc_body_set_shape(fc_body *body, const fc_shape *shape, float scale) {
    body->shape = shape;
    body->scale = scale;
    body->half = fc_scale(shape->half, scale);
    body->radius = shape->radius * scale;
    body->size = fc_maxf(shape->size * scale, FC_MIN_SIZE);
}

FC_INLINE fc_body fc_body_make(const fc_shape *shape, fc_vec position, fc_rot rotation,
                               float scale) {
    fc_body body = {.position = position, .rotation = rotation};
    fc_body_set_shape(&body, shape, scale);
    return body;
}

FC_INLINE bool fc_scale_is_valid(const fc_shape *shape, float scale) {
    return scale > 0 && fc_is_coordinate(scale * shape->size / 2);
}

/* Turning a shape in float32 moves its corners by a few steps of its size. Bounds are padded by
 * this share of the size, so that shapes that touch always have boxes that do. */
#define FC_BOUNDS_PADDING 0.000001f

/* The body's box in the world, grown by `padding`. Tight for a convex shape. */
fc_aabb fc_body_bounds(const fc_body *body, float padding);
