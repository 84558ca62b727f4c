/* destroy_shape and set_tile visit the bodies of their own shape, and no others. */
#include "api/world.h"

enum { CROWD = 5000, SHAPES = 40, SLOTS = 16 };

static uint32_t make_ball(fc_world *world) {
    uint32_t shape;
    assert(fc2_create_shape(world, &(fc_shape_def){.type = FC_SPHERE, .radius = 1}, &shape) ==
           FC_OK);
    return shape;
}

static void add(fc_world *world, uint32_t slot, uint32_t shape) {
    assert(fc2_add_bodies(world, slot, 1, &(fc_bodies){.shape = &shape}) == FC_OK);
}

/* Writes a shape's id into the crowd's column behind the world's back, so that whatever reads one
 * of those slots takes it for a user. */
static void plant_decoys(fc_world *world, uint32_t shape) {
    for (uint32_t slot = 0; slot < CROWD; slot++) world->scene.columns.shape[slot] = shape;
}

static void check_slots_visited(void) {
    fc_world *world;
    assert(fc2_create_world(&(fc_world_def){.capacity = CROWD + 2}, &world) == FC_OK);
    uint32_t ball = make_ball(world), map;
    for (uint32_t slot = 0; slot < CROWD; slot++) add(world, slot, ball);
    fc_tilemap_def tiles = {.tiles = (uint8_t[]){1, 0}, .rows = 1, .columns = 2, .tile_size = 1};
    assert(fc2_create_tilemap(world, &tiles, &map) == FC_OK);
    add(world, CROWD, map);
    add(world, CROWD + 1, map);

    plant_decoys(world, map);
    uint64_t tick = fc_scene_tick(&world->scene);
    assert(fc2_set_tile(world, map, 1, 1) == FC_OK);
    uint32_t visited = 0;
    for (uint32_t slot = 0; slot < CROWD + 2; slot++) visited += world->scene.stamp[slot] > tick;
    assert(visited == 2);

    assert(fc2_destroy_shape(world, map) == FC_SHAPE_IN_USE && world->error.body == CROWD);
    assert(fc2_remove_body(world, CROWD) == FC_OK && fc2_remove_body(world, CROWD + 1) == FC_OK);
    assert(fc2_destroy_shape(world, map) == FC_OK);
    fc2_destroy_world(world);
}

static uint32_t below(uint32_t end) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % end;
}

/* Against a plain scan. There are more shapes than slots, so lists are shared. */
static void check_random_changes(void) {
    fc_world *world;
    assert(fc2_create_world(&(fc_world_def){.capacity = SLOTS}, &world) == FC_OK);
    uint32_t shapes[SHAPES], held[SLOTS] = {0}, refusals = 0;
    for (int i = 0; i < SHAPES; i++) shapes[i] = make_ball(world);
    for (uint32_t round = 1; round <= 20000; round++) {
        uint32_t slot = below(SLOTS), shape = shapes[below(SHAPES)];
        if (!held[slot]) {
            add(world, slot, shape);
        } else if (below(3) == 0) {
            assert(fc2_remove_body(world, slot) == FC_OK);
            shape = 0;
        } else {
            uint32_t flags = below(2) ? FC_DISABLED : 0;
            fc_bodies row = {.shape = &shape, .flags = &flags};
            assert(fc2_write_bodies(world, slot, 1, &row) == FC_OK);
        }
        held[slot] = shape;
        if (round % 1000 == 0) assert(fc2_reserve(world, SLOTS + round / 1000) == FC_OK);

        uint32_t *doomed = shapes + below(SHAPES), user = 0;
        while (user < SLOTS && held[user] != *doomed) user++;
        if (user < SLOTS) {
            assert(fc2_destroy_shape(world, *doomed) == FC_SHAPE_IN_USE &&
                   world->error.body == user);
            refusals++;
        } else {
            assert(fc2_destroy_shape(world, *doomed) == FC_OK);
            *doomed = make_ball(world);
        }
    }
    assert(refusals > 1000);
    fc2_destroy_world(world);
}

int main(void) {
    check_slots_visited();
    check_random_changes();
    return 0;
}
