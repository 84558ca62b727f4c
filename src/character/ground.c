/* What a character can stand on.
 *
 * A walkable touch, of course. But a round foot meets the edge of a stair at a steep angle, and any
 * foot meets a bevelled kerb at one. A slow walker spends many moves there, and must not slide
 * back. So for a steep touch, rays trace the outline of the geometry through it: is this a step? */
#include "character/move.h"
#include "character/one_way.h"

/* The first ray is this share of the thickness from the touch. Each next one is twice as far. */
#define FIRST_INSET 0.02
#define MAX_SAMPLES 16

/* A step's face is at most this many times as wide as it is high, however small the slope limit. */
#define WIDEST_STEP 4.0

/* A touch whose normal rises by less is beside the character, not under it. */
#define LEAST_RISE 1e-3

/* The upright plane through a touch and its normal. */
typedef struct outline {
    const fc_moving *m;
    dvec point;  /* in the world */
    dvec inward; /* unit and level, into the step */
    double inset, tolerance;
} outline;

typedef struct sample {
    double height; /* above the touch: minus infinity for a miss, infinity from inside a solid */
    dvec normal;
    bool is_walkable;
} sample;

static bool open_outline(outline *o, const fc_moving *m, const fc_touch *touch) {
    const fc_surroundings *s = &m->around;
    *o = (outline){m, dvec_add(dvec_from(s->body->position), touch->point),
                   dvec_negate(dvec_without(touch->normal, m->rules->up)),
                   FIRST_INSET * s->thickness + 2 * s->slop, FC_GROUND_SLOPS * s->slop};
    return dvec_normalize(&o->inward);
}

static fc_hit cast_ray(const outline *o, double along, double height, dvec direction,
                       double reach) {
    dvec origin =
        dvec_add_scaled(dvec_add_scaled(o->point, o->inward, along), o->m->rules->up, height);
    return fc_search_ray(o->m->around.search, dvec_round(origin), dvec_round(direction),
                         (float)reach);
}

/* The highest surface between two heights, at `along` inward of the touch. */
static sample sample_at(const outline *o, double along, double top, double bottom) {
    fc_hit hit = cast_ray(o, along, top, dvec_negate(o->m->rules->up), top - bottom);
    if (hit.body == FC_NONE) return (sample){.height = -INFINITY};
    if (hit.distance == 0) return (sample){.height = INFINITY};
    dvec normal = dvec_from(fc_vec_load(hit.normal));
    return (sample){top - hit.distance, normal, fc_is_walkable(o->m, normal)};
}

/* Whether the touch is on the very edge of a walkable top. */
static bool is_ledge(const outline *o, dvec *surface) {
    sample top = sample_at(o, o->inset, 2 * o->inset, -2 * o->inset);
    if (!top.is_walkable) return false;
    /* The floor at the foot of a steep slope is walkable too, but the touch is not on it. */
    dvec apart = dvec_add_scaled(dvec_scale(o->inward, o->inset), o->m->rules->up, top.height);
    *surface = top.normal;
    return fabs(dvec_dot(top.normal, apart)) <= o->tolerance / 2;
}

/* How steeply a surface climbs inward. */
static double climb_of(const outline *o, dvec normal) {
    double rise = fc_height_of(o->m, normal);
    return -dvec_dot(normal, o->inward) / (rise > LEAST_RISE ? rise : LEAST_RISE);
}

/* Where the steep face rises from: walkable ground, or the bottom of a trough, which counts as
 * that. It is not walkable if there is neither within `width` and `depth`. */
static sample find_foot(const outline *o, dvec face, double width, double depth) {
    sample last = {.normal = face};
    double last_out = 0, out = o->inset;
    for (int i = 0; i < MAX_SAMPLES && out <= width; i++) {
        sample next = sample_at(o, -out, 2 * out, -depth - out);
        if (isinf(next.height)) break;
        double climb = climb_of(o, next.normal), steep = climb_of(o, last.normal);
        if (next.is_walkable || climb < 0) {
            /* The two meet where their lines do, or else the face ends in a drop. */
            double span = out - last_out, above = next.height - (last.height - steep * span);
            double back = above > 0 && steep > climb ? above / (steep - climb) : span;
            double height = next.height + climb * (back < span ? back : span);
            return (sample){height < last.height ? height : last.height,
                            next.is_walkable ? next.normal : o->m->rules->up, true};
        }
        last = next;
        last_out = out;
        out *= 2;
    }
    return (sample){0};
}

static bool is_low_step(const outline *o, dvec face, double height, dvec *surface) {
    double cosine = o->m->rules->least_cosine, sine = sqrt(1 - cosine * cosine);
    double run = cosine < WIDEST_STEP * sine ? cosine / sine : WIDEST_STEP;
    double width = 2 * (run * height + o->inset); /* twice, since the samples double */
    height += o->tolerance;
    sample foot = find_foot(o, face, width, height);
    double top = foot.height + height;
    if (!foot.is_walkable || top < 0) return false;
    *surface = foot.normal;

    /* Below a hollow mesh a ray would find the floor again, so no sample lies past the first thing
     * that is higher than a step. */
    fc_hit higher = cast_ray(o, -o->inset, top, o->inward, width + o->inset);
    if (higher.body != FC_NONE) width = higher.distance - o->inset - o->tolerance;
    double highest = 0, along = o->inset;
    for (int i = 0; i < MAX_SAMPLES && width > 0; i++, along *= 2) {
        sample next = sample_at(o, along < width ? along : width, top, highest - o->tolerance);
        if (next.is_walkable || next.height == -INFINITY) return true; /* a top, or a crest */
        if (next.height == INFINITY || along >= width) break;
        highest = next.height > highest ? next.height : highest;
    }
    return false;
}

bool fc_is_low_step(const fc_moving *m, const fc_touch *touch, double height, dvec *surface) {
    outline o;
    return open_outline(&o, m, touch) && is_low_step(&o, touch->normal, height, surface);
}

bool fc_supports(const fc_moving *m, dvec at, double step_height, fc_ground *ground) {
    const fc_touch *touch = &ground->touch;
    ground->surface = touch->normal;
    if (fc_is_walkable(m, touch->normal)) return true;
    outline o;
    if (fc_height_of(m, touch->normal) < LEAST_RISE || !open_outline(&o, m, touch)) return false;

    double above_foot = fc_height_of(m, dvec_sub(touch->point, at)) - m->foot;
    if (above_foot <= step_height + o.tolerance && is_ledge(&o, &ground->surface)) return true;
    return step_height > 0 && is_low_step(&o, touch->normal, step_height, &ground->surface);
}

bool fc_stands_on_face(fc_moving *m) {
    fc_surroundings *s = &m->around;
    fc_surroundings_cover(s, m->at, m->at);
    fc_aabb span = fc_surroundings_span(s, m->at, m->at);
    double resting = 2 * FC_REST_GAP * s->slop;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *facet = s->work->obstacles.items + i;
        if (facet->kind == FC_OBSTACLE_SOLID ||
            !fc_surroundings_reach(s, facet, &span, m->at, resting))
            continue;
        fc_bound *bound = &facet->bound;
        double gap = fc_bound_gap(bound, m->at);
        if (gap > resting || !fc_is_walkable(m, bound->normal)) continue;
        s->last_hit = i;
        fc_gauge gauge = fc_surroundings_gauge(s, facet);
        if (!fc_obstacle_faces(facet, &gauge, bound, m->at)) continue;
        if (fc_bound_gap(bound, m->at) > resting || !fc_is_walkable(m, bound->normal)) continue;
        if (fc_is_one_way_obstacle(facet) &&
            (fc_bound_gap(bound, m->at) < FC_INTRUDER_GAP * s->slop ||
             !fc_one_way_blocks(s, facet, m->at, gauge.point)))
            continue;
        m->ground.touch = (fc_touch){facet->body, facet->part, i, gauge.point, bound->normal};
        m->ground.surface = bound->normal;
        return true;
    }
    return false;
}

bool fc_is_beside_ground(fc_moving *m, dvec at, double reach, fc_ground *ground) {
    fc_surroundings *s = &m->around;
    fc_surroundings_cover(s, at, at);
    fc_aabb span = fc_surroundings_span(s, at, at);
    bool is_found = false;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *obstacle = s->work->obstacles.items + i;
        if (!fc_surroundings_reach(s, obstacle, &span, at, reach)) continue;
        fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
        double gap = fc_obstacle_gap(obstacle, &gauge, &obstacle->bound, at, reach);
        dvec normal = obstacle->bound.normal;
        if (gap > reach || gap < FC_INTRUDER_GAP * s->slop || !fc_is_walkable(m, normal)) continue;
        if (fc_is_one_way_obstacle(obstacle) && !fc_one_way_blocks(s, obstacle, at, gauge.point))
            continue;
        *ground = (fc_ground){{obstacle->body, obstacle->part, i, gauge.point, normal}, normal};
        reach = gap;
        is_found = true;
    }
    return is_found;
}
