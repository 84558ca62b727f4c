#include "narrow/seams.h"

#include "narrow/convex.h"
#include "shapes/facet.h"

/* The surface must rise at least this steeply along a normal to make it a ghost: normals are found
 * to about a tenth of this. */
#define LEAST_RISE 0.001f

/* Level shapes spend this share of the tolerance on what counts as one plane, or one spot. */
#define TOLERANCE_SHARE 0.25f

float fc_seam_tolerance(const fc_view *view, const fc_body *body) {
    float size = fc_minf(body->size, fc_maxf(view->shape->size * view->scale, FC_MIN_SIZE));
    return TOLERANCE_SHARE * FC_TOLERANCE_OF_SMALLER * size + view->rounding;
}

/* The least height of a body along a unit direction. */
static float bottom_of(const fc_body *body, fc_vec direction) {
    return fc_dot(direction, fc_add(body->position, fc_convex_support(body, fc_negate(direction))));
}

typedef struct rise_search {
    fc_part_search search;
    const fc_view *view;
    uint32_t own;
    fc_vec spot, normal;
    float top, tolerance;
} rise_search;

/* Stops the search at a part that holds the spot and rises beyond it. */
static bool stays_below(fc_part_search *search, const fc_part *part) {
    const rise_search *rise = (const rise_search *)search;
    if (part->index == rise->own) return true;
    fc_facet facet = fc_view_facet(rise->view, part);
    bool rises = false;
    FC_EACH_AXIS(i) {
        float height = fc_dot(facet.corners[i], rise->normal) - rise->top;
        float run = fc_length(fc_sub(facet.corners[i], rise->spot));
        rises |= height > rise->view->rounding + LEAST_RISE * run;
    }
    if (!rises) return true;
    fc_vec closest = fc_facet_closest(rise->view, &facet, rise->spot);
    return fc_length(fc_sub(closest, rise->spot)) > rise->tolerance;
}

#if FC_DIM == 3
/* An edge is touched along its length if it drops by less than this share of the facet's own slope
 * from the normal. */
#define LEVEL_EDGE 0.05f

/* How far the spot moves toward the middle of the stretch that the body faces. At the very foot of
 * a pillar the floor would make a ghost of the whole edge. */
#define OFF_THE_END 0.1f

/* Where along the edge from `top` to `next` to look, if that edge lies across the normal. */
static fc_vec spot_on_edge(fc_vec top, fc_vec next, const fc_facet *facet, const fc_body *body,
                           fc_vec point, fc_vec normal) {
    fc_vec along = fc_sub(next, top);
    float length = fc_length(along), slope = fc_length(fc_cross(facet->normal, normal));
    if (!fc_normalize(&along) || -fc_dot(along, normal) > LEVEL_EDGE * slope + LEAST_RISE)
        return top;
    float start = fc_dot(along, top);
    float from = fc_clampf(bottom_of(body, along) - start, 0, length);
    float to = fc_clampf(-bottom_of(body, fc_negate(along)) - start, 0, length);
    float at = fc_clampf(fc_dot(along, point) - start, from, to);
    return fc_add_scaled(top, along, at + OFF_THE_END * ((from + to) / 2 - at));
}

/* The ground has no underside, and its outer walls stop only what comes from outside. */
static bool leads_through_ground(const fc_view *view, const fc_facet *facet, const fc_body *body,
                                 fc_vec normal) {
    fc_vec inner = fc_inner_point(body);
    return normal.y < -LEAST_RISE || fc_facet_buries(view, facet, inner) ||
           (normal.y < LEAST_RISE && fc_within_footprint(view, inner));
}

/* The outer wall that a body beside a heightfield is least far into, if that beats `exit`. */
static fc_plane nearest_wall(const fc_view *view, const fc_body *body, fc_plane exit) {
    float least = exit.offset - bottom_of(body, exit.normal);
    for (int side = 0; side < 4; side++) {
        int axis = side & 2;
        double end = side & 1 ? (double)view->shape->bounds.max.raw[axis] * view->scale : 0;
        fc_plane wall = {FC_VEC_ZERO, 0};
        wall.normal.raw[axis] = side & 1 ? 1 : -1;
        wall.offset = wall.normal.raw[axis] * (float)(end - view->focus.at[axis]);
        float overlap = wall.offset - bottom_of(body, wall.normal);
        if (overlap < least) exit = wall;
        least = fc_minf(least, overlap);
    }
    return exit;
}
#else
static bool leads_into_tile(const fc_parts *map, uint32_t index, fc_vec normal) {
    int32_t row = (int32_t)(index / map->columns), column = (int32_t)(index % map->columns);
    int32_t right = (normal.x > LEAST_RISE) - (normal.x < -LEAST_RISE);
    int32_t up = (normal.y > LEAST_RISE) - (normal.y < -LEAST_RISE);
    return (right && fc_tile_is_solid(map, row, column + right)) ||
           (up && fc_tile_is_solid(map, row + up, column)) ||
           fc_tile_is_solid(map, row + up, column + right);
}

/* Upward comes first, and so wins a tie. */
static fc_plane nearest_open_face(const fc_view *view, const fc_facet *tile, const fc_body *body) {
    static const int8_t steps[4][2] = {{0, 1}, {1, 0}, {-1, 0}, {0, -1}};
    const fc_parts *map = view->shape->parts;
    float side = map->spacing[0] * view->scale, least = INFINITY;
    fc_plane exit = {{{0, 1}}, 0};
    for (int i = 0; i < 4; i++) {
        fc_vec normal = {{steps[i][0], steps[i][1]}};
        float own = fc_facet_top(view, tile, normal), bottom = bottom_of(body, normal),
              offset = own;
        int32_t row = (int32_t)(tile->index / map->columns);
        int32_t column = (int32_t)(tile->index % map->columns);
        for (int32_t run = 1; offset - bottom < least; run++) {
            if (fc_tile_is_solid(map, row + run * steps[i][1], column + run * steps[i][0])) {
                offset = own + (float)run * side;
            } else {
                exit = (fc_plane){normal, offset};
                least = offset - bottom;
                break;
            }
        }
    }
    return exit;
}
#endif

bool fc_is_ghost_normal(const fc_view *view, const fc_facet *facet, const fc_body *body,
                        fc_vec point, fc_vec normal) {
#if FC_DIM == 2
    if (fc_view_has_tiles(view)) return leads_into_tile(view->shape->parts, facet->index, normal);
#endif
    float cosine = fc_dot(normal, facet->normal);
    if ((fc_view_has_ground(view) ? cosine : fabsf(cosine)) >= 1 - LEAST_RISE * LEAST_RISE)
        return false;
    int top = 0;
    float heights[FC_DIM];
    FC_EACH_AXIS(i) {
        heights[i] = fc_dot(facet->corners[i], normal);
        if (heights[i] > heights[top]) top = i;
    }
    fc_vec spot = facet->corners[top];
#if FC_DIM == 3
    if (fc_view_has_ground(view) && leads_through_ground(view, facet, body, normal)) return true;
    int next = heights[(top + 1) % 3] > heights[(top + 2) % 3] ? (top + 1) % 3 : (top + 2) % 3;
    spot = spot_on_edge(spot, facet->corners[next], facet, body, point, normal);
#else
    (void)point;
#endif
    /* A corner out of view is not what was touched: the normal is the face's, but for noise. */
    if (!fc_view_has_ground(view) &&
        fc_length(spot) > FC_CUT_RADII * view->radius * (1 - LEAST_RISE))
        return true;
    float tolerance = fc_seam_tolerance(view, body);
    fc_box around = fc_box_make(fc_sub(spot, fc_fill(tolerance)), fc_add(spot, fc_fill(tolerance)));
    rise_search rise = {{.box = fc_view_search_box(view, &around), .visit = stays_below},
                        view,
                        facet->index,
                        spot,
                        normal,
                        heights[top],
                        tolerance};
    return !fc_search_parts(view->shape, &rise.search);
}

fc_plane fc_exit_plane(const fc_view *view, const fc_facet *facet, const fc_body *body) {
    fc_plane front = {facet->normal, fc_dot(facet->normal, facet->corners[0])};
#if FC_DIM == 3
    if (fc_view_has_ground(view)) {
        return fc_within_footprint(view, fc_inner_point(body)) ? front
                                                               : nearest_wall(view, body, front);
    }
#else
    if (fc_view_has_tiles(view)) return nearest_open_face(view, facet, body);
#endif
    fc_plane back = {fc_negate(front.normal), -front.offset};
    bool in_front =
        front.offset - bottom_of(body, front.normal) <= back.offset - bottom_of(body, back.normal);
    return in_front ? front : back;
}

fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal) {
    if (!fc_is_level(view->shape)) return normal;
    fc_facet facet = fc_view_facet(view, part);
    if (!fc_is_ghost_normal(view, &facet, body, point, normal)) return normal;
    return fc_exit_plane(view, &facet, body).normal;
}
