/* Shapes made of convex parts, and the search for the parts near a place. Everything here is in the
 * shape's own frame, unscaled.
 *
 * A facet is a triangle in 3D and a segment in 2D, so a mesh and a chain are the same thing. So is
 * much of a heightfield and a tile map: both are grids. */
#pragma once

#include "base/bvh.h"
#include "shapes/shape.h"

#define FC_FACETS (FC_DIM == 3 ? FC_MESH : FC_CHAIN)
#define FC_GRID (FC_DIM == 3 ? FC_HEIGHTFIELD : FC_TILEMAP)

/* A heightfield is solid down to this many times its size below its lowest sample. The broad phase
 * needs some end; the shape's `bounds` and `size` are those of the surface alone. */
#define FC_GROUND_DEPTH 1000.0f

typedef struct fc_child {
    const fc_shape *shape; /* convex */
    fc_vec position;
    fc_rot rotation;
} fc_child;

/* Up to four facets that lie close together, one in each lane; spare lanes repeat the last one. A
 * facet's corners are the caller's floats, sorted by x, then y, then z: winding means nothing.
 * Facets whose area or length is exactly zero are left out. */
typedef struct fc_facet_block {
    wvec corners[FC_DIM];
    uint32_t index[4]; /* the caller's own */
    /* A bit for each lane that searches visit. Left out are spare lanes, and triangles that are a
     * line but for rounding: their normals mean nothing, but rays need them to close cracks. */
    uint32_t lanes;
} fc_facet_block;

/* The boxes of a block's facets, in the form that a tree's tests take. */
FC_INLINE fc_bvh_node fc_facet_boxes(const fc_facet_block *block) {
    fc_bvh_node boxes = {block->corners[0], block->corners[0], {0}};
    FC_UNROLL for (int j = 1; j < FC_DIM; j++) FC_EACH_AXIS(k) {
        boxes.min.at[k] = f4_min(boxes.min.at[k], block->corners[j].at[k]);
        boxes.max.at[k] = f4_max(boxes.max.at[k], block->corners[j].at[k]);
    }
    return boxes;
}

typedef struct fc_parts {
    /* Compound, mesh and chain. The tree's items are children, or blocks. */
    fc_bvh tree;
    uint32_t count; /* of the tree's items */
    fc_child *children;
    fc_facet_block *blocks;

    /* Heightfield and tile map, row-major, as their public descriptions have them. */
    uint32_t rows, columns; /* of samples, or of tiles */
    float spacing[2];       /* between columns, and between rows */
    float *heights;
    uint8_t *tiles;
} fc_parts;

/* One child, facet or solid tile. */
typedef struct fc_part {
    uint32_t index;
    fc_vec corners[FC_DIM]; /* a facet's; a tile's lowest and highest; not set for a child */
} fc_part;

#if FC_DIM == 3
/* A cell is cut from (row + 1, column) to (row, column + 1), as three.js cuts a plane. Its `half` 0
 * holds the sample (row, column). The corners run anticlockwise from above. */
FC_INLINE fc_part fc_heightfield_part(const fc_parts *field, uint32_t row, uint32_t column,
                                      uint32_t half) {
    const float *near = field->heights + (size_t)row * field->columns + column;
    const float *far = near + field->columns;
    float x0 = (float)column * field->spacing[0], x1 = (float)(column + 1) * field->spacing[0];
    float z0 = (float)row * field->spacing[1], z1 = (float)(row + 1) * field->spacing[1];
    fc_vec left = {{x0, far[0], z1}}, right = {{x1, near[1], z0}};
    uint32_t index = 2 * (row * (field->columns - 1) + column) + half;
    if (half) return (fc_part){index, {{{x1, far[1], z1}}, right, left}};
    return (fc_part){index, {{{x0, near[0], z0}}, left, right}};
}
#else
/* False outside the map. */
FC_INLINE bool fc_tile_is_solid(const fc_parts *map, int32_t row, int32_t column) {
    return (uint32_t)row < map->rows && (uint32_t)column < map->columns &&
           map->tiles[(uint32_t)row * map->columns + (uint32_t)column];
}

FC_INLINE fc_part fc_tile_part(const fc_parts *map, uint32_t row, uint32_t column) {
    fc_vec low = {{(float)column, (float)row}}, high = {{(float)(column + 1), (float)(row + 1)}};
    return (fc_part){row * map->columns + column,
                     {fc_scale(low, map->spacing[0]), fc_scale(high, map->spacing[0])}};
}

FC_INLINE fc_part fc_tile_at(const fc_parts *map, uint32_t index) {
    return fc_tile_part(map, index / map->columns, index % map->columns);
}
#endif

typedef struct fc_cell_range {
    uint32_t first_row, last_row, first_column, last_column;
} fc_cell_range;

/* The cells of a heightfield or a tile map that a box touches, as seen from above in 3D. False if
 * there are none, or the box is above or below them all. */
FC_INLINE bool fc_cells_in_box(fc_cell_range *cells, const fc_shape *shape, const fc_aabb *box) {
    const fc_parts *grid = shape->parts;
    const uint32_t fence = FC_DIM - 2; /* a heightfield has one more sample than cells each way */
    const double last_column = grid->columns - fence - 1, last_row = grid->rows - fence - 1;
    double left = ceil((double)box->min.x / grid->spacing[0]) - 1;
    double right = floor((double)box->max.x / grid->spacing[0]);
    double near = ceil((double)box->min.raw[FC_DIM - 1] / grid->spacing[1]) - 1;
    double far = floor((double)box->max.raw[FC_DIM - 1] / grid->spacing[1]);
    if (!(right >= 0 && left <= last_column && far >= 0 && near <= last_row)) return false;
    *cells = (fc_cell_range){
        near > 0 ? (uint32_t)near : 0, (uint32_t)(far < last_row ? far : last_row),
        left > 0 ? (uint32_t)left : 0, (uint32_t)(right < last_column ? right : last_column)};
    return FC_DIM == 2 || box->max.y >= shape->bounds.min.y - FC_GROUND_DEPTH * shape->size;
}

/* A search with a box that moves from where it is by `travel * end`; with no travel, `end` is not
 * read. Put it first in a struct of your own to give `visit` more to work with. */
typedef struct fc_part_search {
    fc_aabb box;
    fc_vec travel;
    float end; /* `visit` may lower it: nearer parts tend to come first */
    bool (*visit)(struct fc_part_search *search, const fc_part *part); /* false stops the search */
} fc_part_search;

/* Visits, once each, every part that the box may touch; a heightfield's triangle stands for the
 * ground below it too. False if `visit` stopped it. */
bool fc_search_parts(const fc_shape *shape, fc_part_search *search);
