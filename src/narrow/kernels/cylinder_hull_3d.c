/* A box or a hull against a cylinder, in the hull's frame, with its faces, corners and edges across
 * the lanes. Normals point from the hull to the cylinder. The general path's clipping makes the
 * points. */
#include "narrow/kernels/cylinder.h"
#include "narrow/kernels/hull_pair.h"

/* Shares of the tolerance. An axis must beat those before it by the first, so that ties go the same
 * way each frame. Two measures of one overlap may differ by the second, and the deepest points may
 * miss their shapes by the third. */
#define BIAS 0.06f
#define ROUNDING 0.2f
#define MISS 0.25f

/* What of the hull gives an axis, and for an edge, what of the cylinder. */
typedef enum feature { FACE, CORNER, EDGE_ON_SIDE, EDGE_ON_RIM } feature;

typedef struct search {
    const fc_small_hull *hull;
    const wvec *blocks; /* its corners */
    f4 scale;
    wvec center; /* the cylinder's; here, as in all below, every lane is the same */
    wmat turn;
    f4 radius, half_height;
    float tolerance;
    fc_face_depths depths[FC_SMALL_HULL_FACES / 4];

    f4 normal; /* the best so far, as a row */
    float overlap;
    feature feature;
    uint32_t index;

    fc_box_hull box; /* what `hull` and `blocks` point at, for a box */
    wvec box_corners[2];
} search;

/* Only an overlap below this is of interest. */
FC_INLINE float limit_of(const search *s) { return s->overlap - BIAS * s->tolerance; }

FC_INLINE void take(search *s, f4 normal, float overlap, feature feature, uint32_t index) {
    s->normal = normal;
    s->overlap = overlap;
    s->feature = feature;
    s->index = index;
}

FC_INLINE f4 reach_along(const search *s, wvec direction) {
    return cylinder_reach(wmat_unapply(s->turn, direction), s->radius, s->half_height);
}

FC_STEP void search_faces(search *s) {
    const fc_face_block *blocks = s->hull->face_blocks;
    wchoice best = wchoice_none();
    i4 index = {0, 1, 2, 3};
    for (uint32_t i = 0; 4 * i < s->hull->face_count; i++, index += 4) {
        f4 height = wvec_dot(blocks[i].normal, s->center) - blocks[i].offset * s->scale;
        s->depths[i].ball_center = -height;
        best = wchoice_offer(best, height - reach_along(s, blocks[i].normal), index);
    }
    fc_choice face = wchoice_best(best);
    take(s, f4_load(s->hull->planes + face.index), -face.value, FACE, face.index);
}

/* The overlap along a unit direction, and the corner that reaches farthest. */
FC_STEP fc_choice measure(const search *s, f4 direction) {
    wvec d = row_splat(direction);
    wchoice best = farthest_corners(s->blocks, s->hull->corner_count, d);
    best.value = best.value * s->scale - wvec_dot(s->center, d) + reach_along(s, d);
    return wchoice_best(best);
}

FC_INLINE void consider_corners(search *s, f4 direction) {
    fc_choice corner = measure(s, direction);
    if (corner.value < limit_of(s)) take(s, direction, corner.value, CORNER, corner.index);
}

/* Only the corner that is nearest to the axis can touch the side, and only the cap that faces the
 * middle of the hull's reach along the axis can be the better. */
FC_STEP void search_corners(search *s) {
    wchoice nearest = wchoice_none();
    f4 lowest = f4_splat(INFINITY), highest = -lowest;
    i4 index = {0, 1, 2, 3};
    for (uint32_t i = 0; 4 * i < s->hull->corner_count; i++, index += 4) {
        wvec v = wmat_unapply(s->turn, wvec_add_scaled(s->center, s->blocks[i], -s->scale));
        lowest = f4_min(lowest, v.at[1]);
        highest = f4_max(highest, v.at[1]);
        nearest = wchoice_offer(nearest, -(v.at[0] * v.at[0] + v.at[2] * v.at[2]), index);
    }
    consider_corners(s, f4_flip(wvec_row(s->turn.column + 1, 0),
                                f4_sign(f4_least(lowest) + f4_greatest(highest))));

    wvec corner = row_splat(f4_load(s->hull->corners + wchoice_best(nearest).index));
    wvec v = wmat_unapply(s->turn, wvec_add_scaled(s->center, corner, -s->scale));
    f4 length2 = v.at[0] * v.at[0] + v.at[2] * v.at[2];
    wvec way = wvec_add_scaled(wvec_scale(s->turn.column[0], v.at[0]), s->turn.column[2], v.at[2]);
    if (length2[0] > FC_LEAST_LENGTH2) consider_corners(s, wvec_row(&way, 0) / f4_sqrt(length2));
}

/* The cylinder's point that reaches farthest against the best normal. */
static wvec deepest_point(const search *s) {
    wvec local = wmat_unapply(s->turn, row_splat(s->normal));
    return wvec_sub(s->center,
                    wmat_apply(s->turn, cylinder_support(local, s->radius, s->half_height)));
}

FC_INLINE wedge_shape scaled_edges(const search *s, const uint16_t edges[4]) {
    wedge_shape edge = gather_edge_shapes(s->hull, edges);
    FC_EACH_AXIS(k) {
        f4 scale = s->scale * s->hull->stretch.raw[k];
        edge.from.at[k] *= scale;
        edge.along.at[k] *= scale;
    }
    return edge;
}

/* False if a rim's axis was not found. */
FC_STEP bool search_four_edges(search *s, const uint16_t edges[4]) {
    /* An edge's normals turn from `left` toward `onward` until they reach `right`. */
    wedge_shape edge = scaled_edges(s, edges);
    wvec along = wvec_scale(edge.along, 1 / f4_sqrt(wvec_dot(edge.along, edge.along)));
    wvec onward = wvec_cross(along, edge.left), axis = s->turn.column[1];
    f4 x = wvec_dot(axis, edge.left), y = wvec_dot(axis, onward);
    f4 sine2 = x * x + y * y, sine = f4_sqrt(sine2);
    i4 askew = sine2 > FC_LEAST_LENGTH2;
    x = f4_select(askew, x / sine, f4_splat(1));
    y = f4_keep(askew, y / sine);
    wvec up = wvec_add_scaled(wvec_scale(edge.left, x), onward, y);
    wvec across = wvec_add_scaled(wvec_scale(edge.left, -y), onward, x);
    wvec offset = wvec_sub(s->center, edge.from);
    fc_cylinder_view view = {s->radius,
                             s->half_height,
                             sine,
                             f4_abs(wvec_dot(axis, along)),
                             wvec_dot(offset, across),
                             wvec_dot(offset, up)};

    fc_view_axis axes[3];
    i4 unsettled = fc_find_rim_axes(axes + 1, &view, f4_splat(s->tolerance));
    f4 right_across = wvec_dot(edge.right, across), right_up = wvec_dot(edge.right, up);
    i4 side = f4_sign(right_across - y);
    axes[0] = (fc_view_axis){f4_flip(f4_splat(1), side), f4_splat(0),
                             s->radius - f4_flip(view.across, side)};
    for (int k = 0; k < 3; k++) {
        const fc_view_axis *a = axes + k;
        f4 past_left = a->across * x + a->up * y,
           before_right = a->up * right_across - a->across * right_up;
        f4 facing = a->across * (right_across - y) + a->up * (right_up + x);
        i4 wins =
            (f4_min(f4_min(past_left, before_right), facing) >= 0) & (a->overlap < limit_of(s));
        if (!i4_any(wins)) continue;
        uint32_t lane = f4_least_lane(f4_select(wins, a->overlap, f4_splat(INFINITY)));
        take(s, wvec_row(&across, lane) * a->across[lane] + wvec_row(&up, lane) * a->up[lane],
             a->overlap[lane], k ? EDGE_ON_RIM : EDGE_ON_SIDE, edges[lane]);
    }
    return !i4_any(unsettled);
}

FC_INLINE bool search_edges(search *s) {
    const fc_face_block *blocks = s->hull->face_blocks;
    wvec deepest = deepest_point(s);
    for (uint32_t i = 0; 4 * i < s->hull->face_count; i++) {
        s->depths[i].corner = blocks[i].offset * s->scale - wvec_dot(blocks[i].normal, deepest);
    }
    fc_edge_list list;
    fc_list_hopeful_edges(&list, s->hull, s->depths, fc_minf(s->radius[0], s->half_height[0]),
                          limit_of(s));
    bool settled = true;
    for (uint32_t i = 0; i < list.count; i += 4) settled &= search_four_edges(s, list.items + i);
    return settled;
}

/* The point of the hull's feature that the cylinder would touch once it was moved out. */
FC_INLINE wvec find_witness(const search *s) {
    if (s->feature == CORNER)
        return wvec_scale(row_splat(f4_load(s->hull->corners + s->index)), s->scale);
    wvec deepest = deepest_point(s);
    if (s->feature == FACE)
        return wvec_add_scaled(deepest, row_splat(s->normal), f4_splat(s->overlap));
    const fc_edge_shape *edge = s->hull->edge_shapes + s->index;
    f4 scale = f4_load(&s->hull->stretch) * s->scale;
    wvec from = row_splat(f4_load(&edge->from) * scale),
         along = row_splat(f4_load(&edge->along) * scale);
    wvec seen = along, axis = s->turn.column[1];
    if (s->feature == EDGE_ON_SIDE) seen = wvec_add_scaled(along, axis, -wvec_dot(along, axis));
    f4 at = wvec_dot(wvec_sub(deepest, from), seen) / (wvec_dot(seen, seen) + FC_LEAST_LENGTH2);
    return wvec_add_scaled(from, along, f4_clamp(at, f4_splat(0), f4_splat(1)));
}

/* A point that is outside no face by more than e is within e * d / r of the hull, where d is its
 * distance from the center of an inner ball of radius r. */
FC_INLINE bool is_on_hull(const search *s, wvec point) {
    const fc_small_hull *hull = s->hull;
    f4 outside = f4_splat(0);
    for (uint32_t i = 0; 4 * i < hull->face_count; i++) {
        const fc_face_block *faces = hull->face_blocks + i;
        outside = f4_max(outside, wvec_dot(faces->normal, point) - faces->offset * s->scale);
    }
    wvec lever = wvec_add_scaled(point, wvec_splat(hull->center), -s->scale);
    return !i4_any(outside * f4_sqrt(wvec_dot(lever, lever)) >
                   MISS * s->tolerance * hull->inner_radius * s->scale);
}

FC_INLINE bool is_on_cylinder(const search *s, wvec point) {
    wvec local = wmat_unapply(s->turn, wvec_sub(point, s->center));
    return cylinder_excess(local, s->radius, s->half_height)[0] <= MISS * s->tolerance;
}

static fc_verdict find_axis(fc_known_axis *found, search *s, float margin) {
    if (fc_is_warped(s->hull, s->scale[0], s->tolerance)) return FC_IN_DOUBT;
    search_faces(s);
    if (s->overlap < -margin) return FC_APART;
    search_corners(s);
    if (s->overlap < -margin) return FC_APART;
    if (!search_edges(s)) return FC_IN_DOUBT;
    if (s->feature >= EDGE_ON_SIDE) {
        /* Rounding can make an axis seem to be the edge's, so the shapes have the last word. */
        float overlap = measure(s, s->normal).value;
        if (overlap < -margin) return FC_APART;
        if (!(fabsf(overlap - s->overlap) <= ROUNDING * s->tolerance)) return FC_IN_DOUBT;
    }
    wvec on_hull = find_witness(s);
    wvec on_cylinder = wvec_add_scaled(on_hull, row_splat(s->normal), f4_splat(-s->overlap));
    *found = (fc_known_axis){row_vec(s->normal), s->overlap, wvec_lane(&on_hull, 0),
                             s->feature == FACE ? is_on_hull(s, on_hull)
                                                : is_on_cylinder(s, on_cylinder)};
    /* A gap is at least as wide as any axis shows. It is no wider if the shapes have points
     * straight across it, which on a face the clipping looks for. */
    bool may_be_wider =
        s->overlap < -BIAS * s->tolerance && !found->is_witness && s->feature != FACE;
    return may_be_wider ? FC_IN_DOUBT : FC_TOUCHING;
}

static void collide(fc_pair_batch *batch, fc_pair pair, search *s, float margin) {
    const fc_body *a = batch->bodies + pair.a;
    wvec *corners = s->box_corners;
    if (a->shape->type == FC_BOX) {
        fc_small_hull_of_box(&s->box, a->half);
        corners[0] = corners[1] = (wvec){
            {a->half.x * (f4){-1, 1, -1, 1}, a->half.y * (f4){-1, -1, 1, 1}, f4_splat(a->half.z)}};
        corners[0].at[2] = -corners[1].at[2];
        s->hull = &s->box.hull;
        s->blocks = corners;
        s->scale = f4_splat(1);
    } else {
        s->hull = a->shape->hull->small;
        s->blocks = s->hull->blocks;
        s->scale = f4_splat(a->scale);
    }
    fc_known_axis axis;
    fc_verdict verdict = find_axis(&axis, s, margin);
    if (verdict == FC_IN_DOUBT) *batch->deferred++ = pair;
    if (verdict == FC_TOUCHING) fc_clip_along_local(batch, pair, &axis, &a->rotation);
}

void fc_collide_hull_cylinder(fc_pair_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, batch->pairs + i, batch->count - i);
        wmat frame = turns[0], turn = turns[1];
        wvec center = wmat_unapply(frame, w.offset);
        FC_EACH_AXIS(k) turn.column[k] = wmat_unapply(frame, turn.column[k]);
        for (uint32_t lane = 0; w.live >> lane; lane++) {
            search s;
            s.center = wvec_splat(wvec_lane(&center, lane));
            FC_EACH_AXIS(k) s.turn.column[k] = wvec_splat(wvec_lane(turn.column + k, lane));
            s.radius = f4_splat(w.b.half.at[0][lane]);
            s.half_height = f4_splat(w.b.half.at[1][lane]);
            s.tolerance = w.tolerance[lane];
            collide(batch, w.pairs[lane], &s, w.margin[lane]);
        }
    }
}
