/* Making the shapes that consist of parts, each with id 0. On FC_INVALID_ARGUMENT, *element may
 * name what is at fault, as the public functions of the same names describe. */
#pragma once

#include "shapes/level/parts.h"
#include "shapes/registry.h"

/* A shape with no parts yet. Null when memory ran out. */
fc_shape *fc_parts_start(fc_shape_type type);

/* Hands out a shape that was filled with this status, or destroys it. */
fc_status fc_parts_finish(fc_shape **result, fc_shape *shape, fc_status status, fc_aabb bounds);

/* Sets `bounds`, and the size and reach that follow from it. */
void fc_parts_set_bounds(fc_shape *shape, fc_aabb bounds);

/* Takes over a shape that has no id. False if that is null or memory ran out: it is then gone. */
bool fc_parts_own(fc_parts *parts, fc_shape *shape);

/* The same two steps for a compound, whose children are filled in between. */
fc_shape *fc_compound_start(uint32_t count);
fc_status fc_compound_finish(fc_shape **result, fc_shape *compound, fc_status status);

/* A heightfield or a tile map whose parts lack only their data. */
fc_status fc_grid_start(fc_shape **shape, uint32_t rows, uint32_t columns, const float spacing[2]);

fc_status fc_compound_create(fc_shape **shape, const fc_registry *shapes,
                             const fc_child_def *children, uint32_t count, uint32_t *element);

/* Counts a compound as a user of its children (+1), or no longer (-1). Other shapes have none. */
void fc_compound_count_uses(const fc_shape *shape, const fc_registry *shapes, int change);

/* A mesh or a chain. Without indices, facet i starts at vertex 3 * i in 3D and at vertex i in 2D,
 * where the last may wrap round to the first vertex. */
typedef struct fc_facet_source {
    const float *positions;
    uint32_t vertex_count, stride;
    const uint32_t *indices;
    uint32_t facet_count;
    const uint32_t *names; /* if not null: each facet's part, and no two facets share a vertex */
    bool is_outline;       /* of a region, whose facets keep their winding */
} fc_facet_source;

fc_status fc_facets_create(fc_shape **shape, const fc_facet_source *source, uint32_t *element);
