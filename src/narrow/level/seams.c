#include "narrow/level/seams.h"

#include <float.h>

#include "narrow/convex.h"
#include "shapes/level/facet.h"

/* The surface must rise at least this steeply along a normal to make it a ghost: well above what
 * rounding does to a normal, and too little to feel. */
#define LEAST_RISE 0.0001f

/* A normal within 0.08 degrees of a face's is the face's. Float32 can tell little finer. */
#define FACE_COSINE 0.999999f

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

/* A search of the parts around the spot where one facet is touched. */
typedef struct spot_search {
    fc_part_search search;
    const fc_view *view;
    const fc_facet *own;
    const fc_body *body;
    fc_vec spot, normal;
    float top; /* of the facet, along the normal */
    float tolerance;
    fc_vec inner; /* of the body */
    fc_plane lid;
    float lid_overlap;
} spot_search;

/* True if `visit` stopped at some part on the way from the spot to spot + travel. */
static bool search_around(spot_search *around, fc_vec travel,
                          bool (*visit)(fc_part_search *, const fc_part *)) {
    fc_aabb box = fc_aabb_make(around->spot, around->spot);
    box = fc_aabb_grown(&box, around->tolerance);
    around->search = (fc_part_search){fc_view_search_box(around->view, &box),
                                      fc_scale(travel, 1 / around->view->scale), 1, visit};
    return !fc_search_parts(around->view->shape, &around->search);
}

/* Whether another facet holds a point and rises beyond the touched one. */
static bool rises_from(const spot_search *around, const fc_facet *facet, fc_vec point) {
    bool rises = false;
    FC_EACH_AXIS(i) {
        float height = fc_dot(facet->corners[i], around->normal) - around->top;
        float run = fc_length(fc_sub(facet->corners[i], point));
        rises |= height > around->view->rounding + LEAST_RISE * run;
    }
    return rises && facet->index != around->own->index &&
           fc_length(fc_sub(fc_facet_closest(around->view, facet, point), point)) <=
               around->tolerance;
}

static bool stop_at_rise(fc_part_search *search, const fc_part *part) {
    const spot_search *around = (const spot_search *)search;
    fc_facet facet = fc_view_facet(around->view, part);
    return !rises_from(around, &facet, around->spot);
}

static fc_plane flipped(fc_plane plane) {
    return (fc_plane){fc_negate(plane.normal), -plane.offset};
}

static float overlap_with(const fc_body *body, fc_plane plane) {
    return plane.offset - bottom_of(body, plane.normal);
}

/* A facet's plane, turned to the side that has more of the body. */
static fc_plane facing_plane(const fc_facet *facet, const fc_body *body) {
    fc_plane front = fc_plane_through(facet->corners[0], facet->normal);
    return overlap_with(body, front) <= overlap_with(body, flipped(front)) ? front : flipped(front);
}

/* A lid lies between the spot and the body's middle, with the whole of the touched facet behind it:
 * as a floor does for the side faces of the blocks that it is built from. */
static bool try_lid(fc_part_search *search, const fc_part *part) {
    spot_search *around = (spot_search *)search;
    fc_facet facet = fc_view_facet(around->view, part);
    fc_vec line = fc_sub(around->inner, around->spot);
    float height = fc_dot(facet.normal, fc_sub(facet.corners[0], around->spot));
    float climb = fc_dot(facet.normal, line);
    if (fabsf(climb) <= fabsf(height)) return true;
    fc_vec crossing = fc_add_scaled(around->spot, line, fc_maxf(height / climb, 0));
    /* At its very rim a lid hides only the side that it hangs over. */
    bool is_across = fabsf(fc_dot(facet.normal, around->own->normal)) < FACE_COSINE &&
                     fc_facet_inset(&facet, crossing) > around->tolerance;
    if (!is_across && !rises_from(around, &facet, crossing)) return true;
    fc_plane lid = facing_plane(&facet, around->body);
    float overlap = overlap_with(around->body, lid);
    /* The least, not the first: the order of a search depends on how the mesh was spelled. */
    if (overlap < around->lid_overlap &&
        fc_facet_top(around->view, around->own, lid.normal) <= lid.offset + around->tolerance) {
        around->lid = lid;
        around->lid_overlap = overlap;
    }
    return true;
}

static spot_search start_search(const fc_view *view, const fc_facet *facet, const fc_body *body,
                                fc_vec point, fc_vec normal) {
    return (spot_search){.view = view,
                         .own = facet,
                         .body = body,
                         .spot = point,
                         .normal = normal,
                         .top = fc_facet_top(view, facet, normal),
                         .tolerance = fc_seam_tolerance(view, body)};
}

static bool find_lid(spot_search *around) {
    if (around->view->shape->type != FC_FACETS) return false;
    around->spot = fc_facet_closest(around->view, around->own, around->spot);
    around->inner = fc_inner_point(around->body);
    around->lid_overlap = INFINITY;
    search_around(around, fc_sub(around->inner, around->spot), try_lid);
    return around->lid_overlap < INFINITY;
}

#if FC_DIM == 3
/* An edge is touched along its length if it drops by less than this share of the facet's own slope
 * from the normal. */
#define LEVEL_EDGE 0.05f

/* How far the spot moves toward the middle of the stretch that the body faces. At the very foot of
 * a pillar the floor would make a ghost of the whole edge. */
#define OFF_THE_END 0.1f

/* If the edge from the spot to `next` lies across the normal, moves the spot onto it, and squares
 * the normal to it: what is left of the tilt would make the edge's own continuation rise. */
static void move_onto_edge(spot_search *around, fc_vec next, fc_vec point) {
    fc_vec along = fc_sub(next, around->spot);
    float length = fc_length(along);
    float slope = fc_length(fc_cross(around->own->normal, around->normal));
    if (!fc_normalize(&along)) return;
    float drop = -fc_dot(along, around->normal), start = fc_dot(along, around->spot);
    if (drop > LEVEL_EDGE * slope + LEAST_RISE) return;
    float from = fc_clampf(bottom_of(around->body, along) - start, 0, length);
    float to = fc_clampf(-bottom_of(around->body, fc_negate(along)) - start, 0, length);
    float at = fc_clampf(fc_dot(along, point) - start, from, to);
    around->spot = fc_add_scaled(around->spot, along, at + OFF_THE_END * ((from + to) / 2 - at));
    around->normal = fc_add_scaled(around->normal, along, drop);
    around->top = fc_dot(around->normal, around->spot);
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
    float least = overlap_with(body, exit);
    for (int side = 0; side < 4; side++) {
        int axis = side & 2;
        double end = side & 1 ? (double)view->shape->bounds.max.raw[axis] * view->scale : 0;
        fc_plane wall = {FC_VEC_ZERO, 0};
        wall.normal.raw[axis] = side & 1 ? 1 : -1;
        wall.offset = wall.normal.raw[axis] * (float)(end - view->focus.at[axis]);
        float overlap = overlap_with(body, wall);
        if (overlap < least) exit = wall;
        least = fc_minf(least, overlap);
    }
    return exit;
}
#else
/* A normal with less than this across an axis is along it: a tile's own normals are exact. */
#define AXIS_ROUNDING (4 * FLT_EPSILON)

static bool leads_into_tile(const fc_parts *map, uint32_t index, fc_vec normal) {
    int32_t row = (int32_t)(index / map->columns), column = (int32_t)(index % map->columns);
    int32_t right = (normal.x > AXIS_ROUNDING) - (normal.x < -AXIS_ROUNDING);
    int32_t up = (normal.y > AXIS_ROUNDING) - (normal.y < -AXIS_ROUNDING);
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
        float own = fc_facet_top(view, tile, normal), bottom = bottom_of(body, normal);
        float offset = own;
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
    spot_search around = start_search(view, facet, body, point, normal);
    float cosine = fc_dot(normal, facet->normal);
    if ((fc_view_has_ground(view) ? cosine : fabsf(cosine)) >= FACE_COSINE)
        return find_lid(&around);
    int top = 0;
    float heights[FC_DIM];
    FC_EACH_AXIS(i) {
        heights[i] = fc_dot(facet->corners[i], normal);
        if (heights[i] > heights[top]) top = i;
    }
    around.spot = facet->corners[top];
#if FC_DIM == 3
    if (fc_view_has_ground(view) && leads_through_ground(view, facet, body, normal)) return true;
    int next = heights[(top + 1) % 3] > heights[(top + 2) % 3] ? (top + 1) % 3 : (top + 2) % 3;
    move_onto_edge(&around, facet->corners[next], point);
#endif
    /* A corner out of view is not what was touched: the normal is the face's, but for noise. */
    fc_vec offset = around.spot;
    if (fc_view_has_ground(view)) offset.y = 0; /* the ground is cut as seen from above */
    if (fc_length(offset) > FC_CUT_RADII * view->radius - around.tolerance) return true;
    return search_around(&around, FC_VEC_ZERO, stop_at_rise);
}

fc_plane fc_exit_plane(const fc_view *view, const fc_facet *facet, const fc_body *body,
                       fc_vec point, fc_vec normal) {
#if FC_DIM == 3
    if (fc_view_has_ground(view)) {
        fc_plane up = fc_plane_through(facet->corners[0], facet->normal);
        return fc_within_footprint(view, fc_inner_point(body)) ? up : nearest_wall(view, body, up);
    }
#else
    if (fc_view_has_tiles(view)) return nearest_open_face(view, facet, body);
#endif
    spot_search around = start_search(view, facet, body, point, normal);
    return find_lid(&around) ? around.lid : facing_plane(facet, body);
}

fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal) {
    if (!fc_is_level(view->shape)) return normal;
    fc_facet facet = fc_view_facet(view, part);
    if (!fc_is_ghost_normal(view, &facet, body, point, normal)) return normal;
    return fc_exit_plane(view, &facet, body, point, normal).normal;
}
