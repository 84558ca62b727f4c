#include "dynamics/stages.h"

bool fc_solver_prepare(fc_solver *solver, const fc_scene *scene) {
    if (!FC_RESERVE(solver->bodies.waking, solver->slot_end + 1)) return false;
    fc_find_waking_islands(solver, scene);
    return fc_gather_bodies(solver, scene) && fc_form_batches(solver);
}

const fc_index_list *fc_solver_commit(fc_solver *solver, fc_scene *scene) {
    fc_motion_store *motion = &solver->motion;
    fc_settle_islands(solver, scene);
    fc_move_bodies(solver, scene);
    solver->awake_count = solver->bodies.mark.count;

    /* A sleeper that woke without being gathered was removed, disabled or made immovable. */
    solver->sleeping_count = 0;
    for (uint32_t slot = 0; slot < solver->slot_end; slot++) {
        if (!motion->island[slot]) continue;
        if (fc_may_move(motion, scene, slot)) {
            solver->sleeping_count++;
        } else {
            motion->island[slot] = 0;
        }
    }
    if (motion->any_news) memset(motion->news, 0, solver->slot_end);
    motion->any_news = solver->wake_all = false;
    solver->slot_end = scene->end;
    /* A step that moves nothing may be skipped, so it must leave no trace either way. */
    if (solver->awake_count) solver->last_spring_h = solver->timing.spring_h;

    fc_contact_list spare = solver->last;
    solver->last = solver->contacts;
    solver->contacts = spare;
    solver->parked.count = 0;
    return &solver->bodies.mark;
}

void fc_solver_free(fc_solver *solver) {
    const fc_solver_bodies *bodies = &solver->bodies;
    void *blocks[] = {
        bodies->list.items,     bodies->velocity.items, bodies->carry.items,   bodies->move.items,
        bodies->shift.items,    bodies->mark.items,     bodies->index.items,   bodies->waking.items,
        solver->last.items,     solver->contacts.items, solver->batches.items, solver->rows.items,
        solver->unloaded.items, solver->crushed.items,  solver->parked.items,  bodies->load.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) fc_free(blocks[i]);
    fc_motion_free(&solver->motion);
}
