/* collide: the stages of a frame, in order. */
#include "ccd/ccd.h"
#include "collide/frame.h"
#include "collide/report.h"
#include "dynamics/step.h"

static fc_status run(fc_world *world, uint32_t stage) {
    if (stage == FC_STAGE_BROAD) {
        FC_TRY(fc_world_check(world, &world->scene));
        fc_step_yield(world);
        return fc_frame_find_pairs(world);
    }
    if (stage == FC_STAGE_NARROW) return fc_frame_find_manifolds(world);
    FC_TRY(fc_frame_sort(world));
    FC_TRY(fc_fast_sweep_past(world));
    fc_report(world);
    fc_fast_commit(&world->scene);
    return FC_OK;
}

fc_status FC_API(run_stage)(fc_world *world, uint32_t stage) {
    bool in_turn = world && stage <= FC_STAGE_FINISH &&
                   (stage == FC_STAGE_BROAD || stage == world->frame.next_stage);
    FC_TRY(fc_world_enter(world));
    if (!in_turn) return FC_INVALID_ARGUMENT;
    FC_TRY(run(world, stage));
    if (stage != FC_STAGE_FINISH) world->frame.next_stage = stage + 1;
    return FC_OK;
}

fc_status FC_API(collide)(fc_world *world) {
    for (uint32_t stage = FC_STAGE_BROAD; stage <= FC_STAGE_FINISH; stage++) {
        FC_TRY(FC_API(run_stage)(world, stage));
    }
    return FC_OK;
}

const fc_contacts *FC_API(contacts)(const fc_world *world) {
    return world ? &world->contacts : NULL;
}

const fc_stats *FC_API(stats)(const fc_world *world) { return world ? &world->stats : NULL; }
