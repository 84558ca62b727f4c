#include "dynamics/fast_pairs.h"

#include "dynamics/obstacles.h"

#define NEVER 2.0f

typedef struct pair_sweeper {
    fc_sweeper sweeper;
    fc_continuous *continuous;
    uint32_t slot;
    fc_leg leg;
} pair_sweeper;

FC_INLINE uint32_t index_of(const fc_continuous *continuous, uint32_t slot) {
    return continuous->paths.bodies->index.items[slot];
}

FC_INLINE bool has_flag(const fc_continuous *continuous, uint32_t slot, uint32_t flag) {
    return continuous->paths.scene->columns.flags[slot] & flag;
}

FC_INLINE bool is_swept(const fc_continuous *continuous, uint32_t slot) {
    return has_flag(continuous, slot, FC_FAST) && index_of(continuous, slot);
}

FC_INLINE float inverse_mass_of(const fc_continuous *continuous, uint32_t slot) {
    return fc_inverse_mass(continuous->motion, continuous->paths.scene, slot);
}

FC_INLINE bool can_stop(const fc_continuous *continuous, uint32_t slot) {
    return is_swept(continuous, slot) && inverse_mass_of(continuous, slot) > 0 &&
           !has_flag(continuous, slot, FC_SENSOR);
}

/* Whether `a` sweeps its pair with `b`, which is swept. Of two, the smaller does: it is the one
 * whose core could get through the other. */
static bool goes_first(const fc_continuous *continuous, uint32_t a, uint32_t b) {
    if (!is_swept(continuous, a)) return false;
    const fc_body *bodies = continuous->paths.scene->bodies;
    return bodies[a].size == bodies[b].size ? a < b : bodies[a].size < bodies[b].size;
}

static bool bound_path(fc_sweeper *sweeper, uint32_t slot, fc_aabb *box) {
    const fc_continuous *continuous = ((const pair_sweeper *)sweeper)->continuous;
    const fc_paths *paths = &continuous->paths;
    uint32_t count = fc_leg_count(paths, slot);
    *box = sweeper->scene->bounds[slot];
    for (uint32_t i = 0; index_of(continuous, slot) && i < count; i++) {
        fc_sweep move = fc_leg_of(paths, slot, i).move;
        fc_aabb around = i ? fc_sweep_bounds(&move) : fc_aabb_grown(box, fc_sweep_swing(&move));
        around = fc_aabb_swept(&around, dvec_round(move.travel));
        *box = fc_aabb_union(box, &around);
    }
    return !continuous->motion->faults[slot];
}

/* Two that touch at the start are the solver's, which may let one turn or sink past the other. Only
 * the core is then stopped. */
static bool find_stop(fc_sweep_hit *hit, const pair_sweeper *s, const fc_sweep *move,
                      const fc_sweep *other) {
    bool is_free = s->leg.from == 0 && !fc_is_in_contact(s->continuous, s->slot);
    if (!fc_time_of_impact(hit, move, other, is_free ? FC_SWEEP_TOUCH : FC_SWEEP_SLIDE))
        return false;
    double way = hit->time * dvec_length(dvec_sub(move->travel, other->travel));
    bool is_held = !is_free && s->leg.from == 0 && way < FC_SAFE_TRAVEL * fc_sweep_radius(move);
    return hit->is_core || !(hit->was_touching || is_held) ||
           fc_time_of_impact(hit, move, other, FC_SWEEP_CORE);
}

static bool find_overlap(fc_sweep_hit *hit, const fc_sweep *move, const fc_sweep *other) {
    if (!fc_time_of_impact(hit, move, other, FC_SWEEP_OVERLAP)) return false;
    return !hit->was_touching ||
           dvec_dot(dvec_sub(move->travel, other->travel), dvec_from(hit->normal)) < 0;
}

static void sweep_pair(fc_sweeper *sweeper, uint32_t other) {
    const pair_sweeper *s = (const pair_sweeper *)sweeper;
    fc_continuous *continuous = s->continuous;
    const fc_paths *paths = &continuous->paths;
    uint32_t slot = s->slot, count = fc_leg_count(paths, other);
    bool stops = can_stop(continuous, slot);
    if (continuous->motion->faults[other] || goes_first(continuous, other, slot) ||
        (stops && fc_is_obstacle(continuous, other, true)) ||
        (can_stop(continuous, other) && fc_is_obstacle(continuous, slot, true)))
        return;
    bool is_solid =
        !has_flag(continuous, slot, FC_SENSOR) && !has_flag(continuous, other, FC_SENSOR);
    for (uint32_t i = 0; i < count; i++) {
        fc_leg leg = fc_leg_of(paths, other, i);
        float from = fc_maxf(leg.from, s->leg.from), to = fc_minf(leg.to, s->leg.to);
        if (!(from < to)) continue;
        fc_sweep a = fc_leg_between(&s->leg, from, to), b = fc_leg_between(&leg, from, to);
        if (is_solid && stops && to - from == 1 && fc_is_slow_pair(continuous, slot, &a, &b))
            return;
        fc_sweep_hit hit;
        if (!(is_solid && stops ? find_stop(&hit, s, &a, &b) : find_overlap(&hit, &a, &b)))
            continue;
        fc_meeting meeting = fc_meeting_of(slot, other, &a, &b, &hit);
        meeting.is_solid = is_solid;
        sweeper->status =
            fc_impacts_add(&continuous->ccd->hits, &meeting, from + (float)hit.time * (to - from),
                           0, continuous->max_pairs);
        return;
    }
}

static void sweep_path(fc_sweeper *sweeper, uint32_t slot) {
    pair_sweeper *s = (pair_sweeper *)sweeper;
    const fc_paths *paths = &s->continuous->paths;
    s->slot = slot;
    for (uint32_t i = 0, count = fc_leg_count(paths, slot); i < count; i++) {
        s->leg = fc_leg_of(paths, slot, i);
        fc_aabb box = fc_sweep_bounds(&s->leg.move);
        fc_targets_along(sweeper, slot, &box, dvec_round(s->leg.move.travel));
    }
}

FC_INLINE bool is_too_late(const fc_continuous *continuous, const fc_impact *hit) {
    const fc_stop *stops = continuous->stops.items;
    return stops[index_of(continuous, hit->manifold.a)].time < hit->time ||
           stops[index_of(continuous, hit->manifold.b)].time < hit->time;
}

/* Goes through the hits from `first` on in order of time. Each that both its bodies get to stops
 * those that can be stopped, which are left in the targets' `swept`. */
static bool choose_stops(fc_continuous *continuous, uint32_t first) {
    fc_impacts *hits = &continuous->ccd->hits;
    fc_index_list *stopped = &continuous->ccd->targets.swept;
    uint32_t count = continuous->paths.bodies->list.count;
    if (!FC_RESERVE(continuous->stops, count) ||
        !fc_impacts_sort_by_time(hits, first, continuous->paths.scene->end))
        return false;
    for (uint32_t i = 0; i < count; i++) continuous->stops.items[i].time = NEVER;
    stopped->count = 0;
    for (uint32_t i = 0; i < hits->order.count; i++) {
        uint32_t at = hits->order.items[i].value;
        const fc_impact *hit = hits->list.items + at;
        if (hit->manifold.point_count == 0 || is_too_late(continuous, hit)) continue;
        const uint32_t slots[2] = {hit->manifold.a, hit->manifold.b};
        for (int side = 0; side < 2; side++) {
            fc_stop *stop = continuous->stops.items + index_of(continuous, slots[side]);
            if (!can_stop(continuous, slots[side]) || stop->time != NEVER) continue;
            *stop = (fc_stop){.time = hit->time, .hit = at};
            stopped->items[stopped->count++] = slots[side];
        }
    }
    for (uint32_t i = 0; i < hits->list.count; i++) {
        if (is_too_late(continuous, hits->list.items + i)) hits->list.items[i].time = -1;
    }
    return true;
}

/* The index of the leg that a body is on at a time. */
static uint32_t leg_at(const fc_paths *paths, uint32_t slot, float time) {
    uint32_t leg = 0, last = fc_leg_count(paths, slot) - 1;
    while (leg < last && fc_leg_of(paths, slot, leg).to <= time) leg++;
    return leg;
}

/* A body's path from a time on: one move with no turn, and the rotation that this leaves out. */
typedef struct stopped_body {
    uint32_t slot;
    fc_sweep rest;
    fc_rot turned;
} stopped_body;

static stopped_body rest_of_path(const fc_paths *paths, uint32_t slot, float time) {
    fc_leg leg = fc_leg_of(paths, slot, leg_at(paths, slot, time));
    fc_leg last = fc_leg_of(paths, slot, fc_leg_count(paths, slot) - 1);
    fc_sweep rest = fc_leg_between(&leg, time, time), end = fc_sweep_between(&last.move, 1, 1);
    rest.travel = dvec_sub(end.center, rest.center);
    fc_rot turned = fc_rot_mul(end.rotation, fc_rot_inverse(rest.rotation));
    return (stopped_body){slot, rest, rest.reach > 0 ? turned : FC_ROT_IDENTITY};
}

static fc_vec without_closing(fc_vec way, fc_vec normal) {
    return fc_add_scaled(way, normal, -fc_maxf(0, fc_dot(way, normal)));
}

/* The solver takes its contacts for straight through a step, so it may see two spinning bodies part
 * while the sweep sees a core hit, step after step. So as not to hang there, the body slips along
 * the other, or away from it. This cuts `slip` down to that, and returns the share of it that no
 * other part is in the way of. `normal` leads into the other body. */
static float slip_at_core(fc_vec *slip, fc_sweep own, fc_sweep other, fc_vec normal) {
    *slip = without_closing(*slip, normal);
    if (!fc_vec_is_coordinate(*slip)) *slip = FC_VEC_ZERO;
    own.travel = dvec_from(*slip);
    other.travel = DVEC_ZERO;
    fc_sweep_hit hit;
    if (!fc_time_of_impact(&hit, &own, &other, FC_SWEEP_CORE)) return 1;
    *slip = fc_scale(*slip, (float)hit.time);
    return (float)hit.time;
}

/* It goes along with the point that it has hit. */
static void ride_on(fc_stop *stop, const fc_impact *hit, const stopped_body *own,
                    const stopped_body *other, fc_vec normal) {
    dvec point = dvec_from(hit->manifold.points[0].position);
    fc_vec arm = dvec_round(dvec_sub(point, other->rest.center));
    stop->way = dvec_add(other->rest.travel, dvec_from(fc_sub(fc_rotate(other->turned, arm), arm)));
    if (!hit->is_core) return;
    fc_vec slip = fc_unrotate(other->turned, dvec_round(dvec_sub(own->rest.travel, stop->way)));
    slip_at_core(&slip, own->rest, other->rest, normal);
    stop->way = dvec_add(stop->way, dvec_from(fc_rotate(other->turned, slip)));
}

static fc_vec velocity_at(const fc_paths *paths, uint32_t slot, float time) {
    return fc_leg_of(paths, slot, leg_at(paths, slot, time)).velocity.linear;
}

/* Two that stop each other go on as one. At a core they lose the speed that is held back. */
static void go_as_one(fc_stop *stop, const fc_continuous *continuous, const stopped_body *own,
                      const stopped_body *other, fc_vec normal) {
    double inverse_mass = inverse_mass_of(continuous, own->slot);
    double share = inverse_mass / (inverse_mass + inverse_mass_of(continuous, other->slot));
    stop->way = dvec_lerp(own->rest.travel, other->rest.travel, share);
    if (!continuous->ccd->hits.list.items[stop->hit].is_core) return;

    /* Both bodies work out the slip of the one whose core it is. */
    bool is_own_core = goes_first(continuous, own->slot, other->slot);
    const fc_sweep *inner = is_own_core ? &own->rest : &other->rest;
    const fc_sweep *outer = is_own_core ? &other->rest : &own->rest;
    float sign = is_own_core ? 1 : -1;
    fc_vec slip = dvec_round(dvec_sub(inner->travel, outer->travel));
    float made = slip_at_core(&slip, *inner, *outer, fc_scale(normal, sign));
    stop->way = dvec_add_scaled(stop->way, dvec_from(slip), sign * share);
    fc_vec relative = fc_sub(velocity_at(&continuous->paths, own->slot, stop->time),
                             velocity_at(&continuous->paths, other->slot, stop->time));
    fc_vec held_back = fc_add_scaled(relative, without_closing(relative, normal), -made);
    stop->kick = fc_scale(held_back, (stop->time - 1) * (float)share);
}

static void plan_stop(fc_continuous *continuous, uint32_t slot) {
    fc_stop *stop = continuous->stops.items + index_of(continuous, slot);
    const fc_impact *hit = continuous->ccd->hits.list.items + stop->hit;
    const fc_manifold *m = &hit->manifold;
    stopped_body own = rest_of_path(&continuous->paths, slot, stop->time);
    stopped_body other = rest_of_path(&continuous->paths, m->a == slot ? m->b : m->a, stop->time);
    fc_vec normal = m->a == slot ? m->normal : fc_negate(m->normal);
    if (can_stop(continuous, other.slot)) {
        go_as_one(stop, continuous, &own, &other, normal);
    } else {
        ride_on(stop, hit, &own, &other, normal);
    }
}

static bool stop_path(fc_paths *paths, uint32_t slot, const fc_stop *stop) {
    float time = stop->time;
    uint32_t at = leg_at(paths, slot, time);
    fc_leg_range old = paths->ranges.items[paths->bodies->index.items[slot]];
    fc_leg cut = fc_leg_of(paths, slot, at);
    fc_leg rest = {.move = fc_leg_between(&cut, time, time), .from = time, .to = 1};
    rest.measured_at = rest.move.center;
    rest.velocity = fc_leg_velocity(paths, slot, &cut, rest.measured_at);
    if (fc_vec_is_coordinate(stop->kick))
        rest.velocity.linear = fc_add(rest.velocity.linear, stop->kick);
    if (fc_vec_is_coordinate(dvec_round(stop->way))) rest.move.travel = stop->way;
    cut.move = fc_leg_between(&cut, cut.from, time);
    cut.to = time;
    for (uint32_t i = 0; i < at; i++) {
        fc_leg leg = paths->legs.items[old.first + i];
        if (!fc_paths_add(paths, slot, &leg, i == 0)) return false;
    }
    return fc_paths_add(paths, slot, &cut, at == 0) && fc_paths_add(paths, slot, &rest, false);
}

static fc_status stop_bodies(fc_continuous *continuous) {
    const fc_index_list *stopped = &continuous->ccd->targets.swept;
    for (uint32_t i = 0; i < stopped->count; i++) plan_stop(continuous, stopped->items[i]);
    for (uint32_t i = 0; i < stopped->count; i++) {
        const fc_stop *stop = continuous->stops.items + index_of(continuous, stopped->items[i]);
        if (!stop_path(&continuous->paths, stopped->items[i], stop)) return FC_OUT_OF_MEMORY;
    }
    return fc_check_last_legs(continuous);
}

fc_status fc_sweep_fast_pairs(fc_continuous *continuous) {
    const fc_solver_bodies *bodies = continuous->paths.bodies;
    fc_targets *targets = &continuous->ccd->targets;
    if (!FC_RESERVE(targets->swept, bodies->list.count)) return FC_OUT_OF_MEMORY;
    targets->swept.count = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        uint32_t slot = bodies->list.items[i].slot;
        if (has_flag(continuous, slot, FC_FAST))
            targets->swept.items[targets->swept.count++] = slot;
    }
    uint32_t first = continuous->ccd->hits.list.count;
    pair_sweeper s = {
        .sweeper = {targets, continuous->paths.scene, bound_path, sweep_path, sweep_pair, FC_OK},
        .continuous = continuous};
    FC_TRY(fc_targets_sweep_all(&s.sweeper));
    if (continuous->ccd->hits.list.count == first) return FC_OK;
    return choose_stops(continuous, first) ? stop_bodies(continuous) : FC_OUT_OF_MEMORY;
}
