/* From a level's own storage to the list of nearby facets, a block of four at a time. */
#include "narrow/level/gather.h"

#include "base/bvh_walk.h"
#include "narrow/level/lanes.h"

/* Float32 serves a facet whose edges are at most this many of the view's radii, and whose first two
 * edges meet at a sine of at least the second number. The rest are placed in double. */
#define WIDEST_RADII 16.0f
#define LEAST_SINE 0.05f

/* A squared area outside this range has lost digits to underflow, or may overflow later. */
#define LEAST_AREA2 1e-30f
#define GREATEST_AREA2 1e30f

FC_STEP void place_in_double(fc_wide_facet *placed, const fc_view *view,
                             const fc_facet_block *block, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        fc_part part = fc_part_in(block, lane);
        fc_facet facet = fc_view_flat_facet(view, &part);
        FC_EACH_AXIS(j) wvec_set_lane(placed->corners + j, lane, facet.corners[j]);
        wvec_set_lane(&placed->normal, lane, facet.normal);
    }
}

FC_INLINE void place_block(fc_wide_nearby *wide, const fc_gathering *gather,
                           const fc_facet_block *block, uint32_t lanes) {
    const fc_view *view = &gather->pair->view;
    FC_EACH_AXIS(j) {
        wide->facet.corners[j] = fc_corner_in_view(gather, block->corners[j]);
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

bool fc_flush_pending(fc_gathering *gather) {
    fc_level_pair *pair = gather->pair;
    fc_concave *work = pair->work;
    const fc_facet_block *block = &gather->pending;
    uint32_t lanes = (1u << gather->pending_count) - 1;
    gather->pending_count = 0;
    if (!FC_RESERVE(work->nearby, work->nearby.count + 4)) {
        gather->status = FC_OUT_OF_MEMORY;
        return false;
    }
    fc_wide_nearby wide;
    place_block(&wide, gather, block, lanes);
    wvec to_inner = wvec_sub(wvec_splat(pair->inner), wide.facet.corners[0]);
    i4 faces_away = wvec_dot(wide.facet.normal, to_inner) < 0;
    if (!fc_level_is_solid(pair)) turn_over(&wide, faces_away);
    wvec lowest = lowest_points(pair, &wide.facet.normal, lanes);
    wide.plane_depth = wvec_dot(wide.facet.normal, wvec_sub(wide.facet.corners[0], lowest));
    if (pair->body.shape->type >= FC_HULL && !fc_level_is_solid(pair))
        face_nearer_side(&wide, &lowest, pair, lanes);
    settle_faces(&wide, pair, lowest);
    for (size_t k = 0; k < sizeof wide.padding / sizeof(f4); k++) wide.padding[k] = f4_splat(0);
    append_lanes(work, &wide, lanes);
    return true;
}

bool fc_add_block(fc_gathering *gather, const fc_facet_block *block, uint32_t lanes) {
#if FC_DIM == 3
    fc_concave *work = gather->pair->work;
    if (!FC_RESERVE(work->culled, work->culled.count + 1)) {
        gather->status = FC_OUT_OF_MEMORY;
        return false;
    }
    /* A triangle that is out of reach may have ground below it that is not. */
    bool meets_ground = gather->pair->is_buried || gather->pair->is_at_rim;
    uint32_t culled = meets_ground ? 0 : lanes & fc_cull_facets(gather, block);
    fc_facet_block *copy = work->culled.items + work->culled.count;
    FC_EACH_AXIS(j) copy->corners[j] = block->corners[j];
    i4_store(copy->index, i4_load(block->index));
    copy->lanes = culled;
    work->culled.count += culled != 0;
    lanes ^= culled;
#endif
    for (; lanes; lanes &= lanes - 1) {
        fc_part facet = fc_part_in(block, fc_lowest_bit(lanes));
        if (!fc_add_facet(gather, &facet)) return false;
    }
    return true;
}

static void gather_from_tree(fc_gathering *gather) {
    const fc_parts *parts = gather->pair->view.shape->parts;
    fc_bvh_box_walk walk;
    fc_bvh_box_start(&walk, &parts->tree, &gather->box);
    for (uint32_t item; fc_bvh_box_next(&walk, &item);) {
        const fc_facet_block *block = parts->blocks + item;
        fc_bvh_node boxes = fc_facet_boxes(block);
        uint32_t lanes = block->lanes & fc_bvh_overlapping(&boxes, walk.min, walk.max);
        if (lanes &&
            !(fc_count_parts(gather, fc_count_bits(lanes)) && fc_add_block(gather, block, lanes)))
            return;
    }
}

fc_status fc_gather_facets(fc_level_pair *pair, uint32_t limit) {
    const fc_view *view = &pair->view;
    pair->work->nearby.count = pair->work->culled.count = 0;
    pair->gathered = fc_body_bounds(&pair->body, pair->margin);
    pair->is_buried = pair->is_at_rim = false;

    fc_gathering gather;
    gather.pair = pair;
    gather.box = fc_view_search_box(view, &pair->gathered);
    gather.limit = limit;
    gather.count = gather.pending_count = 0;
    gather.status = FC_OK;
    dvec origin = dvec_scale(view->focus, 1.0 / view->scale);
    gather.origin = wvec_splat(dvec_round(origin));
    gather.origin_rest = wvec_splat(dvec_round(dvec_sub(origin, dvec_from(dvec_round(origin)))));
    FC_EACH_AXIS(j) gather.pending.corners[j] = gather.origin;
    i4_store(gather.pending.index, i4_splat(0));
    if (fc_level_is_solid(pair)) {
        fc_gather_from_grid(&gather);
    } else {
        gather_from_tree(&gather);
    }
    if (gather.status == FC_OK && gather.pending_count) fc_flush_pending(&gather);
    return gather.status;
}

bool fc_visit_culled(const fc_level_pair *pair, const fc_aabb *box, fc_part_search *search) {
    const fc_concave *work = pair->work;
    if (work->culled.count == 0) return true;
    fc_aabb own = fc_view_search_box(&pair->view, box);
    wvec low = wvec_splat(own.min), high = wvec_splat(own.max);
    for (uint32_t i = 0; i < work->culled.count; i++) {
        const fc_facet_block *block = work->culled.items + i;
        fc_bvh_node boxes = fc_facet_boxes(block);
        uint32_t lanes = block->lanes & fc_bvh_overlapping(&boxes, low, high);
        for (; lanes; lanes &= lanes - 1) {
            fc_part part = fc_part_in(block, fc_lowest_bit(lanes));
            if (!search->visit(search, &part)) return false;
        }
    }
    return true;
}
