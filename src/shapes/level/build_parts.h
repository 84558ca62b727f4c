/* Making the shapes that consist of parts, each with id 0. On FC_INVALID_ARGUMENT, *element may
 * name what is at fault, as the public functions of the same names describe. */
#pragma once

#include "shapes/level/parts.h"
#include "shapes/registry.h"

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
} fc_facet_source;

fc_status fc_facets_create(fc_shape **shape, const fc_facet_source *source, uint32_t *element);

#if FC_DIM == 3
fc_status fc_heightfield_create(fc_shape **shape, const fc_heightfield_def *def, uint32_t *element);
#else
fc_status fc_tilemap_create(fc_shape **shape, const fc_tilemap_def *def);
#endif
