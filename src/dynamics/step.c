#include "dynamics/step.h"

#include "bodies/bounds.h"
#include "dynamics/islands.h"
#include "dynamics/one_way_sides.h"
#include "dynamics/parking.h"
#include "dynamics/sharing.h"
#include "dynamics/speculative.h"

static fc_pipeline_input pipeline_input(const fc_dynamics *dynamics, fc_scene *scene) {
    fc_pipeline_input input = {.scene = scene,
                               .bounds = dynamics->speculative.aabbs,
                               .margins = {scene->padding, dynamics->speculative.margins}};
    fc_parked_freeze(&dynamics->sleeping.parked, &input);
    return input;
}

/* Catches up with what the game has written to the scene since the last step. */
static void take_in_writes(fc_dynamics *dynamics, fc_scene *scene, fc_motion_store *motion) {
    uint64_t tick = dynamics->last_step_tick;
    if (scene->last_change <= tick) return;
    for (uint32_t slot = 0; slot < dynamics->sleeping.slot_end; slot++) {
        if (scene->stamp[slot] <= tick) continue;
        fc_motion_mark_dirty(motion, slot, FC_DIRTY);
        fc_speculative_bounds_reset(&dynamics->speculative, scene, slot);
    }
    dynamics->last_step_tick = fc_scene_tick(scene);
}

fc_status fc_step_find_pairs(fc_dynamics *dynamics, const fc_step_context *context, float dt) {
    fc_scene *scene = context->scene;
    fc_motion_store *motion = context->motion;
    fc_sleeping_set *sleeping = &dynamics->sleeping;
    const fc_pair_cache *cache = &context->pipeline->cache;
    if (!fc_sleeping_set_reserve(sleeping, scene->capacity, scene->end) ||
        !fc_speculative_bounds_reserve(&dynamics->speculative, scene->capacity))
        return FC_OUT_OF_MEMORY;
    dynamics->step = fc_step_params_of(dynamics->gravity, dt, dynamics->solver.last_spring_h);
    take_in_writes(dynamics, scene, motion);

    bool has_own_manifolds = cache->tick && cache->tick == dynamics->pair_cache_tick;
    /* The general path finds every manifold afresh, and their last bits may then differ. */
    dynamics->is_idle = dynamics->may_idle && has_own_manifolds && dynamics->step.dt > 0 &&
                        !motion->any_dirty && !sleeping->wake_all && !context->pipeline->general;
    if (dynamics->is_idle) return FC_OK;
    dynamics->may_idle = false;

    fc_speculative_bounds_update(&dynamics->speculative, &dynamics->step, scene, motion,
                                 sleeping->island, context->shapes);
    fc_pipeline_input input = pipeline_input(dynamics, scene);
    if (!has_own_manifolds || !fc_parked_review(sleeping, cache, &input, motion->dirty)) {
        if (!fc_unpark(&sleeping->parked, &dynamics->solver.previous)) return FC_OUT_OF_MEMORY;
        input = pipeline_input(dynamics, scene);
    }
    return fc_pipeline_find_pairs(context->pipeline, &input);
}

fc_status fc_step_find_manifolds(fc_dynamics *dynamics, const fc_step_context *context) {
    if (dynamics->is_idle) return FC_OK;
    fc_pipeline_input input = pipeline_input(dynamics, context->scene);
    input.velocity = context->motion->velocity;
    input.dt = dynamics->step.dt;
    FC_TRY(fc_pipeline_find_manifolds(context->pipeline, &input));
    dynamics->pair_cache_tick = context->pipeline->cache.tick;
    return FC_OK;
}

/* Leaves out the bodies whose motion is invalid, in a world that skips them. */
static void drop_faulty(fc_sort_list *order, const fc_manifold *manifolds, const uint8_t *faults) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        const fc_manifold *m = manifolds + order->items[i].value;
        if (!(faults[m->a] | faults[m->b])) order->items[kept++] = order->items[i];
    }
    order->count = kept;
}

/* Makes constraints of the manifolds that are not parked, and gathers the bodies that are awake. */
static fc_status gather(fc_dynamics *dynamics, const fc_step_context *context) {
    fc_solver *solver = &dynamics->solver;
    fc_pipeline *pipeline = context->pipeline;
    const fc_scene *scene = context->scene;
    const fc_motion_store *motion = context->motion;
    const fc_manifold *manifolds = pipeline->cache.manifolds.items;
    fc_pipeline_input input = pipeline_input(dynamics, context->scene);
    FC_TRY(fc_pipeline_sort(pipeline, &input));
    if (motion->faulty_count) drop_faulty(&pipeline->order, manifolds, motion->faults);
    solver->graph.threads = fc_threads_for(&scene->threads, pipeline->order.count);
    fc_seam_input seams = {&solver->contacts, &solver->graph, scene, motion, input.margins.by_slot};
    if (!fc_contacts_warm_start(&solver->contacts, &solver->graph, manifolds, &pipeline->order,
                                &solver->previous, motion->dirty) ||
        !fc_smooth_seams(&dynamics->seams, &seams))
        return FC_OUT_OF_MEMORY;
    fc_correct_speculative_contacts(
        &solver->contacts, &solver->graph,
        &(fc_speculation){scene, motion, &dynamics->step, input.margins},
        dynamics->seams.marks.items);
    if (pipeline->one_way.is_needed) fc_drop_one_way_sides(&seams);
    fc_smooth_landings(&dynamics->seams, &seams);
    fc_find_waking_islands(&dynamics->sleeping, &solver->graph, &solver->previous, scene, motion);
    bool gathered =
        fc_gather_bodies(&solver->bodies, &dynamics->step, scene, motion, &dynamics->sleeping);
    return gathered ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status solve(fc_dynamics *dynamics, const fc_step_context *context) {
    fc_solver *solver = &dynamics->solver;
    fc_parked *parked = &dynamics->sleeping.parked;
    FC_TRY(gather(dynamics, context));
    if (fc_parked_has_woken(parked, &solver->bodies)) {
        if (!fc_unpark(parked, &solver->previous)) return FC_OUT_OF_MEMORY;
        FC_TRY(gather(dynamics, context));
    }
    if (!fc_graph_form_batches(&solver->graph, &solver->bodies) ||
        !fc_contacts_prepare(&solver->contacts, &solver->graph, &solver->bodies, dynamics->step.dt))
        return FC_OUT_OF_MEMORY;
    if (dynamics->step.dt > 0) fc_solver_solve(solver, &dynamics->step, context->motion);
    return FC_OK;
}

/* A speculative contact is reported only if the solver pushed on it, or its pair was reported last
 * time. It has the pipeline's manifold, not the corrected one, and the impulses of its details. */
static bool choose_reported(fc_report_list *list, const fc_contact_list *contacts,
                            const fc_pipeline *pipeline) {
    if (!FC_RESERVE(list->entries, contacts->count)) return false;
    uint32_t count = 0, cursor = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        const fc_contact_constraint *contact = contacts->items + i;
        const fc_manifold *m = &contact->manifold;
        const fc_manifold *reported =
            pipeline->cache.manifolds.items + pipeline->order.items[i].value;
        float impulse = contact->impulse, force = fc_total_normal_force(contact);
        while (i + 1 < contacts->count && fc_is_detail(&contacts->items[i + 1].manifold)) {
            impulse += contacts->items[++i].impulse;
            force += fc_total_normal_force(contacts->items + i);
        }
        bool is_speculative = !(impulse > 0) && reported->depth < -pipeline->margin;
        if (is_speculative && !fc_events_were_touching(&pipeline->events, &cursor, m->a, m->b))
            continue;
        list->entries.items[count++] = (fc_report_entry){.key = fc_contact_key(contact),
                                                         .manifold = reported,
                                                         .time = 1,
                                                         .impulse = impulse,
                                                         .force = force};
    }
    list->entries.count = count;
    list->most_points = pipeline->point_count;
    return true;
}

static fc_status sweep(fc_dynamics *dynamics, const fc_step_context *context) {
    fc_continuous *continuous = &dynamics->continuous;
    continuous->ccd = context->ccd;
    continuous->motion = context->motion;
    continuous->loads = dynamics->solver.contacts.loads.items;
    continuous->concave = &context->pipeline->narrow.concave;
    continuous->max_pairs = context->pipeline->max_pairs;
    continuous->judge = &context->pipeline->one_way.judge;
    continuous->paths.verdicts = &context->pipeline->one_way.verdicts;
    if (!fc_paths_open(&continuous->paths, &dynamics->solver.bodies, &dynamics->step,
                       context->scene))
        return FC_OUT_OF_MEMORY;
    return fc_continuous_run(continuous);
}

static fc_status report(fc_dynamics *dynamics, const fc_step_context *context) {
    fc_pipeline *pipeline = context->pipeline;
    fc_report_list *list = &dynamics->report;
    fc_impacts *hits = &context->ccd->hits;
    if (!choose_reported(list, &dynamics->solver.contacts.list, pipeline) ||
        !fc_parked_report(&dynamics->sleeping.parked, list, dynamics->step.dt))
        return FC_OUT_OF_MEMORY;
    if (hits->list.count == 0) return fc_pipeline_report(pipeline, list);
    FC_TRY(
        fc_impacts_merge(hits, list, FC_FOUND_AT_START, context->scene->end, pipeline->max_pairs));
    return fc_pipeline_report(pipeline, &hits->merged);
}

/* Moves the bodies. Nothing here can fail. */
static void commit(fc_dynamics *dynamics, const fc_step_context *context) {
    fc_scene *scene = context->scene;
    fc_motion_store *motion = context->motion;
    fc_pipeline *pipeline = context->pipeline;
    fc_solver *solver = &dynamics->solver;
    fc_solver_bodies *bodies = &solver->bodies;
    fc_sleeping_set *sleeping = &dynamics->sleeping;
    fc_put_islands_to_sleep(sleeping, &solver->graph, bodies, &dynamics->step, scene, motion);
    fc_store_bodies(bodies, &dynamics->step, scene, motion, sleeping);
    fc_update_bounds(scene, bodies->moved.items, bodies->moved.count);
    fc_motion_clear_dirty(motion, sleeping->slot_end);
    fc_count_sleepers(sleeping, bodies->moved.count, scene, motion);
    fc_solver_commit(solver, &dynamics->step);
    dynamics->last_step_tick = fc_scene_tick(scene);
    dynamics->may_idle = bodies->list.count == 1;
    /* Parking needs a contact for each manifold, and a pipeline that keeps manifolds. */
    if (!motion->faulty_count && !pipeline->general)
        fc_park(sleeping, &solver->previous, &pipeline->cache.manifolds, bodies, &pipeline->events);
}

/* Everything slept through the last step, and nothing has changed. This leaves what a whole step
 * would: the same contacts with no events, and no axes, since no pair is tested. */
static void repeat_report(fc_pipeline *pipeline, const fc_report_list *list, float dt) {
    fc_contacts *contacts = &pipeline->contacts;
    FC_ASSERT(contacts->count == list->entries.count);
    for (uint32_t i = 0; i < contacts->count; i++)
        contacts->impulse[i] = list->entries.items[i].force * dt;
    memset(contacts->began, 0, contacts->count);
    contacts->ended_count = 0;
    fc_axis_cache_clear(&pipeline->cache.axes);
}

fc_status fc_step_finish(fc_dynamics *dynamics, const fc_step_context *context) {
    if (dynamics->is_idle) {
        repeat_report(context->pipeline, &dynamics->report, dynamics->step.dt);
        dynamics->solver.last_spring_h = dynamics->step.spring_h;
    } else {
        FC_TRY(solve(dynamics, context));
        FC_TRY(sweep(dynamics, context));
        FC_TRY(report(dynamics, context));
        if (dynamics->step.dt > 0) commit(dynamics, context);
    }
    fc_scene_end_frame(context->scene);
    return FC_OK;
}

void fc_dynamics_set_gravity(fc_dynamics *dynamics, fc_vec gravity) {
    FC_EACH_AXIS(k) dynamics->sleeping.wake_all |= dynamics->gravity.raw[k] != gravity.raw[k];
    dynamics->gravity = gravity;
}

void fc_dynamics_forget(fc_dynamics *dynamics) { dynamics->solver.last_spring_h = 0; }

void fc_dynamics_free(fc_dynamics *dynamics) {
    fc_solver_free(&dynamics->solver);
    fc_continuous_free(&dynamics->continuous);
    fc_seams_free(&dynamics->seams);
    fc_sleeping_set_free(&dynamics->sleeping);
    fc_speculative_bounds_free(&dynamics->speculative);
    fc_free(dynamics->report.entries.items);
}
