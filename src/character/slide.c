/* Straight moves that go on along what they meet. */
#include "character/move.h"
#include "character/planes.h"

/* A fall grazes a surface whose normal rises by less. */
#define GRAZING_RISE 0.1

/* Slops. Ground that a character has stood on may be this far from it, once its position is
 * rounded. */
#define KEPT_GROUND (FC_GROUND_SLOPS + 1.5)

/* A slide under way. The wish keeps its direction, so the slide never turns back on it. */
typedef struct slide {
    dvec wish, translation;
    fc_nook nook;
} slide;

static void open_slide(slide *s, dvec wish) {
    s->wish = s->translation = wish;
    s->nook.met.count = 0;
}

/* Takes the `share` that was gone from the slide, and turns the rest along the touch. */
static void deflect(slide *s, const fc_moving *m, const fc_touch *touch, double share) {
    fc_nook_meet(&s->nook, touch->normal, share * dvec_length(s->translation) > m->around.slop);
    s->wish = dvec_scale(s->wish, 1 - share);
    s->translation = fc_planes_slide(&s->nook.in_use, s->wish);
}

static void slide_along(fc_moving *m, dvec wish, bool stops_at_ceiling, bool corrects_corners) {
    slide s;
    open_slide(&s, wish);
    for (int i = 0; i < FC_MAX_SLIDES; i++) {
        fc_touch touch;
        double share = fc_advance(&m->around, &m->at, s.translation, &touch);
        if (touch.body == FC_NONE) return;
        if (corrects_corners && fc_correct_corner(m, wish, &touch)) {
            open_slide(&s, dvec_scale(s.wish, 1 - share));
            continue;
        }
        fc_record_hit(m, &touch, fc_is_walkable(m, touch.normal));
        if (stops_at_ceiling && fc_is_ceiling(m, touch.normal)) return;
        deflect(&s, m, &touch, share);
    }
}

void fc_glide(fc_moving *m, dvec wish) { slide_along(m, wish, false, true); }

void fc_rise(fc_moving *m, double height, bool corrects_corners) {
    slide_along(m, dvec_scale(m->rules->up, height), true, corrects_corners);
}

/* It stands on the steps that it would climb, and on those that it would follow down. */
static bool can_stand(const fc_moving *m, dvec at, fc_ground *ground) {
    double up = m->rules->step_height, down = m->rules->snap_distance;
    return fc_supports(m, at, up > down ? up : down, ground);
}

/* A notch between steep planes is ground if it runs no steeper than ground may: a character that
 * fell into it could otherwise never jump out. */
static bool is_notch(const fc_moving *m, const slide *s) {
    double cosine = m->rules->least_cosine;
    return s->nook.in_use.count > 1 &&
           dvec_length2(s->translation) <= (1 - cosine * cosine) * dvec_length2(s->wish);
}

static bool slide_down(fc_moving *m, dvec *at, double height, fc_ground *ground, bool is_real) {
    slide s;
    open_slide(&s, dvec_scale(m->rules->up, -height));
    double share = 0;
    for (int i = 0; i < FC_MAX_SLIDES; i++) {
        deflect(&s, m, &ground->touch, share);
        ground->surface = m->rules->up;
        if (is_notch(m, &s)) return true;
        share = fc_advance(&m->around, at, s.translation, &ground->touch);
        if (ground->touch.body == FC_NONE) break;
        bool lands = can_stand(m, *at, ground);
        if (is_real) fc_record_hit(m, &ground->touch, lands);
        if (lands) return true;
    }
    return false;
}

bool fc_slide_down(fc_moving *m, double height, fc_ground *ground) {
    fc_record_hit(m, &ground->touch, false);
    return slide_down(m, &m->at, height, ground, true);
}

/* Set back from a plane that is all but upright, a round foot would hover well above the edge that
 * it grazes. Returns how much farther down the edge itself is at the rest gap. */
static double way_to_edge(const fc_moving *m, dvec at, const fc_touch *touch) {
    const fc_surroundings *s = &m->around;
    double rise = fc_height_of(m, touch->normal);
    if (rise > GRAZING_RISE || touch->obstacle == FC_NONE) return 0;
    const fc_obstacle *edge = s->work->obstacles.items + touch->obstacle;
    fc_gauge gauge = fc_surroundings_gauge(s, edge);
    fc_bound bound = edge->bound;
    fc_course down = {at, dvec_negate(m->rules->up), (FC_REST_GAP - FC_HIT_GAP) * s->slop / rise};
    double distance = fc_obstacle_cast(edge, &gauge, &bound, &down, FC_REST_GAP * s->slop);
    return distance <= down.length ? distance : 0;
}

bool fc_find_ground(fc_moving *m, double reach, fc_ground *ground, double *distance) {
    dvec at = m->at;
    *distance =
        reach * fc_advance(&m->around, &at, dvec_scale(m->rules->up, -reach), &ground->touch);
    if (ground->touch.body == FC_NONE) return false;
    if (can_stand(m, at, ground)) {
        *distance += way_to_edge(m, at, &ground->touch);
        return true;
    }

    /* At the foot of a steep slope, or in a notch, the ground is the second thing that it touches.
     */
    fc_touch steep = ground->touch;
    if (slide_down(m, &at, FC_GROUND_SLOPS * m->around.slop, ground, false)) return true;
    /* Where the two meet at a small angle, rounding makes that slide many times as long. */
    if (m->stood_here && *distance <= FC_GROUND_SLOPS * m->around.slop &&
        fc_is_beside_ground(m, m->at, KEPT_GROUND * m->around.slop, ground))
        return true;
    ground->touch = steep;
    return false;
}
