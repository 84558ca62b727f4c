/* A small scene with every type of shape and body, for tests that disturb a working world. The
 * test defines ATTEMPT(name, world, ...), through which every call goes. */
#pragma once

#include "public.h"

#define YARD_WIDTH 4 /* bodies in a row */
#define GRID_SIDE 6

enum { SPHERE, CAPSULE, BOX, HULL, ROUND_HULL, COMPOUND, CYLINDER, CONE, FACETS, GRID, SHAPES };

/* The two levels are in slots 0 and 1. */
enum { FIRST_MOVER = 2 };

static uint32_t shapes[SHAPES];

/* Points spread over a ball, or a circle, of radius 0.5. */
static inline void fill_ball(float *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float height = dim == 3 ? 1 - (2 * (float)i + 1) / (float)count : 0;
        float across = sqrtf(1 - height * height) / 2, angle = 2.4f * (float)i;
        float point[3] = {across * cosf(angle), across * sinf(angle), height / 2};
        memcpy(points + dim * i, point, dim * sizeof *point);
    }
}

static inline void create_convex_shapes(void *world) {
    enum { PLAIN_POINTS = 8, ROUND_POINTS = 70 };
    float few[3 * PLAIN_POINTS], many[3 * ROUND_POINTS];
    fill_ball(few, PLAIN_POINTS);
    fill_ball(many, ROUND_POINTS);
    const fc_shape_def defs[] = {
        [SPHERE] = {FC_SPHERE, .radius = 0.5f},
        [CAPSULE] = {FC_CAPSULE, .radius = 0.3f, .half_height = 0.2f},
        [BOX] = {FC_BOX, .half_extents = {0.5f, 0.5f, 0.5f}},
        [HULL] = {FC_HULL, .points = few, .point_count = PLAIN_POINTS},
        [ROUND_HULL] = {FC_HULL, .points = many, .point_count = ROUND_POINTS,
                        .max_vertices = ROUND_POINTS - 5},
        [COMPOUND] = {FC_HULL, .points = few, .point_count = 3}, /* flat: a child of it */
        [CYLINDER] = {dim == 3 ? FC_CYLINDER : FC_CAPSULE, .radius = 0.4f, .half_height = 0.5f},
        [CONE] = {dim == 3 ? FC_CONE : FC_CAPSULE, .radius = 0.5f, .half_height = 0.5f}};
    for (uint32_t i = 0; i < COUNT_OF(defs); i++)
        ATTEMPT(create_shape, world, defs + i, shapes + i);
}

/* The levels' tops are at about y = 0 and y = 1. */
static inline void create_shapes(void *world) {
    create_convex_shapes(world);
    const fc_child_def children[] = {{shapes[COMPOUND], {0, 0.3f}, {0, 0, 0, 1}},
                                     {shapes[CAPSULE], {-0.2f}, {0, 0, 0, 1}},
                                     {shapes[HULL], {0.2f}, {0, 0, 0, 1}}};
    ATTEMPT(create_compound, world, children, COUNT_OF(children), shapes + COMPOUND);

    static const float corners[] = {0, 0, 0, 5, 0, 0, 0, 0, 5, 5, 0, 5, 2, 0.1f, 2};
    static const uint32_t fan[] = {4, 0, 1, 4, 1, 3, 4, 3, 2, 4, 2, 0};
    static const float outline[] = {0, 0, 1, 0, 2, 0.1f, 3, 0, 4, 0, 5, 0};
    static const float heights[GRID_SIDE * GRID_SIDE] = {[7] = 0.1f};
    static const uint8_t tiles[GRID_SIDE] = {1, 1, 1, 0, 1, 1};
    if (dim == 3) {
        ATTEMPT(create_mesh, world, &(fc_mesh_def){corners, 5, 0, fan, 4}, shapes + FACETS);
        fc_heightfield_def field = {heights, GRID_SIDE, GRID_SIDE, {1, 1}};
        ATTEMPT(create_heightfield, world, &field, shapes + GRID);
    } else {
        ATTEMPT(create_chain, world, &(fc_chain_def){outline, 6, 0}, shapes + FACETS);
        ATTEMPT(create_tilemap, world, &(fc_tilemap_def){tiles, 1, GRID_SIDE, 1}, shapes + GRID);
    }
}

static inline void add_levels(void *world) {
    const uint32_t flags = FC_STATIC;
    fc_placement levels[] = {placed(shapes[FACETS], -3, 0, -1),
                             placed(shapes[GRID], 1, dim == 3 ? 0 : -1, -1)};
    for (uint32_t slot = 0; slot < FIRST_MOVER; slot++) {
        fc_bodies row = row_of(levels + slot, &flags);
        ATTEMPT(add_bodies, world, slot, 1, &row);
    }
}

/* Fills slots with a wall of bodies that overlap each other a little, and the levels. */
static inline void add_movers(void *world, uint32_t first, uint32_t end) {
    static const uint32_t flags[] = {0, 0, FC_FAST, 0, FC_SENSOR, FC_LOCK_ROTATION, FC_STATIC};
    for (uint32_t slot = first; slot < end; slot++) {
        uint32_t i = slot - FIRST_MOVER, row_number = i / YARD_WIDTH;
        fc_placement place = placed(shapes[i % FACETS], 0.9f * (float)(i % YARD_WIDTH),
                                    0.45f + 0.9f * (float)row_number, 0.01f * (float)i);
        fc_bodies row = row_of(&place, flags + i % COUNT_OF(flags));
        ATTEMPT(add_bodies, world, slot, 1, &row);
    }
}

/* FNV-1a. */
static inline void mix(uint64_t *hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

#define MIX(hash, array, count) mix(hash, array, (size_t)(count) * sizeof *(array))

static inline void mix_contacts(uint64_t *hash, const fc_contacts *all) {
    const void *by_manifold[] = {all->body_a, all->body_b,      all->part_a,  all->part_b,
                                 all->depth,  all->point_start, all->impulse, all->time};
    for (uint32_t i = 0; i < COUNT_OF(by_manifold); i++) {
        mix(hash, by_manifold[i], all->count * sizeof(uint32_t));
    }
    MIX(hash, all->normal, dim * all->count);
    MIX(hash, all->point_count, all->count);
    MIX(hash, all->began, all->count);
    MIX(hash, all->point, dim * all->point_total);
    MIX(hash, all->point_depth, all->point_total);
    MIX(hash, all->point_id, all->point_total);
    MIX(hash, all->ended_a, all->ended_count);
    MIX(hash, all->ended_b, all->ended_count);
}

/* A hash of what a failed call must leave alone: the first `count` bodies, and the contacts. */
static inline uint64_t state_of(void *world, uint32_t count, bool with_motion) {
    uint64_t hash = 1;
    mix_contacts(&hash, CALL(contacts, world));
    fc_bodies bodies = {0};
    MUST(read_bodies, world, &bodies);
    MIX(&hash, bodies.position, dim * count);
    MIX(&hash, bodies.rotation, rotation_floats() * count);
    MIX(&hash, bodies.scale, count);
    MIX(&hash, bodies.shape, count);
    MIX(&hash, bodies.flags, count);
    if (!with_motion) return hash;
    fc_motion motion = {0};
    MUST(read_motion, world, &motion);
    MIX(&hash, motion.velocity, dim * count);
    MIX(&hash, motion.angular_velocity, spin_floats() * count);
    return hash;
}
