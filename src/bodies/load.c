#include "bodies/load.h"

#include "bodies/bounds.h"
#include "shapes/kind.h"

/* The columns by fc_column, as plain words. The first two are the pose. */
#define COLUMNS (FC_COLUMN_FLAGS + 1)
#define EACH_COLUMN(c) FC_UNROLL for (int c = 0; c < COLUMNS; c++) /* NOLINT */

typedef struct transfer {
    const char *from[COLUMNS];
    char *to[COLUMNS];
} transfer;

FC_INLINE size_t row_words(int column) {
    const size_t pose[] = {FC_DIM, FC_ROTATION_FLOATS};
    return column <= FC_COLUMN_ROTATION ? pose[column] : 1;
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
    if (*row.flags & scene->refused_flags) return FC_COLUMN_FLAGS;
    if (!shape) return FC_COLUMN_SHAPE;
    if (!fc_scale_is_valid(shape, *row.scale)) return FC_COLUMN_SCALE;
    if (!fc_vec_is_coordinate(fc_vec_load(row.position))) return FC_COLUMN_POSITION;
    return FC_COLUMN_ROTATION;
}

/* A body that was just added or enabled is not swept, nor one that the last frame left out. One
 * that was just given FC_FAST is, from the position that it is about to leave. */
static void note_sweep_start(fc_scene *scene, uint32_t slot, uint32_t flags) {
    bool needs_start = (flags & FC_FAST) && scene->sweep_starts[slot].frame != scene->frame;
    if (needs_start && fc_takes_part(scene, slot)) {
        scene->sweep_starts[slot] = (fc_sweep_start){scene->bodies[slot].position, scene->frame};
    } else if (needs_start || scene->role[slot] <= FC_ROLE_DISABLED) {
        fc_scene_cancel_sweep(scene, slot);
    }
}

/* Derives all of a body but its pose. True if it takes part, and so still needs its pose and
 * bounds. */
static bool derive(fc_scene *scene, const fc_registry *shapes, uint32_t slot) {
    fc_bodies row = fc_rows_at(scene, slot);
    uint32_t flags = *row.flags;
    const fc_shape *shape = fc_registry_find(shapes, *row.shape);
    if (fc_takes_part(scene, slot)) fc_scene_touch(scene, slot);
    note_sweep_start(scene, slot, flags);
    if (flags & FC_DISABLED) {
        fc_scene_set_role(scene, slot, FC_ROLE_DISABLED);
        return false;
    }
    if ((flags & scene->refused_flags) || !shape || !fc_scale_is_valid(shape, *row.scale)) {
        fc_scene_set_role(scene, slot, FC_ROLE_INVALID);
        return false;
    }
    fc_body *body = scene->bodies + slot;
    fc_body_set_shape(body, shape, *row.scale);
    scene->kind[slot] = (uint8_t)fc_kind_of(body);
    scene->common_bits &= *row.layer & *row.mask;
    scene->flags_seen |= flags;
    scene->layers_seen |= *row.layer;
    scene->filter_version++;
    scene->kinds_seen |= 1u << scene->kind[slot];
    fc_scene_set_role(scene, slot, flags & FC_STATIC ? FC_ROLE_LOOSE : FC_ROLE_MOVING);
    return true;
}

static void list_under_shape(fc_scene *scene, uint32_t slot) {
    fc_shape_users_set(&scene->shape_users, slot, scene->columns.shape[slot]);
}

void fc_load_body(fc_scene *scene, const fc_registry *shapes, uint32_t slot) {
    list_under_shape(scene, slot);
    if (derive(scene, shapes, slot)) fc_update_bounds(scene, &slot, 1);
}

void fc_load_users(fc_scene *scene, const fc_registry *shapes, uint32_t shape) {
    if (scene->capacity == 0) return;
    const fc_shape_users *users = &scene->shape_users;
    for (uint32_t slot = fc_shape_users_first(users, shape), next; slot != FC_NONE; slot = next) {
        next = fc_shape_users_next(users, slot); /* loading moves the slot to the front */
        if (scene->columns.shape[slot] == shape) fc_load_body(scene, shapes, slot);
    }
}

/* The bits that differ in `vectors` vectors from byte `at` on. */
FC_INLINE i4 difference(const char *from, const char *to, size_t at, size_t vectors) {
    from += at;
    to += at;
    i4 bits = i4_load(from) ^ i4_load(to);
    FC_UNROLL for (size_t v = 1; v < vectors; v++) {
        bits |= i4_load(from + 16 * v) ^ i4_load(to + 16 * v);
    }
    return bits;
}

/* The columns, the pose aside, that hold one value in the whole block from row `start` on. */
FC_STEP uint32_t uniform_columns(const transfer *t, uint32_t start) {
    uint32_t uniform = 0;
    for (int c = FC_COLUMN_SCALE; c < COLUMNS; c++) {
        const char *first = t->from[c] + 4 * (size_t)start, *at = first;
        const char *end = first + 4 * (size_t)FC_COLUMN_BLOCK;
        i4 value = i4_splat(i4_load(first)[0]);
        for (; at < end; at += 128) {
            i4 bits = i4_splat(0);
            FC_UNROLL for (size_t v = 0; v < 8; v++) bits |= i4_load(at + 16 * v) ^ value;
            if (i4_any(bits)) break;
        }
        uniform |= (uint32_t)(at == end) << c;
    }
    return uniform;
}

/* Whether a range of rows is the same in all but the pose, as nearly all are. Of a column that is
 * `uniform` on both sides, only the first rows are read. */
FC_STEP bool is_same_but_pose(const transfer *t, uint32_t start, uint32_t end, uint32_t uniform) {
    i4 bits = i4_splat(0);
    for (int c = FC_COLUMN_SCALE; c < COLUMNS; c++) {
        const char *from = t->from[c], *to = t->to[c];
        size_t at = 4 * (size_t)start, stop = uniform >> c & 1 ? at + 16 : 4 * (size_t)end;
        fc_prefetch_all(to + at, stop - at, end - start);
        for (; at + 128 <= stop; at += 128) bits |= difference(from, to, at, 8);
        for (; at < stop; at += 16) bits |= difference(from, to, at, 1);
    }
    return !i4_any(bits);
}

/* Copies one column of four rows, and returns a mask of the rows that differed. */
FC_INLINE i4 copy_four(const char *from, char *to, size_t words) {
    f4 bits[4];
    FC_UNROLL for (size_t v = 0; v < words; v++) {
        bits[v] = (f4)difference(from, to, 16 * v, 1);
        i4_store(to + 16 * v, i4_load(from + 16 * v));
    }
    if (words == 1) return (i4)bits[0];
    if (words == 2) {
        return (i4)F4_SHUFFLE(bits[0], bits[1], 0, 2, 4, 6) |
               (i4)F4_SHUFFLE(bits[0], bits[1], 1, 3, 5, 7);
    }
    if (words == 3) {
        f4 middle = F4_SHUFFLE(bits[0], bits[1], 1, 2, 4, 5);
        f4 last = F4_SHUFFLE(bits[1], bits[2], 2, 3, 5, 6);
        return (i4)F4_SHUFFLE(bits[0], last, 0, 3, 4, 6) |
               (i4)F4_SHUFFLE(middle, last, 0, 2, 5, 7) |
               (i4)F4_SHUFFLE(middle, bits[2], 1, 3, 4, 7);
    }
    f4_transpose(bits);
    return ((i4)bits[0] | (i4)bits[1]) | ((i4)bits[2] | (i4)bits[3]);
}

FC_INLINE uint32_t list_differing(uint32_t *list, i4 slots, i4 bits) {
    uint32_t lanes = i4_bits(bits == 0) ^ FC_ALL_LANES;
    i4_store(list, i4_compress(slots, lanes));
    return fc_count_bits(lanes);
}

/* Copies the poses of a multiple of four rows, and lists the slots of those that differed. */
FC_STEP uint32_t copy_poses(uint32_t *changed, const transfer *t, uint32_t first, uint32_t start,
                            uint32_t end) {
    const size_t position = row_bytes(FC_COLUMN_POSITION), rotation = row_bytes(FC_COLUMN_ROTATION);
    const char *from_position = t->from[FC_COLUMN_POSITION];
    const char *from_rotation = t->from[FC_COLUMN_ROTATION];
    char *to_position = t->to[FC_COLUMN_POSITION], *to_rotation = t->to[FC_COLUMN_ROTATION];
    fc_prefetch_all(to_position + position * start, position * (end - start), end - start);
    fc_prefetch_all(to_rotation + rotation * start, rotation * (end - start), end - start);
    uint32_t *next = changed;
    i4 slots = (int32_t)(first + start) + (i4){0, 1, 2, 3};
    for (size_t row = start; row < end; row += 4, slots += 4) {
        if (!i4_any(difference(from_position, to_position, position * row, FC_DIM) |
                    difference(from_rotation, to_rotation, rotation * row, FC_ROTATION_FLOATS))) {
            continue;
        }
        i4 bits = copy_four(from_position + position * row, to_position + position * row, FC_DIM) |
                  copy_four(from_rotation + rotation * row, to_rotation + rotation * row,
                            FC_ROTATION_FLOATS);
        next += list_differing(next, slots, bits);
    }
    return (uint32_t)(next - changed);
}

/* Copies all but the poses of a multiple of four rows, and lists the slots of those that differed.
 */
static uint32_t copy_rest(uint32_t *changed, const transfer *t, uint32_t first, uint32_t start,
                          uint32_t end) {
    uint32_t count = 0;
    for (size_t row = start; row < end; row += 4) {
        i4 bits = i4_splat(0);
        FC_UNROLL for (int c = FC_COLUMN_SCALE; c < COLUMNS; c++) {
            bits |= copy_four(t->from[c] + 4 * row, t->to[c] + 4 * row, 1);
        }
        count += list_differing(changed + count, (int32_t)(first + row) + (i4){0, 1, 2, 3}, bits);
    }
    return count;
}

/* Copies one row, and tells whether it differed. */
static bool copy_row(const transfer *t, uint32_t row) {
    bool differed = false;
    for (int c = 0; c < COLUMNS; c++) {
        size_t at = row_bytes(c) * row;
        if (memcmp(t->to[c] + at, t->from[c] + at, row_bytes(c)) == 0) continue;
        memcpy(t->to[c] + at, t->from[c] + at, row_bytes(c));
        differed = true;
    }
    return differed;
}

FC_INLINE bool are_moving(const uint8_t *role, const uint32_t *slots, uint32_t count) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++) others |= role[slots[i]] ^ FC_ROLE_MOVING;
    return !others;
}

/* Derives the bodies of a list, and returns how many take part, which it moves to the front. */
static uint32_t derive_all(fc_scene *scene, const fc_registry *shapes, uint32_t *slots,
                           uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (scene->role[slots[i]] != FC_ROLE_EMPTY && derive(scene, shapes, slots[i]))
            slots[kept++] = slots[i];
    }
    return kept;
}

/* The range lies within one block. Its bodies that moved get their bounds while they are in cache.
 */
static void load_range(fc_scene *scene, const fc_registry *shapes, const transfer *t,
                       uint32_t first, uint32_t start, uint32_t end) {
    FC_ASSERT(end - start <= FC_COLUMN_BLOCK && first + end <= scene->capacity);
    uint32_t moved[FC_COLUMN_BLOCK + 4], altered[FC_COLUMN_BLOCK + 4];
    uint32_t whole = end - (end - start) % 4; /* the caller's columns may not be read past */
    uint32_t moved_count = copy_poses(moved, t, first, start, whole);
    uint8_t *was_uniform = scene->uniform_columns + (first + start) / FC_COLUMN_BLOCK;
    uint32_t uniform = end - start == FC_COLUMN_BLOCK ? uniform_columns(t, start) : 0;
    bool same = is_same_but_pose(t, start, whole, uniform & *was_uniform);
    uint32_t altered_count = same ? 0 : copy_rest(altered, t, first, start, whole);
    *was_uniform = (uint8_t)uniform;
    for (uint32_t row = whole; row < end; row++) {
        if (copy_row(t, row)) altered[altered_count++] = first + row;
    }
    for (uint32_t i = 0; i < altered_count; i++) {
        if (scene->role[altered[i]] != FC_ROLE_EMPTY) list_under_shape(scene, altered[i]);
    }
    fc_update_bounds(scene, altered, derive_all(scene, shapes, altered, altered_count));
    if (!are_moving(scene->role, moved, moved_count))
        moved_count = derive_all(scene, shapes, moved, moved_count);
    fc_update_bounds(scene, moved, moved_count);
}

/* The row at which the block of row `start` ends, or else `count`. */
static uint32_t range_end(uint32_t first, uint32_t start, uint32_t count) {
    return fc_minu(count, start + FC_COLUMN_BLOCK - (first + start) % FC_COLUMN_BLOCK);
}

void fc_load_rows(fc_scene *scene, const fc_registry *shapes, uint32_t first, uint32_t count,
                  const fc_bodies *rows) {
    const transfer t = plan_transfer(scene, first, rows);
    for (uint32_t start = 0, end; start < count; start = end) {
        end = range_end(first, start, count);
        load_range(scene, shapes, &t, first, start, end);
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
    for (uint32_t start = 0, end; start < count; start = end) {
        end = range_end(first, start, count);
        scene->uniform_columns[(first + start) / FC_COLUMN_BLOCK] = 0;
        uint32_t added[FC_COLUMN_BLOCK];
        uint32_t added_count = 0;
        for (uint32_t row = start; row < end; row++) {
            list_under_shape(scene, first + row);
            if (derive(scene, shapes, first + row)) added[added_count++] = first + row;
        }
        fc_update_bounds(scene, added, added_count);
    }
}
