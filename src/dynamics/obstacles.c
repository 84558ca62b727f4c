#include "dynamics/obstacles.h"

#include "dynamics/rebound.h"

/* A body that has hit so many things in one step stays there for the rest of it. A ball takes one
 * leg for each segment of a curved wall. */
#define MOST_LEGS 48u

/* A body that rattles or rolls on an edge would hit without end. After so many legs it *glides*:
 * it keeps its spin for the next step, but goes the rest of its way without turning. */
#define MOST_TURNING_LEGS 3u

/* After so many hits in a row that changed nothing, only the core is swept. */
#define MOST_IDLE_HITS 3u

/* As shares of the slop: a point that is so much farther from the obstacle than the nearest takes
 * part in the impact too, and an impact that would change the move by less changed nothing. */
#define IMPACT_BAND 0.25f
#define LEAST_CHANGE 0.05f

/* About how far an obstacle turns, in radians, between two strikes at a body that it drives. */
#define HOP_ANGLE 0.1f

/* A hit is head-on from this sine of its angle to the surface: 45 degrees. */
#define HEAD_ON 0.7f

/* Where the narrow phase's normal is farther from the sweep's than this cosine, it is that of a lip
 * which the body has sunk beside. */
#define SAME_SURFACE 0.95f

typedef struct obstacle_sweeper {
    fc_sweeper sweeper;
    fc_continuous *continuous;
    bool fast;

    /* The leg being swept, and its first hit so far. */
    uint32_t slot;
    fc_leg leg;
    bool is_solved_move, glides;
    fc_sweep_mode mode;
    uint32_t obstacle; /* FC_NONE if there is none */
    fc_sweep obstacle_move;
    fc_sweep_hit hit;

    /* Of the last impact. A body that is driven into a corner needs both sides at once. */
    uint32_t last_obstacle, point_count;
    fc_impact_point points[FC_MAX_IMPACT_POINTS];
} obstacle_sweeper;

bool fc_is_obstacle(const fc_continuous *continuous, uint32_t slot, bool for_fast) {
    const fc_scene *scene = continuous->paths.scene;
    if ((scene->columns.flags[slot] & FC_SENSOR) || continuous->motion->faults[slot]) return false;
    if (scene->role[slot] != FC_ROLE_MOVING) return true;
    return (for_fast || fc_is_level(scene->bodies[slot].shape)) &&
           fc_inverse_mass(continuous->motion, scene, slot) == 0;
}

static bool bound_obstacle(fc_sweeper *sweeper, uint32_t slot, fc_aabb *box) {
    const obstacle_sweeper *s = (const obstacle_sweeper *)sweeper;
    if (!fc_is_obstacle(s->continuous, slot, s->fast)) return false;
    fc_sweep move = fc_solved_move(&s->continuous->paths, slot);
    fc_aabb around = fc_aabb_grown(sweeper->scene->bounds + slot, fc_sweep_swing(&move));
    *box = fc_aabb_swept(&around, dvec_round(move.travel));
    return true;
}

static void try_obstacle(fc_sweeper *sweeper, uint32_t slot) {
    obstacle_sweeper *s = (obstacle_sweeper *)sweeper;
    if (!fc_is_obstacle(s->continuous, slot, s->fast)) return;
    fc_sweep move = fc_solved_move(&s->continuous->paths, slot);
    if (s->is_solved_move && fc_is_slow_pair(s->continuous, s->slot, &s->leg.move, &move)) return;
    move = fc_sweep_between(&move, s->leg.from, 1);
    fc_sweep_hit hit;
    if (!fc_time_of_impact(&hit, &s->leg.move, &move, s->mode)) return;
    if (s->obstacle != FC_NONE &&
        (hit.time == s->hit.time ? slot > s->obstacle : hit.time > s->hit.time))
        return;
    s->obstacle = slot;
    s->obstacle_move = move;
    s->hit = hit;
}

static bool find_hit(obstacle_sweeper *s) {
    fc_aabb box = fc_sweep_bounds(&s->leg.move);
    s->obstacle = FC_NONE;
    fc_targets_along(&s->sweeper, s->slot, &box, dvec_round(s->leg.move.travel));
    return s->obstacle != FC_NONE;
}

/* Of the one-way parts, an impact takes in those that the body is on top of as it meets. */
static fc_status find_solid_parts(fc_verdicts *solid, fc_continuous *continuous,
                                  const fc_meeting *meeting, float margin) {
    fc_verdict_list *verdicts = &continuous->verdicts;
    const fc_body bodies[2] = {meeting->body, meeting->other};
    fc_one_way_pair pair = {
        bodies, 0, 1, margin, .is_impact = true, .max_pairs = continuous->max_pairs};
    verdicts->count = 0;
    FC_TRY(fc_judge_pair(continuous->judge, &pair, verdicts));
    *solid = fc_verdicts_of(verdicts, 0, 1);
    return FC_OK;
}

/* The manifolds of the two bodies as they meet, with normals from the body. */
static fc_status find_manifolds(fc_continuous *continuous, const fc_meeting *meeting,
                                float margin) {
    fc_manifold_list *found = &continuous->manifolds;
    if (!fc_is_convex(meeting->body.shape) || !fc_is_convex(meeting->other.shape)) {
        fc_concave_options options = {.margin = margin, .max_pairs = continuous->max_pairs};
        fc_verdicts solid;
        if (meeting->body.shape->has_one_way || meeting->other.shape->has_one_way) {
            FC_TRY(find_solid_parts(&solid, continuous, meeting, margin));
            options.verdicts = &solid;
        }
        return fc_collide_concave(continuous->concave, &meeting->body, &meeting->other, &options,
                                  found);
    }
    fc_manifold m = {0};
    fc_vec axis = meeting->normal;
    if (!fc_collide_convex(&m, &meeting->body, &meeting->other, margin, &axis) ||
        fc_dot(m.normal, meeting->normal) < SAME_SURFACE)
        return FC_OK;
    return FC_PUSH(*found, m) ? FC_OK : FC_OUT_OF_MEMORY;
}

static void add_point(obstacle_sweeper *s, const fc_meeting *meeting, fc_vec normal, fc_vec arm) {
    const fc_motion_store *motion = s->continuous->motion;
    if (s->point_count == FC_MAX_IMPACT_POINTS) return;
    fc_sweep rest = fc_sweep_between(&s->obstacle_move, s->hit.time, s->hit.time + 1);
    fc_vec way = fc_sweep_velocity_at(&rest, dvec_add(meeting->origin, dvec_from(arm)));
    float seconds = (1 - s->leg.from) * s->continuous->paths.step->dt;
    float restitution = fc_minf(motion->restitution[s->slot], motion->restitution[s->obstacle]);
    s->points[s->point_count++] = (fc_impact_point){
        .normal = fc_negate(normal),
        .arm = arm,
        .velocity = fc_scale(way, 1 / seconds),
        .friction = sqrtf(motion->friction[s->slot] * motion->friction[s->obstacle]),
        .restitution = restitution};
}

/* The narrow phase gives all the points that land together, and no ghost of an inner edge. */
static fc_status add_points(obstacle_sweeper *s, fc_meeting *meeting, float slop) {
    fc_manifold_list *found = &s->continuous->manifolds;
    found->count = 0;
    if (!s->hit.is_core) FC_TRY(find_manifolds(s->continuous, meeting, slop));
    if (found->count == 0) add_point(s, meeting, meeting->normal, meeting->point);
    float deepest = -INFINITY, alignment = 0;
    for (uint32_t i = 0; i < found->count; i++) deepest = fc_maxf(deepest, found->items[i].depth);
    float least = fc_minf(deepest, 0) - IMPACT_BAND * slop;
    for (uint32_t i = 0; i < found->count; i++) {
        const fc_manifold *m = found->items + i;
        for (uint32_t k = 0; k < m->point_count; k++) {
            if (m->points[k].depth >= least)
                add_point(s, meeting, m->normal, m->points[k].position);
        }
        if (m->depth < least || -fc_dot(m->normal, s->hit.normal) <= alignment) continue;
        alignment = -fc_dot(m->normal, s->hit.normal);
        meeting->normal = m->normal;
    }
    return FC_OK;
}

/* An FC_FAST body that flies head-on into something at rest stays there, for the game to see. */
static bool stops_at(const obstacle_sweeper *s, const fc_meeting *meeting, float radius) {
    const fc_paths *paths = &s->continuous->paths;
    dvec travel = s->leg.move.travel;
    double length = dvec_length(travel);
    return s->fast && paths->bodies->index.items[s->obstacle] == 0 &&
           length * s->hit.time > radius &&
           dvec_dot(travel, dvec_from(meeting->normal)) > HEAD_ON * length;
}

/* Solves the impact, and makes `next` follow from the new velocity. Returns the impulse of the
 * points from `first` on, for a mass of 1. */
static float rebound(obstacle_sweeper *s, fc_leg *next, uint32_t first) {
    const fc_paths *paths = &s->continuous->paths;
    uint32_t index = paths->bodies->index.items[s->slot];
    fc_spin_axes axes = fc_turned_spin_axes(paths->bodies->list.items + index, next->move.body,
                                            next->move.rotation);
    fc_solve_impact(&next->velocity, &axes, s->points, s->point_count,
                    fc_resting_speed(paths->step, paths->bodies->gravity_scale.items[index]));
    fc_twist shift = fc_twist_scale(&next->velocity, (1 - next->from) * paths->step->dt);
    fc_turn turn = fc_turn_of_spin(&axes, shift.spin);
    if (fc_vec_is_coordinate(shift.linear)) next->move.travel = dvec_from(shift.linear);
    if (fc_is_coordinate(fc_turn_angle(turn))) next->move.turn = turn;
    float impulse = 0;
    for (uint32_t i = first; i < s->point_count; i++) impulse += s->points[i].impulse;
    return impulse <= FLT_MAX ? impulse : 0;
}

/* Takes the turn out of `next`, and of its travel all that would then lead into the obstacle.
 */
static void glide(const obstacle_sweeper *s, fc_leg *next) {
    fc_impact_point smooth[FC_MAX_IMPACT_POINTS];
    for (uint32_t i = 0; i < s->point_count; i++)
        smooth[i] = (fc_impact_point){s->points[i].normal, .velocity = s->points[i].velocity};
    fc_twist velocity = {.row = {{0}}};
    velocity.linear = next->velocity.linear;
    fc_solve_impact(&velocity, &(fc_spin_axes){0}, smooth, s->point_count, 0);
    fc_vec travel = fc_scale(velocity.linear, (1 - next->from) * s->continuous->paths.step->dt);
    if (fc_vec_is_coordinate(travel)) next->move.travel = dvec_from(travel);
    next->move.turn = FC_NO_TURN;
}

/* Whether a hit that changed the speed by so much left the move as good as it was. */
static bool is_idle(const obstacle_sweeper *s, float change, float slop) {
    return change * s->continuous->paths.step->dt < LEAST_CHANGE * slop;
}

/* A surface that turns would catch the body again at once, and again. So the body hops ahead of
 * it, with no change of velocity, and is struck a few times in the step instead. */
static void hop_ahead(const obstacle_sweeper *s, fc_leg *next, const fc_meeting *meeting) {
    fc_sweep rest = fc_sweep_between(&s->obstacle_move, s->hit.time, 1);
    float angle = rest.reach > 0 ? fc_minf(fc_turn_angle(rest.turn), HOP_ANGLE) : 0;
    fc_vec carried = fc_sweep_velocity_at(&rest, next->move.center);
    float slip = fc_length(fc_sub(dvec_round(next->move.travel), carried));
    float hop = angle * (slip + angle * fc_length(carried));
    if (fc_is_coordinate(hop))
        next->move.travel = dvec_add_scaled(next->move.travel, dvec_from(meeting->normal), -hop);
}

/* On a wall that curves toward it, a body may be stopped by a facet that the narrow phase does not
 * count yet, since the one before it is nearer. The plane that the sweep found then turns it. */
static float take_impact(obstacle_sweeper *s, fc_leg *next, const fc_meeting *meeting,
                         uint32_t first, float slop) {
    float impulse = rebound(s, next, first);
    if (is_idle(s, impulse, slop) || s->glides) {
        add_point(s, meeting, fc_negate(s->hit.normal), meeting->point);
        if (is_idle(s, impulse, slop)) impulse += rebound(s, next, first);
    }
    if (s->glides) glide(s, next);
    hop_ahead(s, next, meeting);
    return impulse;
}

/* Ends the leg at its hit. Returns one that stays there. */
static fc_leg cut_at_hit(obstacle_sweeper *s) {
    fc_leg *leg = &s->leg, next = {.move = fc_sweep_between(&leg->move, s->hit.time, s->hit.time)};
    next.from = leg->from + (float)s->hit.time * (1 - leg->from);
    next.to = 1;
    next.measured_at = next.move.center;
    next.velocity = fc_leg_velocity(&s->continuous->paths, s->slot, leg, next.measured_at);
    leg->move = fc_sweep_between(&leg->move, 0, s->hit.time);
    leg->to = next.from;
    return next;
}

/* A hit that changes nothing is with a surface that curves or turns into the body, which then has
 * to sink in a little to meet it. If that does not help, it is a ghost. */
static fc_sweep_mode mode_after(uint32_t idle_hits) {
    if (idle_hits >= MOST_IDLE_HITS) return FC_SWEEP_CORE;
    return idle_hits ? FC_SWEEP_SINK : FC_SWEEP_SLIDE;
}

static fc_status follow_hits(obstacle_sweeper *s) {
    fc_continuous *continuous = s->continuous;
    fc_paths *paths = &continuous->paths;
    float radius = fc_sweep_radius(&s->leg.move), slop = FC_SWEEP_SLOP * radius;
    uint32_t idle_hits = 0;
    s->point_count = 0;
    s->last_obstacle = FC_NONE;
    s->is_solved_move = false;
    for (uint32_t legs = 1;; legs++) {
        fc_meeting meeting =
            fc_meeting_of(s->slot, s->obstacle, &s->leg.move, &s->obstacle_move, &s->hit);
        double way = s->hit.time * (dvec_length(s->leg.move.travel) + fc_sweep_swing(&s->leg.move));
        if (s->obstacle == s->last_obstacle || way > slop ||
            s->point_count > FC_MAX_IMPACT_POINTS - FC_MAX_POINTS)
            s->point_count = 0;
        uint32_t first = s->point_count;
        s->last_obstacle = s->obstacle;
        FC_TRY(add_points(s, &meeting, slop));

        bool stops = stops_at(s, &meeting, radius);
        s->glides = s->leg.move.reach > 0 && legs >= MOST_TURNING_LEGS;
        dvec unhindered = dvec_scale(s->leg.move.travel, 1 - s->hit.time);
        fc_leg next = cut_at_hit(s);
        float impulse = stops ? 0 : take_impact(s, &next, &meeting, first, slop);
        if (!fc_paths_add(paths, s->slot, &s->leg, legs == 1)) return FC_OUT_OF_MEMORY;
        if (stops || impulse > 0) {
            float inverse_mass = fc_inverse_mass(continuous->motion, paths->scene, s->slot);
            FC_TRY(fc_impacts_add(&continuous->ccd->hits, &meeting, next.from,
                                  impulse / inverse_mass, continuous->max_pairs));
        }

        float change = impulse;
        if (s->glides)
            change = (float)dvec_length(dvec_sub(next.move.travel, unhindered)) / paths->step->dt;
        idle_hits = is_idle(s, change, slop) ? idle_hits + 1 : 0;
        bool ends = stops || legs == MOST_LEGS || next.from >= 1 || idle_hits > MOST_IDLE_HITS + 1;
        if (s->mode != FC_SWEEP_CORE) s->mode = mode_after(idle_hits);
        if (ends) next.move.travel = DVEC_ZERO;
        if (ends) next.move.turn = FC_NO_TURN;
        s->leg = next;
        if (ends || !find_hit(s))
            return fc_paths_add(paths, s->slot, &next, false) ? FC_OK : FC_OUT_OF_MEMORY;
    }
}

static void sweep_body(fc_sweeper *sweeper, uint32_t slot) {
    obstacle_sweeper *s = (obstacle_sweeper *)sweeper;
    s->slot = slot;
    s->leg = fc_leg_of(&s->continuous->paths, slot, 0);
    s->is_solved_move = true;
    s->mode = fc_is_in_contact(s->continuous, slot) ? FC_SWEEP_SLIDE : FC_SWEEP_TOUCH;
    if (find_hit(s)) sweeper->status = follow_hits(s);
}

static void check_last_leg(fc_sweeper *sweeper, uint32_t slot) {
    obstacle_sweeper *s = (obstacle_sweeper *)sweeper;
    fc_paths *paths = &s->continuous->paths;
    fc_leg_range range = paths->ranges.items[paths->bodies->index.items[slot]];
    fc_leg *last = paths->legs.items + range.first + range.count - 1;
    s->slot = slot;
    s->leg = *last;
    s->mode = FC_SWEEP_SLIDE;
    if (find_hit(s)) last->move = fc_sweep_between(&last->move, 0, s->hit.time);
}

static fc_status run(fc_continuous *continuous, bool fast, void (*sweep)(fc_sweeper *, uint32_t)) {
    obstacle_sweeper s = {.sweeper = {&continuous->ccd->targets, continuous->paths.scene,
                                      bound_obstacle, sweep, try_obstacle, FC_OK},
                          .continuous = continuous,
                          .fast = fast};
    return fc_targets_sweep_all(&s.sweeper);
}

fc_status fc_sweep_obstacles(fc_continuous *continuous, bool fast) {
    return run(continuous, fast, sweep_body);
}

fc_status fc_check_last_legs(fc_continuous *continuous) {
    return run(continuous, true, check_last_leg);
}
