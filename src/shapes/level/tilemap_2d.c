#include "shapes/level/tilemap.h"

#include "shapes/level/tileset.h"

/* The whole grid, so that no change of a tile changes any body's box. */
static fc_aabb bounds_of(const fc_parts *map) {
    fc_aabb grid = fc_aabb_make(FC_VEC_ZERO, fc_tile_part(map, map->rows, map->columns).corners[0]);
    return map->tileset.overhang > 0 ? fc_aabb_grown(&grid, map->tileset.overhang) : grid;
}

fc_status fc_tilemap_create(fc_shape **shape, const fc_tilemap_def *def) {
    if (!def->tiles) return FC_INVALID_ARGUMENT;
    fc_shape *made = NULL;
    FC_TRY(fc_grid_start(&made, def->rows, def->columns, fc_fill(def->tile_size).raw));
    size_t count = (size_t)def->rows * def->columns;
    uint8_t *tiles = made->parts->tiles = fc_alloc(count, 1);
    for (size_t i = 0; tiles && i < count; i++) tiles[i] = def->tiles[i] != 0;
    return fc_parts_finish(shape, made, tiles ? FC_OK : FC_OUT_OF_MEMORY, bounds_of(made->parts));
}

uint32_t fc_kind_of_tile_value(const fc_parts *map, uint32_t value) {
    if (!map->tile_kinds) return value != 0;
    const fc_tileset *set = &map->tileset;
    uint32_t plain = value & FC_TILE_FULL, low = 0, high = set->values.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (set->values.items[middle] < plain)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == set->values.count || set->values.items[low] != plain) return plain != 0;
    uint32_t kind = FC_FIRST_SHAPED_KIND + FC_TILE_FLIPS * low + value / FC_TILE_FLIP_DIAGONAL;
    if (set->kinds.items[kind].is_refused) return FC_NONE;
    return set->kinds.items[kind].piece_count ? kind : FC_KIND_OF_EMPTY_TILE;
}

static fc_status add_shapes(fc_shape *shape, const fc_registry *shapes,
                            const fc_shaped_tilemap_def *def, uint32_t *element) {
    fc_parts *map = shape->parts;
    FC_TRY(fc_tileset_build(map, shapes, def->shapes, def->shape_count, element));
    fc_shape *outline = fc_parts_start(FC_CHAIN);
    if (!fc_parts_own(map, outline)) return FC_OUT_OF_MEMORY;
    outline->parts->map = shape;
    outline->parts->is_outline = true;
    fc_parts_set_bounds(outline, bounds_of(map));
    map->outline = outline;
    shape->has_one_way = map->tileset.has_one_way_pieces;
    map->tile_kinds = fc_alloc(map->rows, map->columns * sizeof *map->tile_kinds);
    return map->tile_kinds ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status fill_tiles(fc_parts *map, const fc_shaped_tilemap_def *def, uint32_t *element) {
    map->tiles = fc_alloc(map->rows, map->columns);
    if (!map->tiles) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < map->rows * map->columns; i++) {
        uint32_t kind = fc_kind_of_tile_value(map, def->tiles[i]);
        if (kind == FC_NONE) {
            *element = def->shape_count + i;
            return FC_INVALID_ARGUMENT;
        }
        fc_set_tile(map, i, kind);
    }
    return FC_OK;
}

fc_status fc_shaped_tilemap_create(fc_shape **shape, const fc_registry *shapes,
                                   const fc_shaped_tilemap_def *def, uint32_t *element) {
    if (!def->tiles || (def->shape_count && !def->shapes) ||
        !fc_vec_is_coordinate(fc_vec_load(def->tile_size)))
        return FC_INVALID_ARGUMENT;
    if (def->shape_count > FC_MAX_PARTS) return FC_LIMIT_EXCEEDED;
    fc_shape *made = NULL;
    FC_TRY(fc_grid_start(&made, def->rows, def->columns, def->tile_size));
    fc_status status = def->shapes ? add_shapes(made, shapes, def, element) : FC_OK;
    if (status == FC_OK) status = fill_tiles(made->parts, def, element);
    return fc_parts_finish(shape, made, status, bounds_of(made->parts));
}
