/* The character controller's public calls, and their checks. */
#include "api/queries.h"
#include "bodies/load.h"
#include "motion/impulse.h"

#define QUARTER_TURN 1.5707964f /* as a float, rounded up */

/* About how many walks of the index one move takes. */
#define WALKS_PER_MOVE 1

static bool is_amount(float x) { return x >= 0 && fc_is_coordinate(x); }

static bool are_options(const fc_character_options *options) {
    return options && fc_is_finite(options->up) && options->max_slope >= 0 &&
           options->max_slope <= QUARTER_TURN && is_amount(options->step_height) &&
           is_amount(options->snap_distance) && is_amount(options->corner_correction) &&
           !(options->flags & ~(FC_RIDE | FC_DROP_THROUGH)) && is_amount(options->mass);
}

/* Character i's columns: those of the batch, and the world's own for the rest. */
static fc_bodies row_of(const fc_world *world, const fc_character_batch *batch, size_t i) {
    fc_bodies row = fc_rows_at(&world->scene, batch->bodies[i]);
    const fc_bodies *rows = batch->rows;
    if (!rows) return row;
    if (rows->position) row.position = rows->position + FC_DIM * i;
    if (rows->rotation) row.rotation = rows->rotation + FC_ROTATION_FLOATS * i;
    if (rows->scale) row.scale = rows->scale + i;
    if (rows->shape) row.shape = rows->shape + i;
    if (rows->layer) row.layer = rows->layer + i;
    if (rows->mask) row.mask = rows->mask + i;
    if (rows->flags) row.flags = rows->flags + i;
    return row;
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

static fc_status check_character(fc_world *world, const fc_character_batch *batch, size_t i) {
    FC_TRY(fc_world_find_body(world, batch->bodies[i]));
    if (!fc_is_point(batch->translations + FC_DIM * i)) return FC_INVALID_ARGUMENT;
    fc_bodies row = row_of(world, batch, i);
    fc_body body;
    return place_row(world, batch->bodies[i], &row, &body);
}

static void save(fc_world *world, uint32_t slot, fc_character_undo *saved) {
    fc_bodies row = fc_rows_at(&world->scene, slot);
    saved->state = world->characters.states.items[slot];
    memcpy(saved->position, row.position, sizeof saved->position);
    memcpy(saved->rotation, row.rotation, sizeof saved->rotation);
    saved->scale = *row.scale;
    saved->shape = *row.shape;
    saved->layer = *row.layer;
    saved->mask = *row.mask;
    saved->flags = *row.flags;
}

static void restore(fc_world *world, uint32_t slot, const fc_character_undo *saved) {
    fc_bodies row = {saved->position, saved->rotation, &saved->scale, &saved->shape,
                     &saved->layer,   &saved->mask,    &saved->flags};
    fc_load_rows(&world->scene, &world->shapes, slot, 1, &row);
    world->characters.states.items[slot] = saved->state;
}

static fc_status move_character(fc_world *world, const fc_character_batch *batch, size_t i,
                                const fc_character_rules *rules, fc_search search) {
    uint32_t slot = batch->bodies[i];
    uint8_t *has_moved = world->characters.has_moved.items + slot;
    fc_bodies row = row_of(world, batch, i);
    if (*has_moved) row.position = fc_rows_at(&world->scene, slot).position;
    fc_body body;
    FC_TRY(place_row(world, slot, &row, &body));

    bool meets_nothing = *row.layer == 0 || (*row.flags & FC_DISABLED);
    search.filter.mask &= meets_nothing ? 0 : *row.mask;
    search.filter.layer = *row.layer;
    search.filter.self = slot;
    save(world, slot, world->characters.undo.items + i);
    fc_index_prepare_for(&world->queries.index, &world->scene, search.filter.mask, WALKS_PER_MOVE);
    FC_TRY(fc_character_move(batch->results + i, &world->characters, &search, &body, rules,
                             fc_vec_load(batch->translations + FC_DIM * i)));
    row.position = batch->results[i].position;
    fc_load_rows(&world->scene, &world->shapes, slot, 1, &row);
    *has_moved = 1;
    return FC_OK;
}

/* On failure, *failed is the index of the character. */
static fc_status move_batch(fc_world *world, const fc_character_batch *batch,
                            const fc_character_options *options, const fc_search *search,
                            uint32_t *failed) {
    for (*failed = 0; *failed < batch->count; ++*failed)
        FC_TRY(check_character(world, batch, *failed));
    *failed = 0;
    fc_character_rules rules = fc_character_rules_of(options);
    if (rules.mass > 0 && !rules.inverse_mass) {
        FC_TRY(fc_world_open_motion(world, 0));
        rules.inverse_mass = world->motion.inverse_mass;
    }
    if (!fc_characters_open(&world->characters, world->scene.end, batch->count))
        return FC_OUT_OF_MEMORY;

    world->queries.hits.count = 0;
    fc_status status = FC_OK;
    for (; *failed < batch->count; ++*failed) {
        status = move_character(world, batch, *failed, &rules, *search);
        if (status != FC_OK) break;
    }
    for (uint32_t i = *failed; i-- > 0;) {
        world->characters.has_moved.items[batch->bodies[i]] = 0;
        if (status != FC_OK) restore(world, batch->bodies[i], world->characters.undo.items + i);
    }
    return status;
}

fc_status FC_API(move_characters)(fc_world *world, const fc_character_batch *batch,
                                  const fc_character_options *options, const fc_filter *filter,
                                  fc_hits *hits) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, hits, &search));
    if (!batch || !are_options(options)) return FC_INVALID_ARGUMENT;
    if (batch->count && (!batch->bodies || !batch->translations || !batch->results))
        return FC_INVALID_ARGUMENT;
    uint32_t failed;
    fc_status status = move_batch(world, batch, options, &search, &failed);
    if (status == FC_OK) {
        *hits = (fc_hits){world->queries.hits.count, world->queries.hits.items};
    } else {
        world->error.element = failed;
    }
    return status;
}

fc_status FC_API(move_and_slide)(fc_world *world, uint32_t slot, const fc_bodies *row,
                                 const fc_move *move, const fc_filter *filter,
                                 fc_move_result *result) {
    fc_search search;
    FC_TRY(fc_world_enter_query(world, filter, result, &search));
    FC_TRY(fc_world_find_body(world, slot));
    if (!move) return FC_INVALID_ARGUMENT;
    fc_character_options options = {.max_slope = move->max_slope,
                                    .step_height = move->step_height,
                                    .snap_distance = move->snap_distance};
    memcpy(options.up, move->up, sizeof options.up);
    if (!are_options(&options)) return FC_INVALID_ARGUMENT;

    fc_character_result moved;
    fc_character_batch batch = {1, &slot, move->translation, row, &moved};
    uint32_t failed;
    FC_TRY(move_batch(world, &batch, &options, &search, &failed));
    *result = (fc_move_result){.ground_body = moved.ground_body,
                               .hits = {moved.hit_count, world->queries.hits.items}};
    memcpy(result->position, moved.position, sizeof moved.position);
    memcpy(result->ground_normal, moved.ground_normal, sizeof moved.ground_normal);
    return FC_OK;
}

static fc_status check_hit(fc_world *world, const fc_hit *hit) {
    FC_TRY(fc_world_find_body(world, hit->body));
    fc_vec normal = fc_vec_load(hit->normal);
    return fc_is_point(hit->point) && fc_normalize(&normal) ? FC_OK : FC_INVALID_ARGUMENT;
}

fc_status FC_API(push_bodies)(fc_world *world, const fc_hits *hits, const float *velocity,
                              float mass) {
    FC_TRY(fc_world_enter(world));
    if (!hits || (hits->count && !hits->hits) || !fc_is_point(velocity) || !is_amount(mass))
        return FC_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < hits->count; i++) {
        fc_status status = check_hit(world, hits->hits + i);
        if (status == FC_OK) continue;
        world->error.element = i;
        return status;
    }
    FC_TRY(fc_world_open_motion(world, 0));

    const fc_scene *scene = &world->scene;
    fc_motion_store *motion = &world->motion;
    for (uint32_t i = 0; i < hits->count && mass > 0; i++) {
        const fc_hit *hit = hits->hits + i;
        uint32_t slot = hit->body;
        if (!fc_may_move(motion, scene, slot) || fc_inverse_mass(motion, scene, slot) == 0 ||
            (scene->columns.flags[slot] & FC_SENSOR))
            continue;
        fc_shape *shape = fc_registry_find(&world->shapes, scene->columns.shape[slot]);
        if (!shape->mass.known) fc_mass_measure(shape);
        fc_vec normal = fc_vec_load(hit->normal);
        fc_normalize(&normal);
        fc_strike(motion, scene, slot, fc_vec_load(hit->point), normal, fc_vec_load(velocity),
                  mass);
    }
    return FC_OK;
}
