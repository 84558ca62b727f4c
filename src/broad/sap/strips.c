/* A counting sort along the sweep, then a stable scatter into strips. No branch depends on where a
 * body lies. */
#include "broad/sap/strips.h"

#include "base/cache.h"
#include "base/sort.h"

enum { CORNERS = 1 << (FC_DIM - 1) };

/* All of 16 bits, but for a strip at each end. */
#define LONGEST_WITHOUT_WRAP ((float)((1 << 16) - (2 << FC_STRIP_BITS)))

/* What turns an entry's coordinates into the byte offsets of its strips' counters. */
typedef struct strip_layout {
    s8 masks, strides;
} strip_layout;

static strip_layout layout_of(const fc_sap_plan *plan) {
    uint32_t row_bytes = plan->strips[0] * sizeof(uint32_t);
    return (strip_layout){
        (s8)i4_splat((int32_t)((plan->strips[0] - 1) | (plan->strips[1] - 1) << 16)),
        (s8)i4_splat((int32_t)(sizeof(uint32_t) | row_bytes << 16))};
}

FC_INLINE void find_counters(uint32_t *counter[4], uint32_t *counters, const fc_strip_entry *entry,
                             strip_layout layout) {
#if FC_DIM == 3
    s8 strips = (s8)((w8)entry->whole >> FC_STRIP_BITS);
    s8 corners = S8_SHUFFLE(strips, strips, 2, 4, 3, 4, 2, 5, 3, 5);
    i4 offsets = s8_dot_pairs(corners & layout.masks, layout.strides);
    FC_UNROLL for (int i = 0; i < 4; i++) counter[i] = (uint32_t *)((char *)counters + offsets[i]);
#else
    uint32_t across, mask = (uint32_t)((i4)layout.masks)[0];
    memcpy(&across, &entry->axis[1], sizeof across);
    counter[0] = counters + (across >> FC_STRIP_BITS & mask);
    counter[1] = counters + (across >> (16 + FC_STRIP_BITS) & mask);
#endif
}

/* Adds one to the counter of each corner's strip, and gives what it was. All are read before any
 * is written, so a strip that holds several corners counts once. */
FC_INLINE void take_places(uint32_t place[4], uint32_t *counters, const fc_strip_entry *entry,
                           strip_layout layout) {
    uint32_t *counter[4];
    find_counters(counter, counters, entry, layout);
    FC_UNROLL for (int i = 0; i < CORNERS; i++) place[i] = *counter[i];
    FC_UNROLL for (int i = 0; i < CORNERS; i++) counter[i][0] = place[i] + 1;
}

/* Makes an entry for each body that fits, in set->entries, and lists the others. */
static void quantise(fc_strip_set *set, const fc_sap_plan *plan, const fc_broad_input *input) {
    const fc_aabb *bounds = input->bounds;
    fc_sap_plan p = *plan;
    fc_strip_entry *out = set->entries.items;
    uint32_t *oversized = set->oversized.items;
    f4 lowest = p.high, highest = p.low;
    for (const uint32_t *at = input->slots, *end = at + input->count; at < end; at++) {
        uint32_t slot = *at;
        f4 low = f4_clamp((fc_aabb_low(&bounds[slot]) - p.origin) * p.scale, p.low, p.high);
        f4 high = f4_clamp((fc_aabb_high(&bounds[slot]) - p.origin) * p.scale, p.low, p.high);
        s8 both = S8_SHUFFLE(f4_round(low), (u4)f4_round(high) << 16, 0, 9, 2, 11, 4, 13, 6, 15);
        i4 entry = i4_permute((i4)both, p.permutation);
        entry[3] = (int32_t)slot;
        out->whole = entry;
        lowest = f4_min(lowest, low);
        highest = f4_max(highest, low);
        if (__builtin_expect(i4_bits(high - low > p.longest), 0))
            *oversized++ = slot;
        else
            out++;
    }
    set->wraps = i4_any(highest - lowest > LONGEST_WITHOUT_WRAP);
    set->oversized.count = (uint32_t)(oversized - set->oversized.items);
}

static void count_entries(const fc_strip_set *set, uint32_t count, strip_layout layout) {
    uint32_t *steps = set->step_places.items, *strips = set->ends.items, unused[4];
    for (const fc_strip_entry *at = set->entries.items, *end = at + count; at < end; at++) {
        uint32_t step = (uint16_t)at->axis[0].min;
        take_places(unused, strips, at, layout);
        steps[step]++;
    }
}

static void sort_into_spare(const fc_strip_set *set, uint32_t count) {
    uint32_t *places = set->step_places.items;
    fc_strip_entry *sorted = set->spare.items;
    fc_prefetch_all(sorted, count * sizeof *sorted, count);
    for (const fc_strip_entry *at = set->entries.items, *end = at + count; at < end; at++) {
        i4 entry = at->whole;
        sorted[places[(uint16_t)at->axis[0].min]++].whole = entry;
    }
}

static void scatter(const fc_strip_set *set, uint32_t count, strip_layout layout) {
    uint32_t *places = set->ends.items;
    fc_strip_entry *entries = set->entries.items;
    fc_prefetch_all(entries, set->entries.count * sizeof *entries, count);
    for (const fc_strip_entry *at = set->spare.items, *end = at + count; at < end; at++) {
        i4 entry = at->whole;
        uint32_t place[4];
        take_places(place, places, at, layout);
        /* Where corners share a strip, the one written last has the right bits. */
        FC_UNROLL for (int i = CORNERS - 1; i >= 0; i--) {
            entries[place[i]].whole = entry | (i4){0, 0, 0, i << 24};
        }
    }
}

static void close_strips(const fc_strip_set *set) {
    fc_strip_entry closing = {.axis = {{INT16_MAX, -1}}};
    for (uint32_t i = 0; i < set->ends.count; i++) set->entries.items[set->ends.items[i]] = closing;
    for (uint32_t i = 0; i < FC_STRIP_PADDING; i++)
        set->entries.items[set->entries.count + i] = closing;
}

bool fc_strips_fill(fc_strip_set *set, const fc_sap_plan *plan, const fc_broad_input *input) {
    uint32_t strips = plan->strips[0] * plan->strips[1];
    strip_layout layout = layout_of(plan);
    /* The plan varies from frame to frame, so there is room for any plan for this many bodies. */
    if (!FC_RESERVE(set->entries, input->count) || !FC_RESERVE(set->spare, input->count) ||
        !FC_RESERVE(set->ends, fc_most_strips(input->count)) ||
        !FC_RESERVE(set->step_places, fc_most_steps(input->count)) ||
        !FC_RESERVE(set->oversized, input->count))
        return false;

    quantise(set, plan, input);
    uint32_t count = input->count - set->oversized.count;
    set->ends.count = strips;
    memset(set->ends.items, 0, strips * sizeof(uint32_t));
    memset(set->step_places.items, 0, plan->steps * sizeof(uint32_t));
    count_entries(set, count, layout);
    fc_counts_to_places(set->step_places.items, plan->steps, 0);
    sort_into_spare(set, count);

    set->entries.count = fc_counts_to_places(set->ends.items, strips, 1);
    if (!FC_RESERVE(set->entries, set->entries.count + FC_STRIP_PADDING)) return false;
    scatter(set, count, layout);
    close_strips(set);
    return true;
}

void fc_strips_free(fc_strip_set *set) {
    FC_FREE_ALL(set->entries.items, set->ends.items, set->oversized.items, set->spare.items,
                set->step_places.items);
}
