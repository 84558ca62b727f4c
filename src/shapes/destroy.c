/* Freeing a shape, with the shapes that it owns. */
#include "shapes/level/parts.h"

/* NOLINTNEXTLINE(misc-no-recursion): what a shape owns, owns no shape itself */
void fc_shape_destroy(fc_shape *shape) {
    if (!shape) return;
    fc_parts *parts = shape->parts;
    if (parts) {
        for (uint32_t i = 0; i < parts->owned.count; i++) fc_shape_destroy(parts->owned.items[i]);
        FC_FREE_ALL(parts->tree.nodes.items, parts->children, parts->blocks, parts->heights,
                    parts->row_ranges, parts->holes, parts->tiles, parts->tile_kinds,
                    parts->edits.items, parts->is_logged, parts->tileset.values.items,
                    parts->tileset.kinds.items, parts->tileset.pieces.items,
                    parts->tileset.edges.items, (void *)parts->owned.items, parts);
    }
    fc_free(shape->hull);
    fc_free(shape);
}
