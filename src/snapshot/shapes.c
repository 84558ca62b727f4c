/* The shapes that the bodies need, and the edits to tiles and heights. No geometry is stored. */
#include "bodies/load.h"
#include "shapes/level/edits.h"
#include "snapshot/sections.h"

/* A shape is named by its id and its fingerprint. */
#define NAME_WORDS 3

static void put_name(fc_writer *out, const fc_shape *shape) {
    fc_put(out, shape->id);
    fc_put(out, (uint32_t)shape->fingerprint);
    fc_put(out, (uint32_t)(shape->fingerprint >> 32));
}

static fc_status find_named(const fc_restoring *r, const uint32_t *name, fc_shape **shape) {
    *shape = fc_registry_find(r->world.shapes, name[0]);
    if (!*shape) return fc_refuse(r->world.error, FC_SNAPSHOT_MISSING_SHAPE, name[0]);
    bool is_same = (*shape)->fingerprint == (name[1] | (uint64_t)name[2] << 32);
    return is_same ? FC_OK : fc_refuse(r->world.error, FC_SNAPSHOT_DIFFERENT_SHAPE, name[0]);
}

/* Most repeats are caught by a table of the last id with each remainder. */
#define RECENT_IDS 64u

/* Lists the ids in the live shape column, rising, and perhaps more than once. */
static bool list_used_shapes(const fc_saving *s) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    const uint32_t *ids = s->live.columns[FC_COLUMN_SHAPE];
    uint32_t recent[RECENT_IDS] = {0}, bits = 0;
    scratch->order.count = 0;
    for (uint32_t i = 0; i < scratch->slots.count; i++) {
        uint32_t id = ids[scratch->slots.items[i]];
        if (recent[id % RECENT_IDS] == id) continue;
        recent[id % RECENT_IDS] = id;
        if (!fc_registry_find(s->world.shapes, id))
            continue; /* an invalid body, or a disabled one */
        if (!FC_PUSH(scratch->order, (fc_sort_item){id, 0})) return false;
        bits = fc_maxu(bits, fc_bits_below(id + 1));
    }
    return fc_sort(&scratch->order, &scratch->spare, bits);
}

bool fc_save_shapes(fc_saving *s) {
    const fc_sort_list *ids = &s->world.scratch->order;
    if (!list_used_shapes(s) ||
        !fc_begin_section(&s->out, FC_SECTION_SHAPES, 1 + NAME_WORDS * ids->count))
        return false;
    uint32_t *count = s->out.at;
    fc_put(&s->out, 0);
    for (uint32_t i = 0; i < ids->count; i++) {
        if (i > 0 && ids->items[i].key == ids->items[i - 1].key) continue;
        put_name(&s->out, fc_registry_find(s->world.shapes, (uint32_t)ids->items[i].key));
        ++*count;
    }
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_shapes(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_SHAPES];
    fc_stored_list names = fc_take_list(&in, NAME_WORDS);
    FC_TRY(fc_verdict_on(r, &in));
    for (size_t i = 0; i < names.count; i++) {
        fc_shape *shape = NULL;
        FC_TRY(find_named(r, names.words + NAME_WORDS * i, &shape));
    }
    return FC_OK;
}

static bool has_log(const fc_shape *shape) {
    return shape && shape->parts && shape->parts->edits.count;
}

/* Lists the ids of the grids that differ from their descriptions, rising, and counts the words that
 * they will take. */
static bool list_edited(const fc_saving *s, uint64_t *words) {
    const fc_registry *shapes = s->world.shapes;
    fc_snapshot_scratch *scratch = s->world.scratch;
    scratch->order.count = 0;
    for (uint32_t i = 0; i < shapes->size; i++) {
        fc_shape *shape = shapes->table[i];
        if (has_log(shape)) fc_grid_prune_edits(shape->parts);
        if (!has_log(shape)) continue;
        if (!FC_PUSH(scratch->order, (fc_sort_item){shape->id, 0})) return false;
        *words += NAME_WORDS + 1 + 2 * (uint64_t)shape->parts->edits.count;
    }
    if (!fc_sort(&scratch->order, &scratch->spare, fc_bits_below(shapes->last_id + 1)) ||
        !FC_RESERVE(scratch->numbers, scratch->order.count))
        return false;
    scratch->numbers.count = scratch->order.count;
    for (uint32_t i = 0; i < scratch->order.count; i++)
        scratch->numbers.items[i] = (uint32_t)scratch->order.items[i].key;
    return true;
}

static bool put_edits(fc_saving *s, const fc_shape *grid) {
    const fc_parts *parts = grid->parts;
    fc_sort_list *order = &s->world.scratch->order;
    if (!FC_RESERVE(*order, parts->edits.count)) return false;
    order->count = parts->edits.count;
    for (uint32_t i = 0; i < order->count; i++) {
        uint32_t index = parts->edits.items[i].index;
        order->items[i] = (fc_sort_item){index, fc_grid_value(parts, index)};
    }
    if (!fc_sort(order, &s->world.scratch->spare, fc_bits_below(parts->rows * parts->columns)))
        return false;
    put_name(&s->out, grid);
    fc_put(&s->out, order->count);
    for (uint32_t i = 0; i < order->count; i++) {
        fc_put(&s->out, (uint32_t)order->items[i].key);
        fc_put(&s->out, order->items[i].value);
    }
    return true;
}

bool fc_save_edits(fc_saving *s) {
    const fc_index_list *ids = &s->world.scratch->numbers;
    uint64_t words = 0;
    if (!list_edited(s, &words)) return false;
    if (ids->count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_EDITS, words)) return false;
    for (uint32_t i = 0; i < ids->count; i++) {
        if (!put_edits(s, fc_registry_find(s->world.shapes, ids->items[i]))) return false;
    }
    fc_end_section(&s->out);
    return true;
}

static bool are_edits_of(const fc_shape *grid, fc_stored_list edits) {
    bool are_sound = grid->type == FC_GRID;
    for (size_t i = 0; are_sound && i < edits.count; i++) {
        const uint32_t *edit = edits.words + 2 * i;
        are_sound = edit[0] < grid->parts->rows * grid->parts->columns &&
                    (i == 0 || edit[0] > edit[-2]) && fc_grid_allows(grid->parts, edit[1]);
    }
    return are_sound;
}

fc_status fc_check_edits(fc_restoring *r) {
    const fc_registry *shapes = r->world.shapes;
    fc_reader in = r->sections[FC_SECTION_EDITS];
    for (uint32_t last_id = 0; in.left > 0;) {
        const uint32_t *name = fc_take(&in, NAME_WORDS);
        fc_stored_list edits = fc_take_list(&in, 2);
        if (!fc_expect(&in, name && name[0] > last_id)) break;
        last_id = name[0];
        /* A grid that has been destroyed since is no loss unless a body needs it. */
        if (name[0] <= shapes->last_id && !fc_registry_find(shapes, name[0])) continue;
        fc_shape *grid = NULL;
        FC_TRY(find_named(r, name, &grid));
        if (!fc_expect(&in, are_edits_of(grid, edits))) break;
        FC_TRY(fc_room(fc_grid_reserve_edits(grid->parts, edits.count)));
    }
    FC_TRY(fc_verdict_on(r, &in));
    return fc_room(FC_RESERVE(r->world.scratch->differs, shapes->size + 1));
}

static bool has_edit(fc_stored_list edits, uint32_t index) {
    size_t low = 0, high = edits.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (edits.words[2 * middle] < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < edits.count && edits.words[2 * low] == index;
}

/* Gives a grid these edits and no others. Entries that are already right cost next to nothing. */
static void replace_edits(const fc_restoring *r, fc_shape *grid, fc_stored_list edits) {
    fc_parts *parts = grid->parts;
    bool has_new_bounds = false;
    for (uint32_t i = 0; i < parts->edits.count; i++) {
        fc_edit edit = parts->edits.items[i];
        if (!has_edit(edits, edit.index))
            has_new_bounds |= fc_grid_edit(grid, edit.index, edit.original);
    }
    fc_grid_prune_edits(parts);
    for (size_t i = 0; i < edits.count; i++) {
        const uint32_t *edit = edits.words + 2 * i;
        if (fc_grid_value(parts, edit[0]) != edit[1])
            has_new_bounds |= fc_grid_edit(grid, edit[0], edit[1]);
    }
    if (has_new_bounds) fc_load_users(r->world.scene, r->world.shapes, grid->id);
}

void fc_apply_edits(const fc_restoring *r) {
    const fc_registry *shapes = r->world.shapes;
    uint8_t *is_done = r->world.scratch->differs.items; /* by place in the registry's table */
    memset(is_done, 0, shapes->size);
    for (fc_reader in = r->sections[FC_SECTION_EDITS]; in.left > 0;) {
        uint32_t id = fc_take_word(&in);
        fc_take(&in, NAME_WORDS - 1);
        fc_stored_list edits = fc_take_list(&in, 2);
        fc_shape *grid = fc_registry_find(shapes, id);
        if (!grid) continue;
        replace_edits(r, grid, edits);
        is_done[id & (shapes->size - 1)] = 1;
    }
    for (uint32_t i = 0; i < shapes->size; i++) {
        if (!is_done[i] && has_log(shapes->table[i]))
            replace_edits(r, shapes->table[i], (fc_stored_list){0});
    }
}
