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

/* A piece of a tile's outline, with the solid on its left. */
typedef struct fc_tile_edge {
    fc_vec ends[2];
} fc_tile_edge;

/* The sides of a tile. Side ^ 1 is the opposite one, and side / 2 the axis that it faces along. */
enum { FC_SIDE_LEFT, FC_SIDE_RIGHT, FC_SIDE_BOTTOM, FC_SIDE_TOP, FC_SIDE_NONE };

/* What the tiles of one value and one set of flips hold, from the tile's least corner. */
typedef struct fc_tile_kind {
    uint32_t first_piece, piece_count;
    /* The edges that lie on side s are those from first_edge[s] to before first_edge[s + 1], in
     * order along it. */
    uint32_t first_edge[FC_SIDE_NONE + 2];
    fc_aabb bounds;
    bool is_refused; /* the flip would stretch a capsule */
} fc_tile_kind;

/* The first two kinds. Eight for each of the tile set's values follow, one for each set of flips.
 */
enum { FC_KIND_OF_EMPTY_TILE, FC_KIND_OF_FULL_TILE, FC_FIRST_SHAPED_KIND };

typedef struct fc_tileset {
    fc_index_list values; /* those that are listed, rising */
    FC_LIST(fc_tile_kind) kinds;
    FC_LIST(fc_child) pieces;
    FC_LIST(fc_tile_edge) edges;
    float overhang; /* the farthest that a piece reaches past its tile */
    bool has_round_pieces, has_one_way_pieces;
} fc_tileset;

/* An entry of a grid that has been edited, and what it first was. */
typedef struct fc_edit {
    uint32_t index, original;
} fc_edit;

typedef struct fc_parts {
    /* Compound, mesh and chain. The tree's items are children, or blocks. */
    fc_bvh tree;
    uint32_t count; /* of the tree's items */
    fc_child *children;
    fc_facet_block *blocks;

    /* Heightfield and tile map, row-major, as their public descriptions have them. */
    uint32_t rows, columns; /* of samples, or of tiles */
    float spacing[2];       /* between columns, and between rows; negative in a mirrored field */
    float *heights;
    float *row_ranges; /* the least and the greatest height of each row */
    uint8_t *holes;    /* by cell; null if there are none */
    uint8_t *tiles;    /* FC_FIRST_SHAPED_KIND for any shaped tile, and otherwise its kind */

    /* State of a grid: see shapes/level/edits.h. */
    FC_LIST(fc_edit) edits; /* in no order */
    uint8_t *is_logged;     /* a bit for each entry; null until the first edit */

    /* A tile map with shapes. */
    uint32_t *tile_kinds;
    fc_tileset tileset;

    /* A region is a polygon, which is a compound of hulls, or a tile map with shapes. Its `outline`
     * is a chain that has the solid on the left of each segment, whose index is that of the part
     * behind it. A tile map's is not stored, but read from the `map` as it is searched. */
    const fc_shape *outline;
    const fc_shape *map;
    bool is_outline;

    FC_LIST(fc_shape *) owned; /* children, pieces and outlines that have no id */
} fc_parts;

/* One child, facet or solid tile. */
typedef struct fc_part {
    uint32_t index;
    fc_vec corners[FC_DIM];     /* a facet's; a tile's lowest and highest; not set for a child */
    const fc_child *tile_piece; /* one piece of a shaped tile, which has a part for each */
} fc_part;

/* The convex shape that a part is; null for a facet or a full tile. */
FC_INLINE const fc_child *fc_child_of(const fc_shape *shape, const fc_part *part) {
    return shape->type == FC_COMPOUND ? shape->parts->children + part->index : part->tile_piece;
}

/* Where that child is in the shape. */
FC_INLINE dvec fc_child_position(const fc_child *child, const fc_part *part) {
    dvec position = dvec_from(child->position);
    return part->tile_piece ? dvec_add(position, dvec_from(part->corners[0])) : position;
}

FC_INLINE bool fc_is_region(const fc_shape *shape) {
    return FC_DIM == 2 && shape->parts && shape->parts->outline;
}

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
    fc_vec first = half ? (fc_vec){{x1, far[1], z1}} : (fc_vec){{x0, near[0], z0}};
    bool is_mirrored = (field->spacing[0] < 0) != (field->spacing[1] < 0);
    if (half != is_mirrored) return (fc_part){index, {first, right, left}, NULL};
    return (fc_part){index, {first, left, right}, NULL};
}

/* The nearest cell along one axis, and the first of two where `x` is on the line between them. */
FC_INLINE uint32_t fc_cell_at(double x, float spacing, uint32_t samples) {
    double cell = ceil(x / spacing) - 1;
    return cell < 0 ? 0 : cell > samples - 2 ? samples - 2 : (uint32_t)cell;
}

/* For a cell of the field. */
FC_INLINE bool fc_is_hole(const fc_parts *field, uint32_t row, uint32_t column) {
    return field->holes && field->holes[row * (field->columns - 1) + column];
}

/* False in a hole, and outside the field. */
FC_INLINE bool fc_cell_has_ground(const fc_parts *field, int32_t row, int32_t column) {
    return (uint32_t)row < field->rows - 1 && (uint32_t)column < field->columns - 1 &&
           !fc_is_hole(field, (uint32_t)row, (uint32_t)column);
}
#else
/* Whether it is a full tile. False outside the map. */
FC_INLINE bool fc_tile_is_solid(const fc_parts *map, int32_t row, int32_t column) {
    return (uint32_t)row < map->rows && (uint32_t)column < map->columns &&
           map->tiles[(uint32_t)row * map->columns + (uint32_t)column] == FC_KIND_OF_FULL_TILE;
}

FC_INLINE fc_part fc_tile_part(const fc_parts *map, uint32_t row, uint32_t column) {
    fc_vec low = {{(float)column, (float)row}}, high = {{(float)(column + 1), (float)(row + 1)}};
    fc_vec size = fc_vec_load(map->spacing);
    return (fc_part){
        row * map->columns + column, {glms_vec2_mul(low, size), glms_vec2_mul(high, size)}, NULL};
}

FC_INLINE fc_part fc_tile_at(const fc_parts *map, uint32_t index) {
    return fc_tile_part(map, index / map->columns, index % map->columns);
}
#endif

typedef struct fc_cell_range {
    uint32_t first_row, last_row, first_column, last_column;
} fc_cell_range;

/* The first and the last cell of an endless row that touch the range from `low` to `high`. */
FC_INLINE void fc_cells_between(double *first, double *last, double low, double high,
                                float spacing) {
    bool is_mirrored = FC_DIM == 3 && spacing < 0;
    *first = ceil((is_mirrored ? high : low) / spacing) - 1;
    *last = floor((is_mirrored ? low : high) / spacing);
}

/* The cells of a heightfield or a tile map that a box touches, as seen from above in 3D. False if
 * there are none, or the box is above or below them all. */
FC_INLINE bool fc_cells_in_box(fc_cell_range *cells, const fc_shape *shape, const fc_aabb *box) {
    const fc_parts *grid = shape->parts;
    const uint32_t fence = FC_DIM - 2; /* a heightfield has one more sample than cells each way */
    const double last_column = grid->columns - fence - 1, last_row = grid->rows - fence - 1;
    double left, right, near, far;
    fc_cells_between(&left, &right, box->min.x, box->max.x, grid->spacing[0]);
    fc_cells_between(&near, &far, box->min.raw[FC_DIM - 1], box->max.raw[FC_DIM - 1],
                     grid->spacing[1]);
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
