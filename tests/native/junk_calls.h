/* A sound call of each public function, with its values marked for junk. Part of junk.c. */
#pragma once

static fc_status try_create_world(void *unused) {
    (void)unused;
    fc_world_def def = {integer(CAPACITY), integer(0), real(0), integer(0), integer(0)};
    if (!needed(&def)) return CALL(create_world, &def, NULL);
    void *world = NULL;
    fc_status status = create_world(optional(&def), &world);
    CHECK((status == FC_OK) == (world != NULL));
    if (world) MUST(collide, world);
    CALL(destroy_world, world);
    return status;
}

/* A shape that was accepted becomes a body, for the frames that follow. */
static fc_status use_shape(void *world, fc_status status, const uint32_t *shape) {
    if (status != FC_OK) return status;
    status = CALL(add_bodies, world, BODIES, 1, &(fc_bodies){.shape = shape});
    CHECK(status == FC_OK || status == FC_INVALID_BODY);
    return FC_OK;
}

#define CREATE(name, ...) use_shape(world, TRY(name, __VA_ARGS__, needed(&id)), &id)

static fc_status try_round_shape(void *world) {
    uint32_t id = 0;
    fc_shape_def def = {integer(dim == 3 ? FC_CONE : FC_CAPSULE), real(1), .half_height = real(1)};
    return CREATE(create_shape, needed(&def));
}

static fc_status try_box(void *world) {
    uint32_t id = 0;
    fc_shape_def def = {FC_BOX, .half_extents = {1, 1, 1}};
    reals(def.half_extents, dim);
    return CREATE(create_shape, &def);
}

static fc_status try_hull(void *world) {
    uint32_t id = 0;
    float points[3 * 5];
    fill_ball(points, 5);
    fc_shape_def def = {FC_HULL, .points = needed(reals(points, dim)),
                        .point_count = optional(points) ? 5 : 0, .max_vertices = integer(0)};
    return CREATE(create_shape, &def);
}

static fc_status try_compound(void *world) {
    uint32_t id = 0;
    fc_child_def children[] = {{shapes[BOX], {0}, {0, 0, 0, 1}},
                               {integer(shapes[HULL]), {1}, {0, 0, 0, 1}}};
    reals(children[1].position, dim);
    reals(children[1].rotation, rotation_floats());
    return CREATE(create_compound, needed(children), how_many(2));
}

static fc_status try_facets(void *world) {
    uint32_t id = 0;
    float points[] = {0, 0, 0, 3, 0, 0, 0, 0, 3, 3, 1, 3};
    if (dim == 2) {
        fc_chain_def chain = {needed(reals(points, 4)), how_many(6), integer(0)};
        return CREATE(create_chain, needed(&chain));
    }
    uint32_t indices[] = {0, 1, 2, 1, 2, integer(3)};
    fc_mesh_def mesh = {needed(reals(points, 3)), how_many(4), optional(points) ? 3 : 2,
                        optional(indices), how_many(2)};
    return CREATE(create_mesh, needed(&mesh));
}

static fc_status try_grid(void *world) {
    uint32_t id = 0;
    if (dim == 2) {
        fc_tilemap_def map = {needed((uint8_t[]){1, 0, 255, 1}), how_many(2), how_many(2), real(1)};
        return CREATE(create_tilemap, needed(&map));
    }
    fc_heightfield_def field = {
        needed(reals((float[4]){0}, 2)), how_many(2), how_many(2), {real(1), real(1)}};
    return CREATE(create_heightfield, needed(&field));
}

static fc_status try_set_tile(void *world) {
    return dim == 3 ? FC_OK : TRY(set_tile, integer(shapes[GRID]), integer(1), integer(0));
}

static fc_status try_set_height(void *world) {
    return dim == 2 ? FC_OK : TRY(set_height, integer(shapes[GRID]), integer(1), real(2));
}

static fc_status try_one_way(void *world) {
    uint32_t id = 0;
    fc_shape_def ball = {.type = FC_SPHERE, .radius = 1};
    CHECK(CALL(create_shape, world, &ball, &id) == FC_OK);
    fc_status status = TRY(set_one_way, integer(id), needed(reals((float[]){1, 2, 3}, dim)));
    CHECK(CALL(destroy_shape, world, id) == FC_OK);
    return status;
}

static fc_status try_scaled(void *world) {
    uint32_t id = 0;
    return CREATE(create_scaled, integer(shapes[HULL]), needed(reals((float[]){2, -1, 3}, dim)));
}

static fc_status try_polygon(void *world) {
    uint32_t id = 0;
    if (dim == 3) return FC_OK;
    float points[] = {0, 0, 4, 0, 4, 4, 2, 3, 0, 4, 1, 1, 2, 1, 2, 2};
    const uint32_t counts[] = {5, how_many(3)};
    fc_polygon_def def = {needed(reals(points, 4)), needed((void *)counts), how_many(2)};
    return CREATE(create_polygon, needed(&def), optional(&(fc_polygon_fault){0}));
}

static fc_status try_shaped_grid(void *world) {
    uint32_t id = 0;
    if (dim == 3) {
        fc_heightfield_def field = {(float[6]){0}, how_many(2), how_many(3), {real(1), 1}};
        return CREATE(create_heightfield_with_holes, needed(&field), optional((uint8_t[]){0, 1}));
    }
    fc_tile_shape_def entries[] = {{integer(2), integer(shapes[HULL]), {real(1), 0}, real(1)},
                                   {3, shapes[FACETS], {0, 0}, 0}};
    uint32_t tiles[] = {1, integer(2), 3 | FC_TILE_FLIP_X, 0};
    fc_shaped_tilemap_def map = {needed(tiles),      how_many(2),     how_many(2),
                                 {real(1), real(2)}, needed(entries), optional(tiles) ? 2 : 1};
    return CREATE(create_shaped_tilemap, needed(&map));
}

static fc_status try_destroy_shape(void *world) {
    uint32_t id = 0;
    MUST(create_shape, world, &(fc_shape_def){FC_SPHERE, .radius = 1}, &id);
    return TRY(destroy_shape, integer(id));
}

static fc_status check_distance(fc_status status, const fc_pair_distance *gap) {
    CHECK(isfinite(gap->distance) && are_finite(gap->point_a, 3) && are_finite(gap->point_b, 3));
    return status;
}

static fc_status try_distance(void *world) {
    fc_pair_distance gap = {0};
    return check_distance(TRY(distance, PLACEMENT(GRID), PLACEMENT(CONE), needed(&gap)), &gap);
}

static fc_status try_contact(void *world) {
    fc_pair_contact contact = {0};
    fc_status status = TRY(contact, PLACEMENT(BOX), PLACEMENT(COMPOUND), needed(&contact));
    check_pair_contact(&contact);
    return status;
}

static fc_status try_inspect(void *world) {
    fc_inspection found = {0};
    fc_status status = TRY(inspect, PLACEMENT(HULL), PLACEMENT(CYLINDER), needed(&found));
    CHECK(status != FC_OK || (is_unit(found.normal) && isfinite(found.depth)));
    return status;
}

/* Columns take any value in; it is their readers that refuse. */
static fc_status check_refused(fc_status written, fc_status read) {
    if (written != FC_OK) return written;
    CHECK(read == FC_INVALID_BODY || (read == FC_OK && !trial.must_fail));
    trial.must_fail = false;
    return FC_OK;
}

static fc_status try_add_bodies(void *world) {
    fc_status status = TRY(add_bodies, integer(BODIES), how_many(1), needed(ROW(BOX)));
    return trial.skip_invalid ? check_refused(status, CALL(check_bodies, world, 0, 0)) : status;
}

static fc_status try_write_bodies(void *world) {
    fc_status status = TRY(write_bodies, integer(FIRST_MOVER + 2), how_many(1), needed(ROW(HULL)));
    return check_refused(status, CALL(check_bodies, world, 0, 0));
}

static fc_status try_preview_bodies(void *world) {
    fc_status status = TRY(preview_bodies, integer(FIRST_MOVER), how_many(1), needed(ROW(CONE)));
    fc_clusters clusters;
    fc_lines lines = {0};
    fc_status read = CALL(candidates, world, &(fc_candidates){0});
    CHECK(CALL(dbscan_clusters, world, 1, 2, &clusters) == read);
    CHECK(CALL(kmeans_clusters, world, 3, 0, &clusters) == read);
    CHECK(CALL(debug_lines, world, FC_DRAW_SHAPES | FC_DRAW_PARTITION, &lines) == read);
    CHECK(are_finite(lines.ends, (size_t)2 * dim * lines.count));
    return check_refused(status, CALL(check_bodies, world, 0, 1));
}

static fc_status try_write_motion(void *world) {
    fc_motion row = {optional(VECTOR(0, -1, 0)), optional(reals((float[3]){0}, spin_floats())),
                     optional(REAL(1)), optional(REAL(0.5f)), optional(REAL(0.5f))};
    fc_status status = TRY(write_motion, integer(FIRST_MOVER + 1), how_many(1), needed(&row));
    if (status == FC_OK && CALL(resolve, world) == FC_OK) check_contacts(CALL(contacts, world));
    return check_refused(status, CALL(check_motion, world, 0, 1));
}

static fc_status try_write_forces(void *world) {
    fc_forces row = {optional(REAL(1)), optional(REAL(1)), optional(REAL(2))};
    fc_status status = TRY(write_forces, integer(FIRST_MOVER + 1), how_many(1), needed(&row));
    return check_refused(status, CALL(check_motion, world, 0, 1));
}

static fc_status try_impulse_on_state(void *world) {
    fc_body_state state = {placed(shapes[CYLINDER], 0.3f, 0.2f, 0.1f), integer(0),
                           .inverse_mass = real(1)};
    state.placement.scale = real(1);
    reals(state.placement.position, dim);
    reals(state.velocity, dim);
    reals(state.angular_velocity, spin_floats());
    fc_status status = TRY(apply_impulse, FIRST_MOVER, &state, VECTOR(1, 2, 3), VECTOR(1, 0, 0));
    if (status == FC_OK)
        CHECK(are_finite(state.velocity, 3) && are_finite(state.angular_velocity, 3));
    return status;
}

static fc_status try_broad_phase(void *world, uint32_t type) {
    fc_broad_phase_def def = {.type = type};
    if (type == FC_BROAD_AUTO) def.type = integer(type);
    if (type == FC_BROAD_GRID) def.cell_size = real(0);
    if (type == FC_BROAD_ORTHTREE) def.leaf_size = integer(0);
    if (type == FC_BROAD_KMEANS) def.k = integer(0), def.seed = integer(0);
    if (type == FC_BROAD_DBSCAN) def.eps = real(0), def.min_points = integer(0);
    return TRY(set_broad_phase, optional(&def));
}

static fc_status try_rays(void *world, bool all) {
    fc_ray ray = {{1, 9, 0}, {0, -1, 0}, real(20)};
    reals(ray.origin, dim);
    reals(ray.direction, dim);
    fc_hit hit = {.body = FC_NONE};
    fc_hits hits = {0};
    fc_status status = all ? TRY(raycast_all, needed(&ray), FILTER, needed(&hits))
                           : TRY(raycast, needed(&ray), FILTER, needed(&hit));
    check_hit(&hit);
    for (uint32_t i = 0; i < hits.count; i++) check_hit(hits.hits + i);
    return status;
}

static fc_status try_raycast_many(void *world) {
    uint32_t body = FC_NONE, part;
    float distance = 0, normal[3] = {0};
    fc_ray_batch batch = {
        optional(&body) != NULL, needed(VECTOR(1, 9, 0)), needed(VECTOR(0, -1, 0)), real(20),
        needed(&body),           needed(&part),           needed(&distance),        needed(normal)};
    fc_status status = TRY(raycast_many, needed(&batch), FILTER);
    CHECK(body == FC_NONE || (isfinite(distance) && is_unit(normal)));
    return status;
}

static fc_status try_shape_cast(void *world) {
    fc_hit hit = {.body = FC_NONE};
    fc_status status = TRY(shape_cast, PLACEMENT(BOX), needed(VECTOR(1, -1)), FILTER, needed(&hit));
    check_hit(&hit);
    return status;
}

static fc_status check_hits(fc_status status, const fc_hits *hits) {
    for (uint32_t i = 0; i < hits->count; i++) check_hit(hits->hits + i);
    return status;
}

static fc_status try_shape_cast_all(void *world) {
    fc_hits hits = {0};
    return check_hits(
        TRY(shape_cast_all, PLACEMENT(BOX), needed(VECTOR(1, -1)), FILTER, needed(&hits)), &hits);
}

static fc_status try_raycast_parts(void *world) {
    fc_ray ray = {{1, 9, 0}, {0, -1, 0}, real(20)};
    reals(ray.origin, dim);
    reals(ray.direction, dim);
    fc_hits hits = {0};
    return check_hits(TRY(raycast_parts, needed(&ray), FILTER, needed(&hits)), &hits);
}

static fc_status try_nearest(void *world) {
    fc_hit hit = {.body = FC_NONE};
    fc_status status = TRY(nearest, needed(VECTOR(1, 9, 0)), real(20), FILTER, needed(&hit));
    CHECK(hit.body == FC_NONE || (isfinite(hit.distance) && are_finite(hit.point, 3)));
    return status;
}

static fc_status try_move_and_slide(void *world) {
    fc_move move = {{-1, -1, 0}, {0, 1, 0}, real(0.8f), real(0.2f), real(0.2f)};
    reals(move.translation, dim);
    reals(move.up, dim);
    fc_move_result result = {0};
    fc_status status = TRY(move_and_slide, integer(FIRST_MOVER), optional(ROW(CAPSULE)),
                           needed(&move), FILTER, needed(&result));
    CHECK(are_finite(result.position, 3) && are_finite(result.ground_normal, 3));
    for (uint32_t i = 0; i < result.hits.count; i++) check_hit(result.hits.hits + i);
    return status;
}

static fc_status try_move_characters(void *world) {
    fc_character_options options = {
        {0, 1, 0},  real(0.8f),       real(0.2f), real(0.2f),
        real(0.1f), integer(FC_RIDE), real(80),   optional((float[CAPACITY]){0})};
    reals(options.up, dim);
    uint32_t bodies[] = {FIRST_MOVER + 1, integer(FIRST_MOVER)};
    float translations[] = {-1, -1, 0, 1, 0, 0};
    fc_character_result results[2] = {0};
    fc_character_batch batch = {2, needed(bodies), needed(reals(translations, 2 * dim)), NULL,
                                needed(results)};
    fc_hits hits = {0};
    fc_status status =
        TRY(move_characters, needed(&batch), needed(&options), FILTER, needed(&hits));
    for (uint32_t i = 0; i < COUNT_OF(results); i++) {
        CHECK(are_finite(results[i].position, 3) && are_finite(results[i].translation, 3));
        CHECK(are_finite(results[i].carried, 3) && are_finite(results[i].ground_normal, 3));
    }
    CHECK(status != FC_OK || hits.count == results[0].hit_count + results[1].hit_count);
    for (uint32_t i = 0; i < hits.count; i++) check_hit(hits.hits + i);
    return status;
}

static fc_status try_push_bodies(void *world) {
    fc_hit hit = {integer(FIRST_MOVER + 3), .point = {2, 0.6f, 0}, .normal = {-1, 0.5f, 0}};
    reals(hit.point, dim);
    reals(hit.normal, dim);
    fc_hits hits = {1, needed(&hit)};
    return TRY(push_bodies, needed(&hits), needed(reals((float[]){3, 0, 0}, dim)), real(80));
}

/* The calls whose results need no check of their own. */
#define PLAIN(name, expression)                                                                    \
    static fc_status try_##name(void *world) { return expression; }
#define SIMPLE(name, ...) PLAIN(name, TRY(name, __VA_ARGS__))
#define BARE(name) PLAIN(name, CALL(name, needed(world)))
static fc_status try_sync_bodies(void *world) {
    fc_status status = TRY(sync_bodies, integer(FIRST_MOVER), how_many(1), needed(ROW(BOX)));
    return check_refused(status, CALL(check_bodies, world, 0, 0));
}

static fc_status try_save(void *world, bool hashes) {
    float position[3 * CAPACITY] = {0};
    fc_live_columns columns = {integer(CAPACITY), .position = optional(position)};
    if (hashes) return TRY(hash, optional(&columns), needed(&(uint32_t){0}));
    return TRY(save, optional(&columns), needed(&(fc_snapshot){0}));
}

/* The bytes are not aligned. */
static fc_status try_restore(void *world, bool peeks) {
    static uint8_t room[1 << 15];
    fc_snapshot saved = {0};
    MUST(save, world, NULL, &saved);
    CHECK(saved.size < sizeof room);
    uint8_t *bytes = memcpy(room + 1, saved.bytes, saved.size);
    for (size_t at = 0; at < FC_SNAPSHOT_HEADER_BYTES + 8; at += 4) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        memcpy(bytes + at, &(uint32_t){integer(word)}, sizeof word);
    }
    if (peeks)
        return TRY(peek_snapshot, needed(bytes), integer(saved.size), needed(&(uint32_t){0}));
    float velocity[3 * CAPACITY];
    fc_live_columns columns = {integer(CAPACITY), .velocity = optional(velocity)};
    return TRY(restore, needed(bytes), integer(saved.size), optional(&columns));
}

#define OUT(type) needed(&(type){0})

BARE(clear)
BARE(collide)
BARE(reset_caches)
BARE(resolve)
PLAIN(auto_phase, try_broad_phase(world, FC_BROAD_AUTO))
PLAIN(grid_phase, try_broad_phase(world, FC_BROAD_GRID))
PLAIN(orthtree_phase, try_broad_phase(world, FC_BROAD_ORTHTREE))
PLAIN(kmeans_phase, try_broad_phase(world, FC_BROAD_KMEANS))
PLAIN(dbscan_phase, try_broad_phase(world, FC_BROAD_DBSCAN))
PLAIN(saving, try_save(world, false))
PLAIN(hashing, try_save(world, true))
PLAIN(restoring, try_restore(world, false))
PLAIN(peeking, try_restore(world, true))
PLAIN(raycast, try_rays(world, false))
PLAIN(raycast_all, try_rays(world, true))
SIMPLE(reserve, how_many(2 * CAPACITY))
SIMPLE(remove_body, integer(FIRST_MOVER))
SIMPLE(teleport, integer(FIRST_MOVER))
SIMPLE(set_pair_enabled, integer(FIRST_MOVER), integer(FIRST_MOVER + 1), integer(0))
SIMPLE(set_ignore_list, needed(&(uint32_t){integer(FIRST_MOVER)}), 1)
SIMPLE(read_bodies, OUT(fc_bodies))
SIMPLE(read_motion, OUT(fc_motion))
SIMPLE(read_forces, OUT(fc_forces))
SIMPLE(apply_impulse, integer(FIRST_MOVER), NULL, needed(VECTOR(1, 2, 3)),
       optional(VECTOR(1, 0, 0)))
SIMPLE(velocity_at, integer(FIRST_MOVER), NULL, needed(VECTOR(1, 0, 0)), needed((float[3]){0}))
SIMPLE(mass_properties, integer(shapes[CYLINDER]), OUT(fc_mass_properties))
SIMPLE(check_bodies, integer(0), integer(0))
SIMPLE(check_motion, integer(0), integer(0))
SIMPLE(candidates, OUT(fc_candidates))
SIMPLE(debug_lines, integer(FC_DRAW_BOUNDS), OUT(fc_lines))
SIMPLE(dbscan_clusters, real(1), integer(2), OUT(fc_clusters))
SIMPLE(kmeans_clusters, integer(2), integer(0), OUT(fc_clusters))
SIMPLE(overlap_point, needed(VECTOR(1, 0, 0)), FILTER, OUT(fc_slots))
SIMPLE(overlap_bounds, needed(VECTOR(0, 0, 0)), needed(VECTOR(1, 1, 1)), FILTER, OUT(fc_slots))
SIMPLE(overlap_shape, PLACEMENT(CYLINDER), FILTER, OUT(fc_slots))
SIMPLE(set_gravity, needed(VECTOR(0, -10, 0)))
SIMPLE(set_sleep, integer(1))
SIMPLE(step, real(0.01f))
SIMPLE(run_stage, integer(FC_STAGE_BROAD))
SIMPLE(run_step_stage, integer(FC_STAGE_BROAD), real(0.01f))

/* clang-format off */
#define STRICT(name) {#name, try_##name, 0}
#define BOTH_WAYS(name) STRICT(name), {#name, try_##name, 1}

static const struct {
    const char *name;
    fc_status (*call)(void *world);
    uint32_t skip_invalid;
} calls[] = {
    STRICT(create_world), STRICT(reserve), STRICT(reset_caches), STRICT(clear),
    STRICT(round_shape), STRICT(box), STRICT(hull), STRICT(compound), STRICT(facets), STRICT(grid),
    STRICT(one_way), STRICT(scaled), STRICT(polygon), STRICT(shaped_grid), STRICT(set_height),
    STRICT(set_tile), STRICT(destroy_shape), STRICT(contact), STRICT(distance), STRICT(inspect),
    BOTH_WAYS(add_bodies), BOTH_WAYS(write_bodies), BOTH_WAYS(preview_bodies),
    BOTH_WAYS(write_motion), STRICT(remove_body), STRICT(teleport), STRICT(read_bodies),
    STRICT(read_motion), STRICT(check_bodies), STRICT(check_motion),
    STRICT(auto_phase), STRICT(grid_phase), STRICT(orthtree_phase), STRICT(kmeans_phase),
    STRICT(dbscan_phase), STRICT(dbscan_clusters), STRICT(kmeans_clusters),
    STRICT(collide), STRICT(run_stage), STRICT(candidates), STRICT(debug_lines),
    STRICT(raycast), STRICT(raycast_all), STRICT(raycast_many), STRICT(shape_cast),
    STRICT(raycast_parts), STRICT(shape_cast_all), STRICT(nearest),
    STRICT(set_pair_enabled), STRICT(set_ignore_list),
    STRICT(overlap_point), STRICT(overlap_bounds), STRICT(overlap_shape), STRICT(move_and_slide),
    STRICT(move_characters), STRICT(push_bodies),
    BOTH_WAYS(sync_bodies), STRICT(saving), STRICT(hashing), STRICT(restoring), STRICT(peeking),
    BOTH_WAYS(write_forces), STRICT(read_forces), STRICT(apply_impulse), STRICT(impulse_on_state),
    STRICT(velocity_at), STRICT(mass_properties),
    STRICT(resolve), STRICT(set_gravity), STRICT(set_sleep), STRICT(step), STRICT(run_step_stage)};
/* clang-format on */
