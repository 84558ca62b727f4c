/* A world's life: making, growing and freeing it. */
#include "api/world.h"

#define DEFAULT_CAPACITY 4096u
#define DEFAULT_MAX_PAIRS 4000000u

fc_status fc_world_enter(fc_world *world) {
    if (!world) return FC_INVALID_ARGUMENT;
    world->error = (fc_error){FC_NONE, FC_NONE, FC_NONE};
    world->next_stage = FC_STAGE_BROAD;
    return FC_OK;
}

fc_status fc_world_enter_stage(fc_world *world, fc_frame_kind kind, uint32_t stage) {
    bool in_turn = stage == FC_STAGE_BROAD ||
                   (world && kind == world->frame_kind && stage == world->next_stage);
    FC_TRY(fc_world_enter(world));
    return in_turn ? FC_OK : FC_INVALID_ARGUMENT;
}

void fc_world_leave_stage(fc_world *world, fc_frame_kind kind, uint32_t stage) {
    world->stats.candidates = world->pipeline.candidate_count;
    if (stage == FC_STAGE_FINISH) {
        world->stats.bodies = world->scene.active_count + world->scene.role_count[FC_ROLE_SETTLED];
        world->stats.general_pairs = world->pipeline.narrow.general_pairs;
    } else {
        world->frame_kind = kind;
        world->next_stage = stage + 1;
    }
}

static bool is_valid(const fc_world_def *def) {
    return def->capacity <= FC_MAX_CAPACITY && def->max_pairs <= FC_MAX_PAIRS && def->margin >= 0 &&
           fc_is_coordinate(def->margin) && def->narrow_phase <= FC_NARROW_GENERAL &&
           def->skip_invalid <= 1;
}

fc_status FC_API(create_world)(const fc_world_def *def, fc_world **world) {
    const fc_world_def defaults = {0};
    if (!def) def = &defaults;
    if (!world || !is_valid(def)) return FC_INVALID_ARGUMENT;
    fc_world *made = fc_alloc_zeroed(1, sizeof *made);
    if (!made) return FC_OUT_OF_MEMORY;
    made->pipeline.max_pairs = def->max_pairs ? def->max_pairs : DEFAULT_MAX_PAIRS;
    made->pipeline.margin = def->margin;
    made->scene.padding = def->margin / 2;
    made->scene.refused_flags = ~(uint32_t)FC_KNOWN_FLAGS | (fc_ccd_is_linked() ? 0 : FC_FAST);
    made->scene.disabled_pairs = &made->disabled_pairs;
    made->skip_invalid = def->skip_invalid;
    made->pipeline.general = def->narrow_phase == FC_NARROW_GENERAL;
    fc_status status = FC_API(reserve)(made, def->capacity ? def->capacity : DEFAULT_CAPACITY);
    if (status == FC_OK) {
        *world = made;
    } else {
        FC_API(destroy_world)(made);
    }
    return status;
}

void FC_API(destroy_world)(fc_world *world) {
    if (!world) return;
    fc_preview_close(&world->preview);
    fc_snapshot_scratch_free(&world->snapshots);
    fc_originals_free(&world->originals);
    fc_queries_free(&world->queries);
    fc_characters_free(&world->characters);
    fc_ccd_free(&world->ccd);
    fc_dynamics_free(&world->dynamics);
    fc_pipeline_free(&world->pipeline);
    fc_motion_free(&world->motion);
    fc_free(world->drawing.items);
    fc_disabled_pairs_free(&world->disabled_pairs);
    fc_scene_free(&world->scene);
    fc_registry_free(&world->shapes);
    fc_free(world);
}

fc_status FC_API(reserve)(fc_world *world, uint32_t capacity) {
    FC_TRY(fc_world_enter(world));
    if (capacity > FC_MAX_CAPACITY) return FC_LIMIT_EXCEEDED;
    if (capacity <= world->scene.capacity) return FC_OK;
    fc_preview_close(&world->preview);
    bool grown = FC_RESIZE(world->pipeline.events.vacated, world->scene.capacity, capacity) &&
                 fc_scene_reserve(&world->scene, capacity);
    return grown ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status FC_API(reset_caches)(fc_world *world) {
    FC_TRY(fc_world_enter(world));
    fc_pair_cache_forget(&world->pipeline.cache);
    world->pipeline.one_way.verdicts.count = 0;
    world->pipeline.narrow.axes.count = 0; /* those that a failed frame found */
    fc_motion_mark_all_new(&world->motion, world->scene.end);
    fc_dynamics_forget(&world->dynamics);
    for (uint32_t slot = 0; slot < world->scene.end; slot++)
        fc_scene_cancel_sweep(&world->scene, slot);
    return FC_OK;
}

const fc_error *FC_API(last_error)(const fc_world *world) { return world ? &world->error : NULL; }

void *FC_API(alloc)(uint32_t bytes) { return fc_alloc(bytes, 1); }

void FC_API(free)(void *memory) { fc_free(memory); }
