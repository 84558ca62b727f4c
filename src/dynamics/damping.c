#include "dynamics/damping.h"

/* Up to here four terms of the series of e^-x are good to float32, however often it is squared. */
#define SMALL_EXPONENT 0.01

/* Past this nothing is left. */
#define LARGE_EXPONENT 50.0

/* 1 - e^-x. The C library's last bit differs between platforms. */
static double lost_share(double x) {
    if (x > LARGE_EXPONENT) return 1;
    int halvings = 0;
    for (; x > SMALL_EXPONENT; halvings++) x /= 2;
    double lost = x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4)));
    for (; halvings > 0; halvings--) lost *= 2 - lost;
    return lost;
}

void fc_prepare_damping(fc_solver_bodies *bodies, const fc_step_params *step,
                        const fc_motion_store *motion) {
    for (uint32_t i = 0; i < bodies->damped.count; i++) {
        fc_damped_body *damped = bodies->damped.items + i;
        const fc_solver_body *body = bodies->list.items + damped->index;
        double exponent = (double)motion->linear_damping[body->slot] * step->h;
        double lost = lost_share(exponent);
        damped->linear_loss = (float)lost;
        damped->angular_loss =
            (float)lost_share((double)motion->angular_damping[body->slot] * step->h);
        /* A body that is held up bears its whole weight. */
        bool falls = body->constraint_count == 0 && exponent > 0;
        damped->lost_fall = fc_scale(fc_gravity_on(bodies, step, damped->index),
                                     falls ? (float)(1 - lost / exponent) * step->h : 0);
    }
}

void fc_damp_bodies(fc_solver_bodies *bodies) {
    for (uint32_t i = 0; i < bodies->damped.count; i++) {
        const fc_damped_body *damped = bodies->damped.items + i;
        fc_twist *velocity = bodies->velocity.items + damped->index;
        fc_vec lost = fc_add_scaled(damped->lost_fall, velocity->linear, damped->linear_loss);
        velocity->linear = fc_sub(velocity->linear, lost);
        FC_EACH_SPIN(k) velocity->spin[k] -= velocity->spin[k] * damped->angular_loss;
    }
}
