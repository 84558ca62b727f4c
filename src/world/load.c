#include "world/load.h"

#include "narrow/narrow.h"
#include "world/place.h"

/* Slots are compared this many at a time, and those that moved are then placed while in cache. */
#define RANGE 256u

/* The columns by fc_column, as plain words. The first two are the pose. */
#define COLUMNS (FC_COLUMN_FLAGS + 1)
#define EACH_COLUMN(c) FC_UNROLL for (int c = 0; c < COLUMNS; c++) /* NOLINT */

typedef struct transfer {
    const char *from[COLUMNS];
    char *to[COLUMNS];
} transfer;

FC_INLINE size_t row_words(int column) {
    if (column == FC_COLUMN_POSITION) return FC_DIM;
    return column == FC_COLUMN_ROTATION ? FC_ROTATION_FLOATS : 1;
}
FC_INLINE size_t row_bytes(int column) { return 4 * row_words(column); }

fc_bodies fc_rows_at(const fc_scene *scene, uint32_t first) {
    const fc_columns *c = &scene->columns;
    return (fc_bodies){c->position + (size_t)FC_DIM * first,
                       c->rotation + (size_t)FC_ROTATION_FLOATS * first,
                       c->scale + first,
                       c->shape + first,
                       c->layer + first,
                       c->mask + first,
                       c->flags + first};
}

/* A null column is copied from itself. */
FC_INLINE transfer plan_transfer(fc_scene *scene, uint32_t first, const fc_bodies *rows) {
    const fc_columns *own = &scene->columns;
    const void *from[COLUMNS] = {rows->position, rows->rotation, rows->scale, rows->shape,
                                 rows->layer,    rows->mask,     rows->flags};
    void *to[COLUMNS] = {own->position, own->rotation, own->scale, own->shape,
                         own->layer,    own->mask,     own->flags};
    transfer t;
    EACH_COLUMN(c) {
        t.to[c] = (char *)to[c] + row_bytes(c) * first;
        t.from[c] = from[c] ? from[c] : t.to[c];
    }
    return t;
}

fc_column fc_fault_of(const fc_scene *scene, uint32_t slot, const fc_registry *shapes) {
    fc_bodies row = fc_rows_at(scene, slot);
    const fc_shape *shape = fc_registry_find(shapes, *row.shape);
    if (*row.flags & ~(uint32_t)FC_KNOWN_FLAGS) return FC_COLUMN_FLAGS;
    if (!shape) return FC_COLUMN_SHAPE;
    if (!fc_scale_is_valid(shape, *row.scale)) return FC_COLUMN_SCALE;
    if (!fc_vec_is_coordinate(fc_vec_load(row.position))) return FC_COLUMN_POSITION;
    return FC_COLUMN_ROTATION;
}

/* A body that was just added or enabled is not swept. One that was just made fast is, from the
 * position that it is about to leave. */
static void note_trail(fc_scene *scene, uint32_t slot, uint32_t flags) {
    if (scene->role[slot] <= FC_ROLE_DISABLED) {
        fc_scene_cancel_sweep(scene, slot);
    } else if ((flags & FC_FAST) && fc_takes_part(scene, slot) &&
               scene->trails[slot].frame != scene->frame) {
        scene->trails[slot] = (fc_trail){scene->bodies[slot].position, scene->frame};
    }
}

/* Derives all of a body but its pose. True if it takes part, and so is still to be placed. */
static bool describe(fc_scene *scene, const fc_registry *shapes, uint32_t slot) {
    fc_bodies row = fc_rows_at(scene, slot);
    uint32_t flags = *row.flags;
    const fc_shape *shape = fc_registry_find(shapes, *row.shape);
    if (fc_takes_part(scene, slot)) fc_scene_touch(scene, slot);
    note_trail(scene, slot, flags);
    if (flags & FC_DISABLED) {
        fc_scene_set_role(scene, slot, FC_ROLE_DISABLED);
        return false;
    }
    if ((flags & ~(uint32_t)FC_KNOWN_FLAGS) || !shape || !fc_scale_is_valid(shape, *row.scale)) {
        fc_scene_set_role(scene, slot, FC_ROLE_INVALID);
        return false;
    }
    fc_body *body = scene->bodies + slot;
    fc_body_set_shape(body, shape, *row.scale);
    body->margin = scene->padding;
    scene->kind[slot] = (uint8_t)fc_kind_of(body);
    scene->common_bits &= *row.layer & *row.mask;
    scene->flags_seen |= flags;
    fc_scene_set_role(scene, slot, flags & FC_STATIC ? FC_ROLE_LOOSE : FC_ROLE_MOVER);
    return true;
}

void fc_load_body(fc_scene *scene, const fc_registry *shapes, uint32_t slot) {
    if (describe(scene, shapes, slot)) fc_place_bodies(scene, &slot, 1);
}

/* The bits that differ in vector `v` of the four rows from `row` on. */
FC_INLINE i4 difference(const transfer *t, int column, uint32_t row, size_t v) {
    size_t at = row_bytes(column) * row + 16 * v;
    return i4_load(t->from[column] + at) ^ i4_load(t->to[column] + at);
}

/* Copies one column of four rows, and returns a bit for each row that differed. */
FC_INLINE uint32_t copy_four(const transfer *t, int column, uint32_t row) {
    size_t words = row_words(column);
    uint32_t same_words = 0;
    FC_UNROLL for (size_t v = 0; v < words; v++) {
        size_t at = row_bytes(column) * row + 16 * v;
        same_words |= i4_bits(difference(t, column, row, v) == 0) << (4 * v);
        i4_store(t->to[column] + at, i4_load(t->from[column] + at));
    }
    if (words == 1) return same_words ^ 15;
    uint32_t rows = 0;
    FC_UNROLL for (size_t lane = 0; lane < 4; lane++) {
        rows |= (uint32_t)((~same_words >> (words * lane) & ((1u << words) - 1)) != 0) << lane;
    }
    return rows;
}

/* Copies four rows. Bits 0 to 3 tell whose pose differed, and bits 4 to 7 whose other columns. */
FC_INLINE uint32_t load_four(const transfer *t, uint32_t row) {
    i4 pose = i4_splat(0), rest = i4_splat(0);
    EACH_COLUMN(c) FC_UNROLL for (size_t v = 0; v < row_words(c); v++) {
        if (c <= FC_COLUMN_ROTATION) pose |= difference(t, c, row, v);
        if (c > FC_COLUMN_ROTATION) rest |= difference(t, c, row, v);
    }
    if (!i4_any(pose | rest)) return 0;
    uint32_t changes =
        copy_four(t, FC_COLUMN_POSITION, row) | copy_four(t, FC_COLUMN_ROTATION, row);
    if (!i4_any(rest)) return changes;
    for (int c = FC_COLUMN_SCALE; c < COLUMNS; c++) {
        i4_store(t->to[c] + 4 * (size_t)row, i4_load(t->from[c] + 4 * (size_t)row));
    }
    return changes | i4_bits(rest != 0) << 4;
}

/* The same for the last one to three rows, which may not be read past. */
static uint32_t load_few(transfer t, uint32_t row, uint32_t count) {
    uint32_t changes = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        for (int c = 0; c < COLUMNS; c++) {
            size_t at = row_bytes(c) * (row + lane);
            if (memcmp(t.to[c] + at, t.from[c] + at, row_bytes(c)) == 0) continue;
            memcpy(t.to[c] + at, t.from[c] + at, row_bytes(c));
            changes |= (c <= FC_COLUMN_ROTATION ? 1u : 16u) << lane;
        }
    }
    return changes;
}

FC_INLINE bool are_four_movers(const uint8_t *role) {
    uint32_t four;
    memcpy(&four, role, sizeof four);
    return four == FC_ROLE_MOVER * 0x01010101u;
}

void fc_load_rows(fc_scene *scene, const fc_registry *shapes, uint32_t first, uint32_t count,
                  const fc_bodies *rows) {
    const transfer t = plan_transfer(scene, first, rows);
    const uint8_t *role = scene->role;
    for (uint32_t start = 0; start < count; start += RANGE) {
        uint32_t moved[RANGE];
        uint32_t moved_count = 0;
        uint32_t end = fc_minu(count, start + RANGE);
        for (uint32_t row = start; row < end; row += 4) {
            uint32_t changes = row + 4 <= end ? load_four(&t, row) : load_few(t, row, end - row);
            if (changes == 15 && are_four_movers(role + first + row)) {
                i4_store(moved + moved_count, (int32_t)(first + row) + (i4){0, 1, 2, 3});
                moved_count += 4;
                continue;
            }
            for (uint32_t lanes = (changes | changes >> 4) & 15; lanes; lanes &= lanes - 1) {
                uint32_t lane = fc_lowest_bit(lanes);
                uint32_t slot = first + row + lane;
                bool only_moved = role[slot] == FC_ROLE_MOVER && !(changes >> lane & 16);
                if (only_moved || (role[slot] != FC_ROLE_EMPTY && describe(scene, shapes, slot))) {
                    moved[moved_count++] = slot;
                }
            }
        }
        fc_place_bodies(scene, moved, moved_count);
    }
}

static void write_defaults(fc_columns *columns, size_t slot) {
    fc_vec_store(columns->position + FC_DIM * slot, FC_VEC_ZERO);
    for (int k = 0; k < FC_ROTATION_FLOATS; k++) {
        columns->rotation[FC_ROTATION_FLOATS * slot + k] = k == 3 ? 1 : 0;
    }
    columns->scale[slot] = 1;
    columns->layer[slot] = 1;
    columns->mask[slot] = UINT32_MAX;
    columns->flags[slot] = 0;
}

void fc_load_new_rows(fc_scene *scene, const fc_registry *shapes, uint32_t first, uint32_t count,
                      const fc_bodies *rows) {
    const transfer t = plan_transfer(scene, first, rows);
    for (uint32_t row = 0; row < count; row++) write_defaults(&scene->columns, first + row);
    for (int c = 0; c < COLUMNS; c++) memmove(t.to[c], t.from[c], row_bytes(c) * count);
    for (uint32_t start = 0; start < count; start += RANGE) {
        uint32_t added[RANGE];
        uint32_t added_count = 0;
        for (uint32_t row = start; row < fc_minu(count, start + RANGE); row++) {
            if (describe(scene, shapes, first + row)) added[added_count++] = first + row;
        }
        fc_place_bodies(scene, added, added_count);
    }
}
