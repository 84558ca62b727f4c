/* From a level's own storage to the list of nearby facets, a block of four at a time. */
#include "base/bvh_walk.h"
#include "narrow/level/lanes.h"

/* Float32 serves a facet whose edges are at most this many of the view's radii, and whose first two
 * edges meet at a sine of at least the second number. The rest are placed in double. */
#define WIDEST_RADII 16.0f
#define LEAST_SINE 0.05f

/* A squared area outside this range has lost digits to underflow, or may overflow later. */
#define LEAST_AREA2 1e-30f
#define GREATEST_AREA2 1e30f

typedef struct gathering {
    fc_level_pair *pair;
    fc_aabb box; /* what is searched, in the shape's own frame */
    /* The view's origin in that frame, as the sum of two floats. */
    wvec origin, origin_rest;
    uint32_t limit;
    fc_status status;
    fc_facet_block pending; /* a grid's facets, until there are four */
    uint32_t pending_count, tile_count;
} gathering;

FC_INLINE fc_part part_in(const fc_facet_block *block, uint32_t lane) {
    fc_part part = {.index = block->index[lane]};
    FC_EACH_AXIS(j) part.corners[j] = wvec_lane(block->corners + j, lane);
    return part;
}

FC_STEP void place_in_double(fc_wide_facet *placed, const fc_view *view,
                             const fc_facet_block *block, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        fc_part part = part_in(block, lane);
        fc_facet facet = fc_view_flat_facet(view, &part);
        FC_EACH_AXIS(j) wvec_set_lane(placed->corners + j, lane, facet.corners[j]);
        wvec_set_lane(&placed->normal, lane, facet.normal);
    }
}

FC_INLINE void place_block(fc_wide_nearby *wide, const gathering *gather,
                           const fc_facet_block *block, uint32_t lanes) {
    const fc_view *view = &gather->pair->view;
    FC_EACH_AXIS(j) {
        wvec corner = wvec_sub(wvec_sub(block->corners[j], gather->origin), gather->origin_rest);
        wide->facet.corners[j] = wvec_scale(corner, f4_splat(view->scale));
        u4 name = {0};
        FC_EACH_AXIS(k) name = (name ^ name >> 15 ^ (u4)block->corners[j].at[k]) * FC_HASH_FACTOR;
        wide->corner_names[j] = name;
    }
    wvec first = wvec_sub(block->corners[1], block->corners[0]);
    wvec last = wvec_sub(block->corners[FC_DIM - 1], block->corners[0]);
    f4 first2 = wvec_dot(first, first), last2 = wvec_dot(last, last);
#if FC_DIM == 3
    wvec normal = wvec_cross(first, last);
    f4 area2 = wvec_dot(normal, normal);
    i4 is_plain = area2 >= LEAST_SINE * LEAST_SINE * first2 * last2;
#else
    wvec normal = wvec_negate(wvec_perp(first));
    f4 area2 = first2;
    i4 is_plain = i4_splat(-1);
#endif
    float widest = WIDEST_RADII * view->radius / view->scale;
    is_plain &= (area2 > LEAST_AREA2) & (area2 < GREATEST_AREA2);
    is_plain &= first2 + last2 <= widest * widest;
    f4 length = f4_sqrt(area2);
    FC_EACH_AXIS(k) wide->facet.normal.at[k] = normal.at[k] / length;
    wide->index = i4_load(block->index);
    uint32_t awkward = lanes & ~i4_bits(is_plain);
    if (awkward) place_in_double(&wide->facet, view, block, awkward);
}

/* Turns over the facets of these lanes. */
FC_INLINE void turn_over(fc_wide_nearby *wide, i4 lanes) {
    wvec *corners = wide->facet.corners + FC_DIM - 2, first = corners[0];
    u4 *names = wide->corner_names + FC_DIM - 2, swap = (names[0] ^ names[1]) & (u4)lanes;
    corners[0] = wvec_select(lanes, corners[1], first);
    corners[1] = wvec_select(lanes, first, corners[1]);
    names[0] ^= swap;
    names[1] ^= swap;
    wide->facet.normal = wvec_flip(wide->facet.normal, lanes & INT32_MIN);
}

FC_INLINE wvec lowest_points(const fc_level_pair *pair, const wvec *normal, uint32_t lanes) {
    const fc_body *body = &pair->body;
    wvec lowest = wvec_scale(*normal, f4_splat(-body->radius));
    if (body->shape->type == FC_SPHERE) return lowest;
    if (body->shape->type > FC_BOX) {
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            wvec_set_lane(&lowest, lane, fc_lowest_point(pair, wvec_lane(normal, lane)));
        }
        return lowest;
    }
    FC_EACH_AXIS(k) {
        wvec axis = wvec_splat(pair->axes.col[k]);
        f4 reach = f4_flip(f4_splat(-body->half.raw[k]), f4_sign(wvec_dot(axis, *normal)));
        lowest = wvec_add_scaled(lowest, axis, reach);
    }
    return lowest;
}

/* A lopsided body may have less of itself on the side that holds its inner point. */
FC_STEP void face_nearer_side(fc_wide_nearby *wide, wvec *lowest, const fc_level_pair *pair,
                              uint32_t lanes) {
    const fc_wide_facet *facet = &wide->facet;
    wvec back = wvec_negate(facet->normal);
    f4 least_back_depth = wvec_dot(back, wvec_sub(facet->corners[0], wvec_splat(pair->inner)));
    i4 in_doubt = wide->plane_depth > least_back_depth;
    if (!(lanes &= i4_bits(in_doubt))) return;
    wvec highest = lowest_points(pair, &back, lanes);
    f4 back_depth = wvec_dot(back, wvec_sub(facet->corners[0], highest));
    i4 turns = in_doubt & (back_depth < wide->plane_depth);
    turn_over(wide, turns);
    *lowest = wvec_select(turns, highest, *lowest);
    wide->plane_depth = f4_select(turns, back_depth, wide->plane_depth);
}

/* Settles the facets whose own normal is plainly the shortest way out.
 *
 * With no overlap to speak of, it is if the lowest point is over the face. Otherwise take the line
 * from that point to the inner point, and the disc of the face about where it crosses. The disc
 * swept along the line is part of the Minkowski difference, and if that holds a ball of radius
 * `depth` then no way out is shorter. */
FC_INLINE void settle_faces(fc_wide_nearby *wide, const fc_level_pair *pair, wvec lowest) {
    const fc_wide_facet *facet = &wide->facet;
    f4 depth = wide->plane_depth;
    wvec line = wvec_sub(wvec_splat(pair->inner), lowest);
    f4 rise = wvec_dot(line, facet->normal), share = depth / rise;
    f4 lowest_inset = f4_splat(INFINITY), crossing_inset = lowest_inset;
    FC_EACH_AXIS(i) {
        wvec edge = wvec_sub(facet->corners[(i + 1) % FC_DIM], facet->corners[i]);
#if FC_DIM == 3
        wvec inward = wvec_unit(wvec_cross(facet->normal, edge));
#else
        (void)edge;
        wvec inward = i ? wvec_negate(wvec_perp(facet->normal)) : wvec_perp(facet->normal);
#endif
        f4 inset = wvec_dot(inward, wvec_sub(lowest, facet->corners[i]));
        lowest_inset = f4_min(lowest_inset, inset);
        crossing_inset = f4_min(crossing_inset, inset + share * wvec_dot(inward, line));
    }
    i4 is_over_face = lowest_inset >= -pair->view.rounding;
    i4 holds_ball =
        (rise >= 2 * depth) & (crossing_inset * rise >= depth * f4_sqrt(wvec_dot(line, line)));
    /* A ball's nearest point of a plane is its nearest of the facet, if it lies on the facet. */
    if (pair->body.radius > 0) holds_ball |= depth <= pair->body.radius;
    i4 is_face = is_over_face & ((depth <= pair->tolerance) | holds_ball);
    wide->is_over_face = is_over_face;
    wide->state =
        i4_select(depth >= pair->least_depth, is_face & FC_NEARBY_FACE, i4_splat(FC_NEARBY_DONE));
    wide->certainty = is_face & FC_WITNESSED;
    wide->depth = depth;
    wide->normal = facet->normal;
    wide->point = wvec_add_scaled(lowest, facet->normal, depth);
}

#if FC_DIM == 3
/* `lanes` are the heightfield's triangles whose planes pass above the inner point. */
FC_STEP void find_burial(fc_level_pair *pair, const fc_facet_block *block, uint32_t lanes) {
    for (; lanes && !pair->is_buried; lanes &= lanes - 1) {
        pair->burying_part = part_in(block, fc_lowest_bit(lanes));
        fc_facet facet = fc_view_facet(&pair->view, &pair->burying_part);
        pair->is_buried = fc_facet_buries(&pair->view, &facet, pair->inner);
    }
}
#endif

FC_INLINE void append_lanes(fc_concave *work, const fc_wide_nearby *wide, uint32_t lanes) {
    /* Lanes that are not wanted are written too, and then overwritten. */
    f4 *rows[4];
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        rows[lane] = (f4 *)(work->nearby.items + work->nearby.count);
        work->nearby.count += lanes >> lane & 1;
    }
    FC_UNROLL for (size_t k = 0; k < sizeof(fc_nearby) / sizeof(f4); k++) {
        const f4 *columns = (const f4 *)wide + 4 * k;
        f4 row[4] = {columns[0], columns[1], columns[2], columns[3]};
        f4_transpose(row);
        FC_UNROLL for (int lane = 0; lane < 4; lane++) f4_store(rows[lane] + k, row[lane]);
    }
}

/* False stops the search. */
FC_STEP bool add_block(gathering *gather, const fc_facet_block *block, uint32_t lanes) {
    fc_level_pair *pair = gather->pair;
    fc_concave *work = pair->work;
    if (work->nearby.count + fc_count_bits(lanes) > gather->limit) {
        gather->status = FC_TOO_MANY_PAIRS;
    } else if (!FC_RESERVE(work->nearby, work->nearby.count + 4)) {
        gather->status = FC_OUT_OF_MEMORY;
    }
    if (gather->status != FC_OK) return false;

    fc_wide_nearby wide;
    place_block(&wide, gather, block, lanes);
    wvec to_inner = wvec_sub(wvec_splat(pair->inner), wide.facet.corners[0]);
    i4 faces_away = wvec_dot(wide.facet.normal, to_inner) < 0;
    if (!fc_level_is_solid(pair)) turn_over(&wide, faces_away);
#if FC_DIM == 3
    else if (lanes & i4_bits(faces_away))
        find_burial(pair, block, lanes & i4_bits(faces_away));
#endif
    wvec lowest = lowest_points(pair, &wide.facet.normal, lanes);
    wide.plane_depth = wvec_dot(wide.facet.normal, wvec_sub(wide.facet.corners[0], lowest));
    if (pair->body.shape->type >= FC_HULL && !fc_level_is_solid(pair))
        face_nearer_side(&wide, &lowest, pair, lanes);
    settle_faces(&wide, pair, lowest);
    for (size_t k = 0; k < sizeof wide.padding / sizeof(f4); k++) wide.padding[k] = f4_splat(0);
    append_lanes(work, &wide, lanes);
    return true;
}

/* The walk and the blocks wait for memory. Listing several blocks before reading any lets those
 * waits overlap. */
#define BLOCKS_AHEAD 16

static void gather_from_tree(gathering *gather) {
    const fc_parts *parts = gather->pair->view.shape->parts;
    fc_bvh_box_walk walk;
    fc_bvh_box_start(&walk, &parts->tree, &gather->box);
    for (uint32_t count = BLOCKS_AHEAD, items[BLOCKS_AHEAD]; count == BLOCKS_AHEAD;) {
        for (count = 0; count < BLOCKS_AHEAD && fc_bvh_box_next(&walk, items + count);) count++;
        uint32_t lanes[BLOCKS_AHEAD];
        for (uint32_t i = 0; i < count; i++) {
            const fc_facet_block *block = parts->blocks + items[i];
            fc_bvh_node boxes = fc_facet_boxes(block);
            lanes[i] = block->lanes & fc_bvh_overlapping(&boxes, walk.min, walk.max);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (lanes[i] && !add_block(gather, parts->blocks + items[i], lanes[i])) return;
        }
    }
}

FC_INLINE bool add_part(gathering *gather, const fc_part *part) {
    uint32_t lane = gather->pending_count++;
    FC_EACH_AXIS(j) {
        if (lane == 0) gather->pending.corners[j] = wvec_splat(part->corners[j]);
        wvec_set_lane(gather->pending.corners + j, lane, part->corners[j]);
    }
    gather->pending.index[lane] = part->index;
    if (lane < 3) return true;
    gather->pending_count = 0;
    return add_block(gather, &gather->pending, FC_ALL_LANES);
}

#if FC_DIM == 3
FC_INLINE bool add_cell(gathering *gather, const fc_parts *field, uint32_t row, uint32_t column) {
    for (uint32_t half = 0; half < 2; half++) {
        fc_part part = fc_heightfield_part(field, row, column, half);
        float top = fc_maxf(part.corners[0].y, fc_maxf(part.corners[1].y, part.corners[2].y));
        if (top >= gather->box.min.y && !add_part(gather, &part)) return false;
    }
    return true;
}
#else
/* Adds the tile's open sides that reach into the box. Their corners run anticlockwise. */
FC_INLINE bool add_cell(gathering *gather, const fc_parts *map, uint32_t row, uint32_t column) {
    if (!map->tiles[row * map->columns + column]) return true;
    if (++gather->tile_count > gather->limit) {
        gather->status = FC_TOO_MANY_PAIRS;
        return false;
    }
    fc_part tile = fc_tile_part(map, row, column);
    fc_vec low = tile.corners[0], high = tile.corners[1];
    const fc_aabb *box = &gather->box;
    int32_t r = (int32_t)row, c = (int32_t)column;
    bool going = true;
    if (box->max.y >= high.y && !fc_tile_is_solid(map, r + 1, c))
        going &= add_part(gather, &(fc_part){tile.index, {high, {{low.x, high.y}}}});
    if (box->min.y <= low.y && !fc_tile_is_solid(map, r - 1, c))
        going &= add_part(gather, &(fc_part){tile.index, {low, {{high.x, low.y}}}});
    if (box->max.x >= high.x && !fc_tile_is_solid(map, r, c + 1))
        going &= add_part(gather, &(fc_part){tile.index, {{{high.x, low.y}}, high}});
    if (box->min.x <= low.x && !fc_tile_is_solid(map, r, c - 1))
        going &= add_part(gather, &(fc_part){tile.index, {{{low.x, high.y}}, low}});

    fc_level_pair *pair = gather->pair;
    fc_vec origin = wvec_lane(&gather->origin, 0), rest = wvec_lane(&gather->origin_rest, 0);
    fc_vec from = fc_scale(fc_sub(fc_sub(low, origin), rest), pair->view.scale);
    fc_vec to = fc_scale(fc_sub(fc_sub(high, origin), rest), pair->view.scale);
    fc_vec inner = pair->inner;
    if (from.y <= inner.y && inner.y <= to.y && from.x <= inner.x && inner.x <= to.x &&
        !pair->is_buried) {
        pair->is_buried = true;
        pair->burying_part = tile;
    }
    return going;
}
#endif

static void gather_from_grid(gathering *gather) {
    const fc_shape *shape = gather->pair->view.shape;
    fc_cell_range cells;
    if (!fc_cells_in_box(&cells, shape, &gather->box)) return;
    gather->pending_count = gather->tile_count = 0;
    for (uint32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (uint32_t column = cells.first_column; column <= cells.last_column; column++) {
            if (!add_cell(gather, shape->parts, row, column)) return;
        }
    }
    if (gather->pending_count)
        add_block(gather, &gather->pending, (1u << gather->pending_count) - 1);
}

fc_status fc_gather_facets(fc_level_pair *pair, uint32_t limit) {
    const fc_view *view = &pair->view;
    pair->work->nearby.count = 0;
    pair->gathered = fc_body_bounds(&pair->body, pair->margin);
    pair->is_buried = false;

    gathering gather;
    gather.pair = pair;
    gather.box = fc_view_search_box(view, &pair->gathered);
    gather.limit = limit;
    gather.status = FC_OK;
    dvec origin = dvec_scale(view->focus, 1.0 / view->scale);
    gather.origin = wvec_splat(dvec_round(origin));
    gather.origin_rest = wvec_splat(dvec_round(dvec_sub(origin, dvec_from(dvec_round(origin)))));
    if (fc_level_is_solid(pair)) {
        gather_from_grid(&gather);
    } else {
        gather_from_tree(&gather);
    }
    pair->is_at_rim = false;
#if FC_DIM == 3
    pair->is_at_rim = fc_level_is_solid(pair) && !(fc_within_footprint(view, pair->gathered.min) &&
                                                   fc_within_footprint(view, pair->gathered.max));
#endif
    return gather.status;
}
