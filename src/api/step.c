/* step, its stages and its settings. */
#include "api/world.h"

fc_status FC_API(set_gravity)(fc_world *world, const float *gravity) {
    FC_TRY(fc_world_enter(world));
    if (!gravity || !fc_vec_is_coordinate(fc_vec_load(gravity))) return FC_INVALID_ARGUMENT;
    fc_dynamics_set_gravity(&world->dynamics, fc_vec_load(gravity));
    return FC_OK;
}

fc_status FC_API(set_sleep)(fc_world *world, uint32_t enabled) {
    FC_TRY(fc_world_enter(world));
    if (enabled > 1) return FC_INVALID_ARGUMENT;
    fc_sleeping_set_enable(&world->dynamics.sleeping, enabled);
    return FC_OK;
}

static fc_status run(fc_world *world, uint32_t stage, float dt) {
    const fc_step_context context = {&world->shapes, &world->scene, &world->motion,
                                     &world->pipeline, &world->ccd};
    if (stage == FC_STAGE_BROAD) {
        if (!(dt >= 0 && dt <= FLT_MAX)) return FC_INVALID_ARGUMENT;
        FC_TRY(fc_world_check(world, &world->scene));
        FC_TRY(fc_world_open_motion(world, FC_STEP_FAULTS));
        fc_originals_drop(&world->originals, &world->scene);
        return fc_step_find_pairs(&world->dynamics, &context, dt);
    }
    if (stage == FC_STAGE_NARROW) return fc_step_find_manifolds(&world->dynamics, &context);
    FC_TRY(fc_step_finish(&world->dynamics, &context));
    world->stats.awake = world->dynamics.sleeping.awake_count;
    return FC_OK;
}

fc_status FC_API(run_step_stage)(fc_world *world, uint32_t stage, float dt) {
    FC_TRY(fc_world_enter_stage(world, FC_STEPPING, stage));
    FC_TRY(run(world, stage, dt));
    fc_world_leave_stage(world, FC_STEPPING, stage);
    return FC_OK;
}

fc_status FC_API(step)(fc_world *world, float dt) {
    for (uint32_t stage = FC_STAGE_BROAD; stage <= FC_STAGE_FINISH; stage++) {
        FC_TRY(FC_API(run_step_stage)(world, stage, dt));
    }
    return FC_OK;
}
