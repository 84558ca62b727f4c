/* The axis of least overlap of two small hulls, by an exact search of their faces and edge pairs.
 *
 * Most of them need no test. Any axis bounds the least overlap from above. Any part of one hull
 * bounds from below the overlap across each face and edge of the other, and two parts rule out
 * nearly all: its inner ball, and its corner that reaches farthest toward the other. */
#include "narrow/fast/hull_pair.h"
#include "narrow/fast/hulls.h"
#include "narrow/fast/lanes.h"

/* Shares of the tolerance. The first is room for rounding where two measures of one overlap are
 * compared. By the second a face of B must beat one of A, and two edges a face, so that ties go the
 * same way each frame. Edges whose arcs cross by less than the third overlap no less than one of
 * their faces does, give or take that much. */
#define ROUNDING 0.2f
#define BIAS 0.06f
#define LEAST_CROSSING 0.06f

/* Only large hulls that nearly share their centers have more. */
#define MAX_CROSSINGS 256

#define FACE_BLOCKS (FC_SMALL_HULL_FACES / 4)
#define EDGE_BLOCKS (FC_SMALL_HULL_EDGES / 4)

/* How deep the other hull's two parts lie under four faces. */
typedef struct wdepths {
    f4 ball_center, corner;
} wdepths;

typedef struct search {
    fc_posed_hull hulls[2];
    wdepths depths[2][FACE_BLOCKS];
    float margin, tolerance;
    float limit; /* only an overlap below this is of interest */
    fc_hull_axis best;
} search;

/* An edge of B whose arc crosses that of one or more of four edges of A. */
typedef struct crossing {
    f4 left, right; /* how far each of the four runs along its normals; zero where none crosses */
    uint32_t edge, block;
} crossing;

static float posed_reach(const fc_posed_hull *posed, f4 direction) {
    f4 local = posed_unturn(posed, direction);
    const fc_small_hull *hull = posed->hull;
    float own = hull->blocks ? f4_greatest(small_hull_reach(hull, row_splat(local)))[0]
                             : -row_dot(f4_abs(local), f4_load(hull->corners));
    return own * posed->scale + row_dot(posed->position, direction);
}

/* Returns the faces that both parts of the other hull overlap by less than the limit. `toward` is
 * the first axis tried, as it leaves that hull. */
FC_INLINE uint64_t measure_depths(search *s, uint32_t side, f4 toward) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    const fc_vec *tip =
        other->hull->corners + farthest_corner(other->hull, posed_unturn(other, toward));
    wvec center =
        row_splat(posed_unturn(own, posed_point(other, &other->hull->center) - own->position));
    wvec corner = row_splat(posed_unturn(own, posed_point(other, tip) - own->position));
    float radius = other->hull->inner_radius * other->scale;
    uint64_t hopeful = 0;
    for (uint32_t i = (own->hull->face_count + 3) / 4; i-- > 0;) {
        const fc_face_block *faces = own->hull->face_blocks + i;
        f4 offset = faces->offset * own->scale;
        wdepths depths = {offset - wvec_dot(faces->normal, center),
                          offset - wvec_dot(faces->normal, corner)};
        s->depths[side][i] = depths;
        hopeful =
            hopeful << 4 | i4_bits(f4_max(depths.ball_center + radius, depths.corner) < s->limit);
    }
    return hopeful;
}

static void search_faces(search *s, uint32_t side, f4 toward) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    const fc_plane *planes = own->hull->planes;
    uint8_t list[FC_SMALL_HULL_FACES + 4];
    uint32_t count = fc_list_bits(list, measure_depths(s, side, toward), 0), winner = FC_NONE;
    float limit = s->limit;
    for (const uint8_t *face = list; face < list + count && limit >= -s->margin; face += 4) {
        f4 plane[4];
        f4_gather(plane, planes + face[0], planes + face[1], planes + face[2], planes + face[3]);
        wvec normal = wmat_apply(posed_matrix(own), (wvec){{plane[0], plane[1], plane[2]}});
        f4 overlap =
            plane[3] * own->scale + wvec_dot(normal, row_splat(own->position - other->position));
        normal = wmat_unapply(posed_matrix(other), normal);

        const fc_vec *corner = other->hull->corners, *end = corner + other->hull->corner_count;
        f4 low[2] = {f4_splat(INFINITY), f4_splat(INFINITY)};
        for (; corner < end; corner++, end--) {
            low[0] = f4_min(low[0], wvec_dot(wvec_splat(*corner), normal));
            low[1] = f4_min(low[1], wvec_dot(wvec_splat(end[-1]), normal));
        }
        overlap -= f4_min(low[0], low[1]) * other->scale;
        float least = f4_least(overlap)[0];
        winner = least < limit ? face[f4_least_lane(overlap)] : winner;
        limit = fc_minf(limit, least);
    }
    if (winner == FC_NONE) return;
    s->best =
        (fc_hull_axis){posed_normal(own, winner) * (side ? -1.0f : 1.0f), limit, side, {winner}};
    s->limit = limit - BIAS * s->tolerance;
}

/* The edges that each part of the other hull could overlap by less than the limit. Across an edge,
 * a point lies at least as deep as under the shallower of its faces, over the bend if negative. */
static uint32_t list_hopeful_edges(uint8_t *list, const search *s, uint32_t side) {
    const fc_small_hull *hull = s->hulls[side].hull;
    f4 for_corner = f4_splat(s->limit);
    f4 for_center = for_corner - s->hulls[!side].hull->inner_radius * s->hulls[!side].scale;
    uint64_t by_ball = 0, by_corner = 0;
    for (uint32_t i = (hull->face_count + 3) / 4; i-- > 0;) {
        f4 bend = hull->face_blocks[i].bend;
        const wdepths *depths = s->depths[side] + i;
        by_ball =
            by_ball << 4 | i4_bits(depths->ball_center < f4_max(for_center, for_center * bend));
        by_corner =
            by_corner << 4 | i4_bits(depths->corner < f4_max(for_corner, for_corner * bend));
    }
    i4 set = edges_of_faces(hull, by_ball);
    uint32_t count = 0;
    for (uint32_t half = 0; half < 2; half++) {
        for (uint64_t bits = edge_set_half(set, half); bits; bits &= bits - 1) {
            uint32_t edge = 64 * half + (uint32_t)__builtin_ctzll(bits);
            list[count] = (uint8_t)edge;
            count +=
                (by_corner >> hull->edges[edge].left | by_corner >> hull->edges[edge].right) & 1;
        }
    }
    if (count > 0) memset(list + count, list[count - 1], 4);
    return count;
}

/* The normals are multiplied by B's scale, so that B's edges can be used as they are stored. */
FC_INLINE void move_edges_to_b(wedge_shape *blocks, const uint8_t *list, uint32_t count,
                               const search *s) {
    const fc_posed_hull *a = s->hulls, *b = s->hulls + 1;
    wmat for_normals, for_points;
    FC_EACH_AXIS(k) {
        f4 axis = posed_unturn(b, a->axes[k]);
        for_normals.column[k] = row_splat(axis * b->scale);
        for_points.column[k] = row_splat(axis * (a->scale * a->hull->stretch.raw[k]));
    }
    wvec origin = row_splat(posed_unturn(b, a->position - b->position));
    for (const uint8_t *e = list; e < list + count; e += 4, blocks++) {
        wedge_shape edge = gather_edge_shapes(a->hull, e);
        *blocks =
            (wedge_shape){wmat_apply(for_normals, edge.left), wmat_apply(for_normals, edge.right),
                          wvec_add(origin, wmat_apply(for_points, edge.from)),
                          wmat_apply(for_points, edge.along)};
    }
}

/* Two edges give an axis only if their arcs on the sphere of normals cross, with one turned inside
 * out: each edge runs out through the other's left face and in through its right, or the reverse.
 * Crossings are few and at random, so they are listed without a branch. */
FC_INLINE crossing *list_crossings(crossing *end, const search *s, const wedge_shape *blocks,
                                   uint32_t block, const uint8_t *list_b, uint32_t count_b) {
    const fc_edge_shape *edges = s->hulls[1].hull->edge_shapes;
    f4 least = f4_splat(LEAST_CROSSING * s->tolerance);
    wedge_shape a = blocks[block];
    for (uint32_t i = 0; i < count_b; i++) {
        const fc_edge_shape *b = edges + list_b[i];
        f4 left_a = wvec_dot(a.left, wvec_splat(b->along)),
           right_a = wvec_dot(a.right, wvec_splat(b->along));
        f4 left_b = wvec_dot(wvec_splat(b->left), a.along),
           right_b = wvec_dot(wvec_splat(b->right), a.along);
        i4 crosses = f4_max(f4_min(f4_min(left_a, left_b), -f4_max(right_a, right_b)),
                            f4_min(f4_min(right_a, right_b), -f4_max(left_a, left_b))) > least;
        *end = (crossing){f4_keep(crosses, left_b), f4_keep(crosses, right_b), list_b[i], block};
        end += i4_any(crosses);
    }
    return end;
}

/* The point of B's arc at right angles to A's edge, not yet unit. Unlike a cross product it stays
 * sound for edges that are nearly parallel. */
FC_INLINE wvec crossing_normal(const crossing *found, const fc_edge_shape *b) {
    return wvec_add_scaled(wvec_scale(wvec_splat(b->left), f4_abs(found->right)),
                           wvec_splat(b->right), f4_abs(found->left));
}

static void search_edges(search *s) {
    uint8_t lists[2][FC_SMALL_HULL_EDGES + 4];
    uint32_t count_a = list_hopeful_edges(lists[0], s, 0);
    uint32_t count_b = count_a > 0 ? list_hopeful_edges(lists[1], s, 1) : 0;
    if (count_b == 0) return;
    wedge_shape blocks[EDGE_BLOCKS];
    move_edges_to_b(blocks, lists[0], count_a, s);
    crossing crossings[MAX_CROSSINGS + FC_SMALL_HULL_EDGES], *end = crossings;
    for (uint32_t block = 0; 4 * block < count_a; block++) {
        end = list_crossings(end, s, blocks, block, lists[1], count_b);
        if (end <= crossings + MAX_CROSSINGS) continue;
        s->best.overlap = INFINITY;
        return;
    }

    const fc_posed_hull *b = s->hulls + 1;
    f4 least = f4_splat(s->limit);
    i4 winners = i4_splat(0), index = winners;
    for (const crossing *found = crossings; found < end; found++, index += 1) {
        const fc_edge_shape *edge = b->hull->edge_shapes + found->edge;
        wvec normal = crossing_normal(found, edge);
        wvec between = wvec_sub(wvec_scale(wvec_splat(edge->from), f4_splat(b->scale)),
                                blocks[found->block].from);
        /* NaN where nothing crosses, which neither line below takes. */
        f4 overlap = wvec_dot(normal, between) / f4_sqrt(wvec_dot(normal, normal));
        winners = i4_max(winners, index & (overlap < least));
        least = f4_min(least, overlap);
    }
    if (!i4_any(least < s->limit)) return;
    uint32_t lane = f4_least_lane(least);
    const crossing *found = crossings + winners[lane];
    wvec normals = crossing_normal(found, b->hull->edge_shapes + found->edge);
    f4 normal = posed_turn(b, wvec_row(&normals, lane));
    s->best = (fc_hull_axis){normal / -sqrtf(row_dot(normal, normal)),
                             least[lane],
                             FC_HULL_EDGES,
                             {lists[0][4 * found->block + lane], found->edge}};
}

/* `bound` is the overlap along `first`, which is any unit axis from A to B. */
static fc_verdict find_axis(search *s, f4 first, float bound) {
    float rounding = ROUNDING * s->tolerance;
    s->limit = bound + rounding;
    s->best.overlap = INFINITY;
    for (uint32_t side = 0; side < 2; side++) {
        search_faces(s, side, side ? first : -first);
        if (s->best.overlap < -s->margin) return FC_APART;
    }
    fc_hull_axis *best = &s->best;
    search_edges(s);
    if (best->overlap == INFINITY) return FC_IN_DOUBT;
    if (best->owner != FC_HULL_EDGES) return FC_TOUCHING;
    float overlap = posed_reach(s->hulls, best->normal) + posed_reach(s->hulls + 1, -best->normal);
    if (overlap < -s->margin) return FC_APART;
    return fabsf(overlap - best->overlap) <= rounding ? FC_TOUCHING : FC_IN_DOUBT;
}

static void pose(fc_posed_hull *posed, const fc_body *body, const wmat *turn, uint32_t lane) {
    posed->scale = body->scale;
    FC_EACH_AXIS(k) posed->axes[k] = wvec_row(turn->column + k, lane);
}

static void collide(fc_batch *batch, const wpair *w, const wmat turns[2], uint32_t lane, f4 first,
                    float bound) {
    fc_pair pair = w->pairs[lane];
    const fc_body *a = batch->bodies + pair.a, *b = batch->bodies + pair.b;
    search s;
    s.margin = w->margin[lane];
    s.tolerance = w->tolerance[lane];
    pose(s.hulls, a, turns, lane);
    pose(s.hulls + 1, b, turns + 1, lane);
    s.hulls[0].position = f4_splat(0);
    s.hulls[1].position = wvec_row(&w->offset, lane);
    s.hulls[1].hull = b->shape->hull->small;
    fc_box_hull box;
    if (a->shape->type == FC_BOX) {
        f4 toward = posed_unturn(s.hulls, posed_point(s.hulls + 1, &s.hulls[1].hull->center));
        fc_small_hull_of_box(&box, a->half, row_vec(toward));
        s.hulls[0].hull = &box.hull;
        s.hulls[0].scale = 1;
    } else {
        s.hulls[0].hull = a->shape->hull->small;
    }

    fc_verdict found = find_axis(&s, first, bound);
    if (found == FC_APART) return;
    fc_manifold *manifold = batch->manifolds;
    if (found == FC_IN_DOUBT || !fc_clip_hulls(manifold, s.hulls, &s.best, s.margin, s.tolerance)) {
        *batch->deferred++ = pair;
        return;
    }
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        manifold->points[i].position = fc_add(manifold->points[i].position, a->position);
    }
    fc_manifold_name(manifold, pair.a, pair.b);
    batch->manifolds += manifold->depth >= -s.margin;
}

/* Four hulls, one in each lane. */
typedef struct whull {
    const fc_small_hull *hulls[4];
    f4 scale;
    wvec center; /* in its own frame, scaled */
} whull;

FC_INLINE whull gather_hulls(const fc_body *bodies, const uint32_t slots[4]) {
    whull w = {0};
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        w.hulls[lane] = bodies[slots[lane]].shape->hull->small;
        w.scale[lane] = bodies[slots[lane]].scale;
    }
    w.center = wvec_scale(wvec_gather(w.hulls[0], w.hulls[1], w.hulls[2], w.hulls[3]), w.scale);
    return w;
}

/* Each hull's reach along its own lane's direction, in its own frame. */
FC_INLINE f4 reach_of_each(const whull *w, wvec direction) {
    f4 parts[4];
    for (uint32_t lane = 0; lane < 4; lane++) {
        parts[lane] = small_hull_reach(w->hulls[lane], wvec_splat(wvec_lane(&direction, lane)));
    }
    f4_transpose(parts);
    return f4_max(f4_max(parts[0], parts[1]), f4_max(parts[2], parts[3])) * w->scale;
}

/* The overlap along the line between the inner balls, which parts most pairs that are apart. */
FC_INLINE f4 overlap_along_centers(wvec *normal, const fc_body *bodies, const wpair *w,
                                   const wmat turns[2]) {
    const fc_pair *p = w->pairs;
    bool a_is_box = bodies[p->a].shape->type == FC_BOX;
    whull a, b = gather_hulls(bodies, (uint32_t[]){p[0].b, p[1].b, p[2].b, p[3].b});
    wvec axis = wmat_unapply(turns[0], wvec_add(w->offset, wmat_apply(turns[1], b.center)));
    if (a_is_box) {
        wvec half = w->a.half;
        f4 radius = f4_min(half.at[0], f4_min(half.at[1], half.at[2]));
        a.center = wvec_clamp(axis, wvec_sub(half, (wvec){{radius, radius, radius}}));
    } else {
        a = gather_hulls(bodies, (uint32_t[]){p[0].a, p[1].a, p[2].a, p[3].a});
    }
    axis = wvec_sub(axis, a.center);
    axis.at[0] = f4_select(wvec_dot(axis, axis) > FC_LEAST_LENGTH2, axis.at[0], f4_splat(1));
    axis = wvec_scale(axis, 1 / f4_sqrt(wvec_dot(axis, axis)));
    f4 reach_a = a_is_box ? wvec_dot(wvec_abs(axis), w->a.half) : reach_of_each(&a, axis);
    *normal = axis = wmat_apply(turns[0], axis);
    return reach_a + reach_of_each(&b, wmat_unapply(turns[1], wvec_negate(axis))) -
           wvec_dot(w->offset, axis);
}

void fc_collide_hulls(fc_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w = wpair_gather(batch->bodies, batch->pairs + i, batch->count - i);
        wmat turns[2] = {wrot_matrix(w.a.rotation), wrot_matrix(w.b.rotation)};
        wvec first;
        f4 bound = overlap_along_centers(&first, batch->bodies, &w, turns);
        for (uint32_t lanes = i4_bits(bound >= -w.margin) & w.live; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            collide(batch, &w, turns, lane, wvec_row(&first, lane), bound[lane]);
        }
    }
}
