#include "dynamics/continuous.h"

#include "dynamics/fast_pairs.h"
#include "dynamics/obstacles.h"

/* Whether the body could get its centre to a surface that the solver does not hold it off. */
FC_INLINE bool is_quick(const fc_continuous *continuous, uint32_t index) {
    const fc_paths *paths = &continuous->paths;
    const fc_solver_body *solved = paths->bodies->list.items + index;
    const fc_twist *shift = paths->bodies->shift.items + index;
    const fc_body *body = paths->scene->bodies + solved->slot;
    float room = FC_SAFE_TRAVEL * body->shape->mass.inner_radius * body->scale -
                 continuous->loads[index].depth - fc_length(shift->linear);
    float angle = fc_turn_angle(fc_turn_of_spin(&solved->spin_axes, shift->spin));
    return !(angle * fc_turning_reach(body, true) < room);
}

static bool list_swept(fc_continuous *continuous, bool fast) {
    const fc_solver_bodies *bodies = continuous->paths.bodies;
    const uint32_t *flags = continuous->paths.scene->columns.flags;
    fc_index_list *swept = &continuous->ccd->targets.swept;
    if (!FC_RESERVE(*swept, bodies->list.count)) return false;
    swept->count = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        if (!(body->inverse_mass > 0) ||
            (flags[body->slot] & (FC_FAST | FC_SENSOR)) != (fast ? FC_FAST : 0))
            continue;
        if (fast || is_quick(continuous, i)) swept->items[swept->count++] = body->slot;
    }
    return true;
}

fc_status fc_continuous_run(fc_continuous *continuous) {
    continuous->ccd->hits.list.count = 0;
    if (!list_swept(continuous, false)) return FC_OUT_OF_MEMORY;
    FC_TRY(fc_sweep_obstacles(continuous, false));
    if (continuous->paths.scene->flags_seen & FC_FAST) {
        if (!list_swept(continuous, true)) return FC_OUT_OF_MEMORY;
        FC_TRY(fc_sweep_obstacles(continuous, true));
        FC_TRY(fc_sweep_fast_pairs(continuous));
    }
    fc_paths_close(&continuous->paths);
    return FC_OK;
}

void fc_continuous_free(fc_continuous *continuous) {
    fc_paths_free(&continuous->paths);
    FC_FREE_ALL(continuous->manifolds.items, continuous->stops.items, continuous->verdicts.items);
}
