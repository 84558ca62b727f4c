#include "dynamics/continuous.h"

static bool end_of_step(const void *context, uint32_t slot, dvec *shift) {
    const fc_solved_step *solved = context;
    uint32_t index = solved->bodies->index.items[slot];
    *shift = dvec_from(fc_solved_shift(solved->bodies, solved->step, index));
    return !solved->faults[slot];
}

static bool add_moves(fc_sweeps *sweeps, const fc_solved_step *solved, const fc_scene *scene) {
    sweeps->bodies.count = 0;
    for (uint32_t i = 1; i < solved->bodies->list.count; i++) {
        const fc_solver_body *body = solved->bodies->list.items + i;
        if (!(scene->columns.flags[body->slot] & FC_FAST)) continue;
        fc_vec shift = fc_solved_shift(solved->bodies, solved->step, i);
        if (!fc_vec_is_coordinate(shift) || fc_length2(shift) == 0) continue;
        fc_swept_body swept = {
            .slot = body->slot, .travel = dvec_from(shift), .can_stop = body->inverse_mass > 0};
        if (!fc_sweeps_add(sweeps, scene, swept)) return false;
    }
    return true;
}

static void note_contacts(fc_sweeps *sweeps, const fc_report_list *contacts) {
    for (uint32_t i = 0; sweeps->bodies.count && i < contacts->entries.count; i++) {
        const fc_report_entry *entry = contacts->entries.items + i;
        const fc_manifold *m = entry->manifold;
        if (m->point_count == 0 || (m->depth < 0 && !(entry->impulse > 0))) continue;
        fc_swept_body *a = fc_swept_body_of(sweeps, m->a), *b = fc_swept_body_of(sweeps, m->b);
        if (a) a->in_contact = true;
        if (b) b->in_contact = true;
    }
}

fc_status fc_sweep_solved_moves(fc_sweeps *sweeps, const fc_solved_step *solved, fc_index *index,
                                fc_scene *scene, uint32_t max_pairs) {
    if (!add_moves(sweeps, solved, scene)) return FC_OUT_OF_MEMORY;
    note_contacts(sweeps, solved->contacts);
    FC_TRY(fc_sweeps_run(sweeps, index, scene, max_pairs, end_of_step, solved));
    for (uint32_t i = 0; i < sweeps->bodies.count; i++) {
        const fc_swept_body *swept = sweeps->bodies.items + i;
        uint32_t body = solved->bodies->index.items[swept->slot];
        if (swept->share < 1) fc_cut_shift_short(solved->bodies, solved->step, body, swept->share);
    }
    return FC_OK;
}
