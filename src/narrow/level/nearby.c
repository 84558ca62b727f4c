/* From blocks of facets in the level's own frame to the list of nearby ones, four at a time. */
#include "narrow/level/nearby.h"

#include "narrow/level/cull.h"
#include "narrow/level/lanes.h"

/* Float32 serves a facet that is not too wide, and whose first two edges meet at a sine of at least
 * this. The rest are placed in double. */
#define LEAST_SINE 0.02f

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

FC_INLINE void place_block(fc_nearby_group *wide, const fc_gathering *gather,
                           const fc_facet_block *block) {
    const fc_view *view = &gather->pair->view;
    FC_EACH_AXIS(j) {
        wide->facets.corners[j] = fc_corner_in_view(gather, block->corners[j]);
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
    float widest = FC_WIDEST_FACET * view->radius / view->scale;
    is_plain &= (area2 > LEAST_AREA2) & (area2 < GREATEST_AREA2);
    is_plain &= first2 + last2 <= widest * widest;
    f4 length = f4_sqrt(area2);
    FC_EACH_AXIS(k) wide->facets.normal.at[k] = normal.at[k] / length;
    wide->index = i4_load(block->index);
    uint32_t awkward = FC_ALL_LANES & ~i4_bits(is_plain);
    if (!awkward) return;
    uint32_t used = i4_bits(wide->is_used);
    place_in_double(&wide->facets, view, block, awkward & used);
    const i4 order = i4_permutation((i4){0, 1, 2, 3} & wide->is_used);
    f4 *columns = (f4 *)&wide->facets;
    for (size_t k = 0; k < sizeof wide->facets / sizeof(f4); k++) {
        columns[k] = (f4)i4_permute((i4)columns[k], order);
    }
}

/* Turns over the facets of these lanes. */
FC_INLINE void turn_over(fc_nearby_group *wide, i4 lanes) {
    wvec *corners = wide->facets.corners + FC_DIM - 2, first = corners[0];
    u4 *names = wide->corner_names + FC_DIM - 2, swap = (names[0] ^ names[1]) & (u4)lanes;
    corners[0] = wvec_select(lanes, corners[1], first);
    corners[1] = wvec_select(lanes, first, corners[1]);
    names[0] ^= swap;
    names[1] ^= swap;
    wide->facets.normal = wvec_flip(wide->facets.normal, lanes & INT32_MIN);
}

FC_STEP wvec lowest_of_hull(const fc_level_pair *pair, const wvec *normal) {
    const fc_hull *hull = pair->body.shape->hull;
    wmat axes = wmat_splat(&pair->axes);
    wvec up = wmat_unapply(axes, *normal), lowest;
    f4 least = f4_splat(INFINITY);
    i4 best = i4_splat(0), corner = best;
    for (uint32_t i = 0; i < hull->vertex_count; i++, corner += 1) {
        f4 height = wvec_dot(up, wvec_splat(hull->vertices[i]));
        best = i4_max(best, corner & (height < least));
        least = f4_min(least, height);
    }
    const fc_vec *at[4] = {hull->vertices + best[0], hull->vertices + best[1],
                           hull->vertices + best[2], hull->vertices + best[3]};
    FC_EACH_AXIS(k) lowest.at[k] = (f4){at[0]->raw[k], at[1]->raw[k], at[2]->raw[k], at[3]->raw[k]};
    return wmat_apply(axes, wvec_scale(lowest, f4_splat(pair->body.scale)));
}

FC_STEP wvec lowest_one_by_one(const fc_level_pair *pair, const wvec *normal) {
    fc_vec at[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        at[lane] = fc_lowest_point(pair, fc_vec_in(normal, lane));
    wvec lowest;
    FC_EACH_AXIS(k) lowest.at[k] = (f4){at[0].raw[k], at[1].raw[k], at[2].raw[k], at[3].raw[k]};
    return lowest;
}

FC_INLINE wvec lowest_points(const fc_level_pair *pair, const wvec *normal) {
    const fc_body *body = &pair->body;
    const fc_shape *shape = body->shape;
    wvec lowest = wvec_scale(*normal, f4_splat(-body->radius));
    if (shape->type <= FC_BOX) {
        FC_EACH_AXIS(k) {
            wvec axis = wvec_splat(pair->axes.col[k]);
            f4 reach = f4_flip(f4_splat(-body->half.raw[k]), f4_sign(wvec_dot(axis, *normal)));
            lowest = wvec_add_scaled(lowest, axis, reach);
        }
        return lowest;
    }
#if FC_DIM == 3
    if (shape->type == FC_CYLINDER) {
        wmat axes = wmat_splat(&pair->axes);
        wvec up = wmat_unapply(axes, *normal);
        f4 across = f4_sqrt(up.at[0] * up.at[0] + up.at[2] * up.at[2]),
           to_rim = -body->half.x / across;
        return wmat_apply(axes,
                          (wvec){{f4_select(across > 0, up.at[0] * to_rim, f4_splat(body->half.x)),
                                  f4_flip(f4_splat(-body->half.y), f4_sign(up.at[1])),
                                  f4_keep(across > 0, up.at[2] * to_rim)}});
    }
#endif
    bool is_small_hull = shape->hull && shape->hull->vertex_count <= FC_HULL_SCAN_VERTICES;
    return is_small_hull ? lowest_of_hull(pair, normal) : lowest_one_by_one(pair, normal);
}

/* A lopsided body may have less of itself on the side that holds its inner point. */
FC_STEP void face_nearer_side(fc_nearby_group *wide, wvec *lowest, const fc_level_pair *pair) {
    const fc_wide_facet *facet = &wide->facets;
    wvec back = wvec_negate(facet->normal);
    f4 least_back_depth = wvec_dot(back, wvec_sub(facet->corners[0], wvec_splat(pair->inner)));
    i4 in_doubt = wide->plane_depth > least_back_depth;
    if (!i4_any(in_doubt)) return;
    wvec highest = lowest_points(pair, &back);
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
FC_INLINE void settle_faces(fc_nearby_group *wide, const fc_level_pair *pair, wvec lowest) {
    const fc_wide_facet *facet = &wide->facets;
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
    wide->state = i4_select(wide->is_used & (depth >= pair->least_depth), is_face & FC_NEARBY_FACE,
                            i4_splat(FC_NEARBY_DONE));
    wide->certainty = is_face & FC_WITNESSED;
    wide->depth = depth;
    wide->normal = facet->normal;
    wide->point = wvec_add_scaled(lowest, facet->normal, depth);
}

/* Takes the first `count` pending facets. Spare lanes repeat the first. */
FC_INLINE void take_pending(fc_facet_block *block, fc_gathering *gather, uint32_t count) {
    const i4 lanes = {0, 1, 2, 3}, order = i4_permutation(lanes & (lanes < (int32_t)count));
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) {
        float *pending = gather->pending[j][k];
        block->corners[j].at[k] = (f4)i4_permute(i4_load(pending), order);
        f4_store(pending, f4_load(pending + 4));
    }
    i4_store(block->index, i4_permute(i4_load(gather->pending_index), order));
    i4_store(gather->pending_index, i4_load(gather->pending_index + 4));
    gather->pending_count -= count;
}

bool fc_flush_pending(fc_gathering *gather) {
    fc_level_pair *pair = gather->pair;
    fc_concave *work = pair->work;
    if (!FC_RESERVE(work->nearby, work->nearby.count + 1)) {
        gather->status = FC_OUT_OF_MEMORY;
        return false;
    }
    fc_nearby_group *wide = work->nearby.items + work->nearby.count++;
    uint32_t count = fc_minu(gather->pending_count, 4);
    fc_facet_block block;
    take_pending(&block, gather, count);
    wide->is_used = (i4){0, 1, 2, 3} < (int32_t)count;
    place_block(wide, gather, &block);
    wvec to_inner = wvec_sub(wvec_splat(pair->inner), wide->facets.corners[0]);
    if (!fc_level_is_solid(pair)) turn_over(wide, wvec_dot(wide->facets.normal, to_inner) < 0);
    wvec lowest = lowest_points(pair, &wide->facets.normal);
    wide->plane_depth = wvec_dot(wide->facets.normal, wvec_sub(wide->facets.corners[0], lowest));
    if (pair->body.shape->type >= FC_HULL && !fc_level_is_solid(pair))
        face_nearer_side(wide, &lowest, pair);
    settle_faces(wide, pair, lowest);
    return true;
}

FC_STEP uint32_t solid_lanes(const fc_part_filter *filter, const fc_facet_block *block,
                             uint32_t lanes) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (lanes >> lane & 1 && !fc_part_is_solid(filter, block->index[lane])) lanes ^= 1u << lane;
    }
    return lanes;
}

bool fc_add_block(fc_gathering *gather, const fc_facet_block *block, uint32_t lanes) {
    if (gather->pair->filter.covers_all) lanes = solid_lanes(&gather->pair->filter, block, lanes);
#if FC_DIM == 3
    fc_concave *work = gather->pair->work;
    if (!FC_RESERVE(work->culled, work->culled.count + 1)) {
        gather->status = FC_OUT_OF_MEMORY;
        return false;
    }
    /* A triangle that is out of reach may have ground below it that is not. */
    bool meets_ground = gather->pair->is_buried || gather->pair->is_at_rim;
    wvec corners[3];
    FC_EACH_AXIS(j) corners[j] = fc_corner_in_view(gather, block->corners[j]);
    uint32_t culled = meets_ground ? 0 : lanes & fc_cull_facets(gather->pair, corners);
    fc_facet_block *copy = work->culled.items + work->culled.count;
    FC_EACH_AXIS(j) copy->corners[j] = block->corners[j];
    i4_store(copy->index, i4_load(block->index));
    copy->lanes = culled;
    work->culled.count += culled != 0;
    lanes ^= culled;
#endif
    uint32_t at = gather->pending_count;
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) {
        i4_store(gather->pending[j][k] + at, i4_compress((i4)block->corners[j].at[k], lanes));
    }
    i4_store(gather->pending_index + at, i4_compress(i4_load(block->index), lanes));
    gather->pending_count += fc_count_bits(lanes);
    return gather->pending_count < 4 || fc_flush_pending(gather);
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
