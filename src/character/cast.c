#include "character/cast.h"

#include "character/one_way.h"

/* A course longer than this many sizes is cast in legs, each twice the last: its cost then follows
 * the way to the first hit, and not its length. So many span the world for the smallest shape. */
#define FIRST_LEG_SIZES 2.0
#define MAX_LEGS 64

/* An intruder may come this near to an inner point, as a share of the thickness. */
#define INNER_CLEARANCE 0.5

/* Hits that lie within this many slops of each other are one, and the first found stands. */
#define SAME_HIT 1e-3

FC_INLINE dvec end_of(const fc_course *course) {
    return dvec_add_scaled(course->from, course->direction, course->length);
}

double fc_inner_gap(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at) {
    fc_figure inner;
    fc_point_figure(&inner, s->work->figures.items[obstacle->figure].inner);
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    gauge.figure = &inner;
    fc_bound bound = obstacle->bound;
    double gap = fc_obstacle_gap(obstacle, &gauge, &bound, at, INFINITY);
    return gap > 0 ? gap : 0;
}

/* Whatever else happens, the middle of the character does not pass through an intruder. */
static double cast_inner_point(const fc_surroundings *s, const fc_obstacle *obstacle,
                               const fc_course *course, fc_gauge *gauge, fc_bound *bound) {
    double gap = fc_inner_gap(s, obstacle, course->from);
    if (gap == 0) return INFINITY;
    double level = gap > 2 * s->slop ? gap - s->slop : gap / 2;
    if (level > INNER_CLEARANCE * s->thickness) level = INNER_CLEARANCE * s->thickness;
    fc_figure inner;
    fc_point_figure(&inner, s->work->figures.items[obstacle->figure].inner);
    fc_gauge own = {.figure = &inner, .tolerance = gauge->tolerance};
    *bound = fc_obstacle_bound(obstacle, &inner, obstacle->bound.normal);
    double distance = fc_obstacle_cast(obstacle, &own, bound, course, level);
    gauge->point = own.point;
    return distance;
}

/* Shortens the course to its hit on one obstacle, if it has one. */
FC_STEP void cast_obstacle(fc_surroundings *s, uint32_t index, fc_course *course, fc_touch *touch) {
    fc_obstacle *obstacle = s->work->obstacles.items + index;
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    fc_bound *bound = &obstacle->bound, inner_bound;
    double level = FC_HIT_GAP * s->slop, gap = fc_bound_gap(bound, course->from), distance;
    gauge.onward = dvec_scale(course->direction, course->length);
    if (gap < level) gap = fc_obstacle_gap(obstacle, &gauge, bound, course->from, level);
    if (gap < FC_INTRUDER_GAP * s->slop) {
        if (fc_is_one_way_obstacle(obstacle)) return;
        distance = cast_inner_point(s, obstacle, course, &gauge, bound = &inner_bound);
    } else {
        distance = fc_obstacle_cast(obstacle, &gauge, bound, course, level);
    }
    if (distance > course->length) return;
    if (fc_is_one_way_obstacle(obstacle) &&
        !fc_one_way_blocks(s, obstacle, dvec_add_scaled(course->from, course->direction, distance),
                           gauge.point))
        return;
    course->length = distance;
    s->last_hit = index;
    *touch = (fc_touch){obstacle->body, obstacle->part, index, gauge.point, bound->normal};
}

/* Shortens the course to its first hit among the obstacles that are gathered. */
static void cast_gathered(fc_surroundings *s, fc_course *course, fc_touch *touch) {
    fc_obstacle *obstacles = s->work->obstacles.items;
    uint32_t count = s->work->obstacles.count, first = s->last_hit;
    double level = FC_HIT_GAP * s->slop, end_level = level;
    fc_aabb span = fc_surroundings_span(s, course->from, end_of(course));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = i == 0 ? first : i - (i <= first);
        if (!fc_surroundings_reach(s, obstacles + index, &span, course->from, level)) continue;
        const fc_bound *bound = &obstacles[index].bound;
        double gap = fc_bound_gap(bound, course->from);
        double change = dvec_dot(bound->normal, course->direction) * course->length;
        if (gap >= level && gap + change >= end_level) continue;
        cast_obstacle(s, index, course, touch);
        if (touch->body == FC_NONE || touch->obstacle != index) continue;
        end_level = level - SAME_HIT * s->slop;
        span = fc_surroundings_span(s, course->from, end_of(course));
    }
}

static void cast_course(fc_surroundings *s, fc_course *course, fc_touch *touch) {
    double leg_length = FIRST_LEG_SIZES * s->body->size;
    if (course->length <= leg_length) {
        fc_surroundings_cover(s, course->from, end_of(course));
        cast_gathered(s, course, touch);
        return;
    }
    double start = 0;
    for (int i = 0; i < MAX_LEGS && start < course->length; i++) {
        double left = course->length - start;
        fc_course leg = {dvec_add_scaled(course->from, course->direction, start), course->direction,
                         left < leg_length ? left : leg_length};
        fc_surroundings_follow(s, leg.from, end_of(&leg));
        cast_gathered(s, &leg, touch);
        if (touch->body != FC_NONE) {
            course->length = start + leg.length;
            return;
        }
        start += leg_length;
        leg_length *= 2;
    }
}

static double advance(fc_surroundings *s, dvec *at, dvec translation, double look_ahead,
                      fc_touch *touch) {
    touch->body = FC_NONE;
    double length = dvec_length(translation);
    if (!(length * length > DVEC_LEAST_LENGTH2)) return 1;
    fc_course course = {*at, dvec_scale(translation, 1 / length), length + look_ahead * s->slop};
    for (uint32_t i = 0; i < s->barrier_count; i++) {
        if (dvec_dot(s->barriers[i].normal, course.direction) > -FC_PARALLEL) continue;
        *touch = s->barriers[i];
        return 0;
    }

    cast_course(s, &course, touch);
    double share = 1;
    if (touch->body != FC_NONE) {
        double closing = -dvec_dot(touch->normal, course.direction);
        double distance = course.length - (FC_REST_GAP - FC_HIT_GAP) * s->slop / closing;
        if (distance < length) share = distance > 0 ? distance / length : 0;
        if (share == 1) touch->body = FC_NONE;
    }
    *at = dvec_add_scaled(*at, translation, share);
    return share;
}

double fc_advance(fc_surroundings *s, dvec *at, dvec translation, fc_touch *touch) {
    return advance(s, at, translation, FC_LOOK_AHEAD, touch);
}

double fc_advance_tightly(fc_surroundings *s, dvec *at, dvec translation, fc_touch *touch) {
    return advance(s, at, translation, 0, touch);
}
