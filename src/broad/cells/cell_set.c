#include "broad/cells/cell_set.h"

/* Within a cell every pair is tested. From about here on a tree is quicker. */
enum { MAX_CELL_BODIES = 256, BLOCKS = MAX_CELL_BODIES / 4 };

/* Four entries, one in each lane. */
typedef struct block {
    wvec min, max;
    i4 entries;
} block;

bool fc_cells_clear(fc_cell_set *set, uint32_t slot_end) {
    set->entries.count = set->ends.count = 0;
    set->any_aside = false;
    set->is_aside.count = slot_end;
    return FC_RESERVE(set->is_aside, slot_end);
}

void fc_cells_set_aside(fc_cell_set *set, uint32_t slot) {
    if (!set->any_aside) memset(set->is_aside.items, 0, set->is_aside.count);
    set->any_aside = true;
    set->is_aside.items[slot] = 1;
}

static void set_crowds_aside(fc_cell_set *set) {
    for (uint32_t cell = 0, first = 0; cell < set->ends.count; first = set->ends.items[cell++]) {
        if (set->ends.items[cell] - first <= MAX_CELL_BODIES) continue;
        for (uint32_t i = first; i < set->ends.items[cell]; i++)
            fc_cells_set_aside(set, set->entries.items[i] & FC_CELL_SLOT);
    }
}

static void drop_entries_set_aside(fc_cell_set *set) {
    uint32_t *entries = set->entries.items, kept = 0;
    for (uint32_t cell = 0, i = 0; cell < set->ends.count; cell++) {
        for (; i < set->ends.items[cell]; i++) {
            entries[kept] = entries[i];
            kept += !set->is_aside.items[entries[i] & FC_CELL_SLOT];
        }
        set->ends.items[cell] = kept;
    }
    set->entries.count = kept;
}

/* Lanes past the last entry repeat it. */
static void gather(block *blocks, const fc_aabb *bounds, const uint32_t *entries, uint32_t count) {
    for (uint32_t first = 0; first < count; first += 4, blocks++) {
        f4 low[4], high[4];
        FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
            const fc_aabb *box = &bounds[entries[fc_minu(first + lane, count - 1)] & FC_CELL_SLOT];
            low[lane] = fc_aabb_low(box);
            high[lane] = fc_aabb_high(box);
        }
        fc_aabbs_to_lanes(&blocks->min, &blocks->max, low, high);
        blocks->entries = i4_load(entries + first);
    }
}

/* Tests each entry against those before it, four at a time. */
static bool pair_within(const fc_aabb *bounds, const uint32_t *entries, uint32_t count,
                        fc_pair_sink *sink) {
    block blocks[BLOCKS];
    gather(blocks, bounds, entries, count);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t slot = entries[i] & FC_CELL_SLOT;
        wvec min = wvec_splat(bounds[slot].min), max = wvec_splat(bounds[slot].max);
        i4 carried = i4_splat((int32_t)(entries[i] ^ slot)), place = {0, 1, 2, 3};
        i4 own_place = i4_splat((int32_t)i);
        for (const block *at = blocks, *end = at + (i + 3) / 4; at < end; at++, place += 4) {
            i4 hit = ((at->entries & carried) == 0) & (place < own_place);
            FC_EACH_AXIS(k) hit &= (at->min.at[k] <= max.at[k]) & (min.at[k] <= at->max.at[k]);
            if (!fc_sink_add_lanes(sink, slot, at->entries & FC_CELL_SLOT, i4_bits(hit)))
                return false;
        }
    }
    return true;
}

static bool pair_those_aside(fc_cell_set *set, const fc_broad_input *input, fc_pair_sink *sink) {
    if (!FC_RESERVE(set->slots, input->count)) return false;
    uint32_t *slots = set->slots.items, aside = 0, rest = input->count;
    for (uint32_t i = 0; i < input->count; i++)
        slots[set->is_aside.items[input->slots[i]] ? aside++ : --rest] = input->slots[i];
    return fc_tree_pairs_between(&set->tree, slots, aside, slots + aside, input->count - aside,
                                 sink) &&
           fc_tree_pairs_within(&set->tree, slots, aside, sink);
}

bool fc_cells_find_pairs(fc_cell_set *set, const fc_broad_input *input, fc_pair_sink *sink) {
    if (!FC_RESERVE(set->entries, set->entries.count + 3)) return false; /* for whole loads */
    set_crowds_aside(set);
    if (set->any_aside) drop_entries_set_aside(set);
    for (uint32_t cell = 0, first = 0; cell < set->ends.count; first = set->ends.items[cell++]) {
        uint32_t count = set->ends.items[cell] - first;
        if (count > 1 && !pair_within(input->bounds, set->entries.items + first, count, sink))
            return false;
    }
    return !set->any_aside || pair_those_aside(set, input, sink);
}

void fc_cells_free(fc_cell_set *set) {
    FC_FREE_ALL(set->entries.items, set->ends.items, set->is_aside.items, set->slots.items);
    fc_tree_search_free(&set->tree);
}
