/* A crate lowered onto a floor in 3D, and two circles in 2D, from one program. */
#include <stdio.h>
#include <stdlib.h>

#include <flatcollide.h>

static void check(fc_status status) {
    if (status == FC_OK) return;
    printf("failed with status %d\n", (int)status);
    exit(EXIT_FAILURE);
}

static uint32_t lower_a_crate(void) {
    fc3_world *world = NULL;
    check(fc3_create_world(NULL, &world));

    uint32_t shape[2];
    check(
        fc3_create_shape(world, &(fc_shape_def){.type = FC_BOX, .half_extents = {5, 1, 5}}, shape));
    check(fc3_create_shape(world, &(fc_shape_def){.type = FC_BOX, .half_extents = {1, 1, 1}},
                           shape + 1));
    float position[] = {0, -1, 0, 0, 3, 0};
    const uint32_t flags[] = {FC_STATIC, 0};
    check(fc3_add_bodies(world, 0, 2,
                         &(fc_bodies){.position = position, .shape = shape, .flags = flags}));

    position[4] = 0.9f;
    check(fc3_write_bodies(world, 0, 2, &(fc_bodies){.position = position}));
    check(fc3_collide(world));

    const fc_contacts *contacts = fc3_contacts(world);
    for (uint32_t i = 0; i < contacts->count; i++) {
        printf("bodies %u and %u overlap by %.2f, at %u points\n", contacts->body_a[i],
               contacts->body_b[i], (double)contacts->depth[i], contacts->point_count[i]);
    }
    uint32_t points = contacts->point_total;
    fc3_destroy_world(world);
    return points;
}

static float gap_between_circles(void) {
    fc2_world *world = NULL;
    check(fc2_create_world(NULL, &world));
    uint32_t circle = 0;
    check(fc2_create_shape(world, &(fc_shape_def){.type = FC_SPHERE, .radius = 1}, &circle));
    fc_placement a = {.shape = circle, .scale = 1};
    fc_placement b = {.shape = circle, .position = {3, 4}, .scale = 1};
    fc_pair_distance gap;
    check(fc2_distance(world, &a, &b, &gap));
    printf("the circles are %.2f apart\n", (double)gap.distance);
    fc2_destroy_world(world);
    return gap.distance;
}

int main(void) {
    return lower_a_crate() == 4 && gap_between_circles() == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
