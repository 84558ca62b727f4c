/* collide, its stages and its results. */
#include "api/world.h"

static fc_status run(fc_world *world, uint32_t stage) {
    fc_pipeline *pipeline = &world->pipeline;
    fc_scene *scene = &world->scene;
    fc_pipeline_input input = fc_pipeline_input_of(scene);
    if (stage == FC_STAGE_BROAD) {
        FC_TRY(fc_world_check(world, scene));
        fc_originals_drop(&world->originals, scene);
        return fc_pipeline_find_pairs(pipeline, &input);
    }
    if (stage == FC_STAGE_NARROW) return fc_pipeline_find_manifolds(pipeline, &input);
    FC_TRY(fc_pipeline_sort(pipeline, &input));
    FC_TRY(scene->flags_seen & FC_FAST ? fc_ccd_sweep_and_report(&world->ccd, pipeline, scene)
                                       : fc_pipeline_report(pipeline, NULL));
    fc_scene_end_frame(scene);
    return FC_OK;
}

fc_status FC_API(run_stage)(fc_world *world, uint32_t stage) {
    FC_TRY(fc_world_enter_stage(world, FC_COLLIDING, stage));
    FC_TRY(run(world, stage));
    fc_world_leave_stage(world, FC_COLLIDING, stage);
    return FC_OK;
}

fc_status FC_API(collide)(fc_world *world) {
    for (uint32_t stage = FC_STAGE_BROAD; stage <= FC_STAGE_FINISH; stage++) {
        FC_TRY(FC_API(run_stage)(world, stage));
    }
    return FC_OK;
}

fc_status FC_API(candidates)(fc_world *world, fc_candidates *candidates) {
    FC_TRY(fc_world_enter(world));
    if (!candidates) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_preview(world));
    return fc_preview_list_candidates(&world->preview, world->pipeline.max_pairs, candidates);
}

const fc_contacts *FC_API(contacts)(const fc_world *world) {
    return world ? &world->pipeline.contacts : NULL;
}

const fc_stats *FC_API(stats)(const fc_world *world) { return world ? &world->stats : NULL; }
