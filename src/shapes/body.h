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
    float margin; /* a pair is reported up to a gap of the two bodies' margins together */
    float size;   /* at least FC_MIN_SIZE */
    float scale;
#else
    fc_vec position;
    fc_rot rotation;
    fc_vec half;
    float radius;
    float margin;
    float size;
    float scale;
#endif
    union {
        const fc_shape *shape;
        uint32_t same_size_in_wasm[2];
    };
} fc_body;

/* In 2D a body may lie across two cache lines. */
FC_INLINE void fc_body_prefetch(const fc_body *body) {
    fc_prefetch(body);
    if (FC_DIM == 2) fc_prefetch(&body->size);
}

/* Gives a body its shape and scale; its pose and margin stay. */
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
