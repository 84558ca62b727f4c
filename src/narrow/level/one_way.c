#include "narrow/level/one_way.h"

#include "narrow/convex.h"
#include "shapes/level/sided_piece.h"

/* The lip, as a share of the thickness of what rests on the part. */
#define LIP 0.05f

/* A hull with more faces is as good as round. */
#define MOST_FACES 32u

static float thickness_of(const fc_body *body) {
    fc_vec half = fc_aabb_half(&body->shape->bounds);
    float least = INFINITY;
    FC_EACH_AXIS(k) least = fc_minf(least, half.raw[k]);
    return 2 * least * body->scale;
}

float fc_one_way_lip(const fc_body *a, const fc_body *b) {
    float thickness = thickness_of(fc_is_one_way(a->shape) ? b : a);
    return fc_maxf(LIP * fc_minf(thickness, fc_minf(a->size, b->size)),
                   fc_tolerance(a->size, b->size));
}

float fc_top_along(const fc_body *body, fc_vec direction) {
    const fc_hull *hull = body->shape->hull;
    float top = fc_dot(body->position, direction);
    if (body->shape->type > FC_HULL)
        return top + fc_dot(fc_convex_support(body, direction), direction);
    fc_vec own = fc_unrotate(body->rotation, direction);
    if (hull) return top + body->scale * fc_dot(hull->vertices[fc_hull_support(hull, own)], own);
    FC_EACH_AXIS(k) top += fabsf(own.raw[k]) * body->half.raw[k];
    return top + body->radius;
}

static fc_sinking sinking_into(const fc_body *part, const fc_body *other) {
    const fc_shape *shape = part->shape;
    if (!fc_is_one_way(shape)) return (fc_sinking){-INFINITY, FC_VEC_ZERO};
    fc_vec side = fc_solid_side(part);
    fc_sinking least = {fc_top_along(part, side) + fc_top_along(other, fc_negate(side)), side};
    uint32_t count = fc_face_count(shape->type, shape->hull);
    for (uint32_t i = 0; i < count && count <= MOST_FACES; i++) {
        fc_vec normal = fc_face_normal(shape->hull, i);
        float cosine = fc_dot(normal, shape->one_way);
        if (cosine <= FC_LEAST_FACING || fc_length2(fc_sub(normal, shape->one_way)) == 0) continue;
        normal = fc_rotate(part->rotation, normal);
        float depth = fc_top_along(part, normal) + fc_top_along(other, fc_negate(normal));
        if (depth < least.depth) least = (fc_sinking){depth, normal};
    }
    return least;
}

fc_sinking fc_sinking_of(const fc_body *a, const fc_body *b) {
    fc_sinking into_a = sinking_into(a, b), into_b = sinking_into(b, a);
    into_b.normal = fc_negate(into_b.normal);
    return into_a.depth >= into_b.depth ? into_a : into_b;
}

static bool faces(const fc_body *body, fc_vec normal, bool was_above) {
    return fc_is_on_solid_side(body, normal) ||
           (was_above && fc_dot(fc_solid_side(body), normal) > FC_LEAST_FACING);
}

bool fc_meet_on_solid_sides(const fc_body *a, const fc_body *b, fc_vec normal, bool was_above) {
    return faces(a, normal, was_above) && faces(b, fc_negate(normal), was_above);
}

typedef struct passage_search {
    fc_part_search search;
    const fc_first_touch *touch;
    float lip;
} passage_search;

/* Stops at a one-way part that holds the point, and that the body is in. */
static bool seek_passage(fc_part_search *search, const fc_part *part) {
    static const fc_shape POINT = {.type = FC_SPHERE};
    const passage_search *of = (const passage_search *)search;
    fc_piece piece;
    const fc_body *other = fc_sided_part(&piece, of->touch->view, part);
    if (!fc_is_one_way(other->shape)) return true;
    fc_body point = fc_body_make(&POINT, of->touch->point, FC_ROT_IDENTITY, 1);
    fc_separation found;
    fc_vec axis = FC_VEC_ZERO;
    return !fc_separate_convex(&found, other, of->touch->body, 0, of->lip / 4, &axis) ||
           found.distance > -of->lip / 2 ||
           !fc_separate_convex(&found, other, &point, of->lip, of->lip / 4, &axis);
}

static bool meets_top(const fc_first_touch *touch, fc_vec *normal, float lip) {
    const fc_body *piece = touch->piece, *body = touch->body;
    if (fc_meet_on_solid_sides(piece, body, *normal, false)) return true;
    if (fc_meet_on_solid_sides(piece, body, *normal, true) &&
        fc_sinking_of(piece, touch->from).depth <= lip)
        return true;
    fc_sinking sinking = fc_sinking_of(piece, body);
    float closing = -fc_dot(touch->travel, sinking.normal);
    if (sinking.depth > lip || closing <= FC_LEAST_FACING * fc_length(touch->travel)) return false;
    *normal = sinking.normal;
    return true;
}

bool fc_one_way_stops(const fc_first_touch *touch, fc_vec *normal) {
    const fc_body *piece = touch->piece, *body = touch->body;
    float lip = fc_one_way_lip(piece, body);
    if (!meets_top(touch, normal, lip)) return false;
    if (!touch->view || !fc_is_one_way(piece->shape) ||
        (!piece->shape->is_fragment && fc_sinking_of(piece, body).depth <= lip))
        return true;
    fc_aabb box = fc_aabb_around(touch->point, fc_fill(lip));
    passage_search of = {
        {.box = fc_view_search_box(touch->view, &box), .visit = seek_passage}, touch, lip};
    return fc_search_parts(touch->view->shape, &of.search);
}
