#include "narrow/level/region.h"

#include "narrow/level/merge.h"
#include "narrow/level/one_way.h"
#include "narrow/level/outline.h"
#include "narrow/level/points.h"
#include "shapes/level/tileset.h"

/* A way out of the solid must open on this share of the body's size, or it is only a crack. */
#define LEAST_ROOM 0.1f

/* A seam's normal within a quarter of a degree of a real one is that one. */
#define SAME_COSINE 0.99999f

/* Only so many real normals speak for others, which keeps the work linear in the manifolds. */
#define MOST_REAL_NORMALS 32u

/* A manifold's points are on the two surfaces to within this many of a level's tolerances. */
#define POINT_TOLERANCES 4.0f

static bool collide_piece(fc_manifold *manifold, const fc_level_pair *pair, const fc_part *part) {
    fc_piece piece;
    fc_vec axis = FC_VEC_ZERO;
    *manifold = (fc_manifold){.part_a = part->index};
    if (!fc_collide_convex(manifold, fc_piece_of_part(&piece, &pair->view, part), &pair->body,
                           pair->margin, &axis))
        return false;
    for (uint32_t k = 0; k < manifold->point_count; k++)
        manifold->points[k].id += fc_mix_id(0, part->index);
    return true;
}

typedef struct round_search {
    fc_part_search search;
    const fc_level_pair *pair;
    uint32_t limit;
    fc_status status;
} round_search;

/* Pieces that the outline has no edges for: round ones, and one-way ones where sides do not count.
 */
static bool collides_alone(const fc_level_pair *pair, const fc_part *part) {
    if (!part->tile_piece) return false;
    if (!pair->filter.verdicts && fc_is_one_way_piece(part)) return true;
    return fc_is_round(part->tile_piece->shape) &&
           fc_tile_piece_is_solid(&pair->filter, pair->view.shape, part);
}

static bool collide_round_piece(fc_part_search *search, const fc_part *part) {
    round_search *of = (round_search *)search;
    fc_concave *work = of->pair->work;
    fc_manifold manifold;
    if (!collides_alone(of->pair, part) || !collide_piece(&manifold, of->pair, part)) return true;
    if (work->found.count >= of->limit)
        of->status = FC_TOO_MANY_PAIRS;
    else if (!FC_PUSH(work->found, manifold))
        of->status = FC_OUT_OF_MEMORY;
    return of->status == FC_OK;
}

static fc_status collide_round_pieces(const fc_level_pair *pair, uint32_t limit) {
    fc_aabb box = fc_body_bounds(&pair->body, pair->margin);
    round_search of = {{.box = fc_view_search_box(&pair->view, &box), .visit = collide_round_piece},
                       pair,
                       limit,
                       FC_OK};
    fc_search_parts(pair->view.shape, &of.search);
    return of.status;
}

/* A thin body may lie across a corner, and leave that sooner than any face. */
static bool finds_corner(fc_manifold *manifold, const fc_level_pair *pair, const fc_part *holder,
                         float depth, float room) {
    if (!collide_piece(manifold, pair, holder) || manifold->depth >= depth - pair->tolerance)
        return false;
    const fc_point *point = manifold->points;
    fc_vec normal = manifold->normal,
           spot = fc_add_scaled(point->position, normal, point->depth / 2);
    fc_part beyond;
    return fc_is_outline_normal(&pair->view, spot, normal, POINT_TOLERANCES * pair->tolerance) &&
           !fc_region_holds(&beyond, &pair->view, fc_add_scaled(spot, normal, room));
}

static fc_status lead_out(fc_level_pair *pair, const fc_part *holder) {
    float room = fc_maxf(LEAST_ROOM * pair->body.size, POINT_TOLERANCES * pair->tolerance);
    fc_outline_spot spot;
    if (!fc_nearest_on_outline(&spot, &pair->view, pair->inner, room, pair->tolerance))
        return FC_OK;
    fc_plane exit = fc_plane_through(spot.point, spot.normal);
    fc_manifold manifold;
    if (finds_corner(&manifold, pair, holder, fc_depth_below(pair, exit), room))
        return FC_PUSH(pair->work->found, manifold) ? FC_OK : FC_OUT_OF_MEMORY;
    fc_point_search search;
    if (!FC_RESERVE(pair->work->nearby, 1)) return FC_OUT_OF_MEMORY; /* the search points into it */
    pair->work->nearby.count = 0;
    fc_start_points(&search, pair, exit);
    FC_TRY(fc_clip_against_plane(&search, holder->index));
    if (pair->work->points.count == 0) return FC_OK;
    return fc_add_found(pair->work, exit.normal, search.part, pair->tolerance);
}

fc_status fc_collide_region(fc_level_pair *pair, uint32_t limit) {
    const fc_parts *parts = pair->view.shape->parts;
    if (parts->tileset.has_round_pieces ||
        (parts->tileset.has_one_way_pieces && !pair->filter.verdicts))
        FC_TRY(collide_round_pieces(pair, limit));
    fc_part holder;
    if (fc_region_holds(&holder, &pair->view, pair->inner) &&
        fc_part_is_solid(&pair->filter, holder.index))
        return lead_out(pair, &holder);
    pair->view.shape = parts->outline;
    FC_TRY(fc_gather_facets(pair, limit));
    return pair->work->nearby.count ? fc_collide_gathered(pair) : FC_OK;
}

/* A view about where a point is on the polygon (side 1), or on the other body (side -1). */
static fc_view view_at(const fc_mending *of, const fc_manifold *manifold, const fc_point *point,
                       float side) {
    fc_vec origin =
        fc_add_scaled(point->position, manifold->normal, side * of->outward * point->depth / 2);
    return fc_view_make(of->polygon, origin, of->polygon->size + of->margin);
}

static bool is_real(const fc_mending *of, const fc_manifold *manifold) {
    fc_vec outward = fc_scale(manifold->normal, of->outward);
    fc_vec normal = fc_unrotate(of->polygon->rotation, outward);
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        fc_view view = view_at(of, manifold, manifold->points + k, 1);
        if (fc_is_outline_normal(&view, FC_VEC_ZERO, normal, of->tolerance + view.rounding))
            return true;
    }
    /* A level clips its points to a facet, so they may lie short of the corner that makes them. */
    fc_body piece =
        fc_child_body(of->polygon, of->outward > 0 ? manifold->part_a : manifold->part_b);
    fc_vec corner = fc_add(piece.position, fc_convex_support(&piece, outward));
    fc_view view = fc_view_make(of->polygon, corner, of->polygon->size + of->margin);
    return fc_is_outline_normal(&view, FC_VEC_ZERO, normal, of->tolerance + view.rounding);
}

/* The deepest contact of any of the other body's points with the outline. */
typedef struct point_search {
    fc_part_search search;
    const fc_mending *of;
    fc_manifold *manifold;
    fc_view other;
} point_search;

/* For the point that a view is about. A gap at a corner is left to the piece that has the corner.
 */
static void try_point(const point_search *best, const fc_view *view) {
    const fc_mending *of = best->of;
    fc_manifold *manifold = best->manifold;
    fc_outline_spot spot;
    if (!fc_nearest_on_outline(&spot, view, FC_VEC_ZERO, 0, of->tolerance)) return;
    float depth = fc_dot(spot.normal, spot.point);
    fc_part holder;
    if (depth < -of->margin || (manifold->point_count && depth <= manifold->depth) ||
        (spot.is_corner && (depth < 0 || !fc_region_holds(&holder, view, FC_VEC_ZERO))))
        return;
    manifold->point_count = 1;
    manifold->depth = manifold->points[0].depth = depth;
    manifold->normal = fc_scale(fc_rotate(view->rotation, spot.normal), of->outward);
    manifold->points[0].position = fc_view_to_world(view, fc_scale(spot.point, 0.5f));
}

static void try_tip(const point_search *best, fc_vec tip) {
    const fc_body *polygon = best->of->polygon;
    fc_view view = fc_view_make(polygon, tip, polygon->size);
    fc_part holder;
    if (fc_region_holds(&holder, &view, FC_VEC_ZERO)) try_point(best, &view);
}

static bool try_ends(fc_part_search *search, const fc_part *part) {
    const point_search *best = (const point_search *)search;
    fc_facet facet = fc_view_flat_facet(&best->other, part);
    FC_EACH_AXIS(i) try_tip(best, fc_view_to_world(&best->other, facet.corners[i]));
    return true;
}

/* A spike that has come in along a seam is met only by its flanks. */
static void try_tips(point_search *best) {
    const fc_mending *of = best->of;
    const fc_manifold *manifold = best->manifold;
    fc_body other = *of->other;
    if (fc_is_region(other.shape)) other.shape = other.shape->parts->outline;
    if (other.shape->type == FC_COMPOUND) other = fc_child_body(&other, manifold->part_a);
    if (fc_is_convex(other.shape)) {
        try_tip(best, fc_add(other.position,
                             fc_convex_support(&other, fc_scale(manifold->normal, -of->outward))));
    } else if (other.shape->type == FC_CHAIN) {
        best->other = fc_view_make(&other, manifold->points[0].position, of->polygon->size);
        fc_aabb box = fc_aabb_around(FC_VEC_ZERO, fc_fill(fabsf(manifold->depth) + of->tolerance));
        best->search =
            (fc_part_search){.box = fc_view_search_box(&best->other, &box), .visit = try_ends};
        fc_search_parts(other.shape, &best->search);
    }
}

/* Makes a seam's contact one with the outline. False if there is none. */
static bool move_to_outline(const fc_mending *of, fc_manifold *manifold) {
    const fc_manifold seam = *manifold;
    point_search best = {.of = of, .manifold = manifold};
    manifold->point_count = 0;
    for (uint32_t k = 0; k < seam.point_count; k++) {
        fc_view view = view_at(of, &seam, seam.points + k, -1);
        try_point(&best, &view);
    }
    if (seam.depth > 0) try_tips(&best);
    return manifold->point_count > 0;
}

void fc_mend_seams(fc_concave *work, uint32_t first, const fc_mending *of) {
    fc_manifold *found = work->found.items;
    uint32_t kept = first, end = work->found.count;
    for (uint32_t i = first; i < end; i++) {
        if (!is_real(of, found + i)) continue;
        fc_manifold real = found[i];
        found[i] = found[kept];
        found[kept++] = real;
    }
    uint32_t real_end = fc_minu(kept, first + MOST_REAL_NORMALS);
    for (uint32_t i = kept; i < end; i++) {
        bool lends_points = false;
        for (uint32_t j = first; j < real_end && !lends_points; j++)
            lends_points = fc_dot(found[i].normal, found[j].normal) >= SAME_COSINE;
        if (lends_points || move_to_outline(of, found + i)) found[kept++] = found[i];
    }
    work->found.count = kept;
}
