/* Drops a heap of boxes on a floor, and steps until all of them sleep. */
#include <flatcollide.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 41
#define MOST_STEPS 1200

static void check(fc_status status) {
    if (status == FC_OK) return;
    fprintf(stderr, "flatcollide status %d\n", status);
    exit(1);
}

int main(void) {
    fc3_world *world;
    check(fc3_create_world(NULL, &world));
    check(fc3_set_gravity(world, (float[]){0, -9.8f, 0}));

    uint32_t floor, crate;
    check(fc3_create_shape(world, &(fc_shape_def){.type = FC_BOX, .half_extents = {50, 1, 50}},
                           &floor));
    check(fc3_create_shape(
        world, &(fc_shape_def){.type = FC_BOX, .half_extents = {0.5f, 0.3f, 0.4f}}, &crate));

    uint32_t shape[COUNT] = {floor}, flags[COUNT] = {FC_STATIC};
    float position[COUNT][3] = {{0, -1, 0}}, restitution[COUNT] = {0.3f};
    for (int i = 1; i < COUNT; i++) {
        shape[i] = crate;
        position[i][0] = 0.4f * (float)(i % 5);
        position[i][1] = 0.7f * (float)i;
        restitution[i] = 0.3f;
    }
    check(fc3_add_bodies(world, 0, COUNT,
                         &(fc_bodies){.shape = shape, .position = *position, .flags = flags}));
    check(fc3_write_motion(world, 0, COUNT, &(fc_motion){.restitution = restitution}));

    int steps = 0;
    do {
        check(fc3_step(world, 1 / 60.0f));
    } while (fc3_stats(world)->awake > 0 && ++steps < MOST_STEPS);

    fc_bodies bodies;
    check(fc3_read_bodies(world, &bodies));
    printf("Asleep after %d steps, with the last box at a height of %.2f.\n", steps,
           bodies.position[3 * (COUNT - 1) + 1]);
    fc3_destroy_world(world);
    return steps == MOST_STEPS;
}
