/* The distance to a shape made of parts: searches of a box that grows until it holds the answer. */
#include "narrow/level/concave.h"
#include "shapes/level/facet.h"

#define GROWTH 4.0f

/* Enough to grow from the least size past any distance. */
#define MAX_ROUNDS 48

typedef struct nearest_search {
    fc_part_search search;
    fc_view view;
    fc_body other; /* in the view, like the points */
    float distance;
    fc_vec on_part, on_other;
} nearest_search;

/* NOLINTNEXTLINE(misc-no-recursion): a piece is convex, so this goes two deep at most */
static bool measure_part(fc_part_search *search, const fc_part *part) {
    nearest_search *nearest = (nearest_search *)search;
    const fc_view *view = &nearest->view;
    if (view->shape->type == FC_FACETS) {
        fc_facet facet = fc_view_facet(view, part);
        float reach = nearest->other.shape->reach * nearest->other.scale;
        if (fc_length(fc_facet_closest(view, &facet, FC_VEC_ZERO)) - reach > nearest->distance)
            return true;
    }
    fc_piece piece;
    fc_vec on_part = FC_VEC_ZERO, on_other = FC_VEC_ZERO;
    float distance = fc_concave_distance(fc_piece_of_part(&piece, view, part), &nearest->other,
                                         &on_part, &on_other);
    if (distance < nearest->distance) {
        nearest->distance = distance;
        nearest->on_part = on_part;
        nearest->on_other = on_other;
    }
    return distance > 0;
}

static float distance_to_parts(const fc_body *concave, const fc_body *other, fc_vec *on_concave,
                               fc_vec *on_other) {
    float reach = other->shape->reach * other->scale, within = other->size / GROWTH;
    float farthest = fc_length(fc_sub(concave->position, other->position)) +
                     concave->shape->reach * concave->scale;
    nearest_search nearest = {.search.visit = measure_part};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        nearest.view = fc_view_make(concave, other->position, reach + within);
        nearest.other = fc_view_body(&nearest.view, other);
        nearest.distance = INFINITY;
        fc_aabb box = fc_body_bounds(&nearest.other, within);
        nearest.search.box = fc_view_search_box(&nearest.view, &box);
        fc_search_parts(concave->shape, &nearest.search);
        if (nearest.distance <= within || within > farthest + reach) break;
        within = fc_minf(GROWTH * within, nearest.distance * (1 + FC_TOLERANCE_OF_SMALLER));
    }
    if (nearest.distance < INFINITY) {
        *on_concave = fc_view_to_world(&nearest.view, nearest.on_part);
        *on_other = fc_view_to_world(&nearest.view, nearest.on_other);
    }
    return nearest.distance;
}

float fc_concave_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b) {
    bool splits_b = fc_is_convex(a->shape) || fc_is_level(b->shape);
    if (!splits_b) return distance_to_parts(a, b, point_a, point_b);
    if (fc_is_convex(b->shape)) return fc_convex_distance(a, b, point_a, point_b);
    return distance_to_parts(b, a, point_b, point_a); /* NOLINT: swapped on purpose */
}
