/* The past and the seen rows of the bodies for which they are not the live ones. */
#include "bodies/load.h"
#include "snapshot/sections.h"

/* Which of a body's rows a list has. */
typedef enum row_kind { PAST_ROW, PAST_MOTION, SEEN_ROW } row_kind;

static int first_column(row_kind kind) { return kind == PAST_MOTION ? FC_BODY_COLUMNS : 0; }
static int end_column(row_kind kind) {
    return kind == PAST_MOTION ? FC_ALL_COLUMNS : FC_BODY_COLUMNS;
}

static uint32_t row_words(row_kind kind) {
    return kind == PAST_MOTION ? FC_DIM + FC_SPIN_AXES + 6 : FC_BODY_WORDS;
}

static const void *cell_of(const fc_saving *s, row_kind kind, int column, uint32_t slot) {
    const fc_original_block *block =
        kind == PAST_ROW ? fc_original_of(s->world.originals, s->world.scene, slot) : NULL;
    if (!block) return fc_table_cell(&s->own, column, slot);
    const fc_table kept = fc_original_rows(block);
    return fc_table_cell(&kept, column, slot - block->first);
}

static bool original_differs(const fc_saving *s, const fc_original_block *block, uint32_t slot) {
    const fc_table kept = fc_original_rows(block);
    for (int c = 0; c < FC_BODY_COLUMNS; c++) {
        const void *cell = fc_table_cell(&kept, c, slot - block->first);
        if (memcmp(cell, fc_table_cell(&s->live, c, slot), 4 * fc_column_width(c)) != 0)
            return true;
    }
    return false;
}

/* A past row means nothing once the body counts as changed in every way. */
static bool matters(row_kind kind, uint32_t marks) {
    if (kind == PAST_MOTION) return (marks & FC_MARK_DIRTY_BITS) != FC_MARK_DIRTY_BITS;
    return kind == SEEN_ROW || (marks & FC_MARK_CURRENT) || !(marks & FC_DIRTY);
}

/* Appends to the scratch's numbers the slots whose rows must be stored. */
static void list_differing(const fc_saving *s, row_kind kind) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    bool has_originals = kind == PAST_ROW && s->world.originals->blocks.count;
    uint8_t *differs = scratch->differs.items;
    for (uint32_t i = 0; i < scratch->runs.count; i++) {
        fc_run run = scratch->runs.items[i];
        bool any = has_originals;
        memset(differs, 0, run.count);
        for (int c = first_column(kind); c < end_column(kind); c++) {
            any |= fc_mark_differing(differs, fc_table_cell(&s->own, c, run.first),
                                     fc_table_cell(&s->live, c, run.first), fc_column_width(c),
                                     run.count);
        }
        for (uint32_t k = 0, slot = run.first; any && k < run.count; k++, slot++) {
            if (!matters(kind, scratch->marks.items[slot])) continue;
            const fc_original_block *block =
                has_originals ? fc_original_of(s->world.originals, s->world.scene, slot) : NULL;
            if (block ? original_differs(s, block, slot) : differs[k])
                scratch->numbers.items[scratch->numbers.count++] = slot;
        }
    }
}

static void put_rows(fc_saving *s, row_kind kind, const uint32_t *slots, uint32_t count) {
    fc_put(&s->out, count);
    fc_put_words(&s->out, slots, count);
    for (int c = first_column(kind); c < end_column(kind); c++) {
        for (uint32_t i = 0; i < count; i++)
            fc_put_words(&s->out, cell_of(s, kind, c, slots[i]), fc_column_width(c));
    }
}

/* A section has one or two lists. */
static bool save_lists(fc_saving *s, fc_section section, row_kind first, row_kind last) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    fc_index_list *slots = &scratch->numbers;
    if (!FC_RESERVE(scratch->differs, scratch->slots.count + 1) ||
        !FC_RESERVE(*slots, 2 * scratch->slots.count + 1))
        return false;
    slots->count = 0;
    list_differing(s, first);
    uint32_t in_first = slots->count;
    if (last != first) list_differing(s, last);
    if (slots->count == 0) return true;
    uint64_t words = 2 + (uint64_t)in_first * (1 + row_words(first)) +
                     (uint64_t)(slots->count - in_first) * (1 + row_words(last));
    if (!fc_begin_section(&s->out, section, words)) return false;
    put_rows(s, first, slots->items, in_first);
    if (last != first) put_rows(s, last, slots->items + in_first, slots->count - in_first);
    fc_end_section(&s->out);
    return true;
}

bool fc_save_past(fc_saving *s) { return save_lists(s, FC_SECTION_PAST, PAST_ROW, PAST_MOTION); }

bool fc_save_seen(fc_saving *s) { return save_lists(s, FC_SECTION_SEEN, SEEN_ROW, SEEN_ROW); }

static fc_stored_rows take_rows(const fc_restoring *r, fc_reader *in, row_kind kind) {
    fc_stored_list list = fc_take_list(in, 1 + row_words(kind));
    fc_stored_rows rows = {.count = list.count, .slots = list.words};
    if (list.count == 0) return rows;
    fc_table_lay_out(&rows.table, first_column(kind), end_column(kind), list.words + list.count,
                     list.count);
    for (uint32_t i = 0; i < list.count; i++)
        fc_expect(in, fc_is_stored_body(r, rows.slots[i]) &&
                          (i == 0 || rows.slots[i] > rows.slots[i - 1]));
    return rows;
}

static uint32_t count_blocks(const fc_stored_rows *rows) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->count; i++)
        count +=
            i == 0 || rows->slots[i] / FC_ORIGINAL_BLOCK != rows->slots[i - 1] / FC_ORIGINAL_BLOCK;
    return count;
}

fc_status fc_check_rows(fc_restoring *r) {
    fc_reader past = r->sections[FC_SECTION_PAST], seen = r->sections[FC_SECTION_SEEN];
    r->past = take_rows(r, &past, PAST_ROW);
    r->past_motion = take_rows(r, &past, PAST_MOTION);
    r->seen = take_rows(r, &seen, SEEN_ROW);
    FC_TRY(fc_verdict_on(r, &past));
    FC_TRY(fc_verdict_on(r, &seen));
    uint32_t blocks = fc_minu(count_blocks(&r->past) + count_blocks(&r->seen),
                              r->slot_count / FC_ORIGINAL_BLOCK + 1);
    return fc_room(fc_originals_reserve(r->world.originals, blocks, r->slot_count));
}

void fc_apply_past(const fc_restoring *r) {
    for (uint32_t i = 0; i < r->past.count; i++) {
        fc_bodies row = fc_table_rows(&r->past.table, i);
        fc_load_rows(r->world.scene, r->world.shapes, r->past.slots[i], 1, &row);
    }
    for (uint32_t i = 0; i < r->past_motion.count; i++) {
        const void *at[FC_MOTION_COLUMNS];
        for (int c = 0; c < FC_MOTION_COLUMNS; c++)
            at[c] = fc_table_cell(&r->past_motion.table, FC_BODY_COLUMNS + c, i);
        fc_motion_write(r->world.motion, r->world.scene, r->past_motion.slots[i], 1,
                        &(fc_motion){at[0], at[1], at[2], at[3], at[4]});
        fc_motion_write_forces(r->world.motion, r->world.scene, r->past_motion.slots[i], 1,
                               &(fc_forces){at[5], at[6], at[7]});
    }
}

static void sync_row(const fc_restoring *r, uint32_t slot, const fc_table *table, uint32_t index) {
    fc_bodies row = fc_table_rows(table, index);
    /* The check has made room. */
    (void)fc_originals_keep(r->world.originals, r->world.scene, slot, 1, &row);
    fc_originals_load(r->world.originals, r->world.scene, r->world.shapes, slot, 1, &row);
}

void fc_apply_seen(const fc_restoring *r) {
    const fc_index_list *slots = &r->world.scratch->slots;
    uint32_t past = 0, seen = 0;
    for (uint32_t i = 0; past < r->past.count || seen < r->seen.count; i++) {
        uint32_t slot = slots->items[i];
        bool has_past = past < r->past.count && r->past.slots[past] == slot;
        past += has_past;
        if (seen < r->seen.count && r->seen.slots[seen] == slot) {
            sync_row(r, slot, &r->seen.table, seen++);
        } else if (has_past) {
            fc_table live = {{0}};
            for (int c = 0; c < FC_BODY_COLUMNS; c++)
                live.columns[c] = fc_stored_row(r->columns + c, i);
            sync_row(r, slot, &live, 0);
        }
    }
}
