#include "probe.h"

#include <float.h>

#define PROMISED_RANGE 1e4
#define LEAST_SIZE 1e-3
/* Rays see a point as a ball of this share of the least size, scaled. */
#define THREAD_RADIUS 1e-6

void *open_world(float margin, fc_narrow_phase narrow_phase) {
    void *world = NULL;
    fc_world_def def = {.capacity = 2, .margin = margin, .narrow_phase = narrow_phase};
    CHECK(create_world(&def, &world) == FC_OK);
    return world;
}

body read_body(shape of, const body *near) {
    float target[3] = {0};
    if (near) to_world(target, &near->place, near->shape.anchor);
    float unit = !near ? read_unit() : read_below(2) ? near->shape.unit : of.unit;
    return (body){of, read_placement(&of, target, unit)};
}

static bool is_convex(const body *it) { return it->shape.type <= FC_CONE; }
static bool is_level(const body *it) { return it->shape.type > FC_COMPOUND; }
static double size_of(const body *it) { return fmax(it->shape.size * it->place.scale, LEAST_SIZE); }

bool is_valid(void *world, const body *it) {
    fc_slots found;
    fc_status status = CALL(overlap_shape, world, &it->place, &(fc_filter){0}, &found);
    CHECK(status == FC_OK || status == (it->shape.id ? FC_INVALID_ARGUMENT : FC_UNKNOWN_SHAPE));
    return status == FC_OK;
}

bool is_promised(const body *it) {
    double size = fmax(it->shape.size, LEAST_SIZE) * it->place.scale;
    bool in_range = size <= PROMISED_RANGE && length(it->place.position) <= PROMISED_RANGE;
    return is_convex(it) && in_range;
}

double tolerance_of(const body *a, const body *b) {
    return 1e-3 * fmin(size_of(a), size_of(b)) + 2e-6 * fmax(size_of(a), size_of(b));
}

/* What storing a number this large in float32, a few times over, may lose. */
static double rounding_of(double magnitude) { return 4 * FLT_EPSILON * fabs(magnitude); }

body point_body(void *world) {
    static const cloud origin = {.count = 1};
    shape point = create_hull(world, &origin, 0, 1);
    return (body){point, placed(point.id, 0, 0, 0)};
}

/* A grid may have no tiles, or be all holes. */
static bool may_be_empty(const body *it) {
    return it->shape.type == FC_TILEMAP || it->shape.type == FC_HEIGHTFIELD;
}

static double gap_between(void *world, const body *a, const body *b) {
    fc_pair_distance gap = {0};
    MUST(distance, world, &a->place, &b->place, &gap);
    CHECK(gap.distance >= 0 && (isfinite(gap.distance) || may_be_empty(a) || may_be_empty(b)));
    CHECK(are_finite(gap.point_a, 3) && are_finite(gap.point_b, 3));
    return gap.distance;
}

fc_pair_contact probe_pair(void *world, float margin, const body *a, const body *b) {
    fc_pair_contact contact = {0};
    MUST(contact, world, &a->place, &b->place, &contact);
    show("contact: depth", &contact.depth, contact.point_count > 0);
    show("contact: normal", contact.normal, contact.point_count ? dim : 0);
    check_pair_contact(&contact);
    if (is_level(a) && is_level(b)) return contact;
    double gap = gap_between(world, a, b);
    show("distance", &(float){(float)gap}, 1);
    if (!is_promised(a) || !is_promised(b)) return contact;
    double slack = 2 * tolerance_of(a, b) + rounding_of(gap);
    if (contact.point_count) CHECK(fabs(gap - fmax(-contact.depth, 0)) <= slack);
    if (!contact.point_count) CHECK(gap >= margin - slack);
    return contact;
}

/* A ray's hit lies on the shape. */
static void probe_ray(void *world, const body *target, const body *other) {
    fc_ray ray = {.max_distance =
                      read_below(4) ? INFINITY : fabsf(read_number(target->shape.unit))};
    float aim[3];
    to_world(aim, &target->place, target->shape.anchor);
    read_vector(ray.direction, target->shape.unit);
    float back = ldexpf(1, (int)read_below(12));
    for (uint32_t k = 0; k < dim; k++) ray.origin[k] = aim[k] - back * ray.direction[k];
    if (read_below(2)) memcpy(ray.origin, other->place.position, sizeof ray.origin);
    show("ray from", ray.origin, dim);
    show("ray along", ray.direction, dim);
    show("ray at most", &ray.max_distance, 1);

    fc_hit hit;
    fc_hits all = {0};
    if (CALL(raycast, world, &ray, NULL, &hit) == FC_INVALID_ARGUMENT) return;
    check_hit(&hit);
    MUST(raycast_all, world, &ray, NULL, &all);
    CHECK(all.count == (hit.body != FC_NONE));
    if (hit.body == FC_NONE) return;
    show("ray hit at", hit.point, dim);
    CHECK(hit.distance <= ray.max_distance);
    if (!is_promised(target) || length(ray.origin) > PROMISED_RANGE) return;
    body point = point_body(world);
    memcpy(point.place.position, hit.point, sizeof hit.point);
    double rounding = rounding_of(length(hit.point) + hit.distance);
    double thread = THREAD_RADIUS * LEAST_SIZE * target->place.scale;
    CHECK(gap_between(world, target, &point) <= tolerance_of(target, target) + rounding + thread);
}

/* A cast stops where the shapes touch, and one that misses does not end deep in the target. */
static void probe_cast(void *world, const body *target, const body *other) {
    float shift[3];
    read_vector(shift, target->shape.unit);
    body cast = *other;
    float back = (float)read_below(3) / 2;
    for (uint32_t k = 0; k < dim; k++) cast.place.position[k] -= back * shift[k];
    show("cast from", cast.place.position, dim);
    show("cast by", shift, dim);
    fc_hit hit;
    if (CALL(shape_cast, world, &cast.place, shift, NULL, &hit) == FC_INVALID_ARGUMENT) return;
    check_hit(&hit);
    float fraction = hit.body == FC_NONE ? 1 : hit.distance;
    show("cast to fraction", &fraction, 1);
    CHECK(fraction <= 1);
    if (!is_promised(target) || !is_promised(&cast) || length(shift) > PROMISED_RANGE) return;
    double slack =
        10 * tolerance_of(target, &cast) + rounding_of(length(cast.place.position) + length(shift));
    for (uint32_t k = 0; k < dim; k++) cast.place.position[k] += fraction * shift[k];
    fc_pair_contact contact = {0};
    MUST(contact, world, &target->place, &cast.place, &contact);
    if (fraction > 0) CHECK(contact.depth <= slack);
    if (hit.body != FC_NONE) CHECK(gap_between(world, target, &cast) <= slack);
}

void probe_queries(void *world, const body *target, const body *other) {
    fc_bodies row = row_of(&target->place, NULL);
    MUST(add_bodies, world, 0, 1, &row);
    probe_ray(world, target, other);
    probe_cast(world, target, other);
    fc_slots found = {0};
    MUST(overlap_point, world, other->place.position, NULL, &found);
    MUST(overlap_shape, world, &other->place, NULL, &found);
    CHECK(found.count <= 1);
}

static void probe_move(void *world, const body *mover) {
    float unit = mover->shape.unit;
    fc_move move = {.up = {0, (float)read_below(2)}, .max_slope = 0.8f};
    read_vector(move.translation, unit);
    move.step_height = move.snap_distance = fabsf(read_number(unit));
    show("move by", move.translation, dim);
    show("move: up, step", (float[]){move.up[1], move.step_height}, 2);
    fc_move_result result;
    if (CALL(move_and_slide, world, 1, NULL, &move, NULL, &result) != FC_OK) return;
    CHECK(are_coordinates(result.position, dim));
    CHECK(result.ground_body == FC_NONE || is_unit(result.ground_normal));
    for (uint32_t i = 0; i < result.hits.count; i++) check_hit(result.hits.hits + i);
}

static void probe_steps(void *world, const body *mover) {
    float velocity[3], spin[3], inverse_mass = fabsf(read_number(1));
    read_vector(velocity, 16 * mover->shape.unit);
    read_vector(spin, 4);
    show("step: velocity", velocity, dim);
    show("step: spin", spin, spin_floats());
    show("step: inverse mass", &inverse_mass, 1);
    fc_motion motion = {velocity, spin, .inverse_mass = &inverse_mass};
    MUST(write_motion, world, 1, 1, &motion);
    if (CALL(check_motion, world, 0, 1) != FC_OK) return;
    for (int i = 0; i < 2; i++) {
        MUST(step, world, 1.0f / 64);
        check_contacts(CALL(contacts, world));
        check_columns(world, 2);
    }
}

static void probe_sweep(void *world, const body *mover) {
    float position[3];
    read_vector(position, 4 * mover->shape.unit);
    for (uint32_t k = 0; k < dim; k++) position[k] += mover->place.position[k];
    show("next position", position, dim);
    if (!are_coordinates(position, dim)) return;
    MUST(write_bodies, world, 1, 1, &(fc_bodies){.position = position});
    MUST(collide, world);
    check_contacts(CALL(contacts, world));
}

void probe_frames(void *world, const body *a, const body *b) {
    static const uint32_t choices[] = {0, 0, FC_FAST, FC_SENSOR};
    uint32_t flags = choices[read_below(COUNT_OF(choices))];
    show("flags", &(float){(float)flags}, 1);
    fc_bodies row = row_of(&b->place, &flags);
    MUST(add_bodies, world, 1, 1, &row);
    MUST(collide, world);
    const fc_contacts *contacts = CALL(contacts, world);
    check_contacts(contacts);
    if (is_convex(a) && is_convex(b)) CHECK(contacts->count <= 1);

    fc_lines lines = {0};
    switch (read_below(4)) {
    case 0: probe_sweep(world, b); break;
    case 1: probe_steps(world, b); break;
    case 2: probe_move(world, b); break;
    default:
        MUST(debug_lines, world, FC_DRAW_SHAPES | FC_DRAW_CONTACTS, &lines);
        CHECK(are_finite(lines.ends, (size_t)2 * dim * lines.count));
    }
}
