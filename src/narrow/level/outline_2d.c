#include "narrow/level/outline.h"

/* The search for the nearest point starts this many tolerances wide, and grows by this factor. The
 * rounds are enough to grow from the least tolerance past any distance. */
#define FIRST_REACH 256.0f
#define GROWTH 4.0f
#define MAX_ROUNDS 48

/* Normals that are within this many radians differ by rounding. */
#define NORMAL_ROUNDING 4e-5f

/* A cast may end this many tolerances inside what it slides on. */
#define CAST_DEPTH 4.0f

static void search_about(const fc_shape *shape, const fc_view *view, fc_part_search *search,
                         fc_vec point, float reach) {
    fc_aabb box = fc_aabb_around(point, fc_fill(reach));
    search->box = fc_view_search_box(view, &box);
    fc_search_parts(shape, search);
}

typedef struct holder_search {
    fc_part_search search;
    const fc_shape *shape;
    dvec point; /* in the shape's own frame, like the slack */
    float slack;
    fc_part *part;
    bool found;
} holder_search;

static bool child_holds(const fc_child *child, fc_vec offset, float slack) {
    fc_vec point = fc_unrotate(child->rotation, offset), half = child->shape->half;
    if (child->shape->type == FC_BOX)
        return fabsf(point.x) <= half.x + slack && fabsf(point.y) <= half.y + slack;
    const fc_hull *hull = child->shape->hull;
    if (!hull || hull->face_count < 3) return false;
    for (const fc_plane *plane = hull->planes; plane < hull->planes + hull->face_count; plane++) {
        if (fc_dot(plane->normal, point) > plane->offset + slack) return false;
    }
    return true;
}

static bool try_holder(fc_part_search *search, const fc_part *part) {
    holder_search *of = (holder_search *)search;
    const fc_child *child = fc_child_of(of->shape, part);
    if (part->tile_piece && child->shape->has_one_way) return true;
    /* The search itself has tested a full tile. */
    of->found = !child ||
                child_holds(child, dvec_round(dvec_sub(of->point, fc_child_position(child, part))),
                            of->slack);
    if (of->found) *of->part = *part;
    return !of->found;
}

bool fc_region_holds(fc_part *part, const fc_view *view, fc_vec point) {
    holder_search of = {.search.visit = try_holder,
                        .shape = view->shape,
                        .point =
                            dvec_scale(dvec_add(view->focus, dvec_from(point)), 1.0 / view->scale),
                        .slack = view->rounding / view->scale,
                        .part = part};
    search_about(view->shape, view, &of.search, point, 0);
    return of.found;
}

/* A search of the outline's facets about a point. */
typedef struct facet_search {
    fc_part_search search;
    const fc_view *view;
    fc_vec point, normal;
    float tolerance;

    float room, distance;
    fc_outline_spot spot;

    bool is_met, rises, is_face;

    const fc_level_pair *pair;
    float excess, cosine;
} facet_search;

/* The facet, and its closest point. Returns the distance to that. */
static float place(fc_facet *facet, fc_vec *closest, const facet_search *of, const fc_part *part) {
    fc_view view = *of->view;
    view.shape = view.shape->parts->outline;
    *facet = fc_view_flat_facet(&view, part);
    *closest = fc_facet_closest(&view, facet, of->point);
    return fc_length(fc_sub(*closest, of->point));
}

static bool try_nearest(fc_part_search *search, const fc_part *part) {
    facet_search *of = (facet_search *)search;
    fc_facet facet;
    fc_outline_spot spot = {.part = part->index};
    float distance = place(&facet, &spot.point, of, part);
    if (distance >= of->distance) return true;
    spot.normal = facet.normal;
    spot.is_corner = fc_facet_inset(&facet, of->point) < -of->tolerance;
    if (spot.is_corner) {
        spot.normal = fc_scale(fc_sub(spot.point, of->point), 1 / distance);
        if (fc_dot(spot.normal, facet.normal) < 0 && of->room == 0)
            spot.normal = fc_negate(spot.normal);
    }
    if (of->room > 0) {
        fc_part holder;
        if (fc_dot(facet.normal, fc_sub(of->point, spot.point)) > of->tolerance ||
            fc_region_holds(&holder, of->view, fc_add_scaled(spot.point, spot.normal, of->room)))
            return true;
    }
    of->distance = distance;
    of->spot = spot;
    return true;
}

bool fc_nearest_on_outline(fc_outline_spot *spot, const fc_view *view, fc_vec point, float room,
                           float tolerance) {
    facet_search of = {.search.visit = try_nearest,
                       .view = view,
                       .point = point,
                       .tolerance = tolerance,
                       .room = room,
                       .distance = INFINITY};
    float reach = FIRST_REACH * tolerance;
    float farthest = (float)dvec_length(dvec_add(view->focus, dvec_from(point))) +
                     view->shape->reach * view->scale;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        search_about(view->shape->parts->outline, view, &of.search, point, reach);
        if (of.distance <= reach || reach > farthest) break;
        reach = fc_minf(GROWTH * reach, of.distance);
    }
    *spot = of.spot;
    return of.distance < INFINITY;
}

static bool judge_normal(fc_part_search *search, const fc_part *part) {
    facet_search *of = (facet_search *)search;
    fc_facet facet;
    fc_vec closest;
    if (place(&facet, &closest, of, part) > of->tolerance) return true;
    of->is_met = true;
    of->is_face = fc_length2(fc_sub(facet.normal, of->normal)) <= NORMAL_ROUNDING * NORMAL_ROUNDING;
    FC_EACH_AXIS(i) {
        fc_vec run = fc_sub(facet.corners[i], closest);
        float length = fc_length(run);
        of->rises |= length > of->tolerance &&
                     fc_dot(run, of->normal) > NORMAL_ROUNDING * length + of->view->rounding;
    }
    return !of->is_face;
}

bool fc_is_outline_normal(const fc_view *view, fc_vec point, fc_vec normal, float tolerance) {
    facet_search of = {.search.visit = judge_normal,
                       .view = view,
                       .point = point,
                       .normal = normal,
                       .tolerance = tolerance};
    search_about(view->shape->parts->outline, view, &of.search, point, tolerance);
    return of.is_face || (of.is_met && !of.rises);
}

/* Prefers a face that the body is outside of, and of those the nearest to the seam's normal. */
static bool try_face(fc_part_search *search, const fc_part *part) {
    facet_search *of = (facet_search *)search;
    fc_facet facet;
    fc_vec closest;
    if (place(&facet, &closest, of, part) > of->distance) return true;
    if (fc_dot(facet.normal, fc_sub(of->pair->inner, closest)) < 0) fc_turn_over(&facet);
    float depth = fc_depth_below(of->pair, fc_plane_through(closest, facet.normal));
    float excess = fc_maxf(depth - of->distance, 0), cosine = fc_dot(facet.normal, of->normal);
    if (excess < of->excess || (excess == of->excess && cosine > of->cosine)) {
        of->excess = excess;
        of->cosine = cosine;
        of->spot.normal = facet.normal;
    }
    return true;
}

fc_vec fc_correct_region_normal(const fc_level_pair *pair, fc_vec point, fc_vec normal) {
    const fc_view *view = &pair->view;
    float slack = CAST_DEPTH * pair->tolerance;
    if (fc_is_outline_normal(view, point, normal, slack)) return normal;
    fc_outline_spot nearest;
    if (!fc_nearest_on_outline(&nearest, view, point, 0, pair->tolerance)) return normal;
    facet_search of = {.search.visit = try_face,
                       .view = view,
                       .point = point,
                       .normal = normal,
                       .distance = fc_length(fc_sub(nearest.point, point)) + slack,
                       .spot.normal = normal,
                       .pair = pair,
                       .excess = INFINITY};
    search_about(view->shape->parts->outline, view, &of.search, point, of.distance);
    return of.spot.normal;
}
