/* A world's life: making, growing and freeing it. */
#include "api/world.h"

#include "collide/frame.h"
#include "collide/report.h"
#include "dynamics/step.h"

#define DEFAULT_CAPACITY 4096u
#define DEFAULT_MAX_PAIRS 4000000u

fc_status fc_world_enter(fc_world *world) {
    if (!world) return FC_INVALID_ARGUMENT;
    world->error = (fc_error){FC_NONE, FC_NONE, FC_NONE};
    world->frame.next_stage = FC_STAGE_BROAD;
    return FC_OK;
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
    made->max_pairs = def->max_pairs ? def->max_pairs : DEFAULT_MAX_PAIRS;
    made->margin = def->margin;
    made->scene.padding = def->margin / 2;
    made->skip_invalid = def->skip_invalid;
    made->narrow.general = def->narrow_phase == FC_NARROW_GENERAL;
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
    fc_world_close_preview(world);
    fc_solver_free(&world->solver);
    fc_free(world->stepping.impulses.items);
    fc_free(world->stepping.parked.items);
    fc_free(world->broad.parked.marks.items);
    fc_free(world->broad.parked.slots.items);
    fc_free(world->broad.parked.tree.nodes.items);
    fc_report_free(world);
    fc_queries_free(&world->queries);
    fc_sweeps_free(&world->sweeps);
    fc_frame_free(&world->frame);
    fc_narrow_free(&world->narrow);
    fc_broad_free(&world->broad);
    fc_scene_free(&world->scene);
    fc_registry_free(&world->shapes);
    fc_free(world);
}

fc_status FC_API(reserve)(fc_world *world, uint32_t capacity) {
    FC_TRY(fc_world_enter(world));
    if (capacity > FC_MAX_CAPACITY) return FC_LIMIT_EXCEEDED;
    if (capacity <= world->scene.capacity) return FC_OK;
    fc_world_close_preview(world);
    bool grown = FC_RESIZE(world->history.vacated, world->scene.capacity, capacity) &&
                 fc_scene_reserve(&world->scene, capacity);
    return grown ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status FC_API(reset_caches)(fc_world *world) {
    FC_TRY(fc_world_enter(world));
    fc_step_forget(world);
    world->frame.moment = 0;
    for (uint32_t slot = 0; slot < world->scene.end; slot++)
        fc_scene_cancel_sweep(&world->scene, slot);
    world->narrow.axes.table.count = 0;
    return FC_OK;
}

const fc_error *FC_API(last_error)(const fc_world *world) { return world ? &world->error : NULL; }

void *FC_API(alloc)(uint32_t bytes) { return fc_alloc(bytes, 1); }

void FC_API(free)(void *memory) { fc_free(memory); }
