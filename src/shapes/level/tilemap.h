/* Making and editing tile maps. A tile's state is its kind: nothing else follows from edits. */
#pragma once

#include "shapes/level/build_parts.h"

#if FC_DIM == 2
fc_status fc_tilemap_create(fc_shape **shape, const fc_tilemap_def *def);
fc_status fc_shaped_tilemap_create(fc_shape **shape, const fc_registry *shapes,
                                   const fc_shaped_tilemap_def *def, uint32_t *element);

/* The kind that a value stands for in this map; FC_NONE for one that it refuses. */
uint32_t fc_kind_of_tile_value(const fc_parts *map, uint32_t value);

FC_INLINE uint32_t fc_get_tile(const fc_parts *map, uint32_t index) {
    return map->tile_kinds ? map->tile_kinds[index] : map->tiles[index];
}

FC_INLINE void fc_set_tile(fc_parts *map, uint32_t index, uint32_t kind) {
    map->tiles[index] = (uint8_t)fc_minu(kind, FC_FIRST_SHAPED_KIND);
    if (map->tile_kinds) map->tile_kinds[index] = kind;
}
#endif
