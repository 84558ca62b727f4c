#include "shapes/level/edits.h"

bool fc_grid_allows(const fc_parts *grid, uint32_t value) {
    if (FC_DIM == 3) return fc_is_coordinate(fc_float_of_bits(value));
    if (value < FC_FIRST_SHAPED_KIND) return true;
    if (value >= grid->tileset.kinds.count) return false;
    const fc_tile_kind *kind = grid->tileset.kinds.items + value;
    return !kind->is_refused && kind->piece_count > 0;
}

bool fc_grid_reserve_edits(fc_parts *grid, uint32_t count) {
    if (!grid->is_logged) grid->is_logged = fc_alloc_zeroed(grid->rows * grid->columns / 8 + 1, 1);
    return grid->is_logged && FC_RESERVE(grid->edits, grid->edits.count + count);
}

bool fc_grid_edit(fc_shape *grid, uint32_t index, uint32_t value) {
    fc_parts *parts = grid->parts;
    if (!(parts->is_logged[index / 8] >> index % 8 & 1)) {
        FC_ASSERT(parts->edits.count < parts->edits.capacity);
        parts->is_logged[index / 8] |= (uint8_t)(1u << index % 8);
        parts->edits.items[parts->edits.count++] = (fc_edit){index, fc_grid_value(parts, index)};
    }
#if FC_DIM == 3
    return fc_heightfield_set(grid, index, fc_float_of_bits(value));
#else
    fc_set_tile(parts, index, value);
    return false;
#endif
}

void fc_grid_prune_edits(fc_parts *grid) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < grid->edits.count; i++) {
        fc_edit edit = grid->edits.items[i];
        if (fc_grid_value(grid, edit.index) != edit.original) {
            grid->edits.items[kept++] = edit;
        } else {
            grid->is_logged[edit.index / 8] &= (uint8_t) ~(1u << edit.index % 8);
        }
    }
    grid->edits.count = kept;
}
