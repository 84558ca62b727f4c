#include "ccd/impacts.h"

#include <float.h>

#include "base/pair.h"
#include "base/threads.h"
#include "narrow/convex.h"

/* Points within this many tolerances of touching are reported: a sweep stops just short. */
#define CLIP_TOLERANCES 2

static fc_manifold describe(const fc_meeting *meeting) {
    fc_manifold m = {0};
    const fc_body *a = &meeting->body, *b = &meeting->other;
    if (meeting->is_solid) {
        float margin = CLIP_TOLERANCES * fc_tolerance(a->size, b->size) +
                       FLT_EPSILON * (fc_length(a->position) + fc_length(b->position));
        if (!fc_is_convex(a->shape) || !fc_is_convex(b->shape) ||
            !fc_clip_convex(&m, a, b, meeting->normal, margin)) {
            m.points[0].position = meeting->point;
            m.point_count = 1;
        }
        m.normal = meeting->normal;
        m.depth = 0;
        for (fc_point *point = m.points; point < m.points + m.point_count; point++) {
            point->position = dvec_round(dvec_add(meeting->origin, dvec_from(point->position)));
            point->depth = 0;
        }
    }
    fc_manifold_name(&m, meeting->slot, meeting->other_slot);
    m.normal = fc_plain_zeros(m.normal);
    m.part_a = m.a == meeting->slot ? meeting->part : meeting->other_part;
    m.part_b = m.a == meeting->slot ? meeting->other_part : meeting->part;
    return m;
}

fc_status fc_impacts_add(fc_impacts *hits, const fc_meeting *meeting, float time, float impulse,
                         uint32_t max_pairs) {
    if (hits->list.count >= max_pairs) return FC_TOO_MANY_PAIRS;
    fc_impact hit = {describe(meeting), time, impulse, meeting->is_core};
    return FC_PUSH(hits->list, hit) ? FC_OK : FC_OUT_OF_MEMORY;
}

bool fc_impacts_take(fc_impacts *hits, const fc_impacts *more, uint32_t max_pairs) {
    return hits->list.count + more->list.count <= max_pairs && FC_APPEND(hits->list, more->list);
}

static bool list_hits(fc_impacts *hits, uint32_t first) {
    if (!FC_RESERVE(hits->order, hits->list.count)) return false;
    hits->order.count = 0;
    for (uint32_t i = first; i < hits->list.count; i++) {
        if (hits->list.items[i].time >= 0) hits->order.items[hits->order.count++].value = i;
    }
    return true;
}

static bool sort_by_pair(fc_impacts *hits, uint32_t slot_end) {
    uint32_t bits = fc_bits_below(slot_end);
    for (uint32_t i = 0; i < hits->order.count; i++) {
        const fc_manifold *m = &hits->list.items[hits->order.items[i].value].manifold;
        hits->order.items[i].key = fc_short_pair_key(m->a, m->b, bits);
    }
    return fc_sort(&hits->order, &hits->spare, 2 * bits);
}

static bool sort_by_time(fc_impacts *hits) {
    for (uint32_t i = 0; i < hits->order.count; i++) {
        float time = hits->list.items[hits->order.items[i].value].time;
        hits->order.items[i].key = fc_bits_of_float(fabsf(time));
    }
    return fc_sort(&hits->order, &hits->spare, 31);
}

bool fc_impacts_sort_by_time(fc_impacts *hits, uint32_t first, uint32_t slot_end) {
    return list_hits(hits, first) && sort_by_pair(hits, slot_end) && sort_by_time(hits);
}

/* The entry for the pair whose hits begin at *next in `order`, which it moves past them. */
static fc_report_entry take_pair(const fc_impacts *hits, uint32_t *next) {
    const fc_sort_item *item = hits->order.items + *next;
    const fc_impact *first = hits->list.items + item->value;
    fc_report_entry entry = {.key = fc_pair_key(first->manifold.a, first->manifold.b),
                             .manifold = &first->manifold,
                             .time = first->time};
    for (; *next < hits->order.count && hits->order.items[*next].key == item->key; ++*next)
        entry.impulse += hits->list.items[hits->order.items[*next].value].impulse;
    return entry;
}

fc_status fc_impacts_merge(fc_impacts *hits, const fc_report_list *found, fc_manifold_time when,
                           uint32_t slot_end, uint32_t max_pairs) {
    const fc_report_entry *entries = found->entries.items;
    uint32_t count = found->entries.count, next = 0, total = 0;
    if (!list_hits(hits, 0) || !sort_by_time(hits) || !sort_by_pair(hits, slot_end) ||
        !FC_RESERVE(hits->merged.entries, count + hits->order.count))
        return FC_OUT_OF_MEMORY;
    fc_report_entry *merged = hits->merged.entries.items;
    for (uint32_t i = 0; i < hits->order.count;) {
        fc_report_entry hit = take_pair(hits, &i);
        while (next < count && entries[next].key < hit.key) merged[total++] = entries[next++];
        uint32_t end = next, touching = FC_NONE;
        float solved = 0;
        for (; end < count && entries[end].key == hit.key; end++) {
            if (touching == FC_NONE && entries[end].manifold->depth >= 0) touching = end;
            solved += entries[end].impulse;
        }
        if (touching != FC_NONE && when == FC_FOUND_AT_START) {
            while (next < touching) merged[total++] = entries[next++];
            merged[total] = entries[next++];
            merged[total].impulse = fc_minf(merged[total].impulse + hit.impulse, FLT_MAX);
        } else {
            merged[total] = hit;
            merged[total].impulse = fc_minf(solved + hit.impulse, FLT_MAX);
            next = end;
        }
        total++;
    }
    while (next < count) merged[total++] = entries[next++];
    hits->merged.entries.count = total;
    hits->merged.most_points = found->most_points + FC_MAX_POINTS * hits->order.count;
    return total > max_pairs ? FC_TOO_MANY_PAIRS : FC_OK;
}

void fc_impacts_free(fc_impacts *hits) {
    FC_FREE_ALL(hits->list.items, hits->order.items, hits->spare.items, hits->merged.entries.items);
}
