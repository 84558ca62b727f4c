/* The calls for looking inside. */
#include "api/world.h"
#include "debug/inspect.h"
#include "debug/lines.h"

fc_status FC_API(debug_lines)(fc_world *world, uint32_t what, fc_lines *lines) {
    FC_TRY(fc_world_enter(world));
    if (!lines || what >= 2 * FC_DRAW_CONTACTS) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_preview(world));
    FC_TRY(fc_draw_world(&world->drawing, what, &world->preview, &world->pipeline.contacts,
                         world->pipeline.max_pairs));
    *lines = (fc_lines){world->drawing.count / (2 * FC_DIM), world->drawing.items};
    return FC_OK;
}

fc_status FC_API(inspect)(fc_world *world, const fc_placement *a, const fc_placement *b,
                          fc_inspection *inspection) {
    fc_body bodies[2];
    FC_TRY(fc_world_place_pair(world, a, b, inspection, bodies));
    for (uint32_t i = 0; i < 2; i++) {
        if (fc_is_convex(bodies[i].shape)) continue;
        world->error = (fc_error){FC_NONE, FC_COLUMN_SHAPE, i};
        return FC_INVALID_ARGUMENT;
    }
    bool done =
        fc_inspect_pair(inspection, &world->drawing, bodies, bodies + 1, world->pipeline.margin);
    return done ? FC_OK : FC_OUT_OF_MEMORY;
}
