/* The kinds of tile in a map with shapes. Each is made in all its flips at once, so that an edit
 * never allocates. */
#pragma once

#include "shapes/level/build_parts.h"

#define FC_TILE_FLIPS 8u

#if FC_DIM == 2
/* Fills map->tileset. */
fc_status fc_tileset_build(fc_parts *map, const fc_registry *shapes, const fc_tile_shape_def *defs,
                           uint32_t count, uint32_t *element);

/* Appends the edges of a kind's pieces, but for those that are hidden among them, and sets
 * `first_edge`. False when memory ran out. */
bool fc_outline_tile_kind(fc_tileset *set, fc_tile_kind *kind, fc_vec tile_size);

/* A circle, an ellipse or a capsule, which has no share in an outline. */
FC_INLINE bool fc_is_round(const fc_shape *shape) { return !shape->hull && shape->type != FC_BOX; }
#endif
