/* Shapes made of parts: compounds and level geometry. Part of flatcollide.h.
 *
 * Each function copies its input and stores a new id in *shape, as create_shape does. On
 * FC_INVALID_ARGUMENT the error record names the offending element, if one is at fault. Meshes,
 * heightfields, chains and tile maps never collide with one another. */
#ifndef FLATCOLLIDE_LEVEL_SHAPES_H
#define FLATCOLLIDE_LEVEL_SHAPES_H

#define FC_MAX_PARTS (1u << 27)     /* children, triangles, segments or tiles in one shape */
#define FC_MAX_GRID_SIDE (1u << 20) /* rows, or columns: float32 could not tell more apart */

/* A convex shape within a compound. 2D reads position[0..1] and rotation[0]. */
typedef struct fc_child_def {
    uint32_t shape;
    float position[3];
    float rotation[4];
} fc_child_def;

/* Two-sided triangles. Vertex v is the three floats from positions[stride * v]. */
typedef struct fc_mesh_def {
    const float *positions;
    uint32_t vertex_count;
    uint32_t stride;         /* in floats; 0 for 3 */
    const uint32_t *indices; /* three a triangle; null takes the vertices in order */
    uint32_t triangle_count;
} fc_mesh_def;

/* Sample (row, column) lies at (column * spacing[0], heights[row * columns + column],
 * row * spacing[1]). The ground below the surface is solid. */
typedef struct fc_heightfield_def {
    const float *heights;
    uint32_t rows, columns; /* at least 2 each */
    float spacing[2];
} fc_heightfield_def;

/* Two-sided segments. Segment i joins point i to the next. */
typedef struct fc_chain_def {
    const float *points; /* point_count * 2 floats */
    uint32_t point_count;
    uint32_t loop; /* 1: a last segment leads back to the first point */
} fc_chain_def;

/* Tile row * columns + column is the square whose low corner is (column, row) * tile_size. */
typedef struct fc_tilemap_def {
    const uint8_t *tiles; /* non-zero is solid */
    uint32_t rows, columns;
    float tile_size;
} fc_tilemap_def;

#endif

/* The children cannot be destroyed while the compound lives. The element is a child. */
FC_EXPORT fc_status FC_API(create_compound)(FC_API(world) * world, const fc_child_def *children,
                                            uint32_t count, uint32_t *shape);

/* The four below exist in both dimensions, and refuse the one that they do not belong to. */

/* 3D. The element is a vertex that is not finite or, from vertex_count on, vertex_count + the place
 * of an index that is out of range. Triangles with no area are ignored; one at least must have it.
 */
FC_EXPORT fc_status FC_API(create_mesh)(FC_API(world) * world, const fc_mesh_def *def,
                                        uint32_t *shape);

/* 3D. The element is a sample. */
FC_EXPORT fc_status FC_API(create_heightfield)(FC_API(world) * world, const fc_heightfield_def *def,
                                               uint32_t *shape);

/* 2D. The element is a point. Segments with no length are ignored; one at least must have it. */
FC_EXPORT fc_status FC_API(create_chain)(FC_API(world) * world, const fc_chain_def *def,
                                         uint32_t *shape);

/* 2D. */
FC_EXPORT fc_status FC_API(create_tilemap)(FC_API(world) * world, const fc_tilemap_def *def,
                                           uint32_t *shape);

/* Makes one tile of a tile map solid (non-zero) or empty, at once and for every body that uses it.
 * The element is set if the shape is a tile map and `index` is past its end. */
FC_EXPORT fc_status FC_API(set_tile)(FC_API(world) * world, uint32_t shape, uint32_t index,
                                     uint32_t solid);
