/* The searches behind fc_search_parts, for grids. */
#pragma once

#include "shapes/level/parts.h"

/* Visits a heightfield's triangles, or each tile that is not empty as a whole. */
bool fc_search_cells(const fc_shape *shape, fc_part_search *search);

#if FC_DIM == 2
/* For a map with shapes: its full tiles, and each piece of the others. */
bool fc_search_tile_pieces(const fc_shape *map, fc_part_search *search);

/* For a map with shapes: the edges of its tiles, less what the next tile covers. */
bool fc_search_tile_outline(const fc_shape *outline, fc_part_search *search);
#endif

FC_INLINE bool fc_search_moves(const fc_part_search *search) {
    bool moves = false;
    FC_EACH_AXIS(k) moves |= search->travel.raw[k] != 0;
    return moves;
}
