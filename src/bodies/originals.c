#include "bodies/originals.h"

#include "bodies/load.h"

#define BLOCK FC_ORIGINAL_BLOCK

fc_table fc_original_rows(const fc_original_block *block) {
    fc_table table = {{0}};
    fc_table_lay_out(&table, 0, FC_BODY_COLUMNS, block->words, BLOCK);
    return table;
}

bool fc_originals_reserve(fc_originals *originals, uint32_t blocks, uint32_t end) {
    /* Blocks are too large for a list's usual room to spare. */
    uint32_t old = originals->blocks.capacity, room = fc_maxu(blocks, old + old / 2);
    if (blocks > old) {
        if (!FC_RESIZE(originals->blocks.items, old, room)) return false;
        originals->blocks.capacity = room;
    }
    return FC_RESERVE(originals->block_of, end / BLOCK + 1);
}

static fc_original_block *block_of(const fc_originals *originals, uint32_t slot) {
    const fc_index_list *index = &originals->block_of;
    uint32_t entry = slot / BLOCK < index->capacity ? index->items[slot / BLOCK] : 0;
    return entry ? originals->blocks.items + entry - 1 : NULL;
}

/* The slot at which the block of `slot` ends, or else `end`. */
static uint32_t block_end(uint32_t slot, uint32_t end) {
    return fc_minu(end, slot - slot % BLOCK + BLOCK);
}

/* Marks the slots, of a range within one block, at which the scene differs from `table`. Returns a
 * bit for each column that does. */
static uint32_t mark_changes(uint8_t marks[BLOCK], const fc_scene *scene, uint32_t slot,
                             uint32_t end, const fc_table *table, uint32_t row) {
    const fc_table own = fc_table_of(fc_rows_at(scene, slot));
    uint32_t columns = 0;
    memset(marks, 0, end - slot);
    for (int c = 0; c < FC_BODY_COLUMNS; c++) {
        if (!table->columns[c]) continue;
        const void *cell = fc_table_cell(table, c, row);
        if (fc_mark_differing(marks, own.columns[c], cell, fc_column_width(c), end - slot))
            columns |= 1u << c;
    }
    return columns;
}

static void copy_block(fc_original_block *block, const fc_scene *scene, uint32_t first) {
    size_t count = fc_minu(BLOCK, scene->end - first);
    const fc_table own = fc_table_of(fc_rows_at(scene, first));
    block->first = first;
    memset(block->role, FC_ROLE_EMPTY, BLOCK);
    memcpy(block->role, scene->role + first, count);
    memcpy(block->stamp, scene->stamp + first, count * sizeof *block->stamp);
    uint32_t *words = block->words;
    for (int c = 0; c < FC_BODY_COLUMNS; c++) {
        memcpy(words, own.columns[c], 4 * fc_column_width(c) * count);
        words += fc_column_width(c) * BLOCK;
    }
}

bool fc_originals_keep(fc_originals *originals, const fc_scene *scene, uint32_t first,
                       uint32_t count, const fc_bodies *rows) {
    const fc_table given = fc_table_of(*rows);
    uint32_t last = fc_minu(first + count, scene->end);
    for (uint32_t slot = first, end; slot < last; slot = end) {
        end = block_end(slot, last);
        uint8_t marks[BLOCK];
        if (block_of(originals, slot) ||
            !mark_changes(marks, scene, slot, end, &given, slot - first))
            continue;
        if (!fc_originals_reserve(originals, originals->blocks.count + 1, end)) return false;
        copy_block(originals->blocks.items + originals->blocks.count++, scene, slot - slot % BLOCK);
        originals->block_of.items[slot / BLOCK] = originals->blocks.count;
    }
    return true;
}

/* Gives up the originals of the bodies that something other than a load has changed. */
static void forget_touched(fc_original_block *block, const fc_scene *scene, uint32_t slot,
                           uint32_t end) {
    for (uint32_t i = slot - block->first; slot < end; slot++, i++) {
        uint64_t stamp = scene->stamp[slot];
        if (stamp != block->stamp[i] && !(stamp & FC_PROVISIONAL)) block->role[i] = FC_ROLE_EMPTY;
    }
}

/* Returns whether any of the bodies may have strayed. */
static bool restamp(const fc_original_block *block, fc_scene *scene, uint32_t slot, uint32_t end) {
    const fc_table kept = fc_original_rows(block);
    uint32_t row = slot - block->first;
    uint8_t differs[BLOCK];
    uint32_t columns = mark_changes(differs, scene, slot, end, &kept, row);
    uint64_t *stamp = scene->stamp + slot;
    for (uint32_t i = 0; i < end - slot; i++) {
        if (block->role[row + i] == FC_ROLE_EMPTY) continue;
        stamp[i] = differs[i] ? stamp[i] | FC_PROVISIONAL : block->stamp[row + i];
    }
    return columns & (1u << FC_COLUMN_SHAPE | 1u << FC_COLUMN_FLAGS) ||
           scene->role_count[FC_ROLE_INVALID];
}

void fc_originals_load(fc_originals *originals, fc_scene *scene, const fc_registry *shapes,
                       uint32_t first, uint32_t count, const fc_bodies *rows) {
    uint32_t last = originals->blocks.count ? first + count : first;
    for (uint32_t slot = first; slot < last; slot = block_end(slot, last)) {
        fc_original_block *block = block_of(originals, slot);
        if (block) forget_touched(block, scene, slot, block_end(slot, last));
    }
    fc_load_rows(scene, shapes, first, count, rows);
    for (uint32_t slot = first; slot < last; slot = block_end(slot, last)) {
        const fc_original_block *block = block_of(originals, slot);
        if (block) originals->may_have_strays |= restamp(block, scene, slot, block_end(slot, last));
    }
}

void fc_originals_drop(fc_originals *originals, fc_scene *scene) {
    for (; originals->blocks.count > 0; originals->blocks.count--) {
        uint32_t first = originals->blocks.items[originals->blocks.count - 1].first;
        for (uint32_t slot = first, end = block_end(first, scene->capacity); slot < end; slot++)
            scene->stamp[slot] &= ~FC_PROVISIONAL;
        originals->block_of.items[first / BLOCK] = 0;
    }
}

void fc_originals_drop_strays(fc_originals *originals, fc_scene *scene) {
    for (uint32_t b = 0; originals->may_have_strays && b < originals->blocks.count; b++) {
        fc_original_block *block = originals->blocks.items + b;
        const fc_table kept = fc_original_rows(block);
        const uint32_t *shapes = kept.columns[FC_COLUMN_SHAPE],
                       *flags = kept.columns[FC_COLUMN_FLAGS];
        for (uint32_t i = 0, slot = block->first; slot < block_end(block->first, scene->end);
             i++, slot++) {
            if (!(scene->stamp[slot] & FC_PROVISIONAL)) continue;
            if (scene->columns.shape[slot] == shapes[i] && scene->columns.flags[slot] == flags[i] &&
                scene->role[slot] != FC_ROLE_INVALID)
                continue;
            block->role[i] = FC_ROLE_EMPTY;
            scene->stamp[slot] &= ~FC_PROVISIONAL;
        }
    }
    originals->may_have_strays = false;
}

void fc_originals_free(fc_originals *originals) {
    FC_FREE_ALL(originals->blocks.items, originals->block_of.items);
}
