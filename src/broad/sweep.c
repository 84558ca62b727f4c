/* Eight neighbouring entries are each tested against the entry one place on, then two, and so on,
 * until all eight have passed their ends. So every operand is a plain load, and the only
 * unpredictable branch comes once for eight entries. */
#include "broad/sweep.h"

enum {
    LANES = 8,
    STRETCH = 1024, /* entries transposed at a time, so that they stay in the nearest cache */
    HIT_BATCH = 128,
    /* Work is counted in scan steps. Checking a pair costs about two, and a tree some 24 for each
     * body and 8 for each pair that it finds. */
    WORK_PER_CHECK = 2,
    TREE_WORK_PER_BODY = 24,
    TREE_WORK_PER_PAIR = 8
};

/* The fields of a stretch of entries, an array each: min and max by axis, then the bits of `tag`
 * above the slot. */
enum { CARRIED = 2 * FC_DIM, FIELDS };

/* Lane i says whether entries first + i and second + i overlap. */
typedef struct hit {
    uint32_t lanes, first, second;
} hit;

typedef struct sweep {
    fc_pair_sink *sink;
    const fc_column_entry *entries; /* of the stretch */
    int16_t *fields;
    uint32_t stride; /* from one field's array to the next */
    uint32_t hit_count;
    uint64_t steps, checks, allowance;
    bool gave_up;
    hit hits[HIT_BATCH + 1];
} sweep;

static void transpose(const sweep *s) {
    int16_t *fields = s->fields;
    size_t stride = s->stride;
    const fc_column_entry *entry = s->entries;
    for (size_t i = 0; i < stride; i += LANES, entry += LANES) {
        s8 rows[8];
        FC_UNROLL for (int row = 0; row < 8; row++) rows[row] = (s8)entry[row].whole;
        s8_transpose(rows);
        FC_UNROLL for (int f = 0; f < CARRIED; f++) s8_store(fields + f * stride + i, rows[f]);
        s8_store(fields + CARRIED * stride + i, rows[7] >> 8);
    }
}

/* Hands the hits to the sink. Each round takes one lane from every hit that has any left. */
static bool report_hits(sweep *s) {
    uint32_t a[LANES * HIT_BATCH], b[LANES * HIT_BATCH], count = 0;
    const fc_column_entry *entries = s->entries;
    for (hit *end = s->hits + s->hit_count; end > s->hits;) {
        hit *kept = s->hits;
        for (const hit *at = s->hits; at < end; at++) {
            hit next = *at;
            uint32_t lane = fc_lowest_bit(next.lanes);
            a[count] = entries[next.first + lane].tag & FC_ENTRY_SLOT;
            b[count++] = entries[next.second + lane].tag & FC_ENTRY_SLOT;
            next.lanes &= next.lanes - 1;
            *kept = next;
            kept += next.lanes != 0;
        }
        end = kept;
    }
    s->hit_count = 0;
    s->checks += count;
    return fc_sink_take(s->sink, a, b, count);
}

static bool is_wasteful(sweep *s) {
    uint64_t allowed = s->allowance + (uint64_t)TREE_WORK_PER_PAIR * s->sink->pairs->count;
    s->gave_up = s->steps + WORK_PER_CHECK * s->checks > allowed;
    return s->gave_up;
}

/* Tests eight entries against all that they reach. A test fails by leaving a sign bit; differences
 * wrap as the coordinates do, so that works anywhere in space. */
FC_INLINE bool scan_group(sweep *s, uint32_t first) {
    size_t stride = s->stride;
    const int16_t *at = s->fields + first;
    w8 own[FIELDS], passed = {0};
    FC_UNROLL for (int f = 0; f < FIELDS; f++) own[f] = (w8)s8_load(at + f * stride);
    hit *out = s->hits + s->hit_count;
    uint32_t second = first;
    for (;;) {
        at++;
        passed |= own[1] - (w8)s8_load(at);
        if (s8_bits((s8)passed) == 0xff) break;
        w8 apart = passed | -(own[CARRIED] & (w8)s8_load(at + CARRIED * stride));
        FC_UNROLL for (int min = 2; min < CARRIED; min += 2) {
            apart |= own[min + 1] - (w8)s8_load(at + min * stride);
            apart |= (w8)s8_load(at + (min + 1) * stride) - own[min];
        }
        uint32_t lanes = s8_bits((s8)apart) ^ 0xff;
        *out = (hit){lanes, first, ++second};
        out += lanes != 0;
        if (__builtin_expect(out == s->hits + HIT_BATCH, 0)) {
            s->hit_count = HIT_BATCH;
            if (!report_hits(s)) return false;
            out = s->hits;
        }
    }
    s->hit_count = (uint32_t)(out - s->hits);
    s->steps += second - first;
    return second - first < TREE_WORK_PER_BODY || !is_wasteful(s);
}

static bool sweep_stretch(sweep *s, fc_column_set *set, uint32_t first, uint32_t end) {
    uint32_t count = end - first;
    s->entries = set->entries.items + first;
    s->stride = (count + 2 * LANES - 1) / LANES * LANES;
    if (!FC_RESERVE(set->spare, s->stride)) return false;
    s->fields = (int16_t *)set->spare.items;
    transpose(s);
    /* What follows belongs to the next stretch: it must neither reach nor be reached. */
    s8_store(s->fields + count, s8_splat(INT16_MAX));
    s8_store(s->fields + s->stride + count, s8_splat(-1));
    for (uint32_t i = 0; i < count; i += LANES)
        if (!scan_group(s, i)) return false;
    return report_hits(s) && !is_wasteful(s);
}

bool fc_sweep_columns(fc_column_set *set, fc_pair_sink *sink, fc_sweep_result *result) {
    sweep s = {.sink = sink, .allowance = (uint64_t)TREE_WORK_PER_BODY * set->entries.count};
    bool going = true;
    sink->test_bounds = true;
    for (uint32_t column = 0, first = 0; going && column < set->ends.count; column++) {
        uint32_t end = set->ends.items[column] + 1;
        if (end - first < STRETCH && column + 1 < set->ends.count) continue;
        going = sweep_stretch(&s, set, first, end);
        first = end;
    }
    sink->test_bounds = false;
    *result = (fc_sweep_result){s.gave_up, (float)s.steps * LANES / (float)set->entries.count};
    return going || s.gave_up;
}
