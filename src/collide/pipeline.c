#include "collide/pipeline.h"

fc_status fc_pipeline_find_pairs(fc_pipeline *pipeline, const fc_pipeline_input *input) {
    if (pipeline->general) pipeline->cache.tick = 0;
    if (fc_pair_cache_is_current(&pipeline->cache, input->scene, &input->margins)) {
        pipeline->candidates.count = 0; /* every manifold is kept, and there can be no new one */
        return FC_OK;
    }
    fc_broad_search search = {input->scene, input->bounds, pipeline->max_pairs, input->frozen};
    FC_TRY(fc_broad_find_pairs(&pipeline->broad, &search, &pipeline->candidates));
    pipeline->candidate_count = pipeline->candidates.count;
    return FC_OK;
}

/* A sensor reports overlap alone: no gap within the margin, and no geometry. */
static void strip_sensors(fc_manifold_list *manifolds, uint32_t first, const uint32_t *flags) {
    uint32_t kept = first;
    for (uint32_t i = first; i < manifolds->count; i++) {
        fc_manifold *manifold = manifolds->items + i;
        if ((flags[manifold->a] | flags[manifold->b]) & FC_SENSOR) {
            if (manifold->depth < 0) continue;
            manifold->normal = FC_VEC_ZERO;
            manifold->depth = 0;
            manifold->point_count = 0;
        }
        if (kept != i) manifolds->items[kept] = *manifold;
        kept++;
    }
    manifolds->count = kept;
}

static fc_status run_narrow(fc_pipeline *pipeline, const fc_scene *scene,
                            const fc_narrow_input *pairs) {
    fc_manifold_list *manifolds = &pipeline->cache.manifolds;
    if (fc_narrow_run_shared(&pipeline->narrow_threads, &scene->threads, &pipeline->narrow, pairs,
                             manifolds))
        return FC_OK;
    fc_prefetch_all(scene->bodies, scene->end * sizeof(fc_body), 2 * (size_t)pairs->count);
    return fc_narrow_run(&pipeline->narrow, pairs, manifolds);
}

static fc_status judge_one_way(fc_pipeline *pipeline, const fc_pipeline_input *input) {
    fc_one_way_input pairs = {
        input->scene,    &pipeline->cache, &input->margins,    pipeline->events.vacated,
        input->velocity, input->dt,        pipeline->max_pairs};
    return fc_one_way_judge(&pipeline->one_way, &pairs, &pipeline->candidates);
}

fc_status fc_pipeline_find_manifolds(fc_pipeline *pipeline, const fc_pipeline_input *input) {
    fc_pair_cache *cache = &pipeline->cache;
    fc_scene *scene = input->scene;
    if (!fc_pair_cache_keep_current(cache, scene, &input->margins, input->frozen_manifolds,
                                    &pipeline->candidates))
        return FC_OUT_OF_MEMORY;
    uint32_t kept = cache->manifolds.count;
    bool has_one_way = pipeline->one_way.is_needed;
    fc_status status = has_one_way ? judge_one_way(pipeline, input) : FC_OK;
    fc_narrow_input pairs = {.bodies = scene->bodies,
                             .bounds = input->bounds,
                             .kinds = scene->kind,
                             .flags = scene->flags_seen & FC_SENSOR ? scene->columns.flags : NULL,
                             .has_one_kind = fc_count_bits(scene->kinds_seen) == 1,
                             .general = pipeline->general,
                             .margins = input->margins,
                             .axes = &cache->axes,
                             .verdicts = has_one_way ? &pipeline->one_way.next : NULL,
                             .pairs = pipeline->candidates.items,
                             .count = pipeline->candidates.count,
                             .max_manifolds = pipeline->max_pairs};
    if (status == FC_OK) status = run_narrow(pipeline, scene, &pairs);
    if (status != FC_OK) {
        fc_pair_cache_abandon(cache, scene, &input->margins, kept);
        pipeline->narrow.axes.count = 0;
        return status;
    }
    if (has_one_way) fc_one_way_commit(&pipeline->one_way);
    if (scene->flags_seen & FC_SENSOR) strip_sensors(&cache->manifolds, kept, scene->columns.flags);
    fc_pair_cache_mark_current(cache, scene, &input->margins, pipeline->narrow.axes.count > 0);
    return FC_OK;
}

fc_status fc_pipeline_sort(fc_pipeline *pipeline, const fc_pipeline_input *input) {
    uint32_t first = input->frozen_manifolds, count = pipeline->cache.manifolds.count - first;
    if (!FC_RESERVE(pipeline->order, count)) return FC_OUT_OF_MEMORY;
    const fc_manifold *manifolds = pipeline->cache.manifolds.items;
    fc_sort_item *items = pipeline->order.items;
    uint32_t bits = fc_bits_below(input->scene->end), points = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_manifold *m = manifolds + first + i;
        FC_ASSERT(m->a < m->b && m->b < input->scene->end && m->point_count <= FC_MAX_POINTS);
        items[i] = (fc_sort_item){fc_short_pair_key(m->a, m->b, bits), first + i};
        points += m->point_count;
    }
    pipeline->order.count = count;
    pipeline->point_count = points;
    return fc_sort(&pipeline->order, &pipeline->spare, 2 * bits) ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status fc_pipeline_report(fc_pipeline *pipeline, const fc_report_list *list) {
    fc_contacts *contacts = &pipeline->contacts;
    uint32_t count = list ? list->entries.count : pipeline->order.count;
    if (!fc_report_reserve(contacts, count, list ? list->most_points : pipeline->point_count) ||
        !fc_events_reserve(&pipeline->events, contacts, count) ||
        !fc_axis_cache_reserve(&pipeline->cache.axes, &pipeline->narrow.axes))
        return FC_OUT_OF_MEMORY;
    if (list) {
        fc_report_listed(contacts, list);
    } else {
        fc_report_sorted(contacts, pipeline->cache.manifolds.items, &pipeline->order);
    }
    fc_events_write(&pipeline->events, contacts);
    fc_axis_cache_replace(&pipeline->cache.axes, &pipeline->narrow.axes);
    return FC_OK;
}

void fc_pipeline_free(fc_pipeline *pipeline) {
    fc_pair_cache_free(&pipeline->cache);
    fc_one_way_free(&pipeline->one_way);
    fc_events_free(&pipeline->events);
    fc_report_free(&pipeline->contacts);
    fc_broad_free(&pipeline->broad);
    fc_narrow_scratch_free(&pipeline->narrow);
    fc_narrow_threads_free(&pipeline->narrow_threads);
    FC_FREE_ALL(pipeline->candidates.items, pipeline->order.items, pipeline->spare.items);
}
