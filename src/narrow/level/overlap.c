/* Whether two bodies overlap, for a sensor: a search that stops at the first part that does. */
#include "narrow/level/concave.h"
#include "shapes/level/facet.h"

/* A gap of this share of the tolerance is a touch, so that exact ones survive rounding. */
#define TOUCH_SHARE 0.025f

typedef struct overlap_search {
    fc_part_search search;
    fc_view view;
    fc_body other; /* in the view */
    float touch;
    uint32_t own_part, other_part;
} overlap_search;

static bool overlap_within(const fc_body *a, const fc_body *b, float touch, uint32_t *part_a,
                           uint32_t *part_b);

/* NOLINTBEGIN(misc-no-recursion): a piece is convex, so this goes two deep at most */
static bool try_part(fc_part_search *search, const fc_part *part) {
    overlap_search *of = (overlap_search *)search;
    fc_piece piece;
    uint32_t whole;
    of->own_part = part->index;
    return !overlap_within(fc_piece_of_part(&piece, &of->view, part), &of->other, of->touch, &whole,
                           &of->other_part);
}

static bool overlap_within(const fc_body *a, const fc_body *b, float touch, uint32_t *part_a,
                           uint32_t *part_b) {
    if (fc_is_convex(a->shape) && fc_is_convex(b->shape)) {
        fc_separation found;
        fc_vec axis = FC_VEC_ZERO;
        *part_a = *part_b = 0;
        return fc_separate_convex(&found, a, b, touch, touch, &axis);
    }
    bool splits_b = fc_is_convex(a->shape) || fc_is_level(b->shape);
    const fc_body *concave = splits_b ? b : a, *other = splits_b ? a : b;
    overlap_search of = {.search.visit = try_part, .touch = touch};
    of.view = fc_view_make(concave, other->position,
                           fc_maxf(other->shape->reach * other->scale, FC_MIN_SIZE));
    of.other = fc_view_body(&of.view, other);
    fc_aabb box = fc_body_bounds(&of.other, touch);
    of.search.box = fc_view_search_box(&of.view, &box);
    if (fc_search_parts(concave->shape, &of.search)) return false;
    *(splits_b ? part_b : part_a) = of.own_part;
    *(splits_b ? part_a : part_b) = of.other_part;
    return true;
}
/* NOLINTEND(misc-no-recursion) */

bool fc_concave_overlap(const fc_body *a, const fc_body *b, uint32_t *part_a, uint32_t *part_b) {
    if (fc_is_level(a->shape) && fc_is_level(b->shape)) return false;
    float touch = TOUCH_SHARE * FC_TOLERANCE_OF_SMALLER * fc_minf(a->size, b->size);
    return overlap_within(a, b, touch, part_a, part_b);
}
