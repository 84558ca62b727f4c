/* Steps: up, forward and down again. */
#include "character/move.h"

/* A step goes forward by at most this share of the thickness, so that it cannot pass over what it
 * should land on. If it finds no landing there, it tries a quarter as far. */
#define STRIDE 0.5
#define STRIDE_TRIES 4

/* Slops. To land on an edge a foot must be this far past touching it; any less and it slips by.
 * A walker too slow for that reaches so far, once in a move. */
#define LEAST_FOOTHOLD 2.5

/* The steepest stairs that a walk keeps its speed on: their rise over their tread. */
#define STEEPEST_STAIRS 2.0

/* A walk may take many steps, but it does not run up a wall by its ledges. */
static double height_left(const fc_moving *m) {
    const fc_character_rules *rules = m->rules;
    double slope = sqrt(1 - rules->least_cosine * rules->least_cosine) / rules->least_cosine;
    dvec gone = dvec_sub(m->at, m->walk_start);
    double distance = dvec_length(dvec_without(gone, rules->up));
    double ahead = fc_height_of(m, gone) - slope * distance;
    double past_first = distance - STRIDE * m->around.thickness;
    if (rules->step_height > 0 && slope < STEEPEST_STAIRS && past_first > 0)
        ahead -= (STEEPEST_STAIRS - slope) * past_first;
    return rules->step_height + FC_GROUND_SLOPS * m->around.slop - (ahead > 0 ? ahead : 0);
}

/* Most of what stops a walk is a wall, and still there at the height of a step. */
static bool is_tall(const fc_moving *m, const fc_touch *riser, double height) {
    const fc_surroundings *s = &m->around;
    if (riser->obstacle == FC_NONE) return true;
    fc_obstacle *obstacle = s->work->obstacles.items + riser->obstacle;
    fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
    fc_bound bound = obstacle->bound;
    dvec raised = dvec_add_scaled(m->at, m->rules->up, height);
    return fc_obstacle_gap(obstacle, &gauge, &bound, raised, s->slop) <= s->slop;
}

/* A round foot touches a step from some way off, so on a ramp the step's top may be more than a
 * step above the foot. It is then measured from the ramp. So it is from an edge or a bevel that the
 * foot only leans on, but those are no way up to what is more than a step above its own ground. */
static bool is_within_step(const fc_moving *m, const fc_touch *landing) {
    const fc_ground *ground = &m->ground;
    double height = m->rules->step_height, most = height + FC_GROUND_SLOPS * m->around.slop;
    dvec from_ground = dvec_sub(landing->point, ground->touch.point), unused;
    if (fc_height_of(m, dvec_sub(landing->point, m->at)) - m->foot <= most) return true;
    bool is_low = fc_height_of(m, from_ground) <= most;
    if (is_low && fc_is_walkable(m, ground->touch.normal)) return true;
    return (is_low ||
            dvec_dot(from_ground, ground->surface) <= most * fc_height_of(m, ground->surface)) &&
           fc_is_low_step(m, landing, height, &unused);
}

/* Goes up by `height`, or as far as it can. Returns how far it had to lean back for that, as a ball
 * must under the nose of a stair. */
static dvec go_up(fc_moving *m, dvec *at, double height) {
    dvec up = m->rules->up, start = *at;
    fc_touch touch;
    height *= 1 - fc_advance(&m->around, at, dvec_scale(up, height), &touch);
    if (touch.body == FC_NONE || fc_is_ceiling(m, touch.normal)) return DVEC_ZERO;
    dvec along = dvec_without(up, touch.normal);
    fc_advance(&m->around, at, dvec_scale(along, height / dvec_length2(along)), &touch);
    return dvec_without(dvec_sub(*at, start), up);
}

/* Returns the share of `forward` that it went. */
static double try_step(fc_moving *m, dvec forward, double height, fc_touch *wall) {
    fc_surroundings *s = &m->around;
    dvec up = m->rules->up;

    /* It goes no higher than it must, or a low door would stop it on the sill. A drop from above
     * the landing finds that height; it passes whatever it starts in. */
    fc_ground landing;
    dvec at = dvec_add_scaled(dvec_add(m->at, forward), up, height);
    double needed = height * (1 - fc_advance(s, &at, dvec_scale(up, -height), &landing.touch));
    if (landing.touch.body == FC_NONE) return 0;
    if (needed <= s->slop && fc_is_walkable(m, landing.touch.normal)) return 0;

    fc_touch touch;
    at = m->at;
    dvec back = go_up(m, &at, needed + FC_REST_GAP * s->slop);
    double lift = fc_height_of(m, dvec_sub(at, m->at));
    double share = fc_advance(s, &at, dvec_sub(forward, back), &touch);
    bool is_stopped =
        dvec_length2(back) > 0 ? share < 1 : share < 0.5 && share * dvec_length(forward) <= s->slop;
    if (is_stopped) {
        if (!fc_is_walkable(m, touch.normal)) *wall = touch;
        return 0;
    }
    fc_advance(s, &at, dvec_scale(up, -lift - FC_GROUND_SLOPS * s->slop), &landing.touch);
    if (landing.touch.body == FC_NONE || !is_within_step(m, &landing.touch) ||
        !fc_supports(m, at, m->rules->step_height, &landing))
        return 0;
    m->at = at;
    m->ground = landing;
    return share;
}

/* Where it only clips the corner of a step, there is nothing to land on: it comes down beyond. */
static bool pass_over(fc_moving *m, dvec forward, double height) {
    fc_surroundings *s = &m->around;
    fc_touch touch;
    dvec at = m->at, up = m->rules->up;
    double lift = height * fc_advance(s, &at, dvec_scale(up, height), &touch);
    if (fc_advance(s, &at, forward, &touch) < 1) return false;
    if (lift * (1 - fc_advance(s, &at, dvec_scale(up, -lift), &touch)) > s->slop) return false;
    m->at = at;
    return true;
}

double fc_step_up(fc_moving *m, dvec heading, const fc_touch *riser, fc_touch *wall) {
    const fc_surroundings *s = &m->around;
    wall->body = FC_NONE;
    double height = height_left(m);
    dvec inward = dvec_negate(dvec_without(riser->normal, m->rules->up));
    if (m->ground.touch.body == FC_NONE || height <= s->slop || !dvec_normalize(&inward) ||
        is_tall(m, riser, height))
        return 0;

    double length = dvec_length(heading), stride = STRIDE * s->thickness;
    double longest = stride < length ? stride / length : 1, share = longest;
    double least = LEAST_FOOTHOLD * s->slop;
    for (int i = 0; i < STRIDE_TRIES; i++) {
        dvec forward = dvec_scale(heading, share);
        double foothold = dvec_dot(forward, inward);
        double gone = try_step(m, forward, height, wall);
        if (gone == 0 && foothold < least && !m->has_reached) {
            gone = try_step(m, dvec_add_scaled(forward, inward, least - foothold), height, wall);
            m->has_reached = gone > 0;
        }
        if (gone > 0) return share * gone;
        if (foothold < least) break;
        share /= 4;
    }
    dvec forward = dvec_scale(heading, longest);
    bool has_passed = dvec_dot(forward, inward) >= least && is_within_step(m, riser) &&
                      pass_over(m, forward, height);
    return has_passed ? longest : 0;
}
