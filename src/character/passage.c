/* What a character must remember of one-way obstacles between its moves.
 *
 * It passes through whatever it starts a cast in. That is wrong for a platform that has risen into
 * its feet, so it notes the bodies that it is passing: any other has come into it since. */
#include "character/move.h"
#include "character/one_way.h"

/* A drop is over once the character is this share of its thickness into the surface. */
#define DROP_DEPTH 0.5

/* Bounds the search for the parts that join each other under its feet. */
#define MOST_JOINS 8

/* Parts within so many slops of each other join. */
#define JOIN_SLOPS 2.0f

/* How far the character must go along the obstacle's direction to rest on it: negative if it is
 * above. Infinite if that is more than `reach` either way. */
static double height_of_top(const fc_surroundings *s, const fc_obstacle *obstacle, dvec at,
                            double reach) {
    dvec up = dvec_from(obstacle->one_way);
    fc_course course = {dvec_add_scaled(at, up, reach), dvec_negate(up), 2 * reach};
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    fc_bound bound = obstacle->bound;
    double rest = FC_REST_GAP * s->slop;
    if (fc_obstacle_gap(obstacle, &gauge, &bound, course.from, INFINITY) < rest) return INFINITY;
    double distance = fc_obstacle_cast(obstacle, &gauge, &bound, &course, rest);
    return distance <= course.length ? reach - distance : INFINITY;
}

static bool was_passing(const fc_character_state *state, uint32_t body) {
    for (uint32_t i = 0; i < state->passing_count; i++) {
        if (i == FC_MOST_PASSED || state->passing[i] == body) return true;
    }
    return false;
}

/* As collide would judge a body that it sees for the first time. */
static void judge_body(fc_moving *m, uint32_t slot) {
    fc_surroundings *s = &m->around;
    fc_body bodies[2] = {s->search->scene->bodies[slot], *s->body};
    bodies[1].position = dvec_round(dvec_add(dvec_from(s->body->position), m->at));
    fc_one_way_pair pair = {bodies, 0, 1, .before.b_is_two_way = true, .max_pairs = FC_MAX_PAIRS};
    s->work->verdicts.count = 0;
    fc_status status = fc_judge_pair(&s->work->judge, &pair, &s->work->verdicts);
    if (status != FC_OK) s->status = status;
}

static bool is_judged_solid(const fc_surroundings *s, const fc_obstacle *obstacle) {
    const fc_verdict_list *verdicts = &s->work->verdicts;
    for (uint32_t i = 0; i < verdicts->count; i++) {
        const fc_verdict *verdict = verdicts->items + i;
        if (verdict->part_a == obstacle->part && verdict->kind != FC_PASSING) return true;
    }
    return false;
}

static void get_back_on_top(fc_moving *m, const fc_character_state *state, uint32_t ground,
                            double ground_travel) {
    fc_surroundings *s = &m->around;
    dvec lift = DVEC_ZERO;
    double highest = 0;
    for (uint32_t i = 0, judged = FC_NONE; i < s->work->obstacles.count; i++) {
        fc_obstacle *obstacle = s->work->obstacles.items + i;
        bool is_new = !was_passing(state, obstacle->body);
        bool is_underfoot = obstacle->body == ground && ground_travel > 0;
        if (!fc_is_one_way_obstacle(obstacle) || !(is_new || is_underfoot) ||
            !fc_is_inside_obstacle(s, obstacle, m->at))
            continue;
        double height = height_of_top(s, obstacle, m->at, s->body->size + ground_travel);
        if (height <= highest || height == INFINITY) continue;
        if (!is_underfoot || height > ground_travel + FC_FOOTING_REACH * s->thickness) {
            if (!is_new) continue;
            if (judged != obstacle->body) judge_body(m, judged = obstacle->body);
            if (!is_judged_solid(s, obstacle)) continue;
        }
        highest = height;
        lift = dvec_scale(dvec_from(obstacle->one_way), height);
    }
    fc_touch blocker;
    fc_advance(s, &m->at, lift, &blocker);
}

static fc_aabb bounds_of(const fc_surroundings *s, const fc_obstacle *obstacle) {
    fc_figure point;
    fc_point_figure(&point, DVEC_ZERO);
    fc_aabb box = fc_aabb_make(FC_VEC_ZERO, FC_VEC_ZERO);
    FC_EACH_AXIS(k) {
        dvec axis = DVEC_ZERO;
        axis.at[k] = 1;
        box.max.raw[k] = (float)fc_obstacle_bound(obstacle, &point, axis).offset;
        box.min.raw[k] = -(float)fc_obstacle_bound(obstacle, &point, dvec_negate(axis)).offset;
    }
    return fc_aabb_grown(&box, (float)s->slop);
}

/* The height of an obstacle that is under the feet, or only a little above them; or else infinity.
 */
static double height_to_drop(const fc_moving *m, fc_obstacle *obstacle) {
    const fc_surroundings *s = &m->around;
    fc_aabb span = fc_surroundings_span(s, m->at, m->at);
    if (!fc_is_one_way_obstacle(obstacle) ||
        !fc_surroundings_reach(s, obstacle, &span, m->at, s->body->size))
        return INFINITY;
    return height_of_top(s, obstacle, m->at, s->body->size);
}

/* Whether another one-way block lies on this one, whose top is then a storey of its own. */
static bool is_covered(const fc_surroundings *s, const fc_obstacle *block, const fc_aabb *box) {
    if (block->kind != FC_OBSTACLE_SOLID) return false;
    fc_vec half = fc_aabb_half(box), up = block->one_way;
    float height = JOIN_SLOPS * (float)s->slop;
    FC_EACH_AXIS(k) height += fabsf(up.raw[k]) * half.raw[k];
    fc_vec over = fc_add_scaled(fc_aabb_center(box), up, height);
    fc_aabb spot = fc_aabb_make(over, over);
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        const fc_obstacle *other = s->work->obstacles.items + i;
        if (other->kind != FC_OBSTACLE_SOLID || !fc_is_one_way_obstacle(other)) continue;
        fc_aabb bounds = bounds_of(s, other);
        if (fc_aabb_contains(&bounds, &spot)) return true;
    }
    return false;
}

/* The feet may span a hollow. Returns the least height of the parts under them that join `first`.
 */
static double lowest_of_surface(const fc_moving *m, const fc_obstacle *first, double lowest) {
    const fc_surroundings *s = &m->around;
    fc_aabb surface = bounds_of(s, first);
    bool has_grown = true;
    for (int round = 0; round < MOST_JOINS && has_grown; round++) {
        has_grown = false;
        for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
            fc_obstacle *obstacle = s->work->obstacles.items + i;
            fc_aabb box = bounds_of(s, obstacle);
            if (obstacle->figure != first->figure || !fc_aabb_overlaps(&surface, &box)) continue;
            double height = height_to_drop(m, obstacle);
            if (height > s->body->size / 2 || (height < lowest && is_covered(s, obstacle, &box)))
                continue;
            lowest = fmin(lowest, height);
            has_grown |= !fc_aabb_contains(&surface, &box);
            surface = fc_aabb_union(&surface, &box);
        }
    }
    return lowest;
}

/* Finds the highest surface from `reach` below the feet to `above` them. Returns the reach for the
 * next move, since a slope or a lift may fall away faster than the character begins to; or 0. */
static double find_drop(fc_moving *m, double reach, double above, dvec translation) {
    fc_surroundings *s = &m->around;
    dvec around = dvec_from(fc_fill(s->body->size));
    fc_surroundings_cover(s, dvec_sub(m->at, around), dvec_add(m->at, around));
    const fc_obstacle *nearest = NULL;
    double highest = -reach, deepest = DROP_DEPTH * s->thickness;
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        double height = height_to_drop(m, s->work->obstacles.items + i);
        if (height <= highest || height > above) continue;
        highest = height;
        nearest = s->work->obstacles.items + i;
    }
    if (!nearest) return 0;
    double lowest = lowest_of_surface(m, nearest, highest);
    if (lowest >= deepest) return 0;
    m->drop_side = dvec_from(nearest->one_way);
    m->drop_left = deepest - lowest;
    /* It may come to a lower part of the surface on its way. */
    double run = fmin(dvec_length(dvec_without(translation, m->drop_side)), s->thickness);
    s->drop_from = m->at;
    s->drop_reach = fmax(-lowest, 0) + run + FC_GROUND_SLOPS * s->slop;
    return s->drop_reach + deepest;
}

void fc_begin_passage(fc_moving *m, fc_character_state *state, uint32_t ground,
                      double ground_travel, dvec translation) {
    fc_surroundings *s = &m->around;
    if (state->drop_reach > 0) {
        state->drop_reach = (float)find_drop(m, state->drop_reach, s->body->size / 2, translation);
        return;
    }
    get_back_on_top(m, state, ground, ground_travel);
    double footing = FC_FOOTING_REACH * s->thickness + FC_GROUND_SLOPS * s->slop;
    if (m->rules->drops) state->drop_reach = (float)find_drop(m, footing, footing, translation);
}

void fc_end_passage(fc_moving *m, fc_character_state *state) {
    fc_surroundings *s = &m->around;
    if (state->drop_reach > 0) {
        double descent = dvec_dot(dvec_sub(s->drop_from, m->at), m->drop_side);
        if (m->ground.touch.body != FC_NONE || descent <= -s->slop || descent >= m->drop_left)
            state->drop_reach = 0;
    }
    state->passing_count = 0;
    memset(state->passing, 0, sizeof state->passing);
    fc_surroundings_cover(s, m->at, m->at);
    for (uint32_t i = 0; i < s->work->obstacles.count; i++) {
        fc_obstacle *obstacle = s->work->obstacles.items + i;
        if (!fc_is_one_way_obstacle(obstacle) || was_passing(state, obstacle->body) ||
            !fc_is_inside_obstacle(s, obstacle, m->at))
            continue;
        if (state->passing_count < FC_MOST_PASSED)
            state->passing[state->passing_count] = obstacle->body;
        state->passing_count++;
    }
}
