/* Eight neighbouring entries are each tested against the entry one place on, then two, and so on,
 * until all eight have passed their ends. So every operand is a plain load, and the only
 * unpredictable branch comes once for eight entries. */
#include "broad/sap/sap.h"

enum {
    LANES = FC_SAP_GROUP,
    /* Entries are transposed a window at a time, so that they stay in the nearest cache. A scan
     * that is longer than the window is left to the tree. */
    WINDOW = 1024,
    HIT_BATCH = 256,
    /* Work is counted in scan steps. Checking a pair costs about two, and a tree some 24 for each
     * body and 8 for each pair that it finds. */
    WORK_PER_CHECK = 2,
    TREE_WORK_PER_BODY = 24,
    TREE_WORK_PER_PAIR = 8
};

/* A window's fields: min and max by axis, then the bits of `tag` above the slot. */
enum { CARRIED = 2 * FC_DIM, FIELDS, STRIDE = WINDOW + 2 * LANES };

/* A hit is one word. The low 16 bits are the lanes that overlap in two steps of a scan, the next 7
 * say which group of eight it is, and the rest how many double steps came before. */
enum { HIT_LANES = 0xffff, GROUP_SHIFT = 16, STEP_SHIFT = 23 };

typedef struct sweep {
    int16_t fields[FIELDS * STRIDE];
    uint32_t hits[HIT_BATCH + WINDOW / 2 + 1];
    const fc_strip_entry *entries; /* of the window */
    fc_pair_sink *sink;
    bool wraps;
    uint64_t steps, checks;
} sweep;

/* `count` is a multiple of eight. What follows is made to end every scan. */
static void fill_window(sweep *s, uint32_t count) {
    int16_t *at = s->fields;
    for (const fc_strip_entry *entry = s->entries, *end = entry + count; entry < end;
         entry += LANES, at += LANES) {
        s8 rows[8];
        FC_UNROLL for (int row = 0; row < 8; row++) rows[row] = (s8)entry[row].whole;
        s8_transpose(rows);
        FC_UNROLL for (size_t f = 0; f < CARRIED; f++) s8_store(at + f * STRIDE, rows[f]);
        s8_store(at + (size_t)CARRIED * STRIDE, rows[7] >> 8);
    }
    for (size_t f = 0; f < FIELDS; f++) {
        s8_store(at + f * STRIDE, s8_splat(INT16_MAX));
        s8_store(at + f * STRIDE + LANES, s8_splat(INT16_MAX));
    }
}

/* Whether one entry ends just where the other begins, on some axis. Quantising keeps order, so two
 * that overlap without that have boxes that do. */
FC_INLINE bool only_meet(i4 one, i4 other) {
    s8 turned = (s8)((u4)other << 16 | (u4)other >> 16);
    return s8_bits((s8)one == turned) & ((1u << 2 * FC_DIM) - 1);
}

/* Hands the hits to the sink. Its exact test is two cache misses in a large world, so those that
 * are sure go without it, from the front of the lists. Each round takes one lane from every hit
 * that has any left. */
static bool report_hits(sweep *s, const uint32_t *end) {
    uint32_t a[HIT_BATCH + WINDOW / 2], b[HIT_BATCH + WINDOW / 2];
    const fc_strip_entry *entries = s->entries;
    while (end > s->hits) {
        uint32_t *kept = s->hits, count = (uint32_t)(end - s->hits), sure = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t hit = s->hits[i], lane = fc_lowest_bit(hit);
            uint32_t first = (hit >> GROUP_SHIFT) % (WINDOW / LANES) * LANES + lane % LANES;
            uint32_t second = first + 1 + 2 * (hit >> STEP_SHIFT) + lane / LANES;
            bool is_sure = !only_meet(entries[first].whole, entries[second].whole);
            uint32_t at = is_sure ? sure : count - 1 - (i - sure);
            sure += is_sure;
            a[at] = entries[first].tag & FC_ENTRY_SLOT;
            b[at] = entries[second].tag & FC_ENTRY_SLOT;
            *kept = hit &= hit - 1;
            kept += (hit & HIT_LANES) != 0;
        }
        s->checks += count;
        s->sink->test_bounds = s->wraps;
        if (!fc_sink_take(s->sink, a, b, sure)) return false;
        s->sink->test_bounds = true;
        if (!fc_sink_take(s->sink, a + sure, b + sure, count - sure)) return false;
        end = kept;
    }
    return true;
}

/* Sign bits mark the lanes whose entries are no pair, and in `passed`, those whose scan has ended.
 * Differences wrap as the coordinates do, so this works anywhere in space. */
FC_INLINE s8 test_step(const w8 own[FIELDS], const int16_t *other, w8 *passed) {
    *passed |= own[1] - (w8)s8_load(other);
    w8 apart = *passed | -(own[CARRIED] & (w8)s8_load(other + (size_t)CARRIED * STRIDE));
    FC_UNROLL for (size_t min = 2; min < CARRIED; min += 2) {
        apart |= own[min + 1] - (w8)s8_load(other + min * STRIDE);
        apart |= (w8)s8_load(other + (min + 1) * STRIDE) - own[min];
    }
    return (s8)apart;
}

/* Tests eight entries against all that they reach, appending hits at *out. Returns the steps. */
FC_INLINE uint32_t scan_group(const sweep *s, uint32_t first, uint32_t **out) {
    const int16_t *at = s->fields + first;
    w8 own[FIELDS], passed = {0};
    FC_UNROLL for (size_t f = 0; f < FIELDS; f++) own[f] = (w8)s8_load(at + f * STRIDE);
    uint32_t name = first / LANES << GROUP_SHIFT | HIT_LANES;
    do {
        s8 near = test_step(own, at + 1, &passed), far = test_step(own, at + 2, &passed);
        uint32_t apart = s8_bits_of_two(near, far);
        **out = name ^ apart;
        *out += apart != HIT_LANES;
        name += 1u << STEP_SHIFT;
        at += 2;
    } while (s8_bits_of_two((s8)passed, (s8)passed) != HIT_LANES);
    return (uint32_t)(at - s->fields) - first;
}

/* Scans the groups of the first `wanted` entries, or until one may reach past the window, and
 * returns how many entries are done. */
static uint32_t sweep_window(sweep *s, uint32_t entries_left, uint32_t wanted) {
    uint32_t count = fc_minu((entries_left + LANES - 1) / LANES * LANES, WINDOW);
    uint32_t horizon = entries_left > WINDOW ? WINDOW - LANES : UINT32_MAX;
    uint32_t *end = s->hits, first = 0, total_steps = 0;
    fill_window(s, count);
    for (uint32_t stop = fc_minu(count, wanted); first < stop; first += LANES) {
        uint32_t *out = end, steps = scan_group(s, first, &out);
        if (first + steps > horizon) break;
        total_steps += steps;
        end = out;
        if (end < s->hits + HIT_BATCH) continue;
        if (!report_hits(s, end)) return 0;
        end = s->hits;
    }
    s->steps += total_steps;
    return report_hits(s, end) ? first : 0;
}

bool fc_sap_beats_tree(const fc_strip_set *set, uint64_t work, uint32_t pairs) {
    return work <=
           (uint64_t)TREE_WORK_PER_BODY * set->entries.count + (uint64_t)TREE_WORK_PER_PAIR * pairs;
}

bool fc_sap_sweep(const fc_strip_set *set, uint32_t first, uint32_t end, uint64_t *work,
                  fc_pair_sink *sink) {
    sweep s; /* an initialiser would clear the window too */
    s.sink = sink;
    s.wraps = set->wraps;
    bool going = true;
    while (going && first < end) {
        s.entries = set->entries.items + first;
        s.steps = s.checks = 0;
        uint32_t done = sweep_window(&s, set->entries.count - first, end - first);
        *work += s.steps + WORK_PER_CHECK * s.checks;
        going = done > 0 && fc_sap_beats_tree(set, *work, sink->pairs->count);
        first += done;
    }
    sink->test_bounds = false;
    return going;
}

bool fc_sap_find_pairs(const fc_strip_set *set, fc_pair_sink *sink) {
    uint64_t work = 0;
    if (set->wraps) fc_sink_fetch_bounds(sink, set->entries.count);
    return fc_sap_sweep(set, 0, set->entries.count, &work, sink);
}
