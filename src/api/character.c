/* The character controller's public call, and its checks. */
#include "api/queries.h"
#include "bodies/load.h"
#include "character/controller.h"

#define QUARTER_TURN 1.5707964f /* as a float, rounded up */

static bool is_move(const fc_move *move) {
    return move && fc_is_point(move->translation) && fc_is_finite(move->up) &&
           move->max_slope >= 0 && move->max_slope <= QUARTER_TURN && move->step_height >= 0 &&
           fc_is_coordinate(move->step_height) && move->snap_distance >= 0 &&
           fc_is_coordinate(move->snap_distance);
}

/* Makes a body of a row without touching the scene, which a call that fails must leave alone. */
static fc_status place_row(fc_world *world, uint32_t slot, const fc_bodies *row, fc_body *body) {
    fc_placement placement = {.shape = *row->shape, .scale = *row->scale};
    memcpy(placement.position, row->position, FC_DIM * sizeof(float));
    memcpy(placement.rotation, row->rotation, FC_ROTATION_FLOATS * sizeof(float));
    fc_status status = fc_world_place(world, &placement, body);
    if (status == FC_UNKNOWN_SHAPE) world->error.column = FC_COLUMN_SHAPE;
    if (*row->flags & ~(uint32_t)FC_KNOWN_FLAGS) world->error.column = FC_COLUMN_FLAGS;
    if (world->error.column == FC_NONE && !fc_is_level(body->shape)) return FC_OK;
    world->error.body = slot;
    return world->error.column == FC_NONE ? FC_INVALID_ARGUMENT : FC_INVALID_BODY;
}

static fc_bodies fill_row(const fc_bodies *row, fc_bodies own) {
    if (!row) return own;
    return (fc_bodies){
        row->position ? row->position : own.position, row->rotation ? row->rotation : own.rotation,
        row->scale ? row->scale : own.scale,          row->shape ? row->shape : own.shape,
        row->layer ? row->layer : own.layer,          row->mask ? row->mask : own.mask,
        row->flags ? row->flags : own.flags};
}

fc_status FC_API(move_and_slide)(fc_world *world, uint32_t slot, const fc_bodies *row,
                                 const fc_move *move, const fc_filter *filter,
                                 fc_move_result *result) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, result, &search));
    FC_TRY(fc_world_find_body(world, slot));
    if (!is_move(move)) return FC_INVALID_ARGUMENT;
    fc_bodies live = fill_row(row, fc_rows_at(&world->scene, slot));
    fc_body body;
    FC_TRY(place_row(world, slot, &live, &body));

    bool meets_nothing = *live.layer == 0 || (*live.flags & FC_DISABLED);
    search.filter.mask &= meets_nothing ? 0 : *live.mask;
    search.filter.layer = *live.layer;
    search.filter.self = slot;
    fc_index_prepare(&world->queries.index, &world->scene, FC_WALKS_PER_MOVE);
    fc_move_result moved;
    FC_TRY(fc_character_move(&moved, &search, &body, move));
    if (!fc_is_point(moved.position)) return FC_LIMIT_EXCEEDED;
    live.position = moved.position;
    fc_load_rows(&world->scene, &world->shapes, slot, 1, &live);
    *result = moved;
    return FC_OK;
}
