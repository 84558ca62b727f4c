#include "ccd/ccd.h"

#include <float.h>

#include "query/cast.h"

bool fc_ccd_is_linked(void) { return true; }

typedef struct fc_line_thread {
    FC_OWN_LINE fc_impacts hits;
} fc_line_thread;

typedef struct line_sweeper {
    fc_sweeper sweeper;
    fc_line_thread *each;
    fc_impacts *hits;
    uint32_t max_pairs;
    uint32_t slot; /* the one being swept */
} line_sweeper;

/* Since the last frame. Zero for a body that is not swept. */
FC_INLINE dvec travel_of(const fc_scene *scene, uint32_t slot) {
    const fc_sweep_start *start = scene->sweep_starts + slot;
    if (!(scene->columns.flags[slot] & FC_FAST) || start->frame != scene->frame ||
        scene->role[slot] < FC_ROLE_LOOSE)
        return DVEC_ZERO;
    dvec travel = dvec_sub(dvec_from(scene->bodies[slot].position), dvec_from(start->from));
    return dvec_length2(travel) > 0 ? travel : DVEC_ZERO; /* NaN if its sweep is cancelled */
}

/* The body's box where it ends, with room for the rounding of the way there. */
static fc_aabb padded_bounds(const fc_scene *scene, uint32_t slot, fc_vec travel) {
    float farthest = fc_length(scene->bodies[slot].position) + fc_length(travel);
    return fc_aabb_grown(scene->bounds + slot, FLT_EPSILON * farthest);
}

static bool bound_line(fc_sweeper *sweeper, uint32_t slot, fc_aabb *box) {
    fc_vec back = fc_negate(dvec_round(travel_of(sweeper->scene, slot)));
    fc_aabb end = padded_bounds(sweeper->scene, slot, back);
    *box = fc_aabb_swept(&end, back);
    return true;
}

static void sweep_line(fc_sweeper *sweeper, uint32_t slot) {
    ((line_sweeper *)sweeper)->slot = slot;
    fc_vec back = fc_negate(dvec_round(travel_of(sweeper->scene, slot)));
    fc_aabb end = padded_bounds(sweeper->scene, slot, back);
    fc_targets_along(sweeper, slot, &end, back);
}

static fc_body body_at(const fc_body *end, dvec travel, double time) {
    fc_body body = *end;
    body.position = dvec_round(dvec_add_scaled(dvec_from(end->position), travel, time - 1));
    return body;
}

static void cast_pair(fc_sweeper *sweeper, uint32_t other) {
    const line_sweeper *lines = (const line_sweeper *)sweeper;
    const fc_scene *scene = sweeper->scene;
    uint32_t slot = lines->slot;
    dvec own = travel_of(scene, slot), others = travel_of(scene, other);
    if (other < slot && dvec_length2(others) > 0) return; /* that one's sweep has the pair */
    const fc_body *a = scene->bodies + slot, *b = scene->bodies + other;
    fc_cast cast = {.body = a,
                    .shift = dvec_sub(others, own),
                    .translation = dvec_sub(own, others),
                    .slop = fc_cast_slop(fc_inner_radius(a), b),
                    .start = FC_TOUCH_HITS};
    fc_cast_hit hit;
    if (!fc_cast_body(&hit, &cast, b, 1) || hit.at_start) return;
    fc_meeting meeting = {
        .slot = slot,
        .other_slot = other,
        .part = hit.own_part,
        .other_part = hit.part,
        .body = body_at(a, own, hit.time),
        .other = body_at(b, others, hit.time),
        .point = dvec_round(dvec_add_scaled(hit.point, others, hit.time - 1)),
        .normal = fc_negate(hit.normal),
        .is_solid = !((scene->columns.flags[slot] | scene->columns.flags[other]) & FC_SENSOR)};
    sweeper->status = fc_impacts_add(lines->hits, &meeting, (float)hit.time, 0, lines->max_pairs);
}

static fc_status sweep_as_task(const fc_sweeper *sweeper, fc_swept_range range, uint32_t thread) {
    line_sweeper own = *(const line_sweeper *)sweeper;
    own.hits = &own.each[thread].hits;
    own.max_pairs = fc_thread_limit(&sweeper->scene->threads, own.max_pairs);
    return fc_targets_sweep_range(&own.sweeper, range);
}

/* False, with no hits, if the sweeps are too few to share or anything failed. */
static bool sweep_shared(fc_ccd *ccd, line_sweeper *lines) {
    uint32_t count = lines->sweeper.scene->threads.count;
    if (!fc_sweeps_are_worth_sharing(&lines->sweeper) || !FC_RESERVE(ccd->threads, count))
        return false;
    lines->each = ccd->threads.items;
    for (uint32_t i = 0; i < count; i++) lines->each[i].hits.list.count = 0;
    bool is_done = fc_targets_sweep_shared(&lines->sweeper, sweep_as_task);
    for (uint32_t i = 0; is_done && i < count; i++)
        is_done = fc_impacts_take(&ccd->hits, &lines->each[i].hits, lines->max_pairs);
    if (!is_done) ccd->hits.list.count = 0;
    return is_done;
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

fc_status fc_ccd_sweep_and_report(fc_ccd *ccd, fc_pipeline *pipeline, const fc_scene *scene) {
    fc_index_list *swept = &ccd->targets.swept;
    if (!FC_RESERVE(*swept, scene->active_count)) return FC_OUT_OF_MEMORY;
    swept->count = ccd->hits.list.count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        if (dvec_length2(travel_of(scene, slot)) > 0) swept->items[swept->count++] = slot;
    }
    line_sweeper lines = {
        .sweeper = {&ccd->targets, scene, bound_line, sweep_line, cast_pair, FC_OK},
        .hits = &ccd->hits,
        .max_pairs = pipeline->max_pairs};
    if (!sweep_shared(ccd, &lines)) FC_TRY(fc_targets_sweep_all(&lines.sweeper));
    if (ccd->hits.list.count == 0) return fc_pipeline_report(pipeline, NULL);
    if (!list_manifolds(&ccd->found, pipeline)) return FC_OUT_OF_MEMORY;
    FC_TRY(fc_impacts_merge(&ccd->hits, &ccd->found, FC_FOUND_AT_END, scene->end,
                            pipeline->max_pairs));
    return fc_pipeline_report(pipeline, &ccd->hits.merged);
}

void fc_ccd_free(fc_ccd *ccd) {
    fc_targets_free(&ccd->targets);
    fc_impacts_free(&ccd->hits);
    for (uint32_t i = 0; i < ccd->threads.capacity; i++)
        fc_impacts_free(&ccd->threads.items[i].hits);
    FC_FREE_ALL(ccd->found.entries.items, ccd->threads.items);
}
