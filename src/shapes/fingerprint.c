#include "shapes/fingerprint.h"

#include "base/checksum.h"
#include "shapes/level/edits.h"

/* The first word of the descriptions that have no fc_shape_type. */
enum { POLYGON = 100, SCALED = 101, ONE_WAY = 102 };

/* Words are gathered, since the checksum is slow to take them one by one. */
#define BATCH 256u

typedef struct fingerprint {
    fc_checksum sum;
    uint32_t count;
    uint32_t words[BATCH];
} fingerprint;

FC_INLINE void add_word(fingerprint *f, uint32_t word) {
    f->words[f->count++] = word;
    if (f->count < BATCH) return;
    fc_checksum_add(&f->sum, f->words, BATCH);
    f->count = 0;
}

/* Adding zero turns -0 into 0, as JSON does on a description's way to another machine. */
static void add_floats(fingerprint *f, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) add_word(f, fc_bits_of_float(floats[i] + 0.0f));
}

static void add_shape(fingerprint *f, const fc_shape *shape) {
    uint64_t other = shape ? shape->fingerprint : 0;
    add_word(f, (uint32_t)other);
    add_word(f, (uint32_t)(other >> 32));
}

static void start(fingerprint *f, uint32_t type) {
    f->sum = fc_checksum_start();
    f->count = 1;
    f->words[0] = type;
}

static uint64_t finish(fingerprint *f) {
    fc_checksum_add(&f->sum, f->words, f->count);
    return fc_checksum_end(&f->sum);
}

uint64_t fc_convex_fingerprint(const fc_shape_def *def) {
    fingerprint f;
    start(&f, def->type);
    if (def->type == FC_BOX) {
        add_floats(&f, def->half_extents, FC_DIM);
    } else if (def->type == FC_HULL) {
        add_word(&f, def->max_vertices);
        add_floats(&f, def->points, (size_t)FC_DIM * def->point_count);
    } else {
        add_floats(&f, &def->radius, 1);
        if (def->type != FC_SPHERE) add_floats(&f, &def->half_height, 1);
    }
    return finish(&f);
}

uint64_t fc_compound_fingerprint(const fc_registry *shapes, const fc_child_def *children,
                                 uint32_t count) {
    fingerprint f;
    start(&f, FC_COMPOUND);
    for (const fc_child_def *child = children; child < children + count; child++) {
        add_shape(&f, fc_registry_find(shapes, child->shape));
        add_floats(&f, child->position, FC_DIM);
        add_floats(&f, child->rotation, FC_ROTATION_FLOATS);
    }
    return finish(&f);
}

uint64_t fc_facets_fingerprint(const fc_facet_source *source) {
    fingerprint f;
    start(&f, FC_FACETS);
    for (uint32_t facet = 0; facet < source->facet_count; facet++) {
        for (uint32_t corner = 0; corner < FC_DIM; corner++) {
            size_t vertex =
                FC_DIM == 3 ? 3 * facet + corner : (facet + corner) % source->vertex_count;
            if (source->indices) vertex = source->indices[vertex];
            add_floats(&f, source->positions + source->stride * vertex, FC_DIM);
        }
    }
    return finish(&f);
}

uint64_t fc_polygon_fingerprint(const fc_polygon_def *def) {
    fingerprint f;
    start(&f, POLYGON);
    const float *points = def->points;
    for (uint32_t i = 0; i < def->outline_count; i++) {
        add_word(&f, def->point_counts[i]);
        add_floats(&f, points, 2 * (size_t)def->point_counts[i]);
        points += 2 * (size_t)def->point_counts[i];
    }
    return finish(&f);
}

uint64_t fc_scaled_fingerprint(const fc_shape *source, const float *scale) {
    fingerprint f;
    start(&f, SCALED);
    add_shape(&f, source);
    add_floats(&f, scale, FC_DIM);
    return finish(&f);
}

uint64_t fc_one_way_fingerprint(const fc_shape *two_way, const float *direction) {
    fingerprint f;
    start(&f, ONE_WAY);
    add_shape(&f, two_way);
    add_floats(&f, direction, FC_DIM);
    return finish(&f);
}

uint64_t fc_grid_fingerprint(const fc_shape *grid, const fc_registry *shapes,
                             const fc_tile_shape_def *tile_shapes, uint32_t count) {
    const fc_parts *parts = grid->parts;
    fingerprint f;
    start(&f, FC_GRID);
    add_word(&f, parts->rows);
    add_word(&f, parts->columns);
    add_floats(&f, parts->spacing, 2);
    uint32_t size = parts->rows * parts->columns;
    if (FC_DIM == 3) add_floats(&f, parts->heights, size);
    for (uint32_t i = 0; FC_DIM == 2 && i < size; i++) add_word(&f, fc_grid_value(parts, i));
    for (uint32_t i = 0; parts->holes && i < (parts->rows - 1) * (parts->columns - 1); i++) {
        if (parts->holes[i]) add_word(&f, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_word(&f, tile_shapes[i].value);
        add_shape(&f, fc_registry_find(shapes, tile_shapes[i].shape));
        add_floats(&f, tile_shapes[i].position, 2);
        add_floats(&f, &tile_shapes[i].rotation, 1);
    }
    return finish(&f);
}
