/* The manifolds that the pair cache will keep, and the bodies that are as it last saw them. */
#include "snapshot/record.h"

/* Lists the manifolds whose bodies are both as they were, in the order of their pairs. */
static bool list_kept(const fc_saving *s) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    const fc_manifold_list *all = &s->world.pipeline->cache.manifolds;
    fc_sort_list *order = &scratch->order;
    uint32_t bits = fc_bits_below(s->world.scene->end), still = 0;
    for (uint32_t i = 0; i < scratch->slots.count; i++) {
        uint32_t marks = scratch->marks.items[scratch->slots.items[i]];
        still += (marks & FC_MARK_CURRENT) && (marks & FC_MARK_MOVING);
    }
    order->count = 0;
    for (uint32_t i = 0; still && i < all->count;
         i++) { /* every pair has a body that is not static */
        const fc_manifold *m = all->items + i;
        if (!(fc_marks_of(scratch, m->a) & fc_marks_of(scratch, m->b) & FC_MARK_CURRENT)) continue;
        if (!FC_PUSH(*order, (fc_sort_item){fc_short_pair_key(m->a, m->b, bits), i})) return false;
    }
    if (!fc_sort(order, &scratch->spare, 2 * bits) || !FC_RESERVE(scratch->kept, order->count))
        return false;
    scratch->kept.count = order->count;
    for (uint32_t i = 0; i < order->count; i++) scratch->kept.items[i] = order->items[i].value;
    return true;
}

bool fc_save_manifolds(fc_saving *s) {
    const fc_snapshot_scratch *scratch = s->world.scratch;
    const fc_pair_cache *cache = &s->world.pipeline->cache;
    const uint32_t *slots = scratch->slots.items, bodies = scratch->slots.count;
    fc_writer *out = &s->out;
    if (!list_kept(s) ||
        !fc_begin_section(out, FC_SECTION_MANIFOLDS,
                          2 + 2 * bodies + FC_MOST_RECORD_WORDS * (uint64_t)scratch->kept.count))
        return false;
    uint8_t *is_current = fc_put_bytes(out, bodies);
    uint32_t *margins = fc_begin_column(out);
    for (uint32_t i = 0; i < bodies; i++) {
        is_current[i] = (scratch->marks.items[slots[i]] & FC_MARK_CURRENT) != 0;
        fc_put_float(out, is_current[i] && cache->margins.count ? cache->margins.items[slots[i]]
                                                                : s->world.scene->padding);
    }
    fc_end_column(out, margins, 1);
    fc_put(out, scratch->kept.count);
    const fc_contacts result = s->world.pipeline->contacts;
    fc_cursor at = {0};
    for (uint32_t i = 0; i < scratch->kept.count; i++) {
        const fc_manifold *m = cache->manifolds.items + scratch->kept.items[i];
        if (!fc_refer_to_result(out, &at, &result, m, 0)) out->at = fc_put_in_full(out->at, m, 0);
    }
    fc_end_section(out);
    return true;
}

fc_status fc_check_manifolds(fc_restoring *r) {
    fc_snapshot_scratch *scratch = r->world.scratch;
    fc_pair_cache *cache = &r->world.pipeline->cache;
    scratch->manifolds.count = 0;
    if (!fc_has_section(r, FC_SECTION_MANIFOLDS)) return FC_OK;
    fc_reader in = r->sections[FC_SECTION_MANIFOLDS];
    r->is_current = fc_take_bytes(&in, scratch->slots.count);
    r->found_margin = fc_take_floats(&in, 1, scratch->slots.count, 0, FC_MARGIN_BOUND);
    uint32_t count = fc_take_count(&in, 1);
    FC_TRY(fc_check_pair_count(r, count));
    FC_TRY(fc_room(FC_RESERVE(scratch->manifolds, count)));
    fc_record_reader from = fc_read_records(r, in);
    uint32_t i = 0, forces = 0;
    for (uint64_t last = 0; i < count; i++) {
        fc_manifold *m = from.cached.items + i;
        if (!fc_take_manifold(m, &forces, &from) || forces || fc_key_of(m) < last) break;
        if (fc_is_detail(m) && !(fc_key_of(m) == last && m[-1].point_count)) break;
        last = fc_key_of(m);
    }
    in = from.in;
    fc_expect(&in, i == count);
    FC_TRY(fc_verdict_on(r, &in));
    scratch->manifolds.count = count;
    return fc_room(FC_RESERVE(cache->manifolds, count) &&
                   FC_RESERVE(cache->margins, r->slot_count));
}

/* Stamps each body as current or stale. Without the section all are stale. */
static void stamp_bodies(const fc_restoring *r) {
    fc_scene *scene = r->world.scene;
    fc_pair_cache *cache = &r->world.pipeline->cache;
    const fc_index_list *slots = &r->world.scratch->slots;
    uint64_t tick = cache->tick = cache->last_axis_tick = scene->last_change = fc_scene_tick(scene);
    bool has_margins = false;
    for (uint32_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i];
        if (r->is_current && r->is_current[i]) {
            scene->stamp[slot] = tick;
            cache->margins.items[slot] = fc_stored_float(&r->found_margin, i);
            has_margins |= cache->margins.items[slot] != scene->padding;
        } else {
            fc_scene_touch(scene, slot);
        }
    }
    cache->margins.count = has_margins ? scene->end : 0;
}

/* Of bytes that were saved, this holds for every manifold. */
static bool may_keep(const fc_restoring *r, const fc_manifold *m) {
    const fc_scene *scene = r->world.scene;
    uint64_t tick = r->world.pipeline->cache.tick;
    return fc_takes_part(scene, m->a) && fc_takes_part(scene, m->b) && scene->stamp[m->a] <= tick &&
           scene->stamp[m->b] <= tick && fc_may_pair(scene, m->a, m->b) &&
           !(fc_is_level(scene->bodies[m->a].shape) && fc_is_level(scene->bodies[m->b].shape));
}

void fc_apply_manifolds(const fc_restoring *r) {
    const fc_manifold_list *stored = &r->world.scratch->manifolds;
    fc_manifold_list *kept = &r->world.pipeline->cache.manifolds;
    stamp_bodies(r);
    kept->count = 0;
    for (uint32_t i = 0; i < stored->count; i++) {
        if (may_keep(r, stored->items + i)) kept->items[kept->count++] = stored->items[i];
    }
}
