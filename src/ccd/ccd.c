#include "ccd/ccd.h"

#include "collide/report.h"

FC_INLINE bool is_fast(const fc_scene *scene, uint32_t slot) {
    return scene->columns.flags[slot] & FC_FAST;
}

/* The frame's entries from `first` on that belong to one pair. */
typedef struct pair_run {
    uint32_t end;
    bool touches;
    float impulse;
} pair_run;

static pair_run run_of(const fc_frame *frame, const float *impulses, uint32_t first, uint64_t key) {
    pair_run run = {first, false, 0};
    for (; run.end < frame->order.count && frame->order.items[run.end].key == key; run.end++) {
        run.touches |= frame->manifolds.items[frame->order.items[run.end].value].depth >= 0;
        run.impulse += impulses ? impulses[run.end] : 0;
    }
    return run;
}

/* Merges the hits into frame.order, each in place of its pair's manifolds. A step's manifolds are
 * of the start, so there a pair that touches keeps them. The frame's entries are first moved to
 * the back, and the hits are stored past the end of its manifolds. */
static fc_status merge_hits(fc_world *world, fc_float_list *impulse_list) {
    fc_frame *frame = &world->frame;
    const fc_sweeps *sweeps = &world->sweeps;
    uint32_t added = sweeps->order.count, total = frame->order.count + added;
    if (added == 0) return FC_OK;
    if (!FC_RESERVE(frame->order, total) || (impulse_list && !FC_RESERVE(*impulse_list, total)) ||
        !FC_RESERVE(frame->manifolds, frame->manifolds.count + added))
        return FC_OUT_OF_MEMORY;
    fc_sort_item *order = frame->order.items;
    float *impulses = impulse_list ? impulse_list->items : NULL;
    memmove(order + added, order, frame->order.count * sizeof *order);
    if (impulses) memmove(impulses + added, impulses, frame->order.count * sizeof *impulses);
    frame->order.count = total;

    uint32_t from = added, to = 0, points = 0;
    for (uint32_t i = 0; i <= added; i++) {
        uint64_t key = i < added ? sweeps->order.items[i].key : UINT64_MAX;
        for (; from < total && order[from].key < key; from++, to++) {
            order[to] = order[from];
            if (impulses) impulses[to] = impulses[from];
            points += frame->manifolds.items[order[to].value].point_count;
        }
        pair_run run = run_of(frame, impulses, from, key);
        if (i == added || (impulses && run.touches)) continue;
        from = run.end;
        uint32_t index = frame->manifolds.count + i;
        frame->manifolds.items[index] = sweeps->hits.items[sweeps->order.items[i].value].manifold;
        if (impulses) impulses[to] = run.impulse;
        order[to++] = (fc_sort_item){key, index};
        points += FC_MAX_POINTS;
    }
    frame->order.count = to;
    if (to > world->max_pairs) return FC_TOO_MANY_PAIRS;
    return fc_report_reserve(world, to, points) ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status fc_fast_sweep_past(fc_world *world) {
    fc_scene *scene = &world->scene;
    if (!(scene->flags_seen & FC_FAST)) return FC_OK;
    world->sweeps.sweepers.count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        if (!is_fast(scene, slot) || scene->sweep_starts[slot].frame != scene->frame) continue;
        dvec from = dvec_sub(dvec_from(scene->sweep_starts[slot].from),
                             dvec_from(scene->bodies[slot].position));
        if (!(dvec_length2(from) > 0)) continue; /* it has not moved, or its sweep is cancelled */
        fc_sweeper sweeper = {.slot = slot, .from = from, .travel = dvec_negate(from)};
        if (!fc_sweeps_add(&world->sweeps, scene, sweeper)) return FC_OUT_OF_MEMORY;
    }
    FC_TRY(fc_sweeps_run(&world->sweeps, &world->queries, scene, world->max_pairs, NULL, NULL));
    return merge_hits(world, NULL);
}

static bool end_of_step(const void *context, uint32_t slot, dvec *shift) {
    const fc_solver *solver = context;
    *shift = dvec_from(fc_solver_shift(solver, solver->bodies.index.items[slot]));
    return !solver->motion.faults[slot];
}

static void note_contacts(const fc_world *world) {
    const fc_frame *frame = &world->frame;
    for (uint32_t i = 0; i < frame->order.count; i++) {
        const fc_manifold *m = frame->manifolds.items + frame->order.items[i].value;
        if (m->point_count == 0 || (m->depth < 0 && !(world->stepping.impulses.items[i] > 0)))
            continue;
        fc_sweeper *a = fc_sweeper_of(&world->sweeps, m->a),
                   *b = fc_sweeper_of(&world->sweeps, m->b);
        if (a) a->in_contact = true;
        if (b) b->in_contact = true;
    }
}

fc_status fc_fast_sweep_ahead(fc_world *world) {
    fc_scene *scene = &world->scene;
    fc_solver *solver = &world->solver;
    fc_sweeps *sweeps = &world->sweeps;
    if (!(scene->flags_seen & FC_FAST)) return FC_OK;
    sweeps->sweepers.count = 0;
    for (uint32_t i = 1; i < solver->bodies.list.count; i++) {
        const fc_solver_body *body = solver->bodies.list.items + i;
        if (!is_fast(scene, body->slot)) continue;
        fc_vec shift = fc_solver_shift(solver, i);
        if (!fc_vec_is_coordinate(shift) || fc_length2(shift) == 0) continue;
        fc_sweeper sweeper = {
            .slot = body->slot, .travel = dvec_from(shift), .can_stop = body->inverse_mass > 0};
        if (!fc_sweeps_add(sweeps, scene, sweeper)) return FC_OUT_OF_MEMORY;
    }
    if (sweeps->sweepers.count == 0) return FC_OK;
    note_contacts(world);
    FC_TRY(fc_sweeps_run(sweeps, &world->queries, scene, world->max_pairs, end_of_step, solver));
    for (uint32_t i = 0; i < sweeps->sweepers.count; i++) {
        const fc_sweeper *sweeper = sweeps->sweepers.items + i;
        if (sweeper->share < 1)
            fc_solver_cut_short(solver, solver->bodies.index.items[sweeper->slot], sweeper->share);
    }
    return merge_hits(world, &world->stepping.impulses);
}

void fc_fast_commit(fc_scene *scene) {
    scene->frame++;
    if (!(scene->flags_seen & FC_FAST)) return;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        if (is_fast(scene, slot))
            scene->sweep_starts[slot] =
                (fc_sweep_start){scene->bodies[slot].position, scene->frame};
    }
}
