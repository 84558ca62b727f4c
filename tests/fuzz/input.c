#include "input.h"

#include <float.h>

#define REMEMBERED 16
#define MAX_CHILDREN 12
#define MAX_TRIANGLES 64
#define MAX_GRID_SIDE 9
#define TURN 6.2831853f

uint32_t dim;

static struct {
    const uint8_t *next, *end;
    float recent[REMEMBERED];
    uint32_t numbers_read;
    bool shown;
} input, remembered;

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed in %uD: %s\n", file, line, dim, condition);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    memset(&input, 0, sizeof input);
    input.next = bytes;
    input.end = bytes + count;
    input.shown = getenv("FLATCOLLIDE_FUZZ_SHOW") != NULL;
    dim = read_below(3) ? 3 : 2;
    run_case();
    return 0;
}

void show(const char *name, const float *numbers, size_t count) {
    if (!input.shown) return;
    fprintf(stderr, "%s:", name);
    for (size_t i = 0; i < count; i++) fprintf(stderr, "%s %.9g", i ? "," : "", numbers[i]);
    fprintf(stderr, "\n");
}

void remember_place(void) { remembered = input; }

void return_to_place(void) { input = remembered; }

uint32_t read_below(uint32_t end) { return input.next < input.end ? *input.next++ % end : 0; }

/* From -128 to 127, and 0 past the end of the input. */
static int read_signed(void) { return (int)(read_below(256) ^ 128) - 128; }

float read_unit(void) {
    uint32_t code = read_below(256);
    if (code < 128) return 1;
    if (code < 232) return ldexpf(1, (int)(code % 21) - 10);
    return ldexpf(1, (int)read_below(200) - 149);
}

static float with_bits(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static float nudged(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return number == 0 ? number : with_bits(bits + (uint32_t)(read_signed() / 8));
}

static float read_extreme(void) {
    static const float extremes[] = {FLT_TRUE_MIN, FLT_MIN, 1e-30f, 1e-20f,  1e-10f,   1e-3f, 1e4f,
                                     0x1p24f,      1e10f,   1e15f,  FLT_MAX, INFINITY, NAN,   0};
    float extreme = extremes[read_below(COUNT_OF(extremes))];
    return read_below(2) ? -extreme : extreme;
}

static float decode_number(float unit) {
    uint32_t code = read_below(256);
    float earlier = input.recent[code % REMEMBERED];
    if (code < 112) return unit * (float)((int)((code + 4) % 9) - 4) / 2;
    if (code < 176) return unit * ((float)(code - 112) / 16 - 2 + (float)read_below(256) / 4093);
    if (code < 192) return earlier;
    if (code < 208) return -earlier;
    if (code < 224) return nudged(earlier);
    if (code < 248) return earlier + ldexpf(unit * (float)read_signed(), -8 - (int)(code - 224));
    if (code < 252) return unit * (float)read_signed();
    if (code < 254) return read_extreme();
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits = bits << 8 | read_below(256);
    return with_bits(bits);
}

float read_number(float unit) {
    float number = decode_number(unit);
    input.recent[input.numbers_read++ % REMEMBERED] = number;
    return number;
}

static float read_length(float unit) {
    float number = read_number(unit);
    return number == 0 ? unit : fabsf(number);
}

void read_vector(float vector[3], float unit) {
    for (uint32_t k = 0; k < 3; k++) vector[k] = k < dim ? read_number(unit) : 0;
}

bool are_coordinates(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) <= FC_MAX_COORDINATE)) return false;
    }
    return true;
}

/* Upright, a quarter turn, a hair from either, or any. */
static void read_rotation(float rotation[4]) {
    uint32_t code = read_below(4);
    float tilt = code == 0 ? 0 : code == 3 ? 1 : ldexpf(1, -(int)read_below(24));
    for (uint32_t k = 0; k < 4; k++) {
        rotation[k] = tilt != 0 && k < rotation_floats() ? read_number(tilt) : 0;
    }
    rotation[3] += code != 3;
    if (code == 2) rotation[read_below(dim == 3 ? 3 : 1)] += dim == 3 ? 1 : TURN / 4;
}

void to_world(float world_point[3], const fc_placement *place, const float local[3]) {
    const float *r = place->rotation;
    double q[4] = {r[0], r[1], r[2], r[3]};
    if (dim == 2) q[0] = q[1] = 0, q[2] = sin(r[0] / 2.0), q[3] = cos(r[0] / 2.0);
    double norm2 = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3], across[3], turned[3];
    for (int k = 0; k < 3; k++) {
        across[k] = q[(k + 1) % 3] * local[(k + 2) % 3] - q[(k + 2) % 3] * local[(k + 1) % 3];
    }
    for (int k = 0; k < 3; k++) {
        double twice = q[(k + 1) % 3] * across[(k + 2) % 3] - q[(k + 2) % 3] * across[(k + 1) % 3];
        turned[k] = local[k] + 2 * (q[3] * across[k] + twice) / norm2;
    }
    for (int k = 0; k < 3; k++) {
        world_point[k] = (float)(place->position[k] + place->scale * turned[k]);
    }
}

fc_placement read_placement(const shape *of, const float target[3], float unit) {
    fc_placement place = placed(of->id, 0, 0, 0);
    read_rotation(place.rotation);
    if (read_below(8) == 7) place.scale = read_length(read_unit());
    float anchor[3], offset[3];
    to_world(anchor, &place, of->anchor);
    read_vector(offset, unit);
    for (uint32_t k = 0; k < 3; k++) place.position[k] = target[k] + offset[k] - anchor[k];
    show("position", place.position, dim);
    show("rotation", place.rotation, rotation_floats());
    show("scale", &place.scale, 1);
    return place;
}

static void add_point(cloud *to, const float *point) {
    if (to->count == MAX_POINTS) return;
    for (uint32_t k = 0; k < dim; k++) to->points[dim * to->count + k] = point[k];
    to->count++;
}

static const float *read_earlier(const cloud *from) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a cloud has a point at least */
    return from->points + dim * (from->count - 1 - read_below(256) % from->count);
}

/* A point on the line or in the plane of earlier ones, as nearly as float32 allows. */
static void add_blend(cloud *to) {
    const float *a = read_earlier(to), *b = read_earlier(to), *c = read_earlier(to);
    float u = read_number(1), v = read_number(1), point[3] = {0};
    for (uint32_t k = 0; k < dim; k++) point[k] = a[k] + u * (b[k] - a[k]) + v * (c[k] - a[k]);
    add_point(to, point);
}

/* Many points for a few bytes: a ring, a spiral over a ball, or a lattice. */
static void add_run(cloud *to, float unit) {
    uint32_t kind = read_below(3), count = 3 + read_below(62), side = 2 + count % 4;
    float centre[3], radius[3];
    read_vector(centre, unit);
    for (uint32_t k = 0; k < 3; k++) radius[k] = read_length(unit);
    for (uint32_t i = 0; i < count; i++) {
        float angle = (float)i * (kind == 0 ? TURN / (float)count : 2.3999632f);
        float height = kind == 0 ? 0 : 1 - (2 * (float)i + 1) / (float)count;
        float across = sqrtf(1 - height * height);
        float point[3] = {across * cosf(angle), across * sinf(angle), height};
        for (uint32_t k = 0, digits = i; k < 3; k++, digits /= side) {
            point[k] = centre[k] + radius[k] * (kind == 2 ? (float)(digits % side) : point[k]);
        }
        add_point(to, point);
    }
}

/* Turning and shifting a cloud rounds it, so that what was exactly flat is nearly so. */
static void move_cloud(cloud *points, float unit) {
    fc_placement move = placed(0, 0, 0, 0);
    read_rotation(move.rotation);
    read_vector(move.position, ldexpf(unit, (int)read_below(16)));
    for (uint32_t i = 0; i < points->count; i++) {
        float point[3] = {0};
        memcpy(point, points->points + dim * i, dim * sizeof *point);
        to_world(point, &move, point);
        memcpy(points->points + dim * i, point, dim * sizeof *point);
    }
}

void read_cloud(cloud *points, float unit) {
    points->count = 0;
    bool moved = read_below(4) == 3;
    for (uint32_t steps = 1 + read_below(24); steps > 0; steps--) {
        uint32_t code = read_below(16);
        float point[3] = {0};
        if (code == 15) {
            add_run(points, unit);
        } else if (code < 9 || points->count == 0) {
            read_vector(point, unit);
            add_point(points, point);
        } else if (code < 12) {
            add_blend(points);
        } else {
            const float *earlier = read_earlier(points);
            if (code == 13) read_vector(point, ldexpf(unit, -(int)read_below(28)));
            for (uint32_t k = 0; k < dim; k++) {
                point[k] += code == 14 ? nudged(earlier[k]) : earlier[k];
            }
            add_point(points, point);
        }
    }
    if (moved) move_cloud(points, unit);
    show("points", points->points, dim * points->count);
}

shape create_hull(void *world, const cloud *points, uint32_t max_vertices, float unit) {
    shape made = {.type = FC_HULL, .unit = unit};
    fc_shape_def def = {.type = FC_HULL,
                        .points = points->points,
                        .point_count = points->count,
                        .max_vertices = max_vertices};
    bool valid = are_coordinates(points->points, dim * points->count);
    CHECK(CALL(create_shape, world, &def, &made.id) == (valid ? FC_OK : FC_INVALID_ARGUMENT));
    for (uint32_t k = 0; k < dim; k++) {
        double low = 0, high = 0;
        for (uint32_t i = 0; i < points->count; i++) {
            low = fmin(low, points->points[dim * i + k]);
            high = fmax(high, points->points[dim * i + k]);
        }
        made.size = fmax(made.size, high - low);
        made.anchor[k] = points->points[k];
    }
    return made;
}

shape read_convex(void *world, float unit) {
    fc_shape_type type = (fc_shape_type)read_below(8);
    if (type == FC_HULL || type > (dim == 3 ? FC_CONE : FC_HULL)) {
        cloud points;
        read_cloud(&points, unit);
        return create_hull(world, &points, 0, unit);
    }
    static const char *const names[] = {"sphere", "capsule", "box", "", "cylinder", "cone"};
    uint32_t count = type == FC_SPHERE ? 1 : type == FC_BOX ? dim : 2;
    float sides[3] = {0};
    bool valid = true;
    for (uint32_t k = 0; k < count; k++) {
        sides[k] = read_length(unit);
        valid &= sides[k] > 0 && sides[k] <= FC_MAX_COORDINATE;
    }
    show(names[type], sides, count);
    fc_shape_def def = {type, sides[0], sides[1], .half_extents = {sides[0], sides[1], sides[2]}};
    shape made = {.type = type, .unit = unit};
    CHECK(CALL(create_shape, world, &def, &made.id) == (valid ? FC_OK : FC_INVALID_ARGUMENT));
    float longest = fmaxf(sides[0], fmaxf(sides[1], sides[2]));
    made.size = 2.0 * (type == FC_CAPSULE ? sides[0] + sides[1] : longest);
    return made;
}

static fc_status read_compound(void *world, shape *made) {
    fc_child_def children[MAX_CHILDREN];
    uint32_t count = 1 + read_below(MAX_CHILDREN);
    shape child = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || read_below(2)) child = read_convex(world, made->unit);
        children[i].shape = child.id;
        read_vector(children[i].position, made->unit);
        read_rotation(children[i].rotation);
        show("child at", children[i].position, dim);
        show("child turned", children[i].rotation, rotation_floats());
    }
    memcpy(made->anchor, children[0].position, sizeof made->anchor);
    made->type = FC_COMPOUND;
    return CALL(create_compound, world, children, count, &made->id);
}

static fc_status read_facets(void *world, shape *made) {
    cloud points;
    read_cloud(&points, made->unit);
    memcpy(made->anchor, read_earlier(&points), dim * sizeof(float));
    made->type = dim == 3 ? FC_MESH : FC_CHAIN;
    if (dim == 2) {
        fc_chain_def chain = {points.points, points.count, read_below(2)};
        show("chain, loop", &(float){(float)chain.loop}, 1);
        return fc2_create_chain(world, &chain, &made->id);
    }
    enum { SOUP, STRIP, FAN, ANY };
    uint32_t indices[3 * MAX_TRIANGLES], kind = read_below(4);
    fc_mesh_def mesh = {points.points, points.count, .triangle_count = points.count / 3};
    if (kind != SOUP) {
        mesh.indices = indices;
        mesh.triangle_count = 1 + read_below(MAX_TRIANGLES);
    }
    float shown[3 * MAX_TRIANGLES];
    for (uint32_t i = 0; mesh.indices && i < 3 * mesh.triangle_count; i++) {
        uint32_t index = kind == ANY                 ? read_below(256)
                         : kind == FAN && i % 3 == 0 ? 0
                                                     : i / 3 + i % 3;
        indices[i] = index == 255 ? points.count : index % points.count;
        shown[i] = (float)indices[i];
    }
    show("mesh, indices", shown, mesh.indices ? 3 * mesh.triangle_count : 0);
    return fc3_create_mesh(world, &mesh, &made->id);
}

static fc_status read_grid(void *world, shape *made) {
    uint32_t rows = 1 + read_below(MAX_GRID_SIDE), columns = 1 + read_below(MAX_GRID_SIDE);
    float across = read_length(made->unit), along = dim == 3 ? read_length(made->unit) : across;
    float heights[MAX_GRID_SIDE * MAX_GRID_SIDE] = {0};
    uint8_t tiles[MAX_GRID_SIDE * MAX_GRID_SIDE];
    for (uint32_t i = 0; i < rows * columns; i++) {
        heights[i] = dim == 3 ? read_number(made->unit) : (float)!read_below(2);
        tiles[i] = heights[i] != 0;
    }
    show("grid: rows, columns, spacing", (float[]){(float)rows, (float)columns, across, along}, 4);
    show("samples", heights, rows * columns);
    made->anchor[0] = across * (float)read_below(columns);
    made->anchor[dim - 1] = along * (float)read_below(rows);
    made->type = dim == 3 ? FC_HEIGHTFIELD : FC_TILEMAP;
    fc_heightfield_def field = {heights, rows, columns, {across, along}};
    fc_tilemap_def map = {tiles, rows, columns, across};
    return dim == 3 ? fc3_create_heightfield(world, &field, &made->id)
                    : fc2_create_tilemap(world, &map, &made->id);
}

/* Any points at all, so most are refused; those on a lattice touch and overlap in every way. */
static fc_status read_polygon(void *world, shape *made) {
    cloud points;
    read_cloud(&points, made->unit);
    uint32_t in_hole = points.count >= 6 && read_below(2) ? 3 : 0;
    memcpy(made->anchor, points.points, 2 * sizeof(float));
    made->type = FC_COMPOUND;
    fc_polygon_def def = {points.points, (uint32_t[]){points.count - in_hole, in_hole}, 2};
    return fc2_create_polygon(world, &def, NULL, &made->id);
}

/* A heightfield with holes, or a tile map with shapes. */
static fc_status read_shaped_grid(void *world, shape *made) {
    enum { SIDE = 3 };
    const float size[] = {read_length(made->unit), read_length(made->unit)};
    float heights[SIDE * SIDE];
    uint32_t tiles[SIDE * SIDE];
    uint8_t holes[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        heights[i] = dim == 3 ? read_number(made->unit) : 0;
        tiles[i] = read_below(4);
        holes[i] = tiles[i] == 3;
        tiles[i] += read_below(8) * FC_TILE_FLIP_DIAGONAL;
    }
    made->anchor[0] = size[0];
    made->anchor[dim - 1] = size[1];
    made->type = dim == 3 ? FC_HEIGHTFIELD : FC_TILEMAP;
    fc_heightfield_def field = {heights, SIDE, SIDE, {size[0], size[1]}};
    if (dim == 3) return fc3_create_heightfield_with_holes(world, &field, holes, &made->id);
    shape polygon = {.unit = made->unit};
    read_polygon(world, &polygon);
    fc_tile_shape_def entries[] = {{2, polygon.id, {0, 0}, 0}, {2 + read_below(2), 0, {0, 0}, 0}};
    entries[1].shape = read_convex(world, made->unit).id;
    entries[1].position[0] = read_number(made->unit);
    fc_shaped_tilemap_def map = {tiles, SIDE, SIDE, {size[0], size[1]}, entries, 2};
    fc_status status = fc2_create_shaped_tilemap(world, &map, &made->id);
    return status == FC_LIMIT_EXCEEDED ? FC_INVALID_ARGUMENT : status;
}

/* A stretched convex shape is probed as a compound would be, since its size is not known. */
static fc_status read_scaled(void *world, shape *made) {
    shape source = (read_below(2) ? read_concave : read_convex)(world, made->unit);
    float scale[3] = {0};
    read_vector(scale, 1);
    show("scaled by", scale, dim);
    made->type = source.type > FC_COMPOUND ? source.type : FC_COMPOUND;
    for (uint32_t k = 0; k < dim; k++) made->anchor[k] = source.anchor[k] * scale[k];
    return CALL(create_scaled, world, source.id, scale, &made->id);
}

shape read_concave(void *world, float unit) {
    shape made = {.unit = unit};
    fc_status (*const readers[])(void *, shape *) = {read_facets,      read_grid,   read_compound,
                                                     read_shaped_grid, read_scaled, read_polygon};
    fc_status status = readers[read_below(dim == 3 ? 5 : 6)](world, &made);
    CHECK(status == FC_OK || status == FC_INVALID_ARGUMENT || status == FC_UNKNOWN_SHAPE);
    CHECK((status == FC_OK) == (made.id != 0));
    return made;
}
