/* What a move reports that it ran into. */
#include "character/move.h"

/* To a point this many sizes away, a face within a degree or so of facing it is all equally near.
 */
#define FAR_SIZES 50.0

/* The core's point that is closest to `point`, which lies about along `normal` from it. */
static dvec closest_to(const fc_core *solid, dvec point, dvec normal, double tolerance) {
    fc_obstacle obstacle = {.kind = FC_OBSTACLE_SOLID, .solid = *solid};
    obstacle.solid.radius = 0;
    fc_figure probe;
    fc_point_figure(&probe, point);
    fc_gauge gauge = {.figure = &probe, .tolerance = tolerance, .point = point};
    fc_obstacle_gap(&obstacle, &gauge, &(fc_bound){normal, 0}, DVEC_ZERO, INFINITY);
    return gauge.point;
}

/* Where faces or edges lie against each other, GJK's point is any of theirs, and a push there would
 * spin the body. This is the one nearest to the body's middle. */
static dvec point_to_push(const fc_moving *m, const fc_touch *touch) {
    const fc_surroundings *s = &m->around;
    if (touch->obstacle >= s->work->obstacles.count) return touch->point;
    const fc_obstacle *other = s->work->obstacles.items + touch->obstacle;
    if (other->kind != FC_OBSTACLE_SOLID || other->body != touch->body ||
        other->part != touch->part)
        return touch->point;

    fc_gauge own = fc_surroundings_gauge(s, other);
    fc_vec center = fc_aabb_center(s->search->scene->bounds + touch->body);
    dvec middle = dvec_sub(dvec_from(center), dvec_from(s->body->position));
    dvec far = dvec_scale(touch->normal, FAR_SIZES * s->body->size);
    dvec point = dvec_sub(dvec_sub(middle, m->at), far);
    point = dvec_add(
        m->at, closest_to(&own.figure->core, point, dvec_negate(touch->normal), own.tolerance));
    point = closest_to(&other->solid, dvec_add(point, far), touch->normal, own.tolerance);
    return dvec_add(touch->point, dvec_without(dvec_sub(point, touch->point), touch->normal));
}

void fc_record_hit(fc_moving *m, const fc_touch *touch, bool is_ground) {
    fc_surroundings *s = &m->around;
    if (!is_ground) m->flags |= fc_is_ceiling(m, touch->normal) ? FC_HIT_CEILING : FC_HIT_WALL;

    fc_queries *q = s->search->queries;
    fc_vec normal = dvec_round(touch->normal);
    for (uint32_t i = m->first_hit; i < q->hits.count; i++) {
        const fc_hit *seen = q->hits.items + i;
        if (seen->body == touch->body &&
            fc_length2(fc_sub(fc_vec_load(seen->normal), normal)) < FC_PARALLEL)
            return;
    }
    bool may_push =
        m->rules->mass > 0 && !(s->search->scene->columns.flags[touch->body] & FC_STATIC);
    dvec point =
        dvec_add(dvec_from(s->body->position), may_push ? point_to_push(m, touch) : touch->point);
    if (!FC_PUSH(q->hits, fc_hit_make(touch->body, touch->part, 0, dvec_round(point), normal)))
        s->status = FC_OUT_OF_MEMORY;
}
