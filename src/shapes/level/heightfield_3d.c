#include "shapes/level/heightfield.h"

static void find_range(float range[2], const float *values, uint32_t count) {
    float least = values[0], greatest = least;
    for (uint32_t i = 1; i < count; i++) {
        least = fc_minf(least, values[i]);
        greatest = fc_maxf(greatest, values[i]);
    }
    range[0] = least;
    range[1] = greatest;
}

static void measure_row(fc_parts *field, uint32_t row) {
    find_range(field->row_ranges + 2 * (size_t)row, field->heights + (size_t)row * field->columns,
               field->columns);
}

static fc_aabb bounds_of(const fc_parts *field) {
    float range[2];
    find_range(range, field->row_ranges, 2 * field->rows);
    fc_vec first = {{0, range[0], 0}};
    fc_vec last = {{(float)(field->columns - 1) * field->spacing[0], range[1],
                    (float)(field->rows - 1) * field->spacing[1]}};
    return fc_aabb_make(fc_min(first, last), fc_max(first, last));
}

static fc_status fill_heights(fc_parts *field, const float *heights, float scale,
                              uint32_t *element) {
    uint32_t count = field->rows * field->columns;
    field->heights = fc_alloc(count, sizeof *heights);
    field->row_ranges = fc_alloc(field->rows, 2 * sizeof *heights);
    if (!field->heights || !field->row_ranges) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        field->heights[i] = heights[i] * scale;
        if (fc_is_coordinate(field->heights[i])) continue;
        *element = i;
        return FC_INVALID_ARGUMENT;
    }
    for (uint32_t row = 0; row < field->rows; row++) measure_row(field, row);
    return FC_OK;
}

static fc_status fill_holes(fc_parts *field, const uint8_t *holes) {
    uint32_t count = (field->rows - 1) * (field->columns - 1), first = 0;
    while (first < count && !holes[first]) first++;
    if (first == count) return FC_OK;
    field->holes = fc_alloc(count, 1);
    if (!field->holes) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) field->holes[i] = holes[i] != 0;
    return FC_OK;
}

static fc_status create(fc_shape **shape, const fc_heightfield_def *def, const uint8_t *holes,
                        fc_vec scale, uint32_t *element) {
    const float spacing[2] = {def->spacing[0] * fabsf(scale.x), def->spacing[1] * fabsf(scale.z)};
    fc_shape *made = NULL;
    FC_TRY(fc_grid_start(&made, def->rows, def->columns, spacing));
    fc_parts *field = made->parts;
    field->spacing[0] = copysignf(spacing[0], scale.x);
    field->spacing[1] = copysignf(spacing[1], scale.z);
    fc_status status = fill_heights(field, def->heights, scale.y, element);
    if (status == FC_OK && holes) status = fill_holes(field, holes);
    return fc_parts_finish(shape, made, status, status == FC_OK ? bounds_of(field) : made->bounds);
}

fc_status fc_heightfield_create(fc_shape **shape, const fc_heightfield_def *def,
                                const uint8_t *holes, uint32_t *element) {
    return def->heights ? create(shape, def, holes, fc_fill(1), element) : FC_INVALID_ARGUMENT;
}

fc_status fc_heightfield_scale(fc_shape **shape, const fc_shape *source, fc_vec scale) {
    const fc_parts *field = source->parts;
    fc_heightfield_def def = {field->heights, field->rows, field->columns, {1, 1}};
    scale.x *= field->spacing[0];
    scale.z *= field->spacing[1];
    uint32_t element;
    return create(shape, &def, field->holes, scale, &element);
}

bool fc_heightfield_set(fc_shape *shape, uint32_t index, float height) {
    fc_parts *field = shape->parts;
    uint32_t row = index / field->columns;
    const float *range = field->row_ranges + 2 * (size_t)row;
    float was = field->heights[index];
    field->heights[index] = height;
    if (fc_minf(was, height) > range[0] && fc_maxf(was, height) < range[1]) return false;
    measure_row(field, row);
    fc_aabb bounds = bounds_of(field);
    if (bounds.min.y == shape->bounds.min.y && bounds.max.y == shape->bounds.max.y) return false;
    fc_parts_set_bounds(shape, bounds);
    if (shape->mass.known) fc_mass_measure(shape);
    return true;
}
