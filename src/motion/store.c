#include "motion/store.h"

#define FIRST_SCALAR (FC_COLUMN_INVERSE_MASS - FC_COLUMN_VELOCITY)
#define FIRST_FORCE (FC_COLUMN_LINEAR_DAMPING - FC_COLUMN_VELOCITY)
#define GRAVITY_SCALE (FC_COLUMN_GRAVITY_SCALE - FC_COLUMN_VELOCITY)

static const uint8_t WIDTH[FC_MOTION_COLUMNS] = {FC_DIM, FC_SPIN_AXES, 1, 1, 1, 1, 1, 1};
static const float DEFAULT[FC_MOTION_COLUMNS] = {0, 0, 1, 0, 0.5f, 0, 0, 1};

bool fc_motion_reserve(fc_motion_store *motion, uint32_t capacity) {
    size_t old = motion->capacity;
    if (capacity <= old) return true;
    for (int c = 0; c < FC_MOTION_COLUMNS; c++) {
        if (!FC_RESIZE(motion->columns[c], WIDTH[c] * old, WIDTH[c] * (size_t)capacity))
            return false;
    }
    if (!FC_RESIZE(motion->dirty, old, capacity) || !FC_RESIZE(motion->faults, old, capacity))
        return false;
    motion->capacity = capacity;
    bool any_dirty =
        motion->any_dirty || old == 0; /* more slots are no reason for a step to work */
    fc_motion_reset(motion, (uint32_t)old, capacity - (uint32_t)old);
    motion->any_dirty = any_dirty;
    return true;
}

void fc_motion_free(fc_motion_store *motion) {
    for (int c = 0; c < FC_MOTION_COLUMNS; c++) fc_free(motion->columns[c]);
    fc_free(motion->dirty);
    fc_free(motion->faults);
}

static void set_faults(fc_motion_store *motion, uint32_t slot, uint32_t faults) {
    motion->faulty_count += (uint32_t)((faults != 0) - (motion->faults[slot] != 0));
    motion->faults[slot] = (uint8_t)faults;
}

void fc_motion_reset(fc_motion_store *motion, uint32_t first, uint32_t count) {
    for (uint32_t slot = first; slot < fc_minu(first + count, motion->capacity); slot++) {
        for (int c = 0; c < FC_MOTION_COLUMNS; c++) {
            for (size_t k = 0; k < WIDTH[c]; k++) {
                motion->columns[c][WIDTH[c] * (size_t)slot + k] = DEFAULT[c];
            }
        }
        set_faults(motion, slot, 0);
        fc_motion_mark_dirty(motion, slot, FC_DIRTY | FC_DIRTY_MASS);
    }
}

void fc_motion_clear_dirty(fc_motion_store *motion, uint32_t end) {
    if (motion->any_dirty) memset(motion->dirty, 0, end);
    motion->any_dirty = false;
}

void fc_motion_mark_all_new(fc_motion_store *motion, uint32_t end) {
    for (uint32_t slot = 0; slot < fc_minu(end, motion->capacity); slot++)
        fc_motion_mark_dirty(motion, slot, FC_DIRTY | FC_DIRTY_MASS);
}

FC_INLINE bool is_valid(int column, float x) {
    return fc_is_coordinate(x) && (column < FIRST_SCALAR || column == GRAVITY_SCALE || x >= 0);
}

void fc_motion_find_faults(fc_motion_store *motion, const fc_scene *scene, uint32_t slot) {
    uint32_t faults = 0;
    for (int c = 0; c < FC_MOTION_COLUMNS && scene->role[slot] != FC_ROLE_EMPTY; c++) {
        for (size_t k = 0; k < WIDTH[c]; k++)
            faults |= (uint32_t)!is_valid(c, motion->columns[c][WIDTH[c] * (size_t)slot + k]) << c;
    }
    set_faults(motion, slot, faults);
}

static void write_row(fc_motion_store *motion, int column, uint32_t slot, const float *row,
                      bool has_body) {
    float *own = motion->columns[column] + WIDTH[column] * (size_t)slot;
    bool valid = true, same = true;
    for (int k = 0; k < WIDTH[column]; k++) {
        valid &= is_valid(column, row[k]);
        same &= own[k] == row[k];
        own[k] = row[k];
    }
    if (same || !has_body) return;
    set_faults(motion, slot, (motion->faults[slot] & ~(1u << column)) | (uint32_t)!valid << column);
    fc_motion_mark_dirty(motion, slot,
                         column == FIRST_SCALAR ? FC_DIRTY | FC_DIRTY_MASS : FC_DIRTY);
}

/* Rows are compared this many at a time; most often none differs. */
#define RUN 16u

static bool same_bits(const float *a, const float *b, size_t count) {
    i4 differing = i4_splat(0);
    for (size_t i = 0; i < count; i += 4) differing |= i4_load(a + i) ^ i4_load(b + i);
    return !i4_any(differing);
}

static bool is_valid_row(int column, const float *row) {
    bool valid = true;
    for (int k = 0; k < WIDTH[column]; k++) valid &= is_valid(column, row[k]);
    return valid;
}

/* With `refused`, see fc_motion_write_valid. */
static void write_column(fc_motion_store *motion, const fc_scene *scene, int column, uint32_t first,
                         uint32_t count, const float *from, fc_error *refused) {
    size_t width = WIDTH[column];
    const float *own = motion->columns[column] + width * first;
    for (uint32_t start = 0; from && start < count; start += RUN) {
        bool whole = start + RUN <= count;
        if (whole && same_bits(own + width * start, from + width * start, width * RUN)) continue;
        for (uint32_t slot = first + start; slot < first + fc_minu(count, start + RUN); slot++) {
            const float *row = from + width * (slot - first);
            if (!refused || !fc_takes_part(scene, slot) || is_valid_row(column, row)) {
                write_row(motion, column, slot, row, scene->role[slot] != FC_ROLE_EMPTY);
            } else if (slot < refused->body) {
                *refused = (fc_error){slot, FC_COLUMN_VELOCITY + (uint32_t)column, FC_NONE};
            }
        }
    }
}

fc_error fc_motion_write_valid(fc_motion_store *motion, const fc_scene *scene, uint32_t first,
                               uint32_t count, const float *const from[FC_MOTION_COLUMNS]) {
    fc_error refused = {FC_NONE, FC_NONE, FC_NONE};
    for (int c = 0; c < FC_MOTION_COLUMNS; c++)
        write_column(motion, scene, c, first, count, from[c], &refused);
    return refused;
}

void fc_motion_write(fc_motion_store *motion, const fc_scene *scene, uint32_t first, uint32_t count,
                     const fc_motion *rows) {
    const float *from[FIRST_FORCE] = {rows->velocity, rows->angular_velocity, rows->inverse_mass,
                                      rows->restitution, rows->friction};
    for (int c = 0; c < FIRST_FORCE; c++)
        write_column(motion, scene, c, first, count, from[c], NULL);
}

void fc_motion_write_forces(fc_motion_store *motion, const fc_scene *scene, uint32_t first,
                            uint32_t count, const fc_forces *rows) {
    write_column(motion, scene, FIRST_FORCE, first, count, rows->linear_damping, NULL);
    write_column(motion, scene, FIRST_FORCE + 1, first, count, rows->angular_damping, NULL);
    write_column(motion, scene, GRAVITY_SCALE, first, count, rows->gravity_scale, NULL);
}
