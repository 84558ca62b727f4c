#include "dynamics/paths.h"

/* A body gains speed from no more of a descent than it would make in this many steps. The rest is
 * push-out, which must not throw it. */
#define LONGEST_DESCENT 2.0f

bool fc_paths_open(fc_paths *paths, fc_solver_bodies *bodies, const fc_step_params *step,
                   const fc_scene *scene) {
    paths->bodies = bodies;
    paths->step = step;
    paths->scene = scene;
    paths->legs.count = 0;
    if (!FC_RESERVE(paths->ranges, bodies->list.count)) return false;
    memset(paths->ranges.items, 0, bodies->list.count * sizeof(fc_leg_range));
    return true;
}

fc_sweep fc_solved_move(const fc_paths *paths, uint32_t slot) {
    const fc_body *body = paths->scene->bodies + slot;
    uint32_t index = paths->bodies->index.items[slot];
    fc_sweep move = fc_sweep_at_rest(body);
    move.verdicts = paths->verdicts;
    move.slot = slot;
    if (index == 0) return move;
    const fc_solver_body *solved = paths->bodies->list.items + index;
    move.pivot = fc_pivot_of(body, solved->inverse_mass);
    move.reach = fc_turning_reach(body, solved->inverse_mass > 0);
    move.center = dvec_add(move.center, dvec_from(fc_rotate(body->rotation, move.pivot)));
    fc_vec shift = fc_solved_shift(paths->bodies, paths->step, index);
    fc_turn turn = fc_turn_of_spin(&solved->spin_axes, paths->bodies->shift.items[index].spin);
    if (fc_vec_is_coordinate(shift)) move.travel = dvec_from(shift);
    if (fc_is_coordinate(fc_turn_angle(turn))) move.turn = turn;
    return move;
}

FC_INLINE fc_leg_range *range_of(const fc_paths *paths, uint32_t slot) {
    return paths->ranges.items + paths->bodies->index.items[slot];
}

uint32_t fc_leg_count(const fc_paths *paths, uint32_t slot) {
    return fc_maxu(1, range_of(paths, slot)->count);
}

fc_leg fc_leg_of(const fc_paths *paths, uint32_t slot, uint32_t leg) {
    const fc_leg_range *range = range_of(paths, slot);
    if (range->count) return paths->legs.items[range->first + leg];
    fc_sweep move = fc_solved_move(paths, slot);
    return (fc_leg){move, 0, 1, paths->bodies->velocity.items[paths->bodies->index.items[slot]],
                    dvec_add(move.center, move.travel)};
}

fc_sweep fc_leg_between(const fc_leg *leg, float from, float to) {
    double span = (double)leg->to - leg->from;
    if (!(span > 0)) return fc_sweep_between(&leg->move, 1, 1);
    return fc_sweep_between(&leg->move, ((double)from - leg->from) / span,
                            ((double)to - leg->from) / span);
}

fc_twist fc_leg_velocity(const fc_paths *paths, uint32_t slot, const fc_leg *leg, dvec center) {
    fc_twist velocity = leg->velocity;
    fc_vec gravity = fc_gravity_on(paths->bodies, paths->step, paths->bodies->index.items[slot]);
    fc_vec down = gravity;
    if (!fc_normalize(&down)) return velocity;
    float falling = fc_dot(velocity.linear, down);
    float descent = (float)dvec_dot(dvec_sub(center, leg->measured_at), dvec_from(down));
    descent = fc_minf(descent, LONGEST_DESCENT * fabsf(falling) * paths->step->dt);
    double square = (double)falling * falling + 2.0 * fc_dot(gravity, down) * descent;
    float after = square > 0 ? copysignf((float)sqrt(square), falling) : 0;
    velocity.linear = fc_add_scaled(velocity.linear, down, after - falling);
    if (square >= 0) return velocity;

    /* It has risen higher than its upward speed pays for. */
    double rest = fc_twist_dot(&velocity, &velocity);
    return fc_twist_scale(&velocity, rest > -square ? (float)sqrt(1 + square / rest) : 0);
}

bool fc_paths_add(fc_paths *paths, uint32_t slot, const fc_leg *leg, bool is_first) {
    fc_leg_range *range = range_of(paths, slot);
    if (!FC_PUSH(paths->legs, *leg)) return false;
    if (is_first) *range = (fc_leg_range){paths->legs.count - 1, 0};
    range->count++;
    return true;
}

/* The one turn that does what the legs' turns do. */
static fc_turn whole_turn(const fc_leg *legs, uint32_t count) {
#if FC_DIM == 3
    fc_rot end = fc_sweep_between(&legs[count - 1].move, 1, 1).rotation;
    return fc_turn_between(legs[0].move.rotation, end);
#else
    fc_turn turn = 0;
    for (uint32_t i = 0; i < count; i++) turn += legs[i].move.turn;
    return turn;
#endif
}

void fc_paths_close(fc_paths *paths) {
    for (uint32_t i = 1; paths->legs.count && i < paths->bodies->list.count; i++) {
        fc_leg_range range = paths->ranges.items[i];
        if (range.count == 0) continue;
        const fc_leg *legs = paths->legs.items + range.first, *last = legs + range.count - 1;
        dvec end = dvec_add(last->move.center, last->move.travel);
        fc_twist velocity = fc_leg_velocity(paths, paths->bodies->list.items[i].slot, last, end);
        fc_redirect_body(paths->bodies, i, dvec_round(dvec_sub(end, legs->move.center)),
                         whole_turn(legs, range.count), &velocity);
    }
}

void fc_paths_free(fc_paths *paths) { FC_FREE_ALL(paths->legs.items, paths->ranges.items); }
