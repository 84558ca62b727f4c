/* Casts in which a shape is made of parts. */
#include "query/cast.h"

#include <float.h>

#include "narrow/level/one_way.h"
#include "narrow/level/seams.h"
#include "shapes/level/sided_piece.h"

/* A graze may go twice the slop deep, which at this share of half a size is half the tolerance. */
#define SLOP_SHARE (0.5f * FC_TOLERANCE_OF_SMALLER)

/* A view is as coarse as it is wide. The hit of a cast longer than this many sizes is found again
 * in a view of its own, by a cast that starts and ends REDO_SIZES away from it. */
#define LONG_CAST_SIZES 32
#define REDO_SIZES 2

/* A ball of this share of the lesser of its radius and half height fits in any cone. The worst
 * case, where the two are equal, leaves room for 0.618. */
#define CONE_THICKNESS 0.6f

static float shape_thickness(const fc_shape *shape) {
    if (shape->type == FC_HULL) {
        const fc_hull *hull = shape->hull;
        fc_vec inside = hull->center;
        float least = hull->face_count > 2 ? INFINITY : 0;
        for (uint32_t i = 0; i < hull->face_count; i++)
            least = fc_minf(least, hull->planes[i].offset - fc_dot(hull->planes[i].normal, inside));
        return fc_maxf(least, 0);
    }
    float least = INFINITY;
    FC_EACH_AXIS(k) least = fc_minf(least, shape->half.raw[k]);
    return (shape->type == FC_CONE ? CONE_THICKNESS * least : least) + shape->radius;
}

float fc_inner_radius(const fc_body *body) {
    const fc_shape *shape = body->shape;
    if (fc_is_level(shape)) return 0;
    if (fc_is_convex(shape)) return shape_thickness(shape) * body->scale;
    float least = INFINITY;
    for (uint32_t i = 0; i < shape->parts->count; i++)
        least = fc_minf(least, shape_thickness(shape->parts->children[i].shape));
    return least * body->scale;
}

float fc_cast_slop(float thickness, const fc_body *other) {
    float rounding = FLT_EPSILON * other->size;
    return fc_minf(SLOP_SHARE * fc_minf(thickness, other->size / 2) + rounding,
                   FC_MOST_SLOP * thickness);
}

/* A body that starts in a one-way piece is passing through, unless it has only sunk into its top.
 */
static bool stops_at_start(const fc_cast *cast, const fc_first_touch *touch, fc_vec normal) {
    const fc_body *piece = touch->piece;
    return dvec_dot(dvec_from(normal), cast->translation) < 0 &&
           fc_meet_on_solid_sides(piece, touch->from, normal, false) &&
           (cast->start >= FC_MAY_LEAVE ||
            fc_sinking_of(piece, touch->from).depth <= fc_one_way_lip(piece, touch->from));
}

/* `view` is that of the shape that the piece is a part of, or null. */
FC_STEP bool is_solid_to(const fc_cast *cast, const fc_body *other, const fc_view *view,
                         fc_cast_hit *hit) {
    if (cast->start == FC_TOUCH_HITS && dvec_length2(cast->translation) == 0) return true;
    dvec start = dvec_add(dvec_from(cast->body->position), cast->shift);
    dvec end = dvec_add_scaled(start, cast->translation, hit->time);
    dvec origin = view ? DVEC_ZERO : end;
    fc_body piece = *other, from = *cast->body, body = from;
    piece.position = dvec_round(dvec_sub(dvec_from(other->position), origin));
    from.position = dvec_round(dvec_sub(start, origin));
    body.position = dvec_round(dvec_sub(end, origin));
    fc_first_touch touch = {&piece,
                            view,
                            &from,
                            &body,
                            dvec_round(cast->translation),
                            dvec_round(dvec_sub(hit->point, origin))};
    return hit->at_start ? stops_at_start(cast, &touch, hit->normal)
                         : fc_one_way_stops(&touch, &hit->normal);
}

FC_INLINE bool cast_piece(fc_cast_hit *hit, const fc_cast *cast, const fc_body *piece,
                          const fc_view *view, float limit) {
    bool has_side = cast->body->shape->has_one_way || piece->shape->has_one_way;
    return fc_cast_convex(hit, cast, piece, limit) &&
           (!has_side || is_solid_to(cast, piece, view, hit));
}

/* A convex body's cast through the parts of another, in a view of that one. */
typedef struct part_cast {
    fc_part_search search;
    fc_view view;
    fc_cast cast;
    bool found;
    fc_cast_hit hit;
} part_cast;

/* Gives a hit the level's own normal. False if that does not stop the body after all. */
static bool correct_hit(const part_cast *p, const fc_part *part, fc_cast_hit *hit) {
    const fc_cast *cast = &p->cast;
    fc_body moved = *cast->body;
    moved.position = dvec_round(dvec_add_scaled(cast->shift, cast->translation, hit->time));
    fc_vec normal = fc_correct_normal(&p->view, part, &moved, dvec_round(hit->point), hit->normal);
    if (fc_length2(fc_sub(normal, hit->normal)) == 0) return true;
    hit->normal = normal;
    double closing = -dvec_dot(dvec_from(normal), cast->translation);
    return closing > cast->slop || closing > fc_parallel_closing(cast);
}

static bool visit_part(fc_part_search *search, const fc_part *part) {
    part_cast *p = (part_cast *)search;
    fc_piece piece;
    fc_cast_hit hit = {.part = part->index};
    if (!cast_piece(&hit, &p->cast, fc_sided_part(&piece, &p->view, part), &p->view, search->end))
        return true;
    bool is_final = hit.at_start && p->cast.start < FC_MAY_LEAVE;
    if (!is_final) {
        if (p->found && (float)hit.time == search->end && hit.part > p->hit.part) return true;
        if (!correct_hit(p, part, &hit)) return true;
    }
    p->hit = hit;
    p->found = true;
    search->end = (float)hit.time;
    return !is_final;
}

static bool cast_in_view(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit) {
    dvec start = dvec_add(dvec_from(cast->body->position), cast->shift);
    fc_body placed = *cast->body;
    placed.position = dvec_round(start);
    dmat turn = dmat_from(other->rotation);
    part_cast p = {.search = {.end = limit, .visit = visit_part}, .cast = *cast};
    p.cast.shift = dmat_unapply(&turn, dvec_sub(start, dvec_from(placed.position)));
    p.cast.translation = dmat_unapply(&turn, cast->translation);
    float shift = (float)dvec_length(p.cast.shift);
    /* The view must not depend on the limit, which depends on the order of the bodies. */
    float across = fc_length(fc_sub(other->position, placed.position)) + 2 * other->size;
    float travel = fc_minf((float)dvec_length(cast->translation), across);
    p.view = fc_view_make(other, placed.position, shift + travel + 2 * placed.size);
    if (p.view.rounding > cast->slop) {
        float most = FC_MOST_SLOP * fc_inner_radius(&placed);
        p.cast.slop = fc_maxf(cast->slop, fc_minf(p.view.rounding, most));
    }
    fc_body body = fc_view_body(&p.view, &placed);
    p.cast.body = &body;

    fc_aabb box = fc_body_bounds(&body, shift + SLOP_SHARE * body.size);
    p.search.box = fc_view_search_box(&p.view, &box);
    p.search.travel = dvec_round(dvec_scale(p.cast.translation, 1.0 / other->scale));
    fc_search_parts(other->shape, &p.search);
    if (!p.found) return false;
    *hit = p.hit;
    hit->point = dvec_add(dvec_from(placed.position), dmat_apply(&turn, p.hit.point));
    hit->normal = dvec_round(dmat_apply(&turn, dvec_from(p.hit.normal)));
    return true;
}

static bool cast_one(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit) {
    *hit = (fc_cast_hit){0};
    if (fc_is_convex(other->shape)) return cast_piece(hit, cast, other, NULL, limit);
    double sizes = dvec_length(cast->translation) / cast->body->size;
    if (sizes <= LONG_CAST_SIZES) return cast_in_view(hit, cast, other, limit);
    if (!cast_in_view(hit, cast, other, fc_minf(1, limit + (float)(REDO_SIZES / sizes))))
        return false;
    if (hit->at_start) return true;

    double from = hit->time > REDO_SIZES / sizes ? hit->time - REDO_SIZES / sizes : 0;
    double length = 2 * REDO_SIZES / sizes;
    fc_cast last = {cast->body, dvec_add_scaled(cast->shift, cast->translation, from),
                    dvec_scale(cast->translation, length), cast->slop,
                    cast->start == FC_MAY_SINK ? FC_MAY_SINK : FC_MAY_LEAVE};
    fc_cast_hit exact;
    if (cast_in_view(&exact, &last, other, 1) && !exact.at_start) {
        *hit = exact;
        hit->time = from + length * exact.time;
    }
    return (float)hit->time <= limit;
}

/* Children are placed about the origin, where float32 loses nothing of their positions. */
static bool cast_children(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other,
                          float limit) {
    if (fc_is_convex(cast->body->shape)) return cast_one(hit, cast, other, limit);
    fc_body compound = *cast->body;
    fc_piece child;
    compound.position = FC_VEC_ZERO;
    fc_cast each = *cast;

    each.shift = dvec_add(cast->shift, dvec_from(cast->body->position));
    bool found = false;
    for (uint32_t i = 0; i < compound.shape->parts->count; i++) {
        each.body = fc_sided_child(&child, &compound, i);
        fc_cast_hit next;
        if (!cast_one(&next, &each, other, limit)) continue;
        bool is_final = next.at_start && cast->start < FC_MAY_LEAVE;
        if (found && !is_final && (float)next.time == limit && next.part >= hit->part) continue;
        *hit = next;
        hit->own_part = i;
        if (is_final) return true;
        limit = (float)next.time;
        found = true;
    }
    return found;
}

bool fc_cast_body(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit) {
    if (!fc_is_level(cast->body->shape)) return cast_children(hit, cast, other, limit);
    if (fc_is_level(other->shape)) return false;

    /* A moving level is hit by the other body, coming the opposite way. */
    fc_cast reverse = {other, dvec_negate(cast->shift), dvec_negate(cast->translation),
                       fc_cast_slop(fc_inner_radius(other), cast->body), cast->start};
    fc_cast_hit seen;
    if (!cast_children(&seen, &reverse, cast->body, limit)) return false;
    dvec moved = dvec_add_scaled(cast->shift, cast->translation, seen.time);
    *hit = (fc_cast_hit){
        seen.time,    dvec_add(seen.point, moved), fc_negate(seen.normal), seen.own_part, seen.part,
        seen.at_start};
    return true;
}
