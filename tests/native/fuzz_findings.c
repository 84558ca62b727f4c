/* Inputs that once broke the library, each cut down to what matters. */
#include "public.h"

uint32_t dim;

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed in %uD: %s\n", file, line, dim, condition);
    _Exit(1);
}

static uint32_t make(void *world, fc_shape_def def) {
    uint32_t shape = 0;
    MUST(create_shape, world, &def, &shape);
    return shape;
}

static uint32_t make_point(void *world) {
    return make(world, (fc_shape_def){FC_HULL, .points = (float[3]){0}, .point_count = 1});
}

/* One triangle, or two segments. */
static fc_status make_facets(void *world, const float corners[9], uint32_t *shape) {
    if (dim == 2) return fc2_create_chain(world, &(fc_chain_def){corners, 3, 0}, shape);
    return fc3_create_mesh(world, &(fc_mesh_def){corners, 3, .triangle_count = 1}, shape);
}

static void add(void *world, uint32_t slot, fc_placement place) {
    fc_bodies row = row_of(&place, NULL);
    MUST(add_bodies, world, slot, 1, &row);
}

static fc_hit cast(void *world, fc_placement from, float x, float y, float z) {
    fc_hit hit = {0};
    MUST(shape_cast, world, &from, (float[]){x, y, z}, NULL, &hit);
    check_hit(&hit);
    return hit;
}

static void a_speck_is_stopped_by_a_box(void *world) {
    uint32_t box = make(world, (fc_shape_def){FC_BOX, .half_extents = {1, 1, 1}});
    add(world, 0, placed(box, 0, 0, 0));
    fc_placement speck = placed(box, 0.3f, -1.9f, 0.1f);
    speck.scale = 1e-32f;
    fc_hit hit = cast(world, speck, 0, 1, 0);
    CHECK(hit.body == 0 && fabs(hit.distance - 0.9) < 1e-5);
}

static void a_point_that_leaves_another_does_not_hit_it_later(void *world) {
    uint32_t point = make_point(world);
    add(world, 0, placed(point, 0, 0, 0));
    fc_hit hit = cast(world, placed(point, -1e-16f, 9e-9f, 0), 1, 0, 0);
    CHECK(hit.body == FC_NONE || hit.distance < 1e-5);
    hit = cast(world, placed(point, 0, 9e-9f, 0), 1, -1e-8f, 0);
    CHECK(hit.body == FC_NONE || hit.distance < 1e-5);
}

static void a_mesh_of_needles_is_refused(void *world) {
    const float corners[] = {0, 0, 0, 1, 1e-8f, 0, 2, 0, 0};
    if (dim == 3) CHECK(make_facets(world, corners, &(uint32_t){0}) == FC_INVALID_ARGUMENT);
}

/* In the level's own frame, the cast is too long for a float. */
static void a_cast_hits_a_level_of_no_size(void *world) {
    uint32_t level = 0;
    CHECK(make_facets(world, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 1}, &level) == FC_OK);
    fc_placement place = placed(level, 0, 0, 0);
    place.scale = 1e-39f;
    add(world, 0, place);
    uint32_t ball = make(world, (fc_shape_def){FC_SPHERE, .radius = 1});
    fc_hit hit = cast(world, placed(ball, -2, -2, -2), 4, 4, 4);
    CHECK(hit.body == 0 && fabs(hit.distance - (0.5 - 0.25 / sqrt(dim))) < 1e-3);
}

static void a_ray_that_hits_a_speck_has_a_normal(void *world) {
    fc_placement speck = placed(make(world, (fc_shape_def){FC_SPHERE, .radius = 1}), 0.5f, 0.5f, 0);
    speck.scale = 0x1p-95f;
    add(world, 0, speck);
    fc_ray ray = {{118.717445f, 118.717445f}, {-1.84714758f, -1.84714758f}, INFINITY};
    fc_hit hit = {0};
    MUST(raycast, world, &ray, NULL, &hit);
    check_hit(&hit);
}

/* The squares of its lengths underflow in float32. */
static void a_ray_does_not_start_inside_a_distant_speck(void *world) {
    const float away = 0.000118255615f;
    const float points[] = {-4.51690978e-33f, -4.47778235e-33f, -4.47780108e-33f, -4.71325803e-32f,
                            -3.57773666e-32f, 2.39613611e-29f,  -5.97038724e-33f, -5.97038724e-33f,
                            -5.97038724e-33f, -7.46298294e-33f, -7.46298294e-33f, -7.46298294e-33f};
    add(world, 0,
        placed(make(world,
                    (fc_shape_def){FC_HULL, .points = points, .point_count = COUNT_OF(points) / 3}),
               0, 0, 0));
    fc_hit hit = {0};
    MUST(raycast, world, &(fc_ray){{away, away, away}, {-away, -away, -away}, INFINITY}, NULL,
         &hit);
    CHECK(hit.body == FC_NONE || hit.distance > away);
}

/* Its edges underflow to nothing. It lies the root of 1.25 from the axis of a capsule of radius 2.
 */
static void a_speck_of_a_hull_has_its_depth_in_a_capsule(void *world) {
    if (dim == 2) return;
    const float points[] = {0,
                            0.00146484375f,
                            2,
                            0,
                            0,
                            -0.5f,
                            -0.5f,
                            1.5f,
                            -0.5f,
                            -1.65891457f,
                            -1.65891457f,
                            -1.65891457f,
                            -1.65891457f,
                            -0.5f,
                            -0.5f,
                            0,
                            0,
                            0.5f,
                            0,
                            2,
                            2};
    uint32_t hull =
        make(world, (fc_shape_def){FC_HULL, .points = points, .point_count = COUNT_OF(points) / 3});
    fc_placement speck = placed(hull, 0, 0, 0);
    speck.scale = 0x1p-149f;
    speck.rotation[0] = speck.rotation[3] = 1;
    fc_placement capsule = placed(
        make(world, (fc_shape_def){FC_CAPSULE, .radius = 2, .half_height = 1}), -1, -1, 0.5f);
    fc_pair_contact contact = {0};
    MUST(contact, world, &capsule, &speck, &contact);
    CHECK(fabs(contact.depth - (2 - sqrt(1.25))) < 1e-5);
}

int main(void) {
    void (*const tests[])(void *) = {a_speck_is_stopped_by_a_box,
                                     a_point_that_leaves_another_does_not_hit_it_later,
                                     a_mesh_of_needles_is_refused,
                                     a_cast_hits_a_level_of_no_size,
                                     a_ray_that_hits_a_speck_has_a_normal,
                                     a_ray_does_not_start_inside_a_distant_speck,
                                     a_speck_of_a_hull_has_its_depth_in_a_capsule};
    for (dim = 2; dim <= 3; dim++) {
        for (uint32_t i = 0; i < COUNT_OF(tests); i++) {
            void *world = NULL;
            CHECK(create_world(&(fc_world_def){.capacity = 4}, &world) == FC_OK);
            tests[i](world);
            CALL(destroy_world, world);
        }
    }
    return 0;
}
