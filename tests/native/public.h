/* For tests that use the public API alone, and run the same code in both dimensions. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "flatcollide.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

/* The dimension under test, and a failed check's report. Each program defines both. */
extern uint32_t dim;
void fail(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

/* Calls fc3_name or fc2_name. A world is a void pointer, which suits both. */
#define CALL(name, ...) (dim == 3 ? fc3_##name(__VA_ARGS__) : fc2_##name(__VA_ARGS__))
#define MUST(name, ...) CHECK(CALL(name, __VA_ARGS__) == FC_OK)

static inline fc_status create_world(const fc_world_def *def, void **world) {
    fc3_world *in_3d = NULL;
    fc2_world *in_2d = NULL;
    fc_status status = dim == 3 ? fc3_create_world(def, &in_3d) : fc2_create_world(def, &in_2d);
    *world = dim == 3 ? (void *)in_3d : (void *)in_2d;
    return status;
}

static inline uint32_t rotation_floats(void) { return dim == 3 ? 4 : 1; }
static inline uint32_t spin_floats(void) { return dim == 3 ? 3 : 1; }

/* Upright, and at its own size. */
static inline fc_placement placed(uint32_t shape, float x, float y, float z) {
    return (fc_placement){shape, {x, y, dim == 3 ? z : 0}, {0, 0, 0, 1}, 1};
}

static inline fc_bodies row_of(const fc_placement *place, const uint32_t *flags) {
    return (fc_bodies){place->position, place->rotation, &place->scale, &place->shape,
                       .flags = flags};
}

static inline double dot(const float *a, const float *b) {
    double sum = 0;
    for (uint32_t k = 0; k < dim; k++) sum += (double)a[k] * b[k];
    return sum;
}

static inline double length(const float *vector) { return sqrt(dot(vector, vector)); }

static inline bool is_unit(const float *vector) { return fabs(length(vector) - 1) < 1e-4; }

static inline bool are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) return false;
    }
    return true;
}

static inline void check_hit(const fc_hit *hit) {
    if (hit->body == FC_NONE) return;
    CHECK(hit->distance >= 0 && isfinite(hit->distance));
    CHECK(are_finite(hit->point, 3));
    CHECK(is_unit(hit->normal));
}

static inline void check_pair_contact(const fc_pair_contact *contact) {
    if (contact->point_count == 0) return;
    CHECK(contact->point_count <= 2 * dim - 2);
    CHECK(is_unit(contact->normal));
    CHECK(isfinite(contact->depth));
    for (uint32_t i = 0; i < contact->point_count; i++) {
        CHECK(are_finite(contact->point[i], 3));
        CHECK(isfinite(contact->point_depth[i]) && contact->point_depth[i] <= contact->depth);
    }
}

/* What holds for the result of any collide or step. */
static inline void check_contacts(const fc_contacts *all) {
    CHECK(all->count <= all->capacity && all->point_total <= all->point_capacity);
    CHECK(are_finite(all->point, (size_t)dim * all->point_total));
    CHECK(are_finite(all->point_depth, all->point_total));
    CHECK(are_finite(all->impulse, all->count));
    for (uint32_t i = 0; i < all->count; i++) {
        CHECK(all->body_a[i] < all->body_b[i]);
        CHECK(all->time[i] >= 0 && all->time[i] <= 1);
        CHECK(all->point_count[i] <= 2 * dim - 2);
        CHECK(all->point_start[i] + all->point_count[i] <= all->point_total);
        if (all->point_count[i] == 0) continue;
        CHECK(is_unit(all->normal + (size_t)dim * i));
        float deepest = -INFINITY;
        for (uint32_t j = 0; j < all->point_count[i]; j++) {
            deepest = fmaxf(deepest, all->point_depth[all->point_start[i] + j]);
        }
        CHECK(deepest == all->depth[i]);
    }
}

/* The poses and velocities of the first `count` slots hold no NaN or infinity. */
static inline void check_columns(void *world, size_t count) {
    fc_bodies bodies = {0};
    fc_motion motion = {0};
    MUST(read_bodies, world, &bodies);
    MUST(read_motion, world, &motion);
    CHECK(are_finite(bodies.position, dim * count));
    CHECK(are_finite(bodies.rotation, rotation_floats() * count));
    CHECK(are_finite(motion.velocity, dim * count));
    CHECK(are_finite(motion.angular_velocity, spin_floats() * count));
}
