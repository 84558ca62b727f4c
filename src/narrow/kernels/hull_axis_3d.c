/* The axis of least overlap of two small hulls, by an exact search of their faces and edge pairs.
 *
 * Most of them need no test. Any axis bounds the least overlap from above. Any part of one hull
 * bounds from below the overlap across each face and edge of the other, and two parts rule out
 * nearly all: its inner ball, and its corner that reaches farthest toward the other. */
#include "narrow/kernels/hull_pair.h"

/* Shares of the tolerance. The first is room for rounding where two measures of one overlap are
 * compared. By the second a face of B must beat one of A, and two edges a face, so that ties go the
 * same way each frame. Edges whose arcs cross by less than the third overlap no less than one of
 * their faces does, give or take that much. */
#define ROUNDING 0.2f
#define BIAS 0.06f
#define LEAST_CROSSING 0.06f

/* Only large hulls that nearly share their centers have more. */
#define MAX_CROSSINGS 256

/* Large hulls that overlap deeply leave more than these in the running. EPA is then quicker. */
#define MOST_FACES 128
#define MOST_EDGES FC_SET_EDGES

#define FACE_BLOCKS (FC_SMALL_HULL_FACES / 4)

typedef struct search {
    const fc_posed_hull *hulls;
    fc_face_depths depths[2][FACE_BLOCKS];
    float tolerance;
    float limit; /* only an overlap below this is of interest */
    fc_hull_axis *best;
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

/* Finds the faces that both parts of the other hull overlap by less than the limit. */
FC_INLINE void measure_depths(fc_face_set *hopeful, search *s, uint32_t side,
                              const fc_hull_parts *parts) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    wvec center = wvec_splat(parts->center), corner = wvec_splat(parts->corner);
    f4 radius = f4_splat(other->hull->inner_radius * other->scale);
    f4 scale = f4_splat(own->scale), limit = f4_splat(s->limit);
    const fc_face_block *blocks = own->hull->face_blocks;
    uint64_t word = 0;
    for (uint32_t i = (own->hull->face_count + 3) / 4; i-- > 0;) {
        f4 offset = blocks[i].offset * scale;
        fc_face_depths depths = {offset - wvec_dot(blocks[i].normal, center),
                                 offset - wvec_dot(blocks[i].normal, corner)};
        s->depths[side][i] = depths;
        add_face_block(hopeful, &word, i,
                       f4_max(depths.ball_center + radius, depths.corner) < limit);
    }
}

/* Reads a set, from its lowest face up. */
typedef struct face_reader {
    const fc_face_set *set;
    uint64_t bits;
    uint32_t word, last_word;
} face_reader;

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*): each word that has faces has been filled */
FC_INLINE bool has_more(face_reader *r) {
    while (r->word < r->last_word && !r->bits) r->bits = r->set->words[++r->word];
    return r->bits;
}
/* NOLINTEND(clang-analyzer-core.uninitialized.*) */

/* Of at least one. The first stands in for any missing. */
FC_INLINE void take_four(uint32_t faces[4], face_reader *r) {
    FC_UNROLL for (int k = 0; k < 4; k++) {
        faces[k] =
            k == 0 || has_more(r) ? 64 * r->word + (uint32_t)__builtin_ctzll(r->bits) : faces[0];
        r->bits &= r->bits - 1;
    }
}

/* How far a hull reaches against each of four directions of its own frame, negated and unscaled. */
FC_INLINE f4 lowest_of_each(const fc_small_hull *hull, wvec directions) {
    if (!hull->blocks) return wvec_dot(wvec_abs(directions), wvec_splat(hull->corners[0]));
    f4 low = f4_splat(INFINITY);
    const wvec *block = hull->blocks, *end = block + (hull->corner_count + 7) / 8 * 2;
    do {
        f4 dots[8];
        FC_UNROLL for (uint32_t k = 0; k < 8; k++) {
            dots[k] = wvec_dot(wvec_splat(wvec_lane(block + k / 4, k % 4)), directions);
        }
        FC_UNROLL for (int k = 0; k < 4; k++) low =
            f4_min(low, f4_min(dots[2 * k], dots[2 * k + 1]));
        block += 2;
    } while (block < end);
    return low;
}

/* False if there are too many. */
static bool search_faces(search *s, uint32_t side, const fc_hull_parts *parts) {
    const fc_posed_hull *own = s->hulls + side, *other = s->hulls + !side;
    const fc_plane *planes = own->hull->planes;
    f4 least = f4_splat(s->limit);
    i4 winners = i4_splat(0);
    fc_face_set hopeful;
    measure_depths(&hopeful, s, side, parts);
    face_reader reader = {&hopeful, hopeful.words[0], 0, (own->hull->face_count - 1) / 64};
    for (uint32_t tested = 0; has_more(&reader); tested += 4) {
        if (tested >= MOST_FACES) return false;
        uint32_t face[4];
        take_four(face, &reader);
        f4 plane[4];
        f4_gather(plane, planes + face[0], planes + face[1], planes + face[2], planes + face[3]);
        wvec normal = wmat_apply(posed_matrix(own), (wvec){{plane[0], plane[1], plane[2]}});
        f4 overlap =
            plane[3] * own->scale + wvec_dot(normal, row_splat(own->position - other->position)) -
            lowest_of_each(other->hull, wmat_unapply(posed_matrix(other), normal)) * other->scale;
        winners = i4_select(overlap < least, (i4)(u4){face[0], face[1], face[2], face[3]}, winners);
        least = f4_min(least, overlap);
    }
    if (!i4_any(least < s->limit)) return true;
    uint32_t winner = (uint32_t)winners[f4_least_lane(least)];
    float overlap = f4_least(least)[0];
    *s->best =
        (fc_hull_axis){posed_normal(own, winner) * (side ? -1.0f : 1.0f), overlap, side, {winner}};
    s->limit = overlap - BIAS * s->tolerance;
    return true;
}

FC_INLINE uint32_t list_hopeful_edges(fc_edge_list *list, const search *s, uint32_t side) {
    const fc_posed_hull *other = s->hulls + !side;
    fc_list_hopeful_edges(list, s->hulls[side].hull, s->depths[side],
                          other->hull->inner_radius * other->scale, s->limit);
    return list->count;
}

/* The normals are multiplied by B's scale, so that B's edges can be used as they are stored. */
FC_INLINE void move_edges_to_b(wedge_shape *blocks, const uint16_t *list, uint32_t count,
                               const search *s) {
    const fc_posed_hull *a = s->hulls, *b = s->hulls + 1;
    wmat for_normals, for_points;
    FC_EACH_AXIS(k) {
        f4 axis = posed_unturn(b, a->axes[k]);
        for_normals.column[k] = row_splat(axis * b->scale);
        for_points.column[k] = row_splat(axis * (a->scale * a->hull->stretch.raw[k]));
    }
    wvec origin = row_splat(posed_unturn(b, a->position - b->position));
    for (const uint16_t *e = list; e < list + count; e += 4, blocks++) {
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
                                   uint32_t block, const uint16_t *list_b, uint32_t count_b) {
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

/* False if there are too many. */
static bool search_edges(search *s) {
    fc_edge_list lists[2];
    uint32_t count_a = list_hopeful_edges(lists, s, 0);
    uint32_t count_b = count_a > 0 ? list_hopeful_edges(lists + 1, s, 1) : 0;
    if (count_b == 0) return true;
    if (fc_maxu(count_a, count_b) > MOST_EDGES) return false;
    wedge_shape blocks[MOST_EDGES / 4];
    move_edges_to_b(blocks, lists[0].items, count_a, s);
    crossing crossings[MAX_CROSSINGS + MOST_EDGES], *end = crossings;
    for (uint32_t block = 0; 4 * block < count_a; block++) {
        end = list_crossings(end, s, blocks, block, lists[1].items, count_b);
        if (end > crossings + MAX_CROSSINGS) return false;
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
    if (!i4_any(least < s->limit)) return true;
    uint32_t lane = f4_least_lane(least);
    const crossing *found = crossings + winners[lane];
    wvec normals = crossing_normal(found, b->hull->edge_shapes + found->edge);
    f4 normal = posed_turn(b, wvec_row(&normals, lane));
    *s->best = (fc_hull_axis){normal / -sqrtf(row_dot(normal, normal)),
                              least[lane],
                              FC_HULL_EDGES,
                              {lists[0].items[4 * found->block + lane], found->edge}};
    return true;
}

fc_verdict fc_find_hull_axis(fc_hull_axis *axis, const fc_posed_hull hulls[2],
                             const fc_hull_parts parts[2], float bound, float margin,
                             float tolerance) {
    search s;
    s.hulls = hulls;
    s.tolerance = tolerance;
    s.limit = bound + ROUNDING * tolerance;
    s.best = axis;
    axis->overlap = INFINITY;
    for (uint32_t side = 0; side < 2; side++) {
        if (fc_is_warped(hulls[side].hull, hulls[side].scale, tolerance) ||
            !search_faces(&s, side, parts + !side))
            return FC_IN_DOUBT;
        if (axis->overlap < -margin) return FC_APART;
    }
    if (!search_edges(&s) || axis->overlap == INFINITY) return FC_IN_DOUBT;
    if (axis->owner != FC_HULL_EDGES) return FC_TOUCHING;

    /* Rounding can make arcs seem to cross, so the hulls themselves have the last word. */
    float overlap = posed_reach(hulls, axis->normal) + posed_reach(hulls + 1, -axis->normal);
    if (overlap < -margin) return FC_APART;
    return fabsf(overlap - axis->overlap) <= ROUNDING * tolerance ? FC_TOUCHING : FC_IN_DOUBT;
}
