/* Scripts that use every public function, for failing_heap.h to starve. */
#define _POSIX_C_SOURCE 200112L /* NOLINT: for posix_memalign */

#include "failing_heap.h"

#define FEW 10 /* slots in use at first, and after growing */
#define MANY 42

uint32_t dim;

#include "yard.h"

static uint64_t state(void *world) { return state_of(world, run.bodies, run.has_motion); }

static void note_state(void *world) { NOTE(&(uint64_t){state(world)}, 1); }

static void collide(void *world) {
    RETRY(world, CALL(collide, world));
    check_contacts(CALL(contacts, world));
    note_state(world);
}

static void step(void *world) {
    ATTEMPT(step, world, 1.0f / 60);
    run.has_motion = true;
    note_state(world);
}

static void *open_yard(fc_narrow_phase narrow_phase) {
    void *world = NULL;
    fc_world_def def = {.capacity = FEW, .margin = 0.02f, .narrow_phase = narrow_phase};
    RETRY(NULL, create_world(&def, &world));
    ATTEMPT(set_broad_phase, world, &(fc_broad_phase_def){.type = run.broad_phase});
    create_shapes(world);
    add_levels(world);
    add_movers(world, FIRST_MOVER, FEW);
    run.bodies = FEW;
    return world;
}

static void grow_yard(void *world) {
    ATTEMPT(reserve, world, MANY);
    run.has_motion = false;
    add_movers(world, FEW, MANY);
    run.bodies = MANY;
}

/* Puts a fast body above the wall, whence it is swept through it. */
static void shoot(void *world, float height) {
    ATTEMPT(write_bodies, world, FIRST_MOVER + 2, 1,
            &(fc_bodies){.position = (float[]){1, height, 0}});
}

static void *make_shapes(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    for (uint32_t i = 0; i < SHAPES; i++) {
        fc_placement a = placed(shapes[i], 0, 0, 0), b = placed(shapes[COMPOUND], 0.3f, 0.3f, 0.2f);
        fc_pair_contact contact = {0};
        fc_pair_distance distance = {0};
        ATTEMPT(contact, world, &a, &b, &contact);
        ATTEMPT(distance, world, &a, &b, &distance);
        CHECK(contact.point_count > 0);
        NOTE(&contact, 1);
        NOTE(&distance, 1);
    }
    fc_placement a = placed(shapes[HULL], 0, 0, 0), b = placed(shapes[CONE], 0.1f, 0, 0);
    fc_inspection inspection = {0};
    ATTEMPT(inspect, world, &a, &b, &inspection);
    NOTE(inspection.rows, inspection.count[0] * (dim + 1));
    RETRY(world, CALL(clear, world));
    /* The children come free only if a compound that failed to be made did not count as a use. */
    ATTEMPT(destroy_shape, world, shapes[COMPOUND]);
    ATTEMPT(destroy_shape, world, shapes[HULL]);
    for (int i = 0; i < 4; i++) create_convex_shapes(world);
    NOTE(shapes, SHAPES);
    return world;
}

static void look_inside(void *world) {
    ATTEMPT(preview_bodies, world, FIRST_MOVER, 1, &(fc_bodies){.position = (float[]){1, 1, 0}});
    ATTEMPT(check_bodies, world, 0, 1);
    fc_candidates candidates = {0};
    ATTEMPT(candidates, world, &candidates);
    NOTE(candidates.body_a, candidates.count);
    NOTE(candidates.body_b, candidates.count);
    fc_lines lines = {0};
    ATTEMPT(debug_lines, world, FC_DRAW_PARTITION, &lines);
}

static void *find_pairs(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    collide(world);
    grow_yard(world);
    collide(world);
    look_inside(world);
    return world;
}

static fc_status run_stages(void *world, bool stepping) {
    fc_status status = FC_OK;
    for (uint32_t stage = 0; stage <= FC_STAGE_FINISH && status == FC_OK; stage++) {
        status =
            stepping ? CALL(run_step_stage, world, stage, 0.01f) : CALL(run_stage, world, stage);
    }
    return status;
}

static void *keep_events(void) {
    void *world = open_yard(FC_NARROW_GENERAL);
    collide(world);
    ATTEMPT(remove_body, world, FEW - 1);
    add_movers(world, FEW - 1, FEW);
    grow_yard(world);
    ATTEMPT(teleport, world, FIRST_MOVER + 2);
    shoot(world, 12);
    collide(world);
    shoot(world, -3);
    if (dim == 2) ATTEMPT(set_tile, world, shapes[GRID], 1, 0);
    RETRY(world, run_stages(world, false));
    note_state(world);
    RETRY(world, CALL(resolve, world));
    RETRY(world, CALL(clear, world));
    collide(world);
    CHECK(CALL(contacts, world)->ended_count > FEW);
    return world;
}

/* Bodies pass through one-way copies of shapes, and land on them. */
static void *pass_one_way(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    const uint32_t sources[] = {SPHERE, COMPOUND, FACETS};
    for (uint32_t i = 0; i < COUNT_OF(sources); i++) {
        uint32_t made = 0;
        ATTEMPT(create_scaled, world, shapes[sources[i]], (float[]){1, 1, 1}, &made);
        ATTEMPT(set_one_way, world, made, (float[]){0, 1, 0});
        ATTEMPT(write_bodies, world, FIRST_MOVER + 3 + i, 1, &(fc_bodies){.shape = &made});
        CHECK(CALL(set_one_way, world, made, (float[]){1, 0, 0}) == FC_SHAPE_IN_USE);
    }
    collide(world);
    fc_move_result moved = {0};
    ATTEMPT(move_and_slide, world, FIRST_MOVER, NULL,
            &(fc_move){.translation = {0, -1, 0}, .up = {0, 1, 0}}, NULL, &moved);
    NOTE(moved.position, dim);
    ATTEMPT(step, world, 0.01f);
    note_state(world);
    return world;
}

/* Shapes that are made from others, or that own shapes, each then used by a body. */
static void *derive_shapes(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    enum { MOST_MADE = 7 };
    uint32_t made[MOST_MADE] = {0}, count = 0;
    const uint32_t sources[] = {SPHERE, COMPOUND, FACETS};
    for (uint32_t i = 0; i < COUNT_OF(sources); i++, count++) {
        const float scale[] = {-1.5f, i == 0 ? 1 : 1.5f, 1.5f};
        ATTEMPT(create_scaled, world, shapes[sources[i]], scale, made + count);
    }
    if (dim == 3) {
        fc_heightfield_def field = {(float[6]){0}, 2, 3, {1, 1}};
        ATTEMPT(create_heightfield_with_holes, world, &field, (uint8_t[]){0, 1}, made + count);
        ATTEMPT(set_height, world, shapes[GRID], 1, 3);
    } else {
        const float points[] = {0, 0, 4, 0, 4, 4, 2, 3, 0, 4, 1, 1, 2, 1, 2, 2};
        ATTEMPT(create_polygon, world, &(fc_polygon_def){points, (uint32_t[]){5, 3}, 2}, NULL,
                made + count);
    }
    ATTEMPT(create_scaled, world, made[count], (float[]){-1, 2, 1}, made + count + 1);
    count += 2;
    if (dim == 2) {
        const fc_tile_shape_def entries[] = {{2, made[count - 1], {0, 0}, 0},
                                             {2, shapes[SPHERE], {1, 1}, 0}};
        fc_shaped_tilemap_def map = {(uint32_t[]){1, 2}, 1, 2, {2, 1}, entries, 2};
        ATTEMPT(create_shaped_tilemap, world, &map, made + count);
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        ATTEMPT(write_bodies, world, FIRST_MOVER + i % 3, 1, &(fc_bodies){.shape = made + i});
        collide(world);
    }
    return world;
}

static void *respond(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    ATTEMPT(set_gravity, world, (float[]){0, -10, 0});
    ATTEMPT(set_sleep, world, 1);
    step(world);
    step(world);
    grow_yard(world);
    shoot(world, 12);
    fc_motion thrown = {.velocity = (float[]){0, -900, 0}, .restitution = &(float){0.5f}};
    ATTEMPT(write_motion, world, FIRST_MOVER + 2, 1, &thrown);
    ATTEMPT(write_forces, world, FIRST_MOVER, 1, &(fc_forces){.linear_damping = &(float){2}});
    ATTEMPT(apply_impulse, world, FIRST_MOVER + 1, NULL, (float[]){0, -500, 0}, (float[3]){0});
    ATTEMPT(velocity_at, world, FIRST_MOVER + 1, NULL, (float[3]){0}, (float[3]){0});
    ATTEMPT(read_forces, world, &(fc_forces){0});
    ATTEMPT(check_motion, world, 0, 1);
    step(world);
    RETRY(world, run_stages(world, true));
    collide(world);
    RETRY(world, CALL(reset_caches, world));
    step(world);
    ATTEMPT(reserve, world, 2 * MANY);
    run.has_motion = false;
    ATTEMPT(read_motion, world, &thrown);
    NOTE(thrown.velocity, dim * MANY);
    return world;
}

/* Boxes fall asleep on a floor and are set aside, until one that was thrown up lands on another. */
static void *sleep_and_wake(void) {
    enum { BOXES = 6, STEPS = 36 };
    void *world = NULL;
    RETRY(NULL, create_world(&(fc_world_def){.capacity = 1 + BOXES}, &world));
    uint32_t box = 0, fixed = FC_STATIC;
    ATTEMPT(create_shape, world, &(fc_shape_def){FC_BOX, .half_extents = {1, 1, 1}}, &box);
    for (uint32_t slot = 0; slot <= BOXES; slot++) {
        fc_placement place = placed(box, 3 * (float)(slot % BOXES), slot == BOXES ? 4 : 1, 0);
        if (slot == 0) place.position[1] = -20, place.scale = 20;
        if (slot == BOXES) place.position[0] = 3;
        fc_bodies row = row_of(&place, slot == 0 ? &fixed : NULL);
        ATTEMPT(add_bodies, world, slot, 1, &row);
    }
    run.bodies = 1 + BOXES;
    ATTEMPT(set_gravity, world, (float[]){0, -10, 0});
    ATTEMPT(write_motion, world, BOXES, 1, &(fc_motion){.velocity = (float[]){0, 15, 0}});
    run.has_motion = true;
    bool slept = false, woke = false;
    for (int i = 0; i < STEPS; i++) {
        ATTEMPT(step, world, FC_MAX_STEP);
        note_state(world);
        slept |= CALL(stats, world)->awake == 1;
        woke |= slept && CALL(stats, world)->awake > 1;
    }
    CHECK(woke);
    return world;
}

static void cast_rays(void *world) {
    enum { RAYS = 64 };
    fc_ray ray = {{1, 20, 0.1f}, {0, -1, 0}, INFINITY};
    fc_hit hit = {0};
    fc_hits hits = {0};
    ATTEMPT(raycast, world, &ray, NULL, &hit);
    NOTE(&hit, 1);
    ATTEMPT(raycast_all, world, &ray, NULL, &hits);
    NOTE(hits.hits, hits.count);
    float origins[3 * RAYS] = {0}, directions[3 * RAYS], distance[RAYS], normal[3 * RAYS];
    uint32_t body[RAYS], part[RAYS];
    for (uint32_t i = 0; i < RAYS; i++) origins[dim * i + 1] = 10;
    fill_ball(directions, RAYS);
    fc_ray_batch batch = {RAYS, origins, directions, INFINITY, body, part, distance, normal};
    ATTEMPT(raycast_many, world, &batch, NULL);
    NOTE(body, RAYS);
    NOTE(distance, RAYS);
}

static void find_overlaps(void *world) {
    fc_placement probe = placed(shapes[COMPOUND], 1, 0.2f, 0);
    fc_hit hit = {0};
    ATTEMPT(shape_cast, world, &probe, (float[]){1, 0, 0}, NULL, &hit);
    NOTE(&hit, 1);
    fc_slots found = {0};
    ATTEMPT(overlap_point, world, probe.position, NULL, &found);
    NOTE(found.slots, found.count);
    ATTEMPT(overlap_shape, world, &probe, NULL, &found);
    NOTE(found.slots, found.count);
    ATTEMPT(overlap_bounds, world, (float[]){-9, -9, -9}, (float[]){9, 9, 9}, NULL, &found);
    NOTE(found.slots, found.count);
}

/* The second character meets more than the first, so memory runs out with the first one moved. */
static void *move_characters(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    grow_yard(world);
    fc_character_options options = {{0, 1, 0}, 0.8f, 0.3f, 0.3f, 0.1f, FC_RIDE, .mass = 80};
    uint32_t bodies[] = {MANY - 1, FIRST_MOVER + 5, MANY - 1};
    float translations[] = {0, 0, 0, -9, -1, -1, 1, -1, 0};
    fc_character_result results[COUNT_OF(bodies)];
    fc_character_batch batch = {COUNT_OF(bodies), bodies, translations, NULL, results};
    fc_hits hits = {0};
    ATTEMPT(move_characters, world, &batch, &options, NULL, &hits);
    NOTE(results, COUNT_OF(results));
    NOTE(hits.hits, hits.count);
    run.has_motion = true;
    CHECK(hits.count > 0);
    ATTEMPT(push_bodies, world, &hits, (float[]){-3, -3, 0}, 80);
    note_state(world);
    return world;
}

/* A push may be the first use of the motion columns. */
static void *push_bodies(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    fc_hit hit = {FIRST_MOVER, .point = {-0.5f, 0.6f, 0}, .normal = {-1, 0, 0}};
    ATTEMPT(push_bodies, world, &(fc_hits){1, &hit}, (float[]){3, 0, 0}, 80);
    run.has_motion = true;
    note_state(world);
    return world;
}

static void *query(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    fc_move move = {{-2, -0.5f, 0}, {0, 1, 0}, 0.8f, 0.3f, 0.3f};
    fc_move_result moved = {0};
    ATTEMPT(move_and_slide, world, FIRST_MOVER + 1, NULL, &move, NULL, &moved);
    NOTE(moved.hits.hits, moved.hits.count);
    grow_yard(world);
    cast_rays(world);
    find_overlaps(world);
    collide(world);
    cast_rays(world);

    fc_clusters clusters = {0};
    ATTEMPT(dbscan_clusters, world, 1.0, 3, &clusters);
    NOTE(clusters.label, MANY);
    ATTEMPT(kmeans_clusters, world, 4, 1, &clusters);
    NOTE(clusters.centers, dim * clusters.count);
    fc_lines lines = {0};
    ATTEMPT(debug_lines, world, FC_DRAW_SHAPES | FC_DRAW_BOUNDS | FC_DRAW_CONTACTS, &lines);
    NOTE(&lines.count, 1);
    return world;
}

static void *filter_queries(void) {
    void *world = open_yard(FC_NARROW_AUTO);
    grow_yard(world);
    for (uint32_t slot = 0; slot < MANY; slot += 3) {
        ATTEMPT(write_bodies, world, slot, 1, &(fc_bodies){.layer = &(uint32_t){2}});
        ATTEMPT(set_pair_enabled, world, FIRST_MOVER + (slot == FIRST_MOVER), slot, 0);
    }
    collide(world);
    ATTEMPT(set_ignore_list, world, (uint32_t[]){3, 6}, 2);
    fc_filter filter = {2, FC_IGNORE_LIST, 0};
    for (int i = 0; i < 24; i++) {
        fc_hit hit = {0};
        ATTEMPT(nearest, world, (float[]){(float)i, 2, 0}, INFINITY, &filter, &hit);
        NOTE(&hit, 1);
    }
    fc_hits hits = {0};
    ATTEMPT(raycast_parts, world, &(fc_ray){{1, 20, 0.1f}, {0, -1, 0}, INFINITY}, NULL, &hits);
    NOTE(hits.hits, hits.count);
    fc_placement probe = placed(shapes[COMPOUND], 1, 0.2f, 0);
    ATTEMPT(shape_cast_all, world, &probe, (float[]){9, 0, 0}, NULL, &hits);
    NOTE(hits.hits, hits.count);
    return world;
}

static uint32_t hash_of(void *world) {
    uint32_t hash = 0;
    ATTEMPT(hash, world, NULL, &hash);
    return hash;
}

/* A restore that fails must leave all state alone, so the hash is checked as well. */
static void restore(void *world, const fc_snapshot *saved) {
    uint32_t hash = hash_of(world);
    run.call = "restore";
    if (must_retry(NULL, CALL(restore, world, saved->bytes, saved->size, NULL), 0)) {
        CHECK(hash_of(world) == hash);
        MUST(restore, world, saved->bytes, saved->size, NULL);
    }
}

/* A world that has hardly been used takes the state of one that has, and so must grow all over. */
static void *join_late(void) {
    void *server = open_yard(FC_NARROW_AUTO);
    ATTEMPT(set_gravity, server, (float[]){0, -10, 0});
    ATTEMPT(set_pair_enabled, server, FIRST_MOVER, FIRST_MOVER + 1, 0);
    if (dim == 2) ATTEMPT(set_tile, server, shapes[GRID], 1, 0);
    if (dim == 3) ATTEMPT(set_height, server, shapes[GRID], 8, 0.5f);
    fc_move move = {{-2, -0.5f, 0}, {0, 1, 0}, 0.8f, 0.3f, 0.3f};
    ATTEMPT(move_and_slide, server, FIRST_MOVER + 1, NULL, &move, NULL, &(fc_move_result){0});
    step(server);
    collide(server);
    ATTEMPT(sync_bodies, server, FIRST_MOVER, 1, &(fc_bodies){.position = (float[]){1, 9, 0}});
    uint32_t hash = hash_of(server);
    fc_snapshot saved = {0};
    ATTEMPT(save, server, NULL, &saved);
    NOTE(saved.bytes, saved.size);

    run.has_motion = false;
    void *world = open_yard(FC_NARROW_AUTO);
    restore(world, &saved);
    CALL(destroy_world, server);
    CHECK(hash_of(world) == hash);
    step(world);
    return world;
}

static void *only_open(void) { return open_yard(FC_NARROW_AUTO); }

/* Once a scene has been through its motions, going through them again allocates nothing. */
static void *stay_steady(void) {
    enum { WARM_ROUNDS = 3, FRAMES = 4 };
    void *world = open_yard(FC_NARROW_AUTO);
    grow_yard(world);
    ATTEMPT(set_gravity, world, (float[]){0, -10, 0});
    fc_bodies own = {0};
    ATTEMPT(read_bodies, world, &own);
    float position[3 * MANY], rotation[4 * MANY], still[3 * MANY] = {0};
    memcpy(position, own.position, sizeof(float) * dim * MANY);
    memcpy(rotation, own.rotation, sizeof(float) * rotation_floats() * MANY);
    for (int round = 0; round < 2 * WARM_ROUNDS; round++) {
        uint32_t made = heap.made;
        ATTEMPT(write_bodies, world, 0, MANY, &(fc_bodies){position, .rotation = rotation});
        ATTEMPT(write_motion, world, 0, MANY, &(fc_motion){still, .angular_velocity = still});
        collide(world);
        for (int frame = 0; frame < FRAMES; frame++) step(world);
        CHECK(CALL(stats, world)->awake > 0);
        CHECK(round < WARM_ROUNDS || heap.made == made);
    }
    return world;
}

int main(void) {
    for (dim = 2; dim <= 3; dim++) {
        run.broad_phase = FC_BROAD_AUTO;
        heap.fail_at = heap.made;
        CHECK(CALL(alloc, 1) == NULL);
        heap.failed = false;
        trace_of(only_open, NEVER);
        uint32_t opening = heap.made;
        fail_each("shapes", make_shapes, 0);
        fail_each("derived shapes", derive_shapes, opening);
        fail_each("one-way shapes", pass_one_way, opening);
        fail_each("events", keep_events, opening);
        fail_each("response", respond, opening);
        fail_each("sleep", sleep_and_wake, 0);
        fail_each("queries", query, opening);
        fail_each("filters", filter_queries, opening);
        fail_each("characters", move_characters, opening);
        fail_each("snapshots", join_late, opening);
        fail_each("pushes", push_bodies, opening);
        for (; run.broad_phase <= FC_BROAD_BRUTE; run.broad_phase++) {
            fail_each("pairs", find_pairs, opening);
            run.script = "steady frames";
            trace_of(stay_steady, NEVER);
        }
    }
    return 0;
}
