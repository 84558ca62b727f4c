/* Searches of a tile map with shapes. Each finds the tiles, and then looks inside them. */
#include "shapes/level/grid_search.h"

typedef struct tile_search {
    fc_part_search tiles;
    fc_part_search *wanted;
    const fc_parts *map;
    fc_aabb path; /* all that the wanted search covers */
} tile_search;

FC_INLINE const fc_tile_kind *kind_at(const fc_parts *map, uint32_t index) {
    return map->tileset.kinds.items + map->tile_kinds[index];
}

static bool visit_pieces(fc_part_search *search, const fc_part *tile) {
    tile_search *of = (tile_search *)search;
    const fc_tile_kind *kind = kind_at(of->map, tile->index);
    fc_part part = *tile;
    bool is_full = kind->piece_count == 0;
    fc_aabb box =
        fc_aabb_make(fc_add(part.corners[0], kind->bounds.min),
                     is_full ? part.corners[1] : fc_add(part.corners[0], kind->bounds.max));
    if (!fc_aabb_overlaps(&box, &of->path)) return true;
    if (is_full && !of->wanted->visit(of->wanted, &part)) return false;
    for (uint32_t i = 0; i < kind->piece_count; i++) {
        part.tile_piece = of->map->tileset.pieces.items + kind->first_piece + i;
        if (!of->wanted->visit(of->wanted, &part)) return false;
    }
    search->end = of->wanted->end;
    return true;
}

/* A point on the tile's far side gets the very bits that the next tile gives it. */
FC_INLINE fc_vec place(const tile_search *of, const fc_part *tile, fc_vec point) {
    FC_EACH_AXIS(k) {
        point.raw[k] = point.raw[k] == of->map->spacing[k] ? tile->corners[1].raw[k]
                                                           : tile->corners[0].raw[k] + point.raw[k];
    }
    return point;
}

FC_INLINE bool is_in_reach(const tile_search *of, fc_vec from, fc_vec to) {
    fc_aabb box = fc_aabb_make(fc_min(from, to), fc_max(from, to));
    return fc_aabb_overlaps(&box, &of->path);
}

static bool visit_edge(const tile_search *of, const fc_part *tile, fc_tile_edge edge) {
    fc_vec from = place(of, tile, edge.ends[0]), to = place(of, tile, edge.ends[1]);
    if (!is_in_reach(of, from, to) || (from.x == to.x && from.y == to.y)) return true;
    return of->wanted->visit(of->wanted, &(fc_part){tile->index, {from, to}, NULL});
}

static const fc_tile_kind *kind_beside(const fc_parts *map, uint32_t index, uint32_t side) {
    uint32_t row = index / map->columns, column = index - row * map->columns;
    uint32_t step = side & 1 ? 1 : UINT32_MAX;
    if (side < FC_SIDE_BOTTOM)
        column += step;
    else
        row += step;
    if (row >= map->rows || column >= map->columns)
        return map->tileset.kinds.items + FC_KIND_OF_EMPTY_TILE;
    return kind_at(map, row * map->columns + column);
}

/* Visits the stretches of an edge on a side that the edges of the next tile leave open. */
static bool visit_open_stretches(const tile_search *of, const fc_part *tile, fc_tile_edge edge,
                                 uint32_t side) {
    const fc_tile_kind *next = kind_beside(of->map, tile->index, side);
    uint32_t k = !(side / 2), low = edge.ends[0].raw[k] > edge.ends[1].raw[k];
    float *start = &edge.ends[low].raw[k], end = edge.ends[!low].raw[k];
    for (uint32_t i = next->first_edge[side ^ 1]; i < next->first_edge[(side ^ 1) + 1]; i++) {
        const fc_vec *cover = of->map->tileset.edges.items[i].ends; /* it runs the other way */
        fc_tile_edge before = edge;
        before.ends[!low].raw[k] = fc_minf(end, cover[!low].raw[k]);
        if (*start < cover[!low].raw[k] && !visit_edge(of, tile, before)) return false;
        *start = fc_maxf(*start, cover[low].raw[k]);
        if (*start >= end) return true;
    }
    return visit_edge(of, tile, edge);
}

static bool visit_outline(fc_part_search *search, const fc_part *tile) {
    tile_search *of = (tile_search *)search;
    const uint32_t *first = kind_at(of->map, tile->index)->first_edge;
    const fc_tile_edge *edges = of->map->tileset.edges.items;
    for (uint32_t side = 0; side < FC_SIDE_NONE; side++) {
        float line = tile->corners[side & 1].raw[side / 2];
        if (line < of->path.min.raw[side / 2] || line > of->path.max.raw[side / 2]) continue;
        for (uint32_t i = first[side]; i < first[side + 1]; i++) {
            if (!visit_open_stretches(of, tile, edges[i], side)) return false;
        }
    }
    for (uint32_t i = first[FC_SIDE_NONE]; i < first[FC_SIDE_NONE + 1]; i++) {
        if (!visit_edge(of, tile, edges[i])) return false;
    }
    search->end = of->wanted->end;
    return true;
}

FC_INLINE tile_search start_search(const fc_shape *map, fc_part_search *wanted) {
    tile_search of = {*wanted, wanted, map->parts, wanted->box};
    of.tiles.box = fc_aabb_grown(&wanted->box, map->parts->tileset.overhang);
    if (fc_search_moves(wanted))
        of.path = fc_aabb_swept(&wanted->box, fc_scale(wanted->travel, wanted->end));
    return of;
}

bool fc_search_tile_pieces(const fc_shape *map, fc_part_search *search) {
    tile_search of = start_search(map, search);
    of.tiles.visit = visit_pieces;
    return fc_search_cells(map, &of.tiles);
}

bool fc_search_tile_outline(const fc_shape *outline, fc_part_search *search) {
    tile_search of = start_search(outline->parts->map, search);
    of.tiles.visit = visit_outline;
    return fc_search_cells(outline->parts->map, &of.tiles);
}
