#include "ccd/sweep.h"

#include <float.h>

#include "base/angle.h"

fc_rot fc_turn_rotation(fc_turn turn) {
    float angle = fc_turn_angle(turn);
    if (!(angle > 0 && angle <= FLT_MAX)) return FC_ROT_IDENTITY;
#if FC_DIM == 3
    fc_heading half = fc_cos_sin(angle / 2);
    fc_vec axis = fc_scale(turn, half.sine / angle);
    return (fc_rot){{axis.x, axis.y, axis.z, half.cosine}};
#else
    fc_heading heading = fc_cos_sin(turn);
    return (fc_rot){{heading.cosine, heading.sine}};
#endif
}

#if FC_DIM == 3
/* Each step cubes the error of the angle. */
#define ARC_STEPS 3

/* The C library's arc tangent differs between platforms, so this inverts our own sine. */
fc_turn fc_turn_between(fc_rot from, fc_rot to) {
    fc_rot q = fc_rot_mul(to, fc_rot_inverse(from));
    fc_vec axis = fc_scale((fc_vec){{q.x, q.y, q.z}}, q.w < 0 ? -1 : 1);
    float sine = fc_length(axis), cosine = fabsf(q.w), half = sine;
    if (!(sine > 0)) return FC_NO_TURN;
    for (int step = 0; step < ARC_STEPS; step++) {
        fc_heading guess = fc_cos_sin(half);
        half += sine * guess.cosine - cosine * guess.sine;
    }
    return fc_scale(axis, 2 * half / sine);
}
#endif

fc_sweep fc_sweep_between(const fc_sweep *move, double from, double to) {
    fc_sweep part = *move;
    if (from > 0) {
        part.center = dvec_add_scaled(move->center, move->travel, from);
        fc_rot turned = fc_turn_rotation(fc_turn_scale(move->turn, (float)from));
        part.rotation = fc_rot_mul(turned, move->rotation);
    }
    part.travel = dvec_scale(move->travel, to - from);
    part.turn = fc_turn_scale(move->turn, (float)(to - from));
    return part;
}

fc_body fc_sweep_body(const fc_sweep *move, dvec origin) {
    fc_body body = *move->body;
    dvec arm = dvec_from(fc_rotate(move->rotation, move->pivot));
    body.position = dvec_round(dvec_sub(dvec_sub(move->center, origin), arm));
    body.rotation = move->rotation;
    return body;
}

fc_aabb fc_sweep_bounds(const fc_sweep *move) {
    fc_vec center = dvec_round(move->center);
    float padding = 2 * FLT_EPSILON * fc_length(center) + FC_BOUNDS_PADDING * move->body->size;
    fc_body start = fc_sweep_body(move, DVEC_ZERO);
    float swing = fc_sweep_swing(move);
    fc_aabb box = fc_body_bounds(&start, padding + swing);
    if (!(swing > 0) || fc_is_level(start.shape)) return box;
    fc_aabb ball = fc_aabb_around(center, fc_fill(move->reach + padding));
    return fc_aabb_make(fc_max(box.min, ball.min), fc_min(box.max, ball.max));
}
