#include "ccd/ccd.h"

bool fc_ccd_is_linked(void) { return true; }

fc_status fc_ccd_merge_hits(fc_ccd *ccd, const fc_report_list *found, fc_manifold_time when,
                            uint32_t max_pairs) {
    const fc_sweeps *sweeps = &ccd->sweeps;
    const fc_report_entry *entries = found->entries.items;
    uint32_t count = found->entries.count, next = 0, total = 0;
    if (!FC_RESERVE(ccd->merged.entries, count + sweeps->order.count)) return FC_OUT_OF_MEMORY;
    fc_report_entry *merged = ccd->merged.entries.items;
    for (uint32_t i = 0; i < sweeps->order.count; i++) {
        const fc_impact *hit = sweeps->hits.items + sweeps->order.items[i].value;
        fc_report_entry entry = {.key = fc_pair_key(hit->manifold.a, hit->manifold.b),
                                 .manifold = &hit->manifold,
                                 .time = hit->time};
        while (next < count && entries[next].key < entry.key) merged[total++] = entries[next++];
        uint32_t end = next;
        bool touches = false;
        for (; end < count && entries[end].key == entry.key; end++) {
            touches |= entries[end].manifold->depth >= 0;
            entry.impulse += entries[end].impulse;
        }
        if (touches && when == FC_FOUND_AT_START) continue;
        merged[total++] = entry;
        next = end;
    }
    while (next < count) merged[total++] = entries[next++];
    ccd->merged.entries.count = total;
    ccd->merged.most_points = found->most_points + FC_MAX_POINTS * sweeps->order.count;
    return total > max_pairs ? FC_TOO_MANY_PAIRS : FC_OK;
}

static bool add_last_moves(fc_sweeps *sweeps, const fc_scene *scene) {
    sweeps->bodies.count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        const fc_sweep_start *start = scene->sweep_starts + slot;
        if (!(scene->columns.flags[slot] & FC_FAST) || start->frame != scene->frame) continue;
        dvec from = dvec_sub(dvec_from(start->from), dvec_from(scene->bodies[slot].position));
        if (!(dvec_length2(from) > 0)) continue; /* it has not moved, or its sweep is cancelled */
        fc_swept_body body = {.slot = slot, .from = from, .travel = dvec_negate(from)};
        if (!fc_sweeps_add(sweeps, scene, body)) return false;
    }
    return true;
}

static bool list_manifolds(fc_report_list *list, const fc_pipeline *pipeline) {
    const fc_sort_list *order = &pipeline->order;
    if (!FC_RESERVE(list->entries, order->count)) return false;
    for (uint32_t i = 0; i < order->count; i++) {
        const fc_manifold *m = pipeline->cache.manifolds.items + order->items[i].value;
        list->entries.items[i] =
            (fc_report_entry){.key = fc_pair_key(m->a, m->b), .manifold = m, .time = 1};
    }
    list->entries.count = order->count;
    list->most_points = pipeline->point_count;
    return true;
}

fc_status fc_ccd_sweep_and_report(fc_ccd *ccd, fc_pipeline *pipeline, fc_index *index,
                                  fc_scene *scene) {
    if (!add_last_moves(&ccd->sweeps, scene)) return FC_OUT_OF_MEMORY;
    FC_TRY(fc_sweeps_run(&ccd->sweeps, index, scene, pipeline->max_pairs, NULL, NULL));
    if (ccd->sweeps.order.count == 0) return fc_pipeline_report(pipeline, NULL);
    if (!list_manifolds(&ccd->found, pipeline)) return FC_OUT_OF_MEMORY;
    FC_TRY(fc_ccd_merge_hits(ccd, &ccd->found, FC_FOUND_AT_END, pipeline->max_pairs));
    return fc_pipeline_report(pipeline, &ccd->merged);
}

void fc_ccd_free(fc_ccd *ccd) {
    fc_sweeps_free(&ccd->sweeps);
    FC_FREE_ALL(ccd->found.entries.items, ccd->merged.entries.items);
}
