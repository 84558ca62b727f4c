/* The distance to a shape made of parts, by branch and bound: nearer branches are searched first,
 * and one that is farther than the best part so far is not searched at all. */
#include "narrow/level/concave_distance.h"

#include "base/bvh_near.h"
#include "narrow/level/concave.h"
#include "shapes/level/facet.h"

/* A view is as coarse as it is wide. A part that proves to be nearer than this share of the view's
 * reach is measured again in a narrower one, at most so many times. */
#define NARROWING 0.25f
#define MAX_NARROWINGS 8

/* A block of a grid with at most so many cells each way has its own top measured. */
#define SMALL_BLOCK 8u

/* Halving a grid's sides in turn, down to one cell, leaves at most so many blocks waiting. */
#define MAX_BLOCKS 48

#define ROW_AXIS (FC_DIM - 1)

typedef struct nearest_search {
    fc_view view;
    fc_body other;  /* in the view, like the points */
    fc_aabb bounds; /* its own */
    float reach;    /* of `other` from the view's origin */
    float slack;    /* how far rounding may have raised a bound */
    float distance; /* the best so far, or the limit */
    bool found;
    fc_nearest_parts best;
} nearest_search;

/* A lower bound on the gap from `other` to a convex set, from the set's point that is closest to
 * the view's origin: the gap along that direction. */
static float gap_along(const nearest_search *s, fc_vec closest) {
    float length = fc_length(closest);
    if (length - s->reach > s->distance + s->slack || !(length > s->slack))
        return length - s->reach;
    if (!fc_is_convex(s->other.shape)) return length - s->reach;
    fc_vec toward = fc_scale(closest, 1 / length);
    return length - fc_dot(toward, fc_convex_support(&s->other, toward));
}

FC_INLINE bool is_too_far(const nearest_search *s, float gap) {
    return gap > s->distance + s->slack;
}

/* A lower bound on the gap to a box of the shape's own frame. */
static float gap_to_box(const nearest_search *s, fc_vec low, fc_vec high) {
    low = dvec_round(dvec_sub(dvec_scale(dvec_from(low), s->view.scale), s->view.focus));
    high = dvec_round(dvec_sub(dvec_scale(dvec_from(high), s->view.scale), s->view.focus));
    fc_vec apart = fc_max(fc_sub(low, s->bounds.max), fc_sub(s->bounds.min, high));
    float gap = fc_length(fc_max(apart, FC_VEC_ZERO));
    return is_too_far(s, gap) ? gap
                              : fc_maxf(gap, gap_along(s, fc_min(fc_max(low, FC_VEC_ZERO), high)));
}

static bool is_facet_too_far(const nearest_search *s, const fc_part *part) {
    const fc_view *view = &s->view;
    if (view->shape->type != FC_FACETS && !fc_view_has_ground(view)) return false;
    fc_facet facet = fc_view_facet(view, part);
    fc_vec closest = fc_facet_closest(view, &facet, FC_VEC_ZERO);
    if (fc_view_has_ground(view) && closest.y > 0) return false; /* the ground below is nearer */
    return is_too_far(s, gap_along(s, closest));
}

FC_INLINE void fit_view(nearest_search *s, float distance) {
    s->view.radius =
        s->reach + distance * (1 + FC_TOLERANCE_OF_SMALLER) + NARROWING * s->other.size;
}

/* NOLINTBEGIN(misc-no-recursion): a piece is convex, so this goes two deep at most */
static void measure_part(nearest_search *s, const fc_part *part) {
    if (is_facet_too_far(s, part)) return;
    fc_nearest_parts near;
    for (int i = 0; i < MAX_NARROWINGS; i++) {
        fc_piece piece;
        const fc_body *body = fc_piece_of_part(&piece, &s->view, part);
        if (!fc_find_nearest_parts(&near, body, &s->other, s->distance + s->slack)) return;
        float radius = s->view.radius;
        if (near.distance < s->distance) fit_view(s, near.distance);
        if (s->view.radius > NARROWING * radius) break;
    }
    bool is_tie = s->found && near.distance == s->distance;
    if (near.distance > s->distance || (is_tie && part->index > s->best.part_a)) return;
    near.part_a = part->index;
    s->best = near;
    s->distance = near.distance;
    s->found = true;
}

static void search_tree(nearest_search *s) {
    const fc_parts *parts = s->view.shape->parts;
    fc_aabb box = fc_view_search_box(&s->view, &s->bounds);
    fc_bvh_near_walk walk;
    fc_bvh_near_start(&walk, &parts->tree, &box);
    for (uint32_t item; s->distance > 0 || !s->found;) {
        if (!fc_bvh_near_next(&walk, (s->distance + s->slack) / s->view.scale, &item)) break;
        const fc_facet_block *block = parts->blocks ? parts->blocks + item : NULL;
        for (uint32_t lanes = block ? block->lanes : 1; lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            fc_part part = {.index = block ? block->index[lane] : item};
            for (int j = 0; block && j < FC_DIM; j++)
                part.corners[j] = wvec_lane(block->corners + j, lane);
            measure_part(s, &part);
        }
    }
}

/* A rectangle of a grid's cells. Index 0 is for columns and 1 for rows. */
typedef struct grid_block {
    uint32_t first[2], count[2];
    float gap;
} grid_block;

/* The block's box, from the lowest point of the solid up. False if it is known to be empty. */
static bool bound_block(fc_aabb *box, const fc_shape *shape, const grid_block *block) {
    const fc_parts *grid = shape->parts;
    *box = shape->bounds;
    for (int i = 0; i < 2; i++) {
        float from = (float)block->first[i] * grid->spacing[i];
        float to = (float)(block->first[i] + block->count[i]) * grid->spacing[i];
        box->min.raw[i * ROW_AXIS] = fc_minf(from, to);
        box->max.raw[i * ROW_AXIS] = fc_maxf(from, to);
    }
    if (FC_DIM == 3) box->min.y -= FC_GROUND_DEPTH * shape->size;
    if (FC_DIM == 2) *box = fc_aabb_grown(box, grid->tileset.overhang);
    if (fc_maxu(block->count[0], block->count[1]) > SMALL_BLOCK) return true;

    const uint32_t fence = FC_DIM - 2; /* a heightfield has one more sample than cells each way */
    float top = -INFINITY;
    for (uint32_t row = 0; row < block->count[1] + fence; row++) {
        size_t at = (size_t)(block->first[1] + row) * grid->columns + block->first[0];
        for (size_t end = at + block->count[0] + fence; at < end; at++) {
            if (FC_DIM == 2 && grid->tiles[at]) return true;
            if (FC_DIM == 3) top = fc_maxf(top, grid->heights[at]);
        }
    }
    box->max.y = top;
    return FC_DIM == 3;
}

static void measure_cell(nearest_search *s, uint32_t row, uint32_t column) {
    const fc_parts *grid = s->view.shape->parts;
#if FC_DIM == 3
    for (uint32_t half = 0; half < 2 && !fc_is_hole(grid, row, column); half++) {
        fc_part part = fc_heightfield_part(grid, row, column, half);
        measure_part(s, &part);
    }
#else
    fc_part part = fc_tile_part(grid, row, column);
    if (grid->tiles[part.index] == FC_KIND_OF_FULL_TILE) measure_part(s, &part);
    if (grid->tiles[part.index] < FC_FIRST_SHAPED_KIND) return;
    const fc_tile_kind *kind = grid->tileset.kinds.items + grid->tile_kinds[part.index];
    for (uint32_t i = 0; i < kind->piece_count; i++) {
        part.tile_piece = grid->tileset.pieces.items + kind->first_piece + i;
        measure_part(s, &part);
    }
#endif
}

static void search_grid(nearest_search *s) {
    const fc_shape *shape = s->view.shape;
    const uint32_t fence = FC_DIM - 2;
    grid_block blocks[MAX_BLOCKS] = {
        {.count = {shape->parts->columns - fence, shape->parts->rows - fence}}};
    for (uint32_t count = 1; count > 0 && (s->distance > 0 || !s->found);) {
        grid_block block = blocks[--count];
        fc_aabb box;
        if (is_too_far(s, block.gap)) continue;
        if (block.count[0] == 1 && block.count[1] == 1) {
            measure_cell(s, block.first[1], block.first[0]);
            continue;
        }
        int side = block.count[1] > block.count[0];
        grid_block halves[2] = {block, block};
        halves[0].count[side] /= 2;
        halves[1].count[side] -= halves[0].count[side];
        halves[1].first[side] += halves[0].count[side];
        for (int i = 0; i < 2; i++)
            halves[i].gap =
                bound_block(&box, shape, halves + i) ? gap_to_box(s, box.min, box.max) : NAN;
        int nearer = halves[1].gap < halves[0].gap;
        if (!isnan(halves[!nearer].gap)) blocks[count++] = halves[!nearer];
        if (!isnan(halves[nearer].gap)) blocks[count++] = halves[nearer];
    }
}

static bool nearest_of_parts(fc_nearest_parts *near, const fc_body *concave, const fc_body *other,
                             float limit) {
    nearest_search s = {.distance = limit};
    s.reach = other->shape->reach * other->scale;
    s.view = fc_view_make(concave, other->position, s.reach);
    s.other = fc_view_body(&s.view, other);
    s.bounds = fc_body_bounds(&s.other, 0);
    float farthest = (float)dvec_length(s.view.focus) + concave->shape->reach * concave->scale;
    s.slack = 4 * FLT_EPSILON * (farthest + s.reach);
    fit_view(&s, fc_minf(limit, farthest));
    if (concave->shape->type == FC_GRID) {
        search_grid(&s);
    } else {
        search_tree(&s);
    }
    if (!s.found) return false;
    *near = s.best;
    near->point_a = fc_view_to_world(&s.view, s.best.point_a);
    near->point_b = fc_view_to_world(&s.view, s.best.point_b);
    return true;
}

bool fc_find_nearest_parts(fc_nearest_parts *near, const fc_body *a, const fc_body *b,
                           float limit) {
    bool splits_b = fc_is_convex(a->shape) || fc_is_level(b->shape);
    if (!splits_b) return nearest_of_parts(near, a, b, limit);
    if (fc_is_convex(b->shape)) {
        near->part_a = near->part_b = 0;
        near->distance = fc_convex_distance(a, b, &near->point_a, &near->point_b);
        return near->distance <= limit;
    }
    fc_nearest_parts seen;
    if (!nearest_of_parts(&seen, b, a, limit)) return false; /* NOLINT: swapped on purpose */
    *near = (fc_nearest_parts){seen.distance, seen.point_b, seen.point_a, seen.part_b, seen.part_a};
    return true;
}
/* NOLINTEND(misc-no-recursion) */

float fc_concave_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b) {
    fc_nearest_parts near;
    if (!fc_find_nearest_parts(&near, a, b, INFINITY)) return INFINITY;
    *point_a = near.point_a;
    *point_b = near.point_b;
    return near.distance;
}
