/* Corner correction: a small shift aside that gets a character past what it barely clips. */
#include "character/move.h"

/* The sine of the most that the side of a corner may lean from the heading: 15 degrees. */
#define MOST_LEAN 0.26

/* Below this cosine with the heading, a touch is glancing. */
#define GLANCING 0.7

/* A corner may be made of many parts. */
#define MAX_PARTS 8

#define MAX_SIDES (2 * (FC_DIM - 1))

typedef struct way {
    dvec side; /* unit */
    double shift;
} way;

/* How far along `side` the character at `at` must go to pass the obstacle. */
static double shift_past(const fc_surroundings *s, uint32_t index, dvec at, dvec side) {
    const fc_obstacle *obstacle = s->work->obstacles.items + index;
    fc_bound bound = fc_obstacle_bound(obstacle, fc_surroundings_gauge(s, obstacle).figure, side);
    return FC_REST_GAP * s->slop - fc_bound_gap(&bound, at);
}

/* Stands the character beside the corner, toward `guess`, and reads off which way that faces. */
static bool find_side(const fc_moving *m, dvec heading, const fc_touch *touch, dvec guess, way *w) {
    const fc_surroundings *s = &m->around;
    const fc_obstacle *obstacle = s->work->obstacles.items + touch->obstacle;
    dvec inner = dvec_add(m->at, s->work->figures.items[obstacle->figure].inner);
    dvec abreast =
        dvec_add_scaled(m->at, heading, dvec_dot(heading, dvec_sub(touch->point, inner)));
    dvec beside = dvec_add_scaled(abreast, guess, 2 * (m->corner_room + s->slop));
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    fc_bound bound = obstacle->bound;
    if (fc_obstacle_gap(obstacle, &gauge, &bound, beside, INFINITY) == -INFINITY) return false;
    w->side = dvec_without(bound.normal, m->rules->up);
    if (!dvec_normalize(&w->side) || fabs(dvec_dot(w->side, heading)) > MOST_LEAN) return false;
    w->shift = shift_past(s, touch->obstacle, m->at, w->side);
    return w->shift > s->slop;
}

/* Widens the shift until the way ahead is free. False if it never is. */
static bool clear_way(fc_moving *m, dvec heading, way *w) {
    fc_surroundings *s = &m->around;
    dvec ahead = dvec_scale(dvec_without(heading, w->side), s->thickness);
    for (int i = 0; i < MAX_PARTS && w->shift <= m->corner_room + s->slop; i++) {
        fc_touch touch;
        dvec at = m->at;
        fc_advance_tightly(s, &at, dvec_scale(w->side, w->shift), &touch);
        if (touch.body != FC_NONE) return false;
        fc_advance(s, &at, ahead, &touch);
        if (touch.body == FC_NONE || fc_is_walkable(m, touch.normal)) return true;
        if (touch.obstacle == FC_NONE) return false;
        w->shift += shift_past(s, touch.obstacle, at, w->side);
    }
    return false;
}

/* A shift gets past a short piece of any slanting wall. Unlike a corner, the wall is still there a
 * little farther on. */
static bool is_slanting_wall(fc_moving *m, dvec heading, dvec normal) {
    fc_surroundings *s = &m->around;
    bool is_level = fabs(fc_height_of(m, heading)) < GLANCING;
    dvec across = is_level ? dvec_without(normal, m->rules->up) : normal;
    if (!dvec_normalize(&across)) return true;
    double closing = -dvec_dot(across, heading);
    if (closing >= GLANCING) return false;
    fc_touch touch;
    dvec at = m->at;
    fc_advance(s, &at, dvec_scale(dvec_without(heading, across), s->thickness), &touch);
    if (touch.body == FC_NONE)
        fc_advance(s, &at, dvec_scale(across, -closing * s->thickness / 4), &touch);
    return touch.body != FC_NONE &&
           (dvec_dot(touch.normal, normal) > GLANCING || fc_is_walkable(m, touch.normal));
}

/* Directions at right angles to the heading, and level if there is an up. Returns how many. */
static int list_guesses(const fc_moving *m, dvec heading, dvec guesses[MAX_SIDES]) {
    int count = 1;
    guesses[0] = dvec_perp(heading);
#if FC_DIM == 3
    if (m->rules->has_up && fabs(fc_height_of(m, heading)) < GLANCING) {
        guesses[0] = dvec_cross(heading, m->rules->up);
    } else {
        guesses[count++] = dvec_cross(heading, guesses[0]);
    }
#else
    (void)m;
#endif
    for (int i = 0; i < count; i++) {
        dvec_normalize(guesses + i);
        guesses[count + i] = dvec_negate(guesses[i]);
    }
    return 2 * count;
}

bool fc_correct_corner(fc_moving *m, dvec heading, const fc_touch *touch) {
    if (m->corner_room <= 0 || !dvec_normalize(&heading) ||
        is_slanting_wall(m, heading, touch->normal))
        return false;
    /* Casts since the touch may have gathered anew, so it is made again. */
    fc_touch corner;
    dvec at = m->at;
    fc_advance(&m->around, &at, dvec_scale(heading, FC_GROUND_SLOPS * m->around.slop), &corner);
    if (corner.body != touch->body || corner.obstacle == FC_NONE) return false;

    dvec guesses[MAX_SIDES];
    way ways[MAX_SIDES], best = {.shift = INFINITY};
    int count = 0, guess_count = list_guesses(m, heading, guesses);
    for (int i = 0; i < guess_count; i++)
        count += find_side(m, heading, &corner, guesses[i], ways + count);
    for (int i = 0; i < count; i++) {
        if (ways[i].shift < best.shift && clear_way(m, heading, ways + i) &&
            ways[i].shift < best.shift)
            best = ways[i];
    }
    if (best.shift == INFINITY) return false;
    m->at = dvec_add_scaled(m->at, best.side, best.shift);
    m->corner_room = 0;
    return true;
}
