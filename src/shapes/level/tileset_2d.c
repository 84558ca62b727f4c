#include "shapes/level/tileset.h"

#include "base/sort.h"
#include "shapes/body.h"
#include "shapes/level/one_way.h"
#include "shapes/level/scaled.h"

/* Takes a point of an entry's shape to its place in the flipped tile. */
typedef struct placing {
    dmat map;
    dvec offset;
} placing;

static placing place_entry(const fc_tile_shape_def *def, uint32_t flips, fc_vec size) {
    fc_rot rotation = FC_ROT_IDENTITY;
    fc_rot_read(&rotation, &def->rotation);
    double aspect = (double)size.x / size.y;
    dmat flip = {{{{1, 0}}, {{0, 1}}}}, turn = dmat_from(rotation);
    if (flips & FC_TILE_FLIP_DIAGONAL) flip = (dmat){{{{0, 1 / aspect}}, {{aspect, 0}}}};
    dvec corner = DVEC_ZERO;
    for (int k = 0; k < 2; k++) {
        if (!(flips & FC_TILE_FLIP_X >> k)) continue;
        for (int j = 0; j < 2; j++) flip.column[j].at[k] *= -1;
        corner.at[k] = size.raw[k];
    }
    return (placing){{{dmat_apply(&flip, turn.column[0]), dmat_apply(&flip, turn.column[1])}},
                     dvec_add(corner, dmat_apply(&flip, dvec_from(fc_vec_load(def->position))))};
}

static fc_status add_piece(fc_parts *map, fc_tile_kind *kind, fc_child piece, dvec offset) {
    piece.position = dvec_round(dvec_add(dvec_from(piece.position), offset));
    fc_body body = fc_body_make(piece.shape, piece.position, piece.rotation, 1);
    fc_aabb box = fc_body_bounds(&body, 0);
    kind->bounds = fc_aabb_union(&kind->bounds, &box);
    kind->piece_count++;
    map->tileset.has_round_pieces |= fc_is_round(piece.shape);
    map->tileset.has_one_way_pieces |= piece.shape->has_one_way;
    return FC_PUSH(map->tileset.pieces, piece) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status add_segments(fc_parts *map, fc_tile_kind *kind, const fc_shape *shape,
                              const placing *place) {
    const fc_parts *chain = shape->parts;
    for (uint32_t i = 0; i < 4 * chain->count; i++) {
        const fc_facet_block *block = chain->blocks + i / 4;
        if (!(block->lanes >> i % 4 & 1)) continue;
        fc_vec ends[2];
        for (int j = 0; j < 2; j++)
            ends[j] = dvec_round(
                dmat_apply(&place->map, dvec_from(wvec_lane(block->corners + j, i % 4))));
        fc_child piece;
        FC_TRY(fc_child_of_points(&piece, map, ends, 2));
        fc_map_one_way(map->owned.items[map->owned.count - 1], piece.rotation, NULL, shape,
                       &place->map);
        FC_TRY(add_piece(map, kind, piece, place->offset));
    }
    return FC_OK;
}

static fc_status add_shape(fc_parts *map, fc_tile_kind *kind, const fc_shape *shape,
                           const placing *place) {
    if (shape->type == FC_CHAIN) return add_segments(map, kind, shape, place);
    const fc_child whole = {shape, FC_VEC_ZERO, FC_ROT_IDENTITY};
    const fc_child *child = shape->parts ? shape->parts->children : &whole;
    for (const fc_child *end = child + (shape->parts ? shape->parts->count : 1); child < end;
         child++) {
        kind->is_refused |= !fc_child_can_map(child, &place->map);
        if (kind->is_refused) break;
        fc_child piece;
        FC_TRY(fc_child_map(&piece, map, child, shape, &place->map));
        FC_TRY(add_piece(map, kind, piece, place->offset));
    }
    return FC_OK;
}

/* The entries of one value. */
typedef struct entries {
    const fc_registry *shapes;
    const fc_tile_shape_def *defs;
    const fc_sort_item *first, *end; /* their places in `defs` */
    uint32_t *element;
} entries;

static fc_status add_kind(fc_parts *map, const entries *of, uint32_t flips) {
    fc_tileset *set = &map->tileset;
    fc_vec size = fc_vec_load(map->spacing);
    fc_tile_kind kind = {.first_piece = set->pieces.count, .bounds = fc_aabb_empty()};
    for (const fc_sort_item *entry = of->first; entry < of->end; entry++) {
        const fc_tile_shape_def *def = of->defs + entry->value;
        if (!def->shape) continue;
        placing place = place_entry(def, flips, size);
        fc_status status = add_shape(map, &kind, fc_registry_find(of->shapes, def->shape), &place);
        if (status == FC_INVALID_ARGUMENT) *of->element = entry->value;
        FC_TRY(status);
    }
    fc_vec past = fc_max(fc_negate(kind.bounds.min), fc_sub(kind.bounds.max, size));
    if (!kind.is_refused) set->overhang = fc_maxf(set->overhang, fc_maxf(past.x, past.y));
    return fc_outline_tile_kind(set, &kind, size) && FC_PUSH(set->kinds, kind) ? FC_OK
                                                                               : FC_OUT_OF_MEMORY;
}

/* A full tile has edges, and is searched as a box without a piece. */
static fc_status add_plain_kinds(fc_parts *map) {
    fc_tileset *set = &map->tileset;
    float width = map->spacing[0], height = map->spacing[1];
    const fc_tile_edge sides[FC_SIDE_NONE] = {{{{{0, height}}, {{0, 0}}}},
                                              {{{{width, 0}}, {{width, height}}}},
                                              {{{{0, 0}}, {{width, 0}}}},
                                              {{{{width, height}}, {{0, height}}}}};
    if (!FC_RESERVE(set->edges, FC_SIDE_NONE) || !FC_RESERVE(set->kinds, FC_FIRST_SHAPED_KIND))
        return FC_OUT_OF_MEMORY;
    memcpy(set->edges.items, sides, sizeof sides);
    set->edges.count = FC_SIDE_NONE;
    set->kinds.items[FC_KIND_OF_EMPTY_TILE] = (fc_tile_kind){0};
    set->kinds.items[FC_KIND_OF_FULL_TILE] =
        (fc_tile_kind){.first_edge = {0, 1, 2, 3, 4, 4}, .bounds.max = {{width, height}}};
    set->kinds.count = FC_FIRST_SHAPED_KIND;
    return FC_OK;
}

static uint32_t corners_of_convex(const fc_shape *shape) {
    return shape->hull ? shape->hull->vertex_count : 4;
}

/* It stops counting past the limit. */
static uint32_t count_corners(const fc_shape *shape) {
    if (!shape->parts) return corners_of_convex(shape);
    const fc_parts *parts = shape->parts;
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts->count && count <= FC_MAX_TILE_CORNERS; i++) {
        count += parts->blocks ? fc_count_bits(parts->blocks[i].lanes)
                               : corners_of_convex(parts->children[i].shape);
    }
    return count;
}

static fc_status check_entry(const fc_registry *shapes, const fc_tile_shape_def *def,
                             uint32_t *corners) {
    fc_rot rotation;
    if (def->value == 0 || def->value >= FC_TILE_FULL) return FC_INVALID_ARGUMENT;
    if (!def->shape) return FC_OK;
    const fc_shape *shape = fc_registry_find(shapes, def->shape);
    if (!shape) return FC_UNKNOWN_SHAPE;
    if (shape->type == FC_TILEMAP || !fc_vec_is_coordinate(fc_vec_load(def->position)) ||
        !fc_rot_read(&rotation, &def->rotation))
        return FC_INVALID_ARGUMENT;
    *corners += count_corners(shape);
    return *corners > FC_MAX_TILE_CORNERS ? FC_LIMIT_EXCEEDED : FC_OK;
}

static fc_status add_values(fc_parts *map, entries of, const fc_sort_item *end) {
    for (; of.first < end; of.first = of.end) {
        uint32_t corners = 0;
        for (of.end = of.first; of.end < end && of.end->key == of.first->key; of.end++) {
            fc_status status = check_entry(of.shapes, of.defs + of.end->value, &corners);
            if (status != FC_OK) *of.element = of.end->value;
            FC_TRY(status);
        }
        if (!FC_PUSH(map->tileset.values, (uint32_t)of.first->key)) return FC_OUT_OF_MEMORY;
        for (uint32_t flips = 0; flips < FC_TILE_FLIPS; flips++)
            FC_TRY(add_kind(map, &of, flips * FC_TILE_FLIP_DIAGONAL));
    }
    return FC_OK;
}

fc_status fc_tileset_build(fc_parts *map, const fc_registry *shapes, const fc_tile_shape_def *defs,
                           uint32_t count, uint32_t *element) {
    FC_TRY(add_plain_kinds(map));
    if (count == 0) return FC_OK;
    fc_sort_list order = {0}, spare = {0};
    fc_status status = FC_OUT_OF_MEMORY;
    if (FC_RESERVE(order, count)) {
        for (; order.count < count; order.count++)
            order.items[order.count] = (fc_sort_item){defs[order.count].value, order.count};
        if (fc_sort(&order, &spare, 32))
            status = add_values(map, (entries){shapes, defs, order.items, NULL, element},
                                order.items + count);
    }
    FC_FREE_ALL(order.items, spare.items);
    return status;
}
