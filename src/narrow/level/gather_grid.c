#include "narrow/level/gather_grid.h"

#include "narrow/level/one_way.h"
#include "shapes/level/tileset.h"

#if FC_DIM == 3
/* Finds the triangle that the inner point is under, if any. */
static void find_burial(fc_level_pair *pair) {
    const fc_view *view = &pair->view;
    fc_aabb box = fc_aabb_make(pair->inner, pair->inner);
    box = fc_view_search_box(view, &box);
    fc_cell_range cells;
    if (!fc_cells_in_box(&cells, view->shape, &box)) return;
    for (uint32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (uint32_t i = 2 * cells.first_column; i <= 2 * cells.last_column + 1; i++) {
            if (fc_is_hole(view->shape->parts, row, i / 2)) continue;
            fc_part part = fc_heightfield_part(view->shape->parts, row, i / 2, i % 2);
            float top = fc_maxf(part.corners[0].y, fc_maxf(part.corners[1].y, part.corners[2].y));
            if (top < box.min.y) continue;
            fc_facet facet = fc_view_facet(view, &part);
            if (!fc_facet_buries(view, &facet, pair->inner)) continue;
            pair->is_buried = true;
            pair->burying_part = part;
            return;
        }
    }
}

static bool has_hole(const fc_parts *field, const fc_cell_range *cells) {
    for (uint32_t row = cells->first_row; field->holes && row <= cells->last_row; row++) {
        for (uint32_t column = cells->first_column; column <= cells->last_column; column++) {
            if (fc_is_hole(field, row, column)) return true;
        }
    }
    return false;
}

/* The triangles of up to two cells that are side by side. */
static bool add_cells(fc_gathering *gather, const fc_parts *field, uint32_t row, uint32_t column,
                      uint32_t last_column) {
    fc_facet_block block;
    uint32_t second = fc_minu(column + 1, last_column);
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        fc_part part = fc_heightfield_part(field, row, lane < 2 ? column : second, lane % 2);
        FC_EACH_AXIS(j) wvec_set_lane(block.corners + j, lane, part.corners[j]);
        block.index[lane] = part.index;
    }
    uint32_t lanes = i4_bits(fc_facet_boxes(&block).max.at[1] >= gather->box.min.y);
    if (second == column) lanes &= 3;
    if (field->holes)
        lanes &= ~(3u * fc_is_hole(field, row, column) | 12u * fc_is_hole(field, row, second));
    return !lanes ||
           (fc_count_parts(gather, fc_count_bits(lanes)) && fc_add_block(gather, &block, lanes));
}

void fc_gather_from_grid(fc_gathering *gather) {
    fc_level_pair *pair = gather->pair;
    const fc_view *view = &pair->view;
    fc_cell_range cells;
    if (!fc_cells_in_box(&cells, view->shape, &gather->box)) return;
    pair->is_at_rim = !fc_within_footprint(view, pair->gathered.min) ||
                      !fc_within_footprint(view, pair->gathered.max) ||
                      has_hole(view->shape->parts, &cells);
    find_burial(pair);
    for (uint32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (uint32_t column = cells.first_column; column <= cells.last_column; column += 2) {
            if (!add_cells(gather, view->shape->parts, row, column, cells.last_column)) return;
        }
    }
}
#else
/* Adds a solid tile's open sides that reach into the box. */
FC_INLINE bool add_tile(fc_gathering *gather, const fc_parts *map, uint32_t row, uint32_t column) {
    fc_part tile = fc_tile_part(map, row, column);
    fc_vec low = tile.corners[0], high = tile.corners[1];
    const fc_aabb *box = &gather->box;
    int32_t r = (int32_t)row, c = (int32_t)column;
    bool going = fc_count_parts(gather, 1);
    if (box->max.y >= high.y && !fc_tile_is_solid(map, r + 1, c))
        going &= fc_add_facet(gather, &(fc_part){tile.index, {high, {{low.x, high.y}}}, NULL});
    if (box->min.y <= low.y && !fc_tile_is_solid(map, r - 1, c))
        going &= fc_add_facet(gather, &(fc_part){tile.index, {low, {{high.x, low.y}}}, NULL});
    if (box->max.x >= high.x && !fc_tile_is_solid(map, r, c + 1))
        going &= fc_add_facet(gather, &(fc_part){tile.index, {{{high.x, low.y}}, high}, NULL});
    if (box->min.x <= low.x && !fc_tile_is_solid(map, r, c - 1))
        going &= fc_add_facet(gather, &(fc_part){tile.index, {{{low.x, high.y}}, low}, NULL});

    fc_level_pair *pair = gather->pair;
    wvec from = fc_corner_in_view(gather, wvec_splat(low));
    wvec to = fc_corner_in_view(gather, wvec_splat(high));
    fc_vec inner = pair->inner;
    i4 holds = (from.at[0] <= inner.x) & (inner.x <= to.at[0]) & (from.at[1] <= inner.y) &
               (inner.y <= to.at[1]);
    if (i4_any(holds) && !pair->is_buried) {
        pair->is_buried = true;
        pair->burying_part = tile;
    }
    return going;
}

typedef struct outline_search {
    fc_part_search search;
    fc_gathering *gather;
} outline_search;

static bool add_edge(fc_part_search *search, const fc_part *edge) {
    fc_gathering *gather = ((outline_search *)search)->gather;
    return fc_count_parts(gather, 1) && fc_add_facet(gather, edge);
}

/* Corners run anticlockwise, and wrap round. */
static fc_vec corner_of(const fc_part *part, uint32_t index) {
    const fc_child *piece = part->tile_piece;
    const fc_hull *hull = piece->shape->hull;
    index %= hull ? hull->vertex_count : 4;
    fc_vec half = piece->shape->half;
    fc_vec corner = {{index == 1 || index == 2 ? half.x : -half.x, index < 2 ? -half.y : half.y}};
    if (hull) corner = hull->vertices[index];
    return fc_add(part->corners[0], fc_add(piece->position, fc_rotate(piece->rotation, corner)));
}

static bool add_top(fc_part_search *search, const fc_part *part) {
    fc_gathering *gather = ((outline_search *)search)->gather;
    const fc_level_pair *pair = gather->pair;
    const fc_child *piece = part->tile_piece;
    if (!fc_is_one_way_piece(part) || fc_is_round(piece->shape) ||
        !fc_tile_piece_is_solid(&pair->filter, pair->view.shape->parts->map, part))
        return true;
    fc_vec side = fc_rotate(piece->rotation, piece->shape->one_way);
    uint32_t count = piece->shape->hull ? piece->shape->hull->vertex_count : 4;
    for (uint32_t i = 0; i < count; i++) {
        fc_part edge = {part->index, {corner_of(part, i), corner_of(part, i + 1)}, NULL};
        fc_vec run = fc_sub(edge.corners[1], edge.corners[0]);
        if (run.y * side.x - run.x * side.y > FC_LEAST_FACING * fc_length(run) &&
            !(fc_count_parts(gather, 1) && fc_add_solid_facet(gather, &edge)))
            return false;
    }
    return true;
}

void fc_gather_one_way_tiles(fc_gathering *gather) {
    const fc_shape *map = gather->pair->view.shape->parts->map;
    if (!map->parts->tileset.has_one_way_pieces || !gather->pair->filter.verdicts ||
        !gather->pair->filter.verdicts->count)
        return;
    outline_search pieces = {{.box = gather->box, .visit = add_top}, gather};
    fc_search_parts(map, &pieces.search);
}

void fc_gather_from_grid(fc_gathering *gather) {
    const fc_shape *shape = gather->pair->view.shape;
    if (shape->parts->is_outline) {
        outline_search edges = {{.box = gather->box, .visit = add_edge}, gather};
        fc_search_parts(shape, &edges.search);
        return;
    }
    const fc_parts *map = shape->parts;
    fc_cell_range cells;
    if (!fc_cells_in_box(&cells, shape, &gather->box)) return;
    for (uint32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (uint32_t column = cells.first_column; column <= cells.last_column; column++) {
            if (map->tiles[row * map->columns + column] && !add_tile(gather, map, row, column))
                return;
        }
    }
}
#endif
