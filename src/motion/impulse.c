#include "motion/impulse.h"

#include "base/dvec.h"

/* Stays within what a column may hold. */
static void add_to(float *speed, double change) {
    *speed = fc_clampf((float)(*speed + change), -FC_MAX_COORDINATE, FC_MAX_COORDINATE);
}

/* Sets `torque` to that of a unit impulse, and `spin` to what it gives a body of unit mass. */
static void turn_of(const fc_body *body, dvec arm, dvec direction, double torque[FC_SPIN_AXES],
                    double spin[FC_SPIN_AXES]) {
    const fc_mass *mass = &body->shape->mass;
#if FC_DIM == 3
    dmat axes = dmat_from(fc_rot_mul(body->rotation, mass->axes));
    dvec moment = dvec_cross(arm, direction), local = dmat_unapply(&axes, moment);
    FC_EACH_AXIS(k) {
        double gyration = (double)mass->gyration[k] * body->scale;
        local.at[k] /= gyration * gyration;
    }
    dvec turn = dmat_apply(&axes, local);
    FC_EACH_AXIS(k) {
        torque[k] = moment.at[k];
        spin[k] = turn.at[k];
    }
#else
    double gyration = (double)mass->gyration[0] * body->scale;
    torque[0] = dvec_cross(arm, direction);
    spin[0] = torque[0] / (gyration * gyration);
#endif
}

/* To a point from the centre of mass. */
static dvec arm_of(const fc_body *body, fc_vec point) {
    fc_vec center = fc_rotate(body->rotation, fc_scale(body->shape->mass.center, body->scale));
    return dvec_sub(dvec_sub(dvec_from(point), dvec_from(body->position)), dvec_from(center));
}

static bool is_dynamic(const fc_rigid_body *rigid) {
    return !(rigid->flags & FC_STATIC) && rigid->inverse_mass >= FC_LEAST_INVERSE_MASS;
}

void fc_apply_impulse(const fc_rigid_body *rigid, fc_vec impulse, const fc_vec *point) {
    if (!is_dynamic(rigid)) return;
    dvec change = dvec_scale(dvec_from(impulse), rigid->inverse_mass);
    FC_EACH_AXIS(k) add_to(rigid->velocity + k, change.at[k]);
    if (!point || (rigid->flags & FC_LOCK_ROTATION)) return;
    double torque[FC_SPIN_AXES], spin[FC_SPIN_AXES];
    turn_of(rigid->body, arm_of(rigid->body, *point), change, torque, spin);
    for (int k = 0; k < FC_SPIN_AXES; k++) add_to(rigid->angular_velocity + k, spin[k]);
}

fc_vec fc_velocity_at(const fc_rigid_body *rigid, fc_vec point) {
    if (rigid->flags & FC_STATIC) return FC_VEC_ZERO;
    fc_vec velocity = fc_vec_load(rigid->velocity);
    if (rigid->flags & FC_LOCK_ROTATION) return velocity;
    dvec arm = is_dynamic(rigid) ? arm_of(rigid->body, point)
                                 : dvec_sub(dvec_from(point), dvec_from(rigid->body->position));
#if FC_DIM == 3
    dvec turning = dvec_cross(dvec_from(fc_vec_load(rigid->angular_velocity)), arm);
#else
    dvec turning = dvec_scale((dvec){{-arm.at[1], arm.at[0]}}, rigid->angular_velocity[0]);
#endif
    return dvec_round(dvec_add(dvec_from(velocity), turning));
}

void fc_strike(fc_motion_store *motion, const fc_scene *scene, uint32_t slot, fc_vec point,
               fc_vec normal, fc_vec velocity, float mass) {
    const fc_body *body = scene->bodies + slot;
    float *angular = motion->angular_velocity + (size_t)FC_SPIN_AXES * slot;
    dvec direction = dvec_negate(dvec_from(normal));
    dvec arm = arm_of(body, point);
    double torque[FC_SPIN_AXES] = {0}, spin[FC_SPIN_AXES] = {0};
    if (!(scene->columns.flags[slot] & FC_LOCK_ROTATION))
        turn_of(body, arm, direction, torque, spin);

    double closing =
        dvec_dot(dvec_sub(dvec_from(velocity), dvec_from(fc_velocity(motion, slot))), direction);
    double yield = 1; /* how readily the point gives way, beside the centre */
    for (int k = 0; k < FC_SPIN_AXES; k++) {
        closing -= torque[k] * angular[k];
        yield += torque[k] * spin[k];
    }
    if (!(closing > 0)) return;
    double speed = closing / (yield + 1 / ((double)mass * motion->inverse_mass[slot]));
    FC_EACH_AXIS(k) add_to(motion->velocity + (size_t)FC_DIM * slot + k, speed * direction.at[k]);
    for (int k = 0; k < FC_SPIN_AXES; k++) add_to(angular + k, speed * spin[k]);
    fc_motion_mark_dirty(motion, slot, FC_DIRTY);
}
