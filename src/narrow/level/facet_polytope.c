/* A box or a small hull: separating axes, and across a gap the closest corner and edge as well.
 * Only the body's edges that come near the facets' planes are looked at. The work is in the
 * unscaled shape's frame. */
#include "narrow/level/facet_kernels.h"
#include "shapes/hull/small.h"

typedef struct polytope {
    uint32_t corner_count, face_count;
    const fc_vec *corners;
    const fc_plane *planes;
#if FC_DIM == 3
    const fc_small_hull *tables;
#endif
} polytope;

/* Its edges are named by their numbers in the tables; in 2D, by their first corners. */
typedef struct edge_list {
    uint32_t count, corner_count;
    uint16_t items[FC_DIM == 3 ? 3 * FC_SMALL_HULL_CORNERS : FC_SMALL_HULL_CORNERS];
    uint8_t corners[FC_SMALL_HULL_CORNERS]; /* those that are low themselves */
} edge_list;

FC_INLINE void edge_ends(fc_vec ends[2], const polytope *shape, uint32_t edge) {
#if FC_DIM == 3
    ends[0] = shape->corners[shape->tables->edges[edge].from];
    ends[1] = shape->corners[shape->tables->edges[edge].to];
#else
    ends[0] = shape->corners[edge];
    ends[1] = shape->corners[edge + 1 < shape->corner_count ? edge + 1 : 0];
#endif
}

FC_INLINE f4 reach_along(const polytope *shape, wvec axis) {
    f4 reach = f4_splat(-INFINITY);
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        reach = f4_max(reach, wvec_dot(axis, wvec_splat(shape->corners[i])));
    }
    return reach;
}

FC_STEP void try_faces(fc_facet_batch *batch, const polytope *shape) {
    f4 least = f4_splat(INFINITY);
    i4 best = i4_splat(0), face = best;
    for (uint32_t i = 0; i < shape->face_count; i++, face += 1) {
        const fc_plane *plane = shape->planes + i;
        f4 depth = plane->offset - fc_wide_bottom(&batch->facets, wvec_splat(plane->normal));
        best = i4_max(best, face & (depth < least));
        least = f4_min(least, depth);
    }
    wvec axis;
    FC_EACH_AXIS(k) {
        axis.at[k] =
            (f4){shape->planes[best[0]].normal.raw[k], shape->planes[best[1]].normal.raw[k],
                 shape->planes[best[2]].normal.raw[k], shape->planes[best[3]].normal.raw[k]};
    }
    i4 better = least < batch->depth;
    batch->axis = wvec_select(better, axis, batch->axis);
    batch->depth = f4_min(batch->depth, least);
}

#if FC_DIM == 3
/* Lists the edges of the low corners, for a hull that has no sets of them. */
static void walk_corners(edge_list *edges, const fc_small_hull *hull) {
    uint32_t listed[FC_SMALL_HULL_EDGES / 32] = {0}, count = 0;
    for (uint32_t i = 0; i < edges->corner_count; i++) {
        const uint32_t *start = hull->corner_start + edges->corners[i];
        for (uint32_t k = start[0]; k < start[1]; k++) {
            uint32_t edge = edges->items[count] = hull->corner_edges[k];
            count += !(listed[edge / 32] >> edge % 32 & 1);
            listed[edge / 32] |= 1u << edge % 32;
        }
    }
    edges->count = count;
}
#endif

/* The shortest way out starts from a point that is no farther from the facet's plane than its own
 * length, and if the two are apart then an edge that crosses that plane shows it. So edges that are
 * wholly above these heights do not matter. */
FC_STEP void list_low_edges(edge_list *edges, const fc_facet_batch *batch, const polytope *shape) {
    wvec normal = batch->facets.normal;
    f4 limit = f4_max(batch->depth, f4_splat(-batch->least_depth)) + batch->tolerance;
    limit = f4_select(batch->depth >= batch->least_depth, limit, f4_splat(-INFINITY));
    limit += wvec_dot(normal, batch->facets.corners[0]);
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        edges->corners[count] = (uint8_t)i;
        count += i4_any(wvec_dot(normal, wvec_splat(shape->corners[i])) <= limit);
    }
    edges->corner_count = count;
    edges->count = 0;
#if FC_DIM == 3
    if (!shape->tables->edges_of_corner) {
        walk_corners(edges, shape->tables);
        return;
    }
#endif
    i4 set = i4_splat(0);
    for (const uint8_t *corner = edges->corners; corner < edges->corners + count; corner++) {
#if FC_DIM == 3
        set |= shape->tables->edges_of_corner[*corner];
#else
        set[0] |= (int32_t)(1u << *corner | 1u << ((*corner ? *corner : shape->corner_count) - 1));
#endif
    }
    for (uint32_t word = 0; word < (FC_DIM == 3 ? 4 : 1); word++) {
        for (uint32_t bits = (uint32_t)set[word]; bits; bits &= bits - 1) {
            edges->items[edges->count++] = (uint16_t)(32 * word + fc_lowest_bit(bits));
        }
    }
}

#if FC_DIM == 3
/* An axis is the direction between an edge's two face normals that is at right angles to an edge of
 * the facet. It stays between them however nearly parallel the edges are, so it needs no guard.
 * Returns each lane's best edge of the body, or -1. */
FC_STEP i4 try_edges(fc_facet_batch *batch, const polytope *shape, const edge_list *edges) {
    const wvec *corners = batch->facets.corners;
    f4 least = batch->depth;
    i4 best = i4_splat(-1), in_reach = least >= batch->least_depth - batch->tolerance;
    wvec best_axis = batch->axis;
    for (int side = 0; side < 3; side++) {
        wvec from = corners[side], along = wvec_sub(corners[side < 2 ? side + 1 : 0], from);
        wvec opposite = corners[side ? side - 1 : 2];
        /* Listing the edges that have such an axis first spares a branch that cannot be foreseen.
         */
        struct {
            f4 on_left, on_right;
        } slopes[FC_SMALL_HULL_EDGES];
        uint16_t listed[FC_SMALL_HULL_EDGES];
        uint32_t count = 0;
        for (uint32_t i = 0; i < edges->count; i++) {
            const fc_edge_shape *edge = shape->tables->edge_shapes + edges->items[i];
            f4 on_left = wvec_dot(wvec_splat(edge->left), along);
            f4 on_right = wvec_dot(wvec_splat(edge->right), along);
            slopes[count].on_left = on_left;
            slopes[count].on_right = on_right;
            listed[count] = edges->items[i];
            count += i4_any(in_reach & (on_left * on_right < 0));
        }
        for (uint32_t i = 0; i < count; i++) {
            const fc_edge_shape *edge = shape->tables->edge_shapes + listed[i];
            f4 on_left = slopes[i].on_left, on_right = slopes[i].on_right;
            wvec axis = wvec_scale(wvec_splat(edge->left), f4_abs(on_right));
            axis = wvec_unit(wvec_add_scaled(axis, wvec_splat(edge->right), f4_abs(on_left)));
            fc_vec start = shape->corners[shape->tables->edges[listed[i]].from];
            f4 depth = wvec_dot(axis, wvec_splat(start)) -
                       f4_min(wvec_dot(axis, from), wvec_dot(axis, opposite));
            i4 better = (on_left * on_right < 0) & (depth < least);
            least = f4_select(better, depth, least);
            best_axis = wvec_select(better, axis, best_axis);
            best = i4_select(better, i4_splat(listed[i]), best);
        }
    }
    batch->axis = best_axis;
    batch->depth = least;
    return best;
}
#endif

/* The closest that a corner of the body or of a facet has come to an edge of the other. */
typedef struct closest {
    f4 distance2;
    wvec point;   /* on the facet */
    wvec between; /* to there from the body */
} closest;

FC_INLINE void near_facet_edge(closest *best, wvec start, wvec edge, const polytope *shape,
                               const edge_list *low) {
    const f4 zero = f4_splat(0), one = f4_splat(1);
    const wvec per_share = wvec_scale(edge, 1 / f4_max(f4_splat(FLT_MIN), wvec_dot(edge, edge)));
    f4 least = best->distance2, best_share = zero;
    wvec between = best->between;
    for (uint32_t i = 0; i < low->corner_count; i++) {
        wvec offset = wvec_sub(start, wvec_splat(shape->corners[low->corners[i]]));
        f4 share = f4_clamp(-wvec_dot(offset, per_share), zero, one);
        offset = wvec_add_scaled(offset, edge, share);
        f4 distance2 = wvec_dot(offset, offset);
        between = wvec_select(distance2 < least, offset, between);
        best_share = f4_select(distance2 < least, share, best_share);
        least = f4_min(least, distance2);
    }
    /* Rounding leaves it askew to a long edge, whose far end would then seem the nearer. */
    f4 askew = f4_keep((best_share > 0) & (best_share < 1), wvec_dot(between, per_share));
    best->between = wvec_add_scaled(between, edge, -askew);
    best->point =
        wvec_select(least < best->distance2, wvec_add_scaled(start, edge, best_share), best->point);
    best->distance2 = least;
}

FC_INLINE void near_facet_corner(closest *best, wvec corner, const polytope *shape,
                                 const edge_list *edges) {
    f4 least = best->distance2;
    wvec between = best->between;
    for (uint32_t i = 0; i < edges->count; i++) {
        fc_vec ends[2];
        edge_ends(ends, shape, edges->items[i]);
        wvec from = wvec_splat(ends[0]), along = wvec_sub(wvec_splat(ends[1]), from);
        wvec offset = wvec_sub(corner, from);
        f4 share = wvec_dot(offset, along) / wvec_dot(along, along);
        offset = wvec_add_scaled(offset, along, -f4_min(f4_splat(1), f4_max(f4_splat(0), share)));
        f4 distance2 = wvec_dot(offset, offset);
        between = wvec_select(distance2 < least, offset, between);
        least = f4_min(least, distance2);
    }
    best->between = between;
    best->point = wvec_select(least < best->distance2, corner, best->point);
    best->distance2 = least;
}

/* Separating axes understate a gap between a corner and an edge, or two corners. */
FC_STEP void try_corners(fc_facet_batch *batch, const polytope *shape, const edge_list *edges,
                         i4 lanes) {
    const wvec *corners = batch->facets.corners;
    closest best = {f4_splat(INFINITY), batch->point, batch->axis};
    for (int i = 0; i < FC_FACET_EDGES; i++) {
        wvec edge = wvec_sub(corners[i + 1 < FC_DIM ? i + 1 : 0], corners[i]);
        near_facet_edge(&best, corners[i], edge, shape, edges);
    }
    for (int i = 0; i < FC_DIM; i++) near_facet_corner(&best, corners[i], shape, edges);
    wvec axis = wvec_unit(best.between);
    f4 reach = reach_along(shape, axis) + FC_FACE_BIAS * batch->tolerance;
    i4 better = fc_try_axis(batch, axis, reach, lanes & (wvec_dot(axis, axis) > 0.5f));
    batch->depth -= f4_keep(better, f4_splat(FC_FACE_BIAS * batch->tolerance));
    batch->point = wvec_select(better, best.point, batch->point);
}

/* Moves `point` to the facet's corner that is farthest into the body, in these lanes. */
FC_INLINE void point_at_corner(fc_facet_batch *batch, i4 lanes) {
    f4 bottom = fc_wide_bottom(&batch->facets, batch->axis);
    FC_EACH_AXIS(i) {
        wvec corner = batch->facets.corners[i];
        i4 is_bottom = lanes & (wvec_dot(corner, batch->axis) == bottom);
        batch->point = wvec_select(is_bottom, corner, batch->point);
    }
}

#if FC_DIM == 3
/* Moves `point` to where the body's edge would cross the facet's, in the lanes that name one. */
FC_STEP void point_at_crossing(fc_facet_batch *batch, const polytope *shape, i4 edges) {
    wvec from, along;
    for (uint32_t lane = 0; lane < 4; lane++) {
        fc_vec ends[2];
        edge_ends(ends, shape, edges[lane] < 0 ? 0 : (uint32_t)edges[lane]);
        wvec_set_lane(&from, lane, ends[0]);
        wvec_set_lane(&along, lane, fc_sub(ends[1], ends[0]));
    }
    from = wvec_add_scaled(from, batch->axis, -batch->depth);
    f4 least = f4_select(edges >= 0, f4_splat(INFINITY), f4_splat(0));
    for (int side = 0; side < 3; side++) {
        wvec start = batch->facets.corners[side];
        wvec edge = wvec_sub(batch->facets.corners[side < 2 ? side + 1 : 0], start);
        f4 on_facet, on_body;
        fc_wide_closest_shares(&on_facet, &on_body, start, edge, from, along);
        wvec point = wvec_add_scaled(start, edge, on_facet);
        wvec offset = wvec_sub(point, wvec_add_scaled(from, along, on_body));
        f4 distance2 = wvec_dot(offset, offset);
        batch->point = wvec_select(distance2 < least, point, batch->point);
        least = f4_min(least, distance2);
    }
}
#endif

static void search_axes(fc_facet_batch *batch, const polytope *shape) {
    f4 plane_depth = batch->depth, to_beat = plane_depth - FC_FACE_BIAS * batch->tolerance;
    batch->depth = to_beat;
    batch->certainty = i4_splat(FC_SHORTEST_WAY_OUT);
    try_faces(batch, shape);
    if (!i4_any(batch->depth >= batch->least_depth - batch->tolerance)) return;
    edge_list edges;
    list_low_edges(&edges, batch, shape);
#if FC_DIM == 3
    i4 best_edges = try_edges(batch, shape, &edges);
#endif
    i4 is_face = batch->depth == to_beat;
    batch->depth = f4_select(is_face, plane_depth, batch->depth);
    i4 in_reach = batch->depth >= batch->least_depth;
    point_at_corner(batch, ~is_face);
#if FC_DIM == 3
    if (i4_any(in_reach & (best_edges >= 0))) point_at_crossing(batch, shape, best_edges);
#endif
    i4 is_witnessed = is_face & batch->is_over_face;
    batch->certainty = i4_select(is_witnessed, i4_splat(FC_WITNESSED), batch->certainty);
    i4 across_gap = in_reach & ~is_witnessed & (batch->depth < 0);
    if (i4_any(across_gap)) try_corners(batch, shape, &edges, across_gap);
}

static void rescale(fc_facet_batch *batch, float factor) {
    f4 wide = f4_splat(factor);
    FC_EACH_AXIS(i) batch->facets.corners[i] = wvec_scale(batch->facets.corners[i], wide);
    batch->point = wvec_scale(batch->point, wide);
    batch->depth *= wide;
    batch->tolerance *= factor;
    batch->least_depth *= factor;
}

void fc_polytope_against_facets(fc_facet_batch *batch) {
    const fc_body *body = batch->body;
    const fc_hull *hull = body->shape->hull;
#if FC_DIM == 3
    fc_box_hull box;
    if (!hull) fc_small_hull_of_box(&box, body->half);
    const fc_small_hull *small = hull ? hull->small : &box.hull;
    polytope shape = {small->corner_count, small->face_count, small->corners, small->planes, small};
#else
    float x = body->half.x, y = body->half.y;
    const fc_vec corners[] = {{{-x, -y}}, {{x, -y}}, {{x, y}}, {{-x, y}}};
    const fc_plane planes[] = {{{{0, -1}}, y}, {{{1, 0}}, x}, {{{0, 1}}, y}, {{{-1, 0}}, x}};
    polytope shape = {4, 4, corners, planes};
    if (hull)
        shape = (polytope){hull->vertex_count, hull->face_count, hull->vertices, hull->planes};
#endif
    bool is_scaled = hull && body->scale != 1;
    if (is_scaled) rescale(batch, 1 / body->scale);
    search_axes(batch, &shape);
    if (is_scaled) rescale(batch, body->scale);
}
