/* A body's move through some span of time: its pivot travels in a straight line while it turns
 * about that at a steady rate. */
#pragma once

#include "base/dvec.h"
#include "narrow/level/verdicts.h"
#include "shapes/body.h"

/* An angle, in 3D times its axis. With a time of 1 it is an angular velocity too. */
#if FC_DIM == 3
typedef fc_vec fc_turn;
FC_INLINE fc_turn fc_turn_scale(fc_turn turn, float by) { return fc_scale(turn, by); }
FC_INLINE float fc_turn_angle(fc_turn turn) { return fc_length(turn); }
FC_INLINE fc_turn fc_turn_unrotate(fc_rot frame, fc_turn turn) { return fc_unrotate(frame, turn); }
FC_INLINE fc_vec fc_turn_velocity(fc_turn turn, fc_vec arm) { return fc_cross(turn, arm); }
#else
typedef float fc_turn;
FC_INLINE fc_turn fc_turn_scale(fc_turn turn, float by) { return turn * by; }
FC_INLINE float fc_turn_angle(fc_turn turn) { return fabsf(turn); }
FC_INLINE fc_turn fc_turn_unrotate(fc_rot frame, fc_turn turn) { return (void)frame, turn; }
FC_INLINE fc_vec fc_turn_velocity(fc_turn turn, fc_vec arm) {
    return (fc_vec){{-turn * arm.y, turn * arm.x}};
}
#endif

#define FC_NO_TURN ((fc_turn){0})

/* The identity for a turn that is not finite. */
fc_rot fc_turn_rotation(fc_turn turn);

#if FC_DIM == 3
/* The shortest turn from one rotation to another. */
fc_turn fc_turn_between(fc_rot from, fc_rot to);
#endif

/* However far a point turns, it moves by no more than this many times its distance from the axis.
 */
#define FC_LONGEST_CHORD 2.0f

/* Times are fractions of the move. */
typedef struct fc_sweep {
    const fc_body *body; /* for its shape and scale */
    fc_vec pivot;        /* from the body's origin, on its own axes */
    float reach;         /* no point that turning moves is farther from the pivot */
    dvec center;         /* where the pivot starts, in the world */
    fc_rot rotation;     /* at the start */
    dvec travel;
    fc_turn turn;

    /* What is known of the one-way parts that the body began the step in. */
    const fc_verdict_list *verdicts; /* may be null */
    uint32_t slot;
} fc_sweep;

FC_INLINE fc_sweep fc_sweep_at_rest(const fc_body *body) {
    return (fc_sweep){
        .body = body, .center = dvec_from(body->position), .rotation = body->rotation};
}

/* How far turning carries the body's surface, at most. */
FC_INLINE float fc_sweep_swing(const fc_sweep *move) {
    return fc_minf(fc_turn_angle(move->turn), FC_LONGEST_CHORD) * move->reach;
}

/* The part of a move between two of its times. */
fc_sweep fc_sweep_between(const fc_sweep *move, double from, double to);

/* The body at the start of its move, with its position taken from `origin`. */
fc_body fc_sweep_body(const fc_sweep *move, dvec origin);

/* A box that holds the body all through the move, if it goes along by the travel. */
fc_aabb fc_sweep_bounds(const fc_sweep *move);

/* How far the body's point that starts at `point` would go at the speed that it starts with. */
FC_INLINE fc_vec fc_sweep_velocity_at(const fc_sweep *move, dvec point) {
    return fc_add(dvec_round(move->travel),
                  fc_turn_velocity(move->turn, dvec_round(dvec_sub(point, move->center))));
}
