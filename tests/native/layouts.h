/* Seeded boxes in layouts that are hard on trees and sweeps. */
#pragma once

#include <assert.h>
#include <stdlib.h>

#include "base/aabb.h"

typedef enum layout {
    EVEN,
    ONE_SPOT,
    POINTS,
    LINE,
    PLANE,
    LATTICE, /* neighbours touch exactly */
    ONE_DISTANT,
    ONE_HUGE,
    TWO_CLUSTERS,
    SPARSE_CLUSTERS,
    UNEQUAL,
    EVERY_SCALE, /* each cluster is twice as far out, and as large, as the last */
    RODS,
    LAYOUT_COUNT
} layout;

static uint32_t random_state = 1;

static inline uint32_t random_below(uint32_t end) {
    random_state = random_state * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)random_state * end >> 32);
}

static inline float random_unit(void) { return (float)random_below(1u << 24) / (float)(1u << 24); }

static inline fc_vec random_vec(float side) {
    fc_vec v;
    for (int k = 0; k < FC_DIM; k++) v.raw[k] = side * (random_unit() - 0.5f);
    return v;
}

/* Box i of `count`. */
static inline fc_aabb layout_box(layout kind, uint32_t i, uint32_t count) {
    float side = 1.5f * powf((float)count, 1.0f / FC_DIM);
    fc_vec at = random_vec(side), half = fc_add(fc_fill(0.5f), random_vec(0.4f));
    float scale = ldexpf(1, (int)(i % 140) - 100);
    switch (kind) {
    case ONE_SPOT: at = half = fc_fill(3); break;
    case POINTS: half = FC_VEC_ZERO; /* fall through */
    case LATTICE:
        for (int k = 0; k < FC_DIM; k++) at.raw[k] = floorf(at.raw[k] / 2);
        if (kind == LATTICE) half = fc_fill(0.5f);
        break;
    case LINE: at = (fc_vec){{0, (float)count * random_unit()}}; break;
    case PLANE: at.x = half.x = 0; break;
    case ONE_DISTANT: at = i ? at : fc_fill(1e8f); break;
    case ONE_HUGE: half = i ? half : fc_fill(2500); break;
    case TWO_CLUSTERS: at = fc_add(at, fc_fill(i % 2 ? 1e6f : -1e6f)); break;
    case SPARSE_CLUSTERS: at = fc_add(fc_scale(at, 0.3f), fc_fill(1024 * (float)(i % 9))); break;
    case UNEQUAL: half = fc_scale(half, 0.01f / (0.001f + powf(random_unit(), 2))); break;
    case EVERY_SCALE:
        at = fc_scale(fc_add(fc_fill(4), random_vec(2)), scale);
        half = fc_scale(half, scale);
        break;
    case RODS: half = fc_scale(half, 0.2f), half.raw[i % FC_DIM] = side / 3; break;
    default: break;
    }
    return fc_aabb_make(fc_sub(at, half), fc_add(at, half));
}

static inline bool plainly_overlap(const fc_aabb *a, const fc_aabb *b) {
    for (int k = 0; k < FC_DIM; k++)
        if (a->min.raw[k] > b->max.raw[k] || b->min.raw[k] > a->max.raw[k]) return false;
    return true;
}
