/* The motion columns: each body's velocity, mass and surface. */
#pragma once

#include "bodies/scene.h"

#define FC_MOTION_COLUMNS 8

/* Dirty flags: what the game has done to a body since the last step. */
enum {
    FC_DIRTY = 1,     /* changed one of its columns, which wakes it */
    FC_DIRTY_MASS = 2 /* added it or changed its mass, so its contacts are not warm-started */
};

/* Bit i of a body's faults is set while column FC_COLUMN_VELOCITY + i holds an invalid value. */
#define FC_STEP_FAULTS 0xffu
#define FC_RESOLVE_FAULTS 0x0du

/* All zeros until it is first used, so that a game that only collides pays nothing. */
typedef struct fc_motion_store {
    uint32_t capacity;

    /* State, by slot. */
    union {
        struct {
            float *velocity, *angular_velocity, *inverse_mass, *restitution, *friction;
            float *linear_damping, *angular_damping, *gravity_scale;
        };
        float *columns[FC_MOTION_COLUMNS];
    };
    uint8_t *dirty;

    /* Cache. */
    bool any_dirty;
    uint8_t *faults;       /* by slot */
    uint32_t faulty_count; /* slots with any fault, empty ones included */
} fc_motion_store;

/* Below this a mass would overflow float32 once multiplied by a speed. It counts as infinite. */
#define FC_LEAST_INVERSE_MASS 1e-20f

FC_INLINE float fc_inverse_mass(const fc_motion_store *motion, const fc_scene *scene,
                                uint32_t slot) {
    float inverse_mass = motion->inverse_mass[slot];
    bool fixed = (scene->columns.flags[slot] & FC_STATIC) || inverse_mass < FC_LEAST_INVERSE_MASS;
    return fixed ? 0 : inverse_mass;
}

FC_INLINE fc_vec fc_velocity(const fc_motion_store *motion, uint32_t slot) {
    return fc_vec_load(motion->velocity + (size_t)FC_DIM * slot);
}

/* Whether a step moves the body, unless it sleeps. */
FC_INLINE bool fc_may_move(const fc_motion_store *motion, const fc_scene *scene, uint32_t slot) {
    if (scene->role[slot] != FC_ROLE_MOVING || motion->faults[slot]) return false;
    if (motion->inverse_mass[slot] >= FC_LEAST_INVERSE_MASS) return true;
    bool moving = false;
    FC_EACH_AXIS(k) moving |= motion->velocity[(size_t)FC_DIM * slot + k] != 0;
    for (int k = 0; k < FC_SPIN_AXES; k++) {
        moving |= motion->angular_velocity[(size_t)FC_SPIN_AXES * slot + k] != 0;
    }
    return moving;
}

FC_INLINE void fc_motion_mark_dirty(fc_motion_store *motion, uint32_t slot, uint8_t dirty) {
    motion->dirty[slot] |= dirty;
    motion->any_dirty = true;
}

/* New slots get the defaults. On failure the capacity stays. */
bool fc_motion_reserve(fc_motion_store *motion, uint32_t capacity);
void fc_motion_free(fc_motion_store *motion);

/* Gives the defaults to those of the slots that exist. */
void fc_motion_reset(fc_motion_store *motion, uint32_t first, uint32_t count);

/* Ends a step. No slot from `end` on has held a body since the last one. */
void fc_motion_clear_dirty(fc_motion_store *motion, uint32_t end);

/* Marks the slots below `end` as if their bodies had just been added. */
void fc_motion_mark_all_new(fc_motion_store *motion, uint32_t end);

/* Checks a slot's columns anew, after they were written directly. */
void fc_motion_find_faults(fc_motion_store *motion, const fc_scene *scene, uint32_t slot);

/* Copies rows to the slots from `first` on, marking and checking the bodies that differ. */
void fc_motion_write(fc_motion_store *motion, const fc_scene *scene, uint32_t first, uint32_t count,
                     const fc_motion *rows);
/* Likewise for all the columns, but it stores no invalid value of a body that takes part. Returns
 * the lowest slot that has one, with its column, or FC_NONE for both. */
fc_error fc_motion_write_valid(fc_motion_store *motion, const fc_scene *scene, uint32_t first,
                               uint32_t count, const float *const from[FC_MOTION_COLUMNS]);
void fc_motion_write_forces(fc_motion_store *motion, const fc_scene *scene, uint32_t first,
                            uint32_t count, const fc_forces *rows);
