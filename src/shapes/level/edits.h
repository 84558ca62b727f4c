/* Editing a grid: a tile map's tiles, or a heightfield's samples. The grid logs what each edited
 * entry first was, so that its edits can be saved and undone without a look at the others. */
#pragma once

#include "shapes/level/heightfield.h"
#include "shapes/level/tilemap.h"

/* A tile's kind, or the bits of a sample's height. */
FC_INLINE uint32_t fc_grid_value(const fc_parts *grid, uint32_t index) {
#if FC_DIM == 3
    return fc_bits_of_float(grid->heights[index]);
#else
    return fc_get_tile(grid, index);
#endif
}

/* Whether an edit can give an entry this value. */
bool fc_grid_allows(const fc_parts *grid, uint32_t value);

/* Makes room to log so many more entries. False when memory ran out. */
bool fc_grid_reserve_edits(fc_parts *grid, uint32_t count);

/* There must be room in the log. Returns whether the shape's bounds changed. */
bool fc_grid_edit(fc_shape *grid, uint32_t index, uint32_t value);

/* Drops from the log the entries that are again what they first were. */
void fc_grid_prune_edits(fc_parts *grid);
