/* The axis of least overlap of two small hulls, by an exact search of their faces and edge pairs.
 *
 * Most of them need no test. Any axis bounds the least overlap from above, and a ball inside one
 * hull bounds from below the overlap across each face and edge of the other. */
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

#define FACE_BLOCKS (FC_SMALL_HULL_FACES / 4)
#define EDGE_BLOCKS (FC_SMALL_HULL_EDGES / 4)

typedef struct search {
    fc_posed_hull hulls[2];
    f4 heights[2][FACE_BLOCKS]; /* of the other hull's center above each face */
    float margin, tolerance;
    float limit; /* only an overlap below this is of interest */
    fc_hull_axis best;
} search;

/* Four edges in world axes. */
typedef struct wedge {
    wvec left, right; /* the faces' normals */
    wvec from, along;
} wedge;

/* How far a hull reaches along a direction of its own frame, unscaled, in four parts. */
FC_INLINE f4 reach(const fc_small_hull *hull, wvec direction) {
    f4 best = f4_splat(-INFINITY);
    const wvec *block = hull->blocks, *end = block + (hull->corner_count + 3) / 4;
    do {
        best = f4_max(best,
                      f4_max(f4_max(wvec_dot(block[0], direction), wvec_dot(block[1], direction)),
                             f4_max(wvec_dot(block[2], direction), wvec_dot(block[3], direction))));
        block += 4;
    } while (block < end);
    return best;
}

static float posed_reach(const fc_posed_hull *posed, f4 direction) {
    f4 local = posed_unturn(posed, direction);
    const fc_small_hull *hull = posed->hull;
    float own = hull->blocks ? f4_greatest(reach(hull, row_splat(local)))[0]
                             : -row_dot(f4_abs(local), f4_load(hull->corners));
    return own * posed->scale + row_dot(posed->position, direction);
}

FC_INLINE void measure_heights(search *s, uint32_t side) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    wvec center =
        row_splat(posed_unturn(own, posed_point(other, &other->hull->center) - own->position));
    const fc_face_block *faces = own->hull->face_blocks;
    for (uint32_t i = 0; 4 * i < own->hull->face_count; i++) {
        s->heights[side][i] = wvec_dot(faces[i].normal, center) - faces[i].offset * own->scale;
    }
}

/* The faces that could overlap the other hull by less than the limit: its inner ball alone overlaps
 * the others by more. Across an edge the ball's center stands no higher than above the higher of
 * its faces, divided by the bend if positive; so `with_edges` adds the faces of such edges. */
FC_INLINE uint32_t list_hopeful_faces(uint8_t *list, const search *s, uint32_t side,
                                      bool with_edges) {
    const fc_small_hull *hull = s->hulls[side].hull;
    f4 least = f4_splat(s->hulls[!side].hull->inner_radius * s->hulls[!side].scale - s->limit);
    uint64_t faces = 0;
    for (uint32_t i = (hull->face_count + 3) / 4; i-- > 0;) {
        f4 needed = with_edges ? f4_min(least, least * hull->face_blocks[i].bend) : least;
        faces = faces << 4 | i4_bits(s->heights[side][i] > needed);
    }
    return fc_list_bits(list, faces, 0);
}

static void search_faces(search *s, uint32_t side) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    const fc_plane *planes = own->hull->planes;
    uint8_t list[FC_SMALL_HULL_FACES + 4];
    measure_heights(s, side);
    uint32_t count = list_hopeful_faces(list, s, side, false), winner = FC_NONE;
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

static uint32_t gather_hopeful_edges(wedge *blocks, uint8_t *list, const search *s, uint32_t side) {
    const fc_posed_hull *posed = s->hulls + side;
    const fc_small_hull *hull = posed->hull;
    i4 set = i4_splat(0);
    for (uint32_t i = list_hopeful_faces(list, s, side, true); i-- > 0;)
        set |= hull->edges_of_face[list[i]];
    uint32_t count = fc_list_edges(list, set);
    wmat turn = posed_matrix(posed);
    for (uint32_t i = 0; i < count; i += 4) {
        const fc_hull_edge *e[4] = {hull->edges + list[i], hull->edges + list[i + 1],
                                    hull->edges + list[i + 2], hull->edges + list[i + 3]};
#define GATHER(table, field)                                                                       \
    wvec_gather(hull->table + e[0]->field, hull->table + e[1]->field, hull->table + e[2]->field,   \
                hull->table + e[3]->field)
        wedge *block = blocks + i / 4;
        block->left = wmat_apply(turn, GATHER(planes, left));
        block->right = wmat_apply(turn, GATHER(planes, right));
        wvec from = GATHER(corners, from);
        f4 scale = f4_splat(posed->scale);
        block->along = wmat_apply(turn, wvec_scale(wvec_sub(GATHER(corners, to), from), scale));
        block->from = wvec_add_scaled(row_splat(posed->position), wmat_apply(turn, from), scale);
#undef GATHER
    }
    return count;
}

FC_INLINE wedge spread_edge(const wedge *blocks, uint32_t index) {
    const wedge *block = blocks + index / 4;
    return (wedge){wvec_splat(wvec_lane(&block->left, index % 4)),
                   wvec_splat(wvec_lane(&block->right, index % 4)),
                   wvec_splat(wvec_lane(&block->from, index % 4)),
                   wvec_splat(wvec_lane(&block->along, index % 4))};
}

/* Two edges give an axis only if their arcs on the sphere of normals cross, with B's turned inside
 * out: each edge leaves the other's left face on one side and its right face on the other. */
FC_INLINE i4 arcs_cross(const wedge *a, const wedge *b, f4 least) {
    f4 left_a = wvec_dot(a->left, b->along), right_a = wvec_dot(a->right, b->along);
    f4 left_b = wvec_dot(b->left, a->along), right_b = wvec_dot(b->right, a->along);
    return f4_max(f4_min(f4_min(left_a, left_b), -f4_max(right_a, right_b)),
                  f4_min(f4_min(right_a, right_b), -f4_max(left_a, left_b))) > least;
}

static void search_edges(search *s) {
    wedge blocks[2][EDGE_BLOCKS];
    uint8_t lists[2][FC_SMALL_HULL_EDGES + 4];
    uint32_t count_a = gather_hopeful_edges(blocks[0], lists[0], s, 0);
    if (count_a == 0) return;
    uint32_t block_count_b = (gather_hopeful_edges(blocks[1], lists[1], s, 1) + 3) / 4;

    /* Crossings are few and at random, so they are listed without a branch, and measured after. */
    uint32_t crossings[FC_SMALL_HULL_EDGES * EDGE_BLOCKS], count = 0;
    f4 least_crossing = f4_splat(LEAST_CROSSING * s->tolerance);
    for (uint32_t i = 0; i < count_a; i++) {
        wedge a = spread_edge(blocks[0], i);
        for (uint32_t j = 0; j < block_count_b; j++) {
            crossings[count] = i << 8 | j;
            count += i4_any(arcs_cross(&a, blocks[1] + j, least_crossing));
        }
    }
    for (uint32_t c = 0; c < count; c++) {
        uint32_t i = crossings[c] >> 8, j = crossings[c] & 0xff;
        wedge a = spread_edge(blocks[0], i);
        const wedge *b = blocks[1] + j;
        /* The point of A's arc at right angles to B's edge: sound where a cross product is not. */
        wvec normal = wvec_add_scaled(wvec_scale(a.left, f4_abs(wvec_dot(a.right, b->along))),
                                      a.right, f4_abs(wvec_dot(a.left, b->along)));
        f4 per_length = 1 / f4_sqrt(wvec_dot(normal, normal));
        f4 overlap =
            f4_select(arcs_cross(&a, b, least_crossing),
                      wvec_dot(normal, wvec_sub(a.from, b->from)) * per_length, f4_splat(INFINITY));
        if (!i4_any(overlap < s->limit)) continue;
        uint32_t lane = f4_least_lane(overlap);
        normal = wvec_scale(normal, per_length);
        s->limit = overlap[lane];
        s->best = (fc_hull_axis){{normal.at[0][lane], normal.at[1][lane], normal.at[2][lane], 0},
                                 overlap[lane],
                                 FC_HULL_EDGES,
                                 {lists[0][i], lists[1][4 * j + lane]}};
    }
}

typedef enum verdict { APART, TOUCHING, IN_DOUBT } verdict;

/* `bound` is the overlap along some axis. */
static verdict find_axis(search *s, float bound) {
    float rounding = ROUNDING * s->tolerance;
    s->limit = bound + rounding;
    s->best.overlap = INFINITY;
    for (uint32_t side = 0; side < 2; side++) {
        search_faces(s, side);
        if (s->best.overlap < -s->margin) return APART;
    }
    fc_hull_axis *best = &s->best;
    search_edges(s);
    if (best->overlap == INFINITY) return IN_DOUBT;
    if (best->owner != FC_HULL_EDGES) return TOUCHING;
    float overlap = posed_reach(s->hulls, best->normal) + posed_reach(s->hulls + 1, -best->normal);
    if (overlap < -s->margin) return APART;
    return fabsf(overlap - best->overlap) <= rounding ? TOUCHING : IN_DOUBT;
}

static void pose(fc_posed_hull *posed, const fc_body *body, const wmat *turn, uint32_t lane) {
    posed->scale = body->scale;
    FC_EACH_AXIS(j) {
        const wvec *axis = turn->column + j;
        posed->axes[j] = (f4){axis->at[0][lane], axis->at[1][lane], axis->at[2][lane], 0};
    }
}

static void collide(fc_batch *batch, const wpair *w, const wmat turns[2], uint32_t lane,
                    float bound) {
    fc_pair pair = w->pairs[lane];
    const fc_body *a = batch->bodies + pair.a, *b = batch->bodies + pair.b;
    search s;
    s.margin = w->margin[lane];
    s.tolerance = w->tolerance[lane];
    pose(s.hulls, a, turns, lane);
    pose(s.hulls + 1, b, turns + 1, lane);
    s.hulls[0].position = f4_splat(0);
    s.hulls[1].position =
        (f4){w->offset.at[0][lane], w->offset.at[1][lane], w->offset.at[2][lane], 0};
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

    verdict found = find_axis(&s, bound);
    if (found == APART) return;
    fc_manifold *manifold = batch->manifolds;
    if (found == IN_DOUBT || !fc_clip_hulls(manifold, s.hulls, &s.best, s.margin, s.tolerance)) {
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
        parts[lane] = reach(w->hulls[lane], wvec_splat(wvec_lane(&direction, lane)));
    }
    f4_transpose(parts);
    return f4_max(f4_max(parts[0], parts[1]), f4_max(parts[2], parts[3])) * w->scale;
}

/* The overlap along the line between the inner balls, which parts most pairs that are apart. */
FC_INLINE f4 overlap_along_centers(const fc_body *bodies, const wpair *w, const wmat turns[2]) {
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
    axis = wmat_apply(turns[0], axis);
    return reach_a + reach_of_each(&b, wmat_unapply(turns[1], wvec_negate(axis))) -
           wvec_dot(w->offset, axis);
}

void fc_collide_hulls(fc_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w = wpair_gather(batch->bodies, batch->pairs + i, batch->count - i);
        wmat turns[2] = {wrot_matrix(w.a.rotation), wrot_matrix(w.b.rotation)};
        f4 bound = overlap_along_centers(batch->bodies, &w, turns);
        for (uint32_t lanes = i4_bits(bound >= -w.margin) & w.live; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            collide(batch, &w, turns, lane, bound[lane]);
        }
    }
}
