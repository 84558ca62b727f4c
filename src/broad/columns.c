/* A counting sort along the sweep, then a stable scatter into columns. No branch depends on where a
 * body lies. */
#include "broad/columns.h"

enum { CORNERS = 1 << (FC_DIM - 1) };

typedef struct column_masks {
    uint32_t first, second, row;
} column_masks;

/* The columns of a body's corners, which are often the same one. */
FC_INLINE void corner_columns(uint32_t column[4], const fc_column_entry *entry, column_masks mask) {
    const uint8_t *high_bytes = entry->bytes + 1;
    FC_UNROLL for (int i = 0; i < CORNERS; i++) {
        column[i] = high_bytes[4 + 2 * (i & 1)] & mask.first;
        if (FC_DIM == 3) column[i] += (high_bytes[8 + (i & 2)] & mask.second) * mask.row;
    }
}

/* Adds one to each column's counter, and gives what it was. All are read before any is written, so
 * a column that is named twice counts once. */
FC_INLINE void take_places(uint32_t place[4], uint32_t *counters, const fc_column_entry *entry,
                           column_masks mask) {
    uint32_t column[4];
    corner_columns(column, entry, mask);
    FC_UNROLL for (int i = 0; i < CORNERS; i++) place[i] = counters[column[i]];
    FC_UNROLL for (int i = 0; i < CORNERS; i++) counters[column[i]] = place[i] + 1;
}

/* Makes an entry for each body that fits, in set->entries. */
static bool quantise(fc_column_set *set, const fc_sweep_plan *plan, const fc_broad_input *input) {
    const fc_box *bounds = input->bounds;
    f4 origin = plan->origin, scale = plan->scale, low = plan->low, high = plan->high;
    i4 lanes = {0, 1, 2, 3}, order = (lanes + (int32_t)plan->axis) % FC_DIM;
    i4 permutation = i4_permutation(order);
    i4 widest = i4_select((lanes < FC_DIM) & (lanes != (int32_t)plan->axis), i4_splat(1),
                          i4_splat(INT32_MAX));
    fc_column_entry *out = set->entries.items;
    for (const uint32_t *at = input->slots, *end = at + input->count; at < end; at++) {
        uint32_t slot = *at;
        i4 min = f4_round(f4_clamp((fc_box_low(&bounds[slot]) - origin) * scale, low, high));
        i4 max = f4_round(f4_clamp((fc_box_high(&bounds[slot]) - origin) * scale, low, high));
        if (i4_any((max >> FC_COLUMN_BITS) - (min >> FC_COLUMN_BITS) > widest)) {
            if (!FC_PUSH(set->oversized, slot)) return false;
            continue;
        }
        i4 entry = i4_permute((min & 0xffff) | (i4)((u4)max << 16), permutation);
        entry[3] = (int32_t)slot;
        (out++)->whole = entry;
    }
    return true;
}

/* Turns counts into first places, with `gap` free after each. Returns the end. */
static uint32_t lay_out(uint32_t *counts, uint32_t length, uint32_t gap) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t count = counts[i];
        counts[i] = sum;
        sum += count + gap;
    }
    return sum;
}

static void count_entries(const fc_column_set *set, uint32_t count, column_masks mask) {
    uint32_t *steps = set->step_places.items, *columns = set->ends.items, unused[4];
    for (const fc_column_entry *at = set->entries.items, *end = at + count; at < end; at++) {
        uint32_t step = (uint16_t)at->axis[0].min;
        take_places(unused, columns, at, mask);
        steps[step]++;
    }
}

static void sort_into_spare(const fc_column_set *set, uint32_t count) {
    uint32_t *places = set->step_places.items;
    fc_column_entry *sorted = set->spare.items;
    for (const fc_column_entry *at = set->entries.items, *end = at + count; at < end; at++) {
        i4 entry = at->whole;
        sorted[places[(uint16_t)at->axis[0].min]++].whole = entry;
    }
}

static void scatter(const fc_column_set *set, uint32_t count, column_masks mask) {
    uint32_t *places = set->ends.items;
    fc_column_entry *entries = set->entries.items;
    for (const fc_column_entry *at = set->spare.items, *end = at + count; at < end; at++) {
        i4 entry = at->whole;
        uint32_t place[4];
        take_places(place, places, at, mask);
        /* Where corners share a column, the one written last has the right bits. */
        FC_UNROLL for (int i = CORNERS - 1; i >= 0; i--) entries[place[i]].whole =
            entry | (i4){0, 0, 0, i << 24};
    }
}

static void close_columns(const fc_column_set *set) {
    fc_column_entry closing = {.axis = {{INT16_MAX, -1}}};
    for (uint32_t i = 0; i < set->ends.count; i++) set->entries.items[set->ends.items[i]] = closing;
    for (uint32_t i = 0; i < FC_COLUMN_PADDING; i++)
        set->entries.items[set->entries.count + i] = closing;
}

bool fc_columns_fill(fc_column_set *set, const fc_sweep_plan *plan, const fc_broad_input *input) {
    uint32_t columns = plan->columns[0] * plan->columns[1];
    column_masks mask = {plan->columns[0] - 1, plan->columns[1] - 1, plan->columns[0]};
    set->oversized.count = 0;
    if (!FC_RESERVE(set->entries, input->count) || !FC_RESERVE(set->spare, input->count) ||
        !FC_RESERVE(set->ends, columns) || !FC_RESERVE(set->step_places, plan->steps) ||
        !quantise(set, plan, input))
        return false;

    uint32_t count = input->count - set->oversized.count;
    set->ends.count = columns;
    memset(set->ends.items, 0, columns * sizeof(uint32_t));
    memset(set->step_places.items, 0, plan->steps * sizeof(uint32_t));
    count_entries(set, count, mask);
    lay_out(set->step_places.items, plan->steps, 0);
    sort_into_spare(set, count);

    set->entries.count = lay_out(set->ends.items, columns, 1);
    if (!FC_RESERVE(set->entries, set->entries.count + FC_COLUMN_PADDING)) return false;
    scatter(set, count, mask);
    close_columns(set);
    return true;
}

void fc_columns_free(fc_column_set *set) {
    fc_free(set->entries.items);
    fc_free(set->ends.items);
    fc_free(set->oversized.items);
    fc_free(set->spare.items);
    fc_free(set->step_places.items);
}
