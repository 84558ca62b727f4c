/* Builds hulls of awkward clouds, and checks what must hold for any hull against brute force.
 * Pass a number of rounds for a longer run. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "shapes/body.h"

/* As shares of the size. A support may miss a point that was dropped as noise. */
#define SUPPORT_TOLERANCE 4e-7
#define PLANE_TOLERANCE 4e-6

#define MAX_POINTS 100000
#define TURN 6.283185307179586

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (condition) break;                                                                      \
        fprintf(stderr, "%s, round %u, line %d: %s\n", cloud.name, cloud.round, __LINE__,          \
                #condition);                                                                       \
        exit(1);                                                                                   \
    } while (0)

static struct {
    const char *name;
    uint32_t round, count;
    uint64_t random_state;
    double turn[3][3], shift[3], scale, size;
    float points[FC_DIM * MAX_POINTS];
} cloud;

/* In [-1, 1). */
static double any(void) {
    cloud.random_state = cloud.random_state * 6364136223846793005u + 1442695040888963407u;
    return (double)(cloud.random_state >> 11) * 0x1p-52 - 1;
}

static uint32_t any_below(uint32_t end) { return (uint32_t)((any() + 1) / 2 * end); }

/* Every fourth round leaves the cloud unturned, and every third gives it an extreme scale. */
static void begin(const char *name) {
    cloud.name = name;
    cloud.count = 0;
    cloud.scale = cloud.round % 3 == 2 ? pow(10, 22 * any() - 8) : 1;
    for (int j = 0; j < 3; j++) {
        cloud.shift[j] = cloud.round % 5 == 4 ? 3 * any() : 0;
        for (int k = 0; k < 3; k++) cloud.turn[j][k] = j == k;
    }
    for (int i = 0; cloud.round % 4 != 0 && i < 3; i++) {
        double angle = TURN * any();
        for (int j = 0; j < 3; j++) {
            double *u = &cloud.turn[j][i % FC_DIM], *v = &cloud.turn[j][(i + 1) % FC_DIM], old = *u;
            *u = cos(angle) * old - sin(angle) * *v;
            *v = sin(angle) * old + cos(angle) * *v;
        }
    }
}

/* 2D ignores z. The points are shuffled as they come. */
static void add(double x, double y, double z) {
    float *last = cloud.points + FC_DIM * cloud.count++;
    float *other = cloud.points + FC_DIM * any_below(cloud.count);
    for (int k = 0; k < FC_DIM; k++) {
        double turned = x * cloud.turn[0][k] + y * cloud.turn[1][k] + z * cloud.turn[2][k];
        last[k] = other[k];
        other[k] = (float)((turned + cloud.shift[k]) * cloud.scale);
    }
}

static double dot(const float *a, const float *b) {
    double sum = 0;
    for (int k = 0; k < FC_DIM; k++) sum += (double)a[k] * b[k];
    return sum;
}

static double reach(const float *points, uint32_t count, fc_vec direction) {
    double best = -INFINITY;
    for (uint32_t i = 0; i < count; i++) best = fmax(best, dot(points + FC_DIM * i, direction.raw));
    return best;
}

static void check_support(const fc_hull *hull, fc_vec direction, bool whole) {
    uint32_t corner = fc_hull_support(hull, direction);
    CHECK(corner < hull->vertex_count);
    double truth = whole ? reach(cloud.points, cloud.count, direction)
                         : reach(hull->vertices->raw, hull->vertex_count, direction);
    CHECK(truth - dot(hull->vertices[corner].raw, direction.raw) <= SUPPORT_TOLERANCE * cloud.size);
}

/* The bounds make their own matrix of the rotation, whose rounding the padding has to cover. */
static void check_bounds(const fc_hull *hull) {
    const float raw[] = {(float)any(), (float)any(), (float)any(), 0.5f};
    fc_rot rotation;
    CHECK(fc_rot_read(&rotation, raw));
    fc_mat turn = fc_rot_matrix(rotation), rows = fc_mat_transpose(turn);
    fc_aabb box = fc_hull_bounds(hull, &rotation);
    for (int k = 0; k < FC_DIM; k++) {
        double high = reach(hull->vertices->raw, hull->vertex_count, rows.col[k]);
        double low = -reach(hull->vertices->raw, hull->vertex_count, fc_negate(rows.col[k]));
        CHECK(fabs(box.max.raw[k] - high) <= FC_BOUNDS_PADDING * cloud.size);
        CHECK(fabs(box.min.raw[k] - low) <= FC_BOUNDS_PADDING * cloud.size);
    }
}

static void check_on_plane(const fc_hull *hull, uint32_t face, uint32_t corner) {
    fc_plane plane = hull->planes[face];
    double height = dot(plane.normal.raw, hull->vertices[corner].raw) - plane.offset;
    CHECK(fabs(height) <= PLANE_TOLERANCE * cloud.size);
}

#if FC_DIM == 3
static bool has_edge(const fc_hull *hull, uint32_t from, uint32_t to, uint32_t face) {
    for (uint32_t i = hull->vertex_start[from]; i < hull->vertex_start[from + 1]; i++) {
        if (hull->vertex_neighbors[i] == to)
            return face == FC_NONE || hull->vertex_faces[i] == face;
    }
    return false;
}

/* No corner lies outside the edge before it by more than the builder's grid step. */
static void check_turn(const float *a, const float *b, const float *c, const float *normal) {
    double turn = 0, lengths = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        turn += normal[i] * (((double)b[j] - a[j]) * ((double)c[k] - b[k]) -
                             ((double)b[k] - a[k]) * ((double)c[j] - b[j]));
        lengths += fabs((double)b[i] - a[i]) + fabs((double)c[i] - b[i]);
    }
    CHECK(turn >= -1e-8 * cloud.size * lengths);
}

static void check_faces(const fc_hull *hull) {
    if (hull->vertex_count < 3) {
        CHECK(hull->face_count == 0 && hull->vertex_start[hull->vertex_count] == 0);
        return;
    }
    uint32_t half_edges = hull->face_start[hull->face_count];
    CHECK(2 * (hull->vertex_count + hull->face_count) == half_edges + 4);
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        CHECK(hull->vertex_start[v + 1] - hull->vertex_start[v] >= 2);
    }
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const uint32_t *loop = hull->face_vertices + hull->face_start[f];
        uint32_t count = hull->face_start[f + 1] - hull->face_start[f];
        CHECK(count >= 3);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t a = loop[i], b = loop[(i + 1) % count], c = loop[(i + 2) % count];
            check_on_plane(hull, f, a);
            CHECK(has_edge(hull, a, b, f) && has_edge(hull, b, a, FC_NONE));
            check_turn(hull->vertices[a].raw, hull->vertices[b].raw, hull->vertices[c].raw,
                       hull->planes[f].normal.raw);
        }
    }
}
#else
static void check_faces(const fc_hull *hull) {
    CHECK(hull->face_count == (hull->vertex_count > 1 ? hull->vertex_count : 0));
    for (uint32_t f = 0; f < hull->face_count; f++) {
        uint32_t next = (f + 1) % hull->vertex_count;
        check_on_plane(hull, f, f);
        check_on_plane(hull, f, next);
        fc_vec edge = fc_sub(hull->vertices[next], hull->vertices[f]);
        CHECK(fc_cross(hull->planes[f].normal, edge) > 0);
    }
}
#endif

static void check_hull(const fc_hull *hull, bool whole) {
    check_faces(hull);
    check_bounds(hull);
    CHECK(fc_hull_support(hull, fc_fill(NAN)) < hull->vertex_count);
    for (int i = 0; i < 40; i++) {
        fc_vec direction;
        for (int k = 0; k < FC_DIM; k++) direction.raw[k] = (float)any();
        if (fc_normalize(&direction)) check_support(hull, direction, whole);
        if (hull->face_count == 0) continue;
        fc_plane plane = hull->planes[any_below(hull->face_count)];
        CHECK(fabs(dot(plane.normal.raw, plane.normal.raw) - 1) < 1e-6);
        check_support(hull, plane.normal, whole);
        double height = reach(hull->vertices->raw, hull->vertex_count, plane.normal) - plane.offset;
        CHECK(height <= SUPPORT_TOLERANCE * cloud.size);
    }
}

/* Checks the whole hull and one with fewer corners. `corners` and `faces` are 0 where unknown. */
static void finish(uint32_t corners, uint32_t faces) {
    cloud.size = 0;
    for (int k = 0; k < FC_DIM; k++) {
        fc_vec axis = FC_VEC_ZERO;
        axis.raw[k] = 1;
        double high = fmax(0, reach(cloud.points, cloud.count, axis));
        double low = fmax(0, reach(cloud.points, cloud.count, fc_negate(axis)));
        cloud.size = fmax(cloud.size, high + low);
    }
    fc_hull *hull, *reduced;
    CHECK(fc_hull_build(&hull, cloud.points, cloud.count, 0) == FC_OK);
    check_hull(hull, true);
    CHECK(!corners || hull->vertex_count == corners);
    CHECK(!faces || hull->face_count == faces);

    uint32_t limit = 1 + any_below(any() < 0 ? 10 : 200);
    CHECK(fc_hull_build(&reduced, cloud.points, cloud.count, limit) == FC_OK);
    CHECK(reduced->vertex_count <= limit);
    CHECK(limit < hull->vertex_count || reduced->vertex_count == hull->vertex_count);
    check_hull(reduced, limit >= hull->vertex_count);
    fc_free(hull);
    fc_free(reduced);
}

static void add_ball(uint32_t count, double width, double height, double roughness) {
    for (uint32_t i = 0; i < count; i++) {
        double z = FC_DIM == 3 ? any() : 0, angle = TURN * any();
        double radius = sqrt(1 - z * z) * (1 + roughness * any());
        add(radius * cos(angle), width * radius * sin(angle), height * z);
    }
}

static void add_ring(uint32_t count, double radius, double z) {
    for (uint32_t i = 0; i < count; i++) {
        add(radius * cos(TURN * i / count), radius * sin(TURN * i / count), z);
    }
}

static void add_lattice(int steps, double height, double jitter) {
    int side = steps + 1;
    for (int i = 0; i < side * side * side; i++) {
        int x = i % side, y = i / side % side, z = i / side / side;
        add(2.0 * x / steps - 1 + jitter * any(), 2.0 * y / steps - 1 + jitter * any(),
            (2.0 * z / steps - 1) * height + jitter * any());
    }
}

/* Between 1e-9 and 1, evenly on a log scale. */
static double any_thinness(void) { return pow(10, 4.5 * (any() - 1)); }

static void check_known_shapes(void) {
    begin("box lattice");
    add_lattice(1 + (int)any_below(7), 0.7, 0);
    finish(FC_DIM == 3 ? 8 : 4, 2 * FC_DIM);

    begin("flat lattice");
    add_lattice(1 + (int)any_below(5), 0, 0);
    finish(4, FC_DIM == 3 ? 2 : 4);

    uint32_t sides = 3 + any_below(60);
    begin("prism");
    for (int i = -2; i <= 2; i++) add_ring(sides, 1, 0.3 * i);
    add_ring(sides, 0.5, 0.6);
    finish(FC_DIM == 3 ? 2 * sides : sides, FC_DIM == 3 ? sides + 2 : sides);

    begin("pyramid");
    for (int i = 0; i <= 4; i++) add_ring(sides, i / 4.0, 1 - i / 4.0);
    finish(sides + (FC_DIM == 3), sides + (FC_DIM == 3));

    begin("segment");
    for (int i = 0; i < 30; i++) add(any(), 0, 0);
    finish(2, 0);

    begin("point");
    for (uint32_t i = 0; i < sides - 2; i++) add(0, 0, 0);
    finish(1, 0);
}

static void check_awkward_clouds(void) {
    begin("squashed ball");
    add_ball(1 + any_below(400), any() < 0 ? 1 : any_thinness(), any_thinness(), any_thinness());
    finish(0, 0);

    begin("rock");
    add_ball(1 + any_below(40), 1, 1, 0);
    finish(0, 0);

    begin("noisy lattice");
    add_lattice(1 + (int)any_below(6), any() < 0 ? 1 : any_thinness(), any_thinness());
    finish(0, 0);

    begin("near duplicates");
    for (int i = 0; i < 20; i++) add_lattice(1, 1, 1e-3 * any_thinness());
    finish(0, 0);
}

static void check_large_clouds(void) {
    begin("ball");
    add_ball(MAX_POINTS, 1, 1, 0);
    finish(0, 0);

    begin("disc");
    add_ring(10000, 1, 0);
    finish(0, FC_DIM == 3 ? 2 : 0);

    begin("cylinder");
    add_ring(2000, 1, -1);
    add_ring(2000, 1, 1);
    for (int i = 0; i < 20000; i++) add(0.7 * any(), 0.7 * any(), 1);
    finish(0, 0);
}

int main(int argc, char **argv) {
    uint32_t rounds = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 60;
    for (cloud.round = 0; cloud.round < rounds; cloud.round++) {
        cloud.random_state = cloud.round;
        check_known_shapes();
        check_awkward_clouds();
        if (cloud.round % 1000 == 1) check_large_clouds();
    }
    return 0;
}
