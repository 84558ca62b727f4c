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

/* The top three bits of a tile's value flip its shape within the tile, as in Tiled. The diagonal
 * flip, which swaps X and Y, comes first. */
#define FC_TILE_FLIP_X 0x80000000u
#define FC_TILE_FLIP_Y 0x40000000u
#define FC_TILE_FLIP_DIAGONAL 0x20000000u
#define FC_TILE_FULL 0x1fffffffu  /* the greatest value without flips; it can be given no shape */
#define FC_MAX_TILE_CORNERS 1024u /* in all the shapes of one value */

/* A shape that the tiles of one value have, placed from the tile's least corner. */
typedef struct fc_tile_shape_def {
    uint32_t value; /* above 0 and below FC_TILE_FULL; several entries may have the same */
    uint32_t shape; /* any but a tile map, or 0 for no collision */
    float position[2];
    float rotation;
} fc_tile_shape_def;

/* A tile map whose tiles may be oblong, and have shapes. Zero is an empty tile, and a value that
 * `shapes` does not list is a full one. If `shapes` is null, no bit of a value is a flip. */
typedef struct fc_shaped_tilemap_def {
    const uint32_t *tiles;
    uint32_t rows, columns;
    float tile_size[2];
    const fc_tile_shape_def *shapes;
    uint32_t shape_count;
} fc_shaped_tilemap_def;

#define FC_MAX_POLYGON_POINTS (1u << 17)

/* A solid outline, and then its holes. Each is closed, in either winding. They may repeat points,
 * touch themselves and one another, and run back along an edge. */
typedef struct fc_polygon_def {
    const float *points;          /* two floats each */
    const uint32_t *point_counts; /* of each outline */
    uint32_t outline_count;
} fc_polygon_def;

/* Where a polygon's outlines cross, or a hole leaves the solid. */
typedef struct fc_polygon_fault {
    uint32_t edges[2]; /* by the points that they start from; the second is FC_NONE if the fault is
                          at a corner, and both are if the polygon was refused for something else */
    float position[2];
} fc_polygon_fault;

#endif

/* The children cannot be destroyed while the compound lives. The element is a child. */
FC_EXPORT fc_status FC_API(create_compound)(FC_API(world) * world, const fc_child_def *children,
                                            uint32_t count, uint32_t *shape);

/* Those below exist in both dimensions, and refuse the one that they do not belong to. */

/* 3D. The element is a vertex that is not finite or, from vertex_count on, vertex_count + the place
 * of an index that is out of range. Triangles with no area are ignored; one at least must have it.
 */
FC_EXPORT fc_status FC_API(create_mesh)(FC_API(world) * world, const fc_mesh_def *def,
                                        uint32_t *shape);

/* 3D. The element is a sample. */
FC_EXPORT fc_status FC_API(create_heightfield)(FC_API(world) * world, const fc_heightfield_def *def,
                                               uint32_t *shape);

/* 3D. The same, with no ground in the cells where `holes` is not zero. It has one byte for each of
 * the (rows - 1) * (columns - 1) cells, or is null. */
FC_EXPORT fc_status FC_API(create_heightfield_with_holes)(FC_API(world) * world,
                                                          const fc_heightfield_def *def,
                                                          const uint8_t *holes, uint32_t *shape);

/* 3D. Changes one sample of a heightfield, at once and for every body that uses it. The element is
 * set if the shape is a heightfield and `index` is past its end. */
FC_EXPORT fc_status FC_API(set_height)(FC_API(world) * world, uint32_t shape, uint32_t index,
                                       float height);

/* 2D. A polygon may move, and meets level geometry. The element is a point that is not finite.
 * `fault` may be null. */
FC_EXPORT fc_status FC_API(create_polygon)(FC_API(world) * world, const fc_polygon_def *def,
                                           fc_polygon_fault *fault, uint32_t *shape);

/* 2D. The element is a point. Segments with no length are ignored; one at least must have it. */
FC_EXPORT fc_status FC_API(create_chain)(FC_API(world) * world, const fc_chain_def *def,
                                         uint32_t *shape);

/* 2D. */
FC_EXPORT fc_status FC_API(create_tilemap)(FC_API(world) * world, const fc_tilemap_def *def,
                                           uint32_t *shape);

/* 2D. The shapes are copied. The element is an entry of `shapes` or, from shape_count on,
 * shape_count + a tile whose flip would stretch a capsule: the diagonal one, in an oblong tile. */
FC_EXPORT fc_status FC_API(create_shaped_tilemap)(FC_API(world) * world,
                                                  const fc_shaped_tilemap_def *def,
                                                  uint32_t *shape);

/* Gives one tile of a tile map a value, at once and for every body that uses it. In a map without
 * shapes, non-zero is solid. The element is `index` if that is past the end of a tile map, and 0
 * for a flip that would stretch a capsule. */
FC_EXPORT fc_status FC_API(set_tile)(FC_API(world) * world, uint32_t shape, uint32_t index,
                                     uint32_t value);

/* A copy of the shape `source`, stretched by a factor for each axis; a negative one mirrors. The
 * element is set if the result would be no shape that exists: a tile map, or a capsule, cylinder or
 * cone that does not stay one. It is the child at fault in a compound, and otherwise 0. */
FC_EXPORT fc_status FC_API(create_scaled)(FC_API(world) * world, uint32_t source,
                                          const float *scale, uint32_t *shape);

/* Makes a shape of any type solid only to what comes from one side. `direction` is D floats in the
 * shape's own frame, of any length but zero. Refuses a shape that a body or a compound uses; scaled
 * shapes and tile maps take the direction that it has when they are made. */
FC_EXPORT fc_status FC_API(set_one_way)(FC_API(world) * world, uint32_t shape,
                                        const float *direction);
