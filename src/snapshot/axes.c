/* The axes that searches start from: the pair cache's, and those that a failed frame has found for
 * its next try. */
#include "snapshot/sections.h"

#define AXIS_WORDS (2 + FC_DIM)

static bool is_zero(const fc_vec *axis) {
    uint32_t bits = 0;
    FC_EACH_AXIS(k) bits |= fc_bits_of_float(axis->raw[k]);
    return !bits;
}

/* Of two for one pair the later counts, and a zero axis is as good as none. */
static bool put_axes(fc_saving *s, const fc_axis_list *axes) {
    fc_sort_list *order = &s->world.scratch->order;
    if (!FC_RESERVE(*order, axes->count)) return false;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < axes->count; i++)
        slots |= axes->items[i].pair.a | axes->items[i].pair.b;
    uint32_t bits = fc_bits_below(slots + 1);
    order->count = axes->count;
    for (uint32_t i = 0; i < axes->count; i++) {
        fc_pair pair = axes->items[i].pair;
        order->items[i] = (fc_sort_item){fc_short_pair_key(pair.a, pair.b, bits), i};
    }
    if (!fc_sort(order, &s->world.scratch->spare, 2 * bits)) return false;
    uint32_t *count = s->out.at;
    fc_put(&s->out, 0);
    for (uint32_t i = 0; i < order->count; i++) {
        const fc_axis_entry *entry = axes->items + order->items[i].value;
        bool is_last = i + 1 == order->count || order->items[i + 1].key != order->items[i].key;
        if (!is_last || is_zero(&entry->axis)) continue;
        fc_put(&s->out, entry->pair.a);
        fc_put(&s->out, entry->pair.b);
        fc_put_words(&s->out, entry->axis.raw, FC_DIM);
        ++*count;
    }
    return true;
}

bool fc_save_axes(fc_saving *s) {
    const fc_axis_list *kept = &s->world.pipeline->cache.axes.entries,
                       *found = &s->world.pipeline->narrow.axes;
    uint64_t most = 2 + AXIS_WORDS * ((uint64_t)kept->count + found->count);
    if (!fc_begin_section(&s->out, FC_SECTION_AXES, most) || !put_axes(s, kept) ||
        !put_axes(s, found))
        return false;
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_axes(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_AXES];
    for (int list = 0; list < 2; list++) {
        r->axes[list] = fc_take_list(&in, AXIS_WORDS);
        uint64_t last = 0;
        for (size_t i = 0; i < r->axes[list].count; i++) {
            const uint32_t *record = r->axes[list].words + AXIS_WORDS * i;
            uint64_t key = fc_pair_key(record[0], record[1]);
            fc_expect(&in, key > last && (record[0] | record[1]) < FC_MAX_CAPACITY &&
                               fc_floats_lie_within(record + 2, FC_DIM, -FLT_MAX, FLT_MAX));
            last = key;
        }
    }
    FC_TRY(fc_verdict_on(r, &in));
    fc_pipeline *pipeline = r->world.pipeline;
    /* The two lists trade their memory. */
    fc_axis_list longer = {.count = fc_maxu(r->axes[0].count, r->axes[1].count)};
    if (longer.count == 0) return FC_OK;
    FC_TRY(fc_check_pair_count(r, longer.count));
    return fc_room(FC_RESERVE(pipeline->cache.axes.entries, longer.count) &&
                   FC_RESERVE(pipeline->narrow.axes, longer.count) &&
                   fc_axis_cache_reserve(&pipeline->cache.axes, &longer));
}

static void unpack_axes(fc_axis_list *axes, fc_stored_list stored) {
    axes->count = stored.count;
    for (size_t i = 0; i < stored.count; i++) {
        const uint32_t *record = stored.words + AXIS_WORDS * i;
        axes->items[i] = (fc_axis_entry){fc_stored_vec(record + 2), {record[0], record[1]}};
    }
}

void fc_apply_axes(const fc_restoring *r) {
    fc_pipeline *pipeline = r->world.pipeline;
    unpack_axes(&pipeline->narrow.axes, r->axes[0]);
    fc_axis_cache_replace(&pipeline->cache.axes, &pipeline->narrow.axes);
    unpack_axes(&pipeline->narrow.axes, r->axes[1]);
}
