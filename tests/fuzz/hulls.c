/* The hull builder: a hull holds its cloud, holds nothing more, and can be used. */
#include "probe.h"

#define POINTS_TESTED 24

static void check_holds(void *world, const body *hull, const cloud *points) {
    body point = point_body(world);
    uint32_t stride = 1 + points->count / POINTS_TESTED;
    for (uint32_t i = read_below(stride); i < points->count; i += stride) {
        memcpy(point.place.position, points->points + dim * i, dim * sizeof(float));
        fc_pair_distance gap = {0};
        MUST(distance, world, &hull->place, &point.place, &gap);
        if (gap.distance > 0) show("point, off the hull", point.place.position, dim);
        CHECK(gap.distance <= tolerance_of(hull, &point));
    }
}

/* A point beyond the cloud's farthest along some direction is at least that far from the hull. */
static void check_holds_no_more(void *world, const body *hull, const cloud *points) {
    float direction[3];
    read_vector(direction, 1);
    double norm = length(direction);
    if (!(norm > 0 && isfinite(norm))) return;
    const float *farthest = points->points;
    for (uint32_t i = 1; i < points->count; i++) {
        const float *next = points->points + dim * i;
        if (dot(next, direction) > dot(farthest, direction)) farthest = next;
    }
    body point = point_body(world);
    double beyond = hull->shape.size / 4;
    for (uint32_t k = 0; k < dim; k++) {
        point.place.position[k] = (float)(farthest[k] + direction[k] / norm * beyond);
    }
    if (!are_coordinates(point.place.position, dim)) return;
    fc_pair_distance gap = {0};
    MUST(distance, world, &hull->place, &point.place, &gap);
    CHECK(gap.distance >= beyond - tolerance_of(hull, &point));
}

static void check_hull(void *world, const cloud *points, float unit) {
    uint32_t max_vertices = read_below(4) == 3 ? read_below(32) : 0;
    show("max vertices", &(float){(float)max_vertices}, 1);
    shape built = create_hull(world, points, max_vertices, unit);
    body hull = {built, placed(built.id, 0, 0, 0)};
    if (!is_valid(world, &hull)) return;
    if (max_vertices == 0) check_holds(world, &hull, points);
    check_holds_no_more(world, &hull, points);

    body other = read_body(read_below(2) ? built : read_convex(world, unit), &hull);
    if (!is_valid(world, &other)) return;
    probe_pair(world, 0, &hull, &other);
    probe_queries(world, &hull, &other);
}

void run_case(void) {
    void *world = open_world(0, FC_NARROW_AUTO);
    float unit = read_unit();
    cloud points;
    read_cloud(&points, unit);
    check_hull(world, &points, unit);
    CALL(destroy_world, world);
}
