#include "character/one_way.h"

#include "shapes/level/one_way.h"

/* Normals with a greater cosine are the same, but for GJK's error. */
#define SAME_NORMAL 0.9999

/* A touch within this many slops of a part is on its edge. */
#define SEAM_SLOPS 4.0

bool fc_is_inside_obstacle(const fc_surroundings *s, fc_obstacle *obstacle, dvec at) {
    double level = FC_INTRUDER_GAP * s->slop;
    fc_aabb span = fc_surroundings_span(s, at, at);
    if (!fc_surroundings_reach(s, obstacle, &span, at, 0) ||
        fc_bound_gap(&obstacle->bound, at) >= level)
        return false;
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    return fc_obstacle_gap(obstacle, &gauge, &obstacle->bound, at, level) < level;
}

static bool is_face_normal(const fc_obstacle *obstacle, dvec normal) {
    if (dvec_dot(normal, dvec_from(obstacle->one_way)) > SAME_NORMAL) return true;
    if (obstacle->kind != FC_OBSTACLE_SOLID)
        return fabs(dvec_dot(normal, obstacle->face)) > SAME_NORMAL;
    const fc_core *solid = &obstacle->solid;
    fc_vec own = dvec_round(dmat_unapply(&solid->rotation, normal));
    uint32_t count = fc_face_count(solid->type, solid->hull);
    for (uint32_t i = 0; i < count; i++) {
        if (fc_dot(own, fc_face_normal(solid->hull, i)) > SAME_NORMAL) return true;
    }
    return count == 0;
}

static bool holds_point(const fc_surroundings *s, const fc_obstacle *obstacle, dvec point) {
    fc_figure probe;
    fc_point_figure(&probe, point);
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    gauge.figure = &probe;
    fc_bound bound = obstacle->bound;
    double near = SEAM_SLOPS * s->slop;
    return fc_obstacle_gap(obstacle, &gauge, &bound, DVEC_ZERO, near) <= near;
}

static double bottom_of(const fc_surroundings *s, uint32_t index, dvec side) {
    const fc_figure *figure = s->work->figures.items + index;
    return dvec_dot(side, fc_figure_farthest(figure, dvec_negate(side))) - figure->core.radius;
}

/* Whether `figure`, at `at`, would be in a one-way obstacle that the figure `near` touches at
 * `from`. */
static bool would_be_inside(const fc_surroundings *s, uint32_t figure, uint32_t near, dvec from,
                            dvec at) {
    fc_aabb span = fc_surroundings_span(s, from, from);
    double level = FC_INTRUDER_GAP * s->slop;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *other = s->work->obstacles.items + i;
        if (other->figure != near || !fc_is_one_way_obstacle(other) ||
            !fc_surroundings_reach(s, other, &span, from, SEAM_SLOPS * s->slop))
            continue;
        fc_gauge gauge = fc_surroundings_gauge(s, other);
        gauge.figure = s->work->figures.items + figure;
        fc_bound bound = other->bound;
        if (fc_obstacle_gap(other, &gauge, &bound, at, level) < level) return true;
    }
    return false;
}

/* A compound does not hang by one child while a lower one is passing through, or is under the
 * surface that this one touches at `point`. */
static bool would_hang(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at, dvec point) {
    dvec side = dvec_from(obstacle->one_way);
    double own = bottom_of(s, obstacle->figure, side) - SEAM_SLOPS * s->slop;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *other = s->work->obstacles.items + i;
        if (fc_is_one_way_obstacle(other) && bottom_of(s, other->figure, side) < own &&
            fc_is_inside_obstacle(s, other, at))
            return true;
    }
    for (uint32_t i = 0; i < s->work->figures.count; i++) {
        dvec inner = dvec_add(at, s->work->figures.items[i].inner);
        double below = dvec_dot(side, dvec_sub(point, inner));
        if (below > 0 && bottom_of(s, i, side) < own &&
            would_be_inside(s, i, obstacle->figure, at, dvec_add_scaled(at, side, below)))
            return true;
    }
    return false;
}

bool fc_one_way_blocks(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at, dvec point) {
    dvec normal = obstacle->bound.normal;
    if (dvec_dot(normal, dvec_from(obstacle->one_way)) <= obstacle->least_facing ||
        fc_bound_gap(&obstacle->bound, s->drop_from) <= s->drop_reach ||
        (s->work->figures.count > 1 && would_hang(s, obstacle, at, point)))
        return false;

    /* A corner, or a face between two fragments, may be a seam of what it is passing through. */
    bool is_on_face = is_face_normal(obstacle, normal);
    if (is_on_face && !obstacle->is_fragment) return true;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *other = s->work->obstacles.items + i;
        if (other == obstacle || !fc_is_one_way_obstacle(other) ||
            (is_on_face && other->body != obstacle->body))
            continue;
        if (fc_is_inside_obstacle(s, other, at) && holds_point(s, other, point)) return false;
    }
    return true;
}
