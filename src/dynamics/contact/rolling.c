/* Friction takes nothing from a body that rolls without slipping, so on its own a pile would never
 * come to rest. Two small losses of spin see to that. */
#include "dynamics/contact/contacts.h"

/* A contact's normal is held for a whole step, so its force lags behind a body that rocks, and
 * feeds the rocking at a rate of about load * dt / (mass * thickness). This many times that is
 * taken out again, for the load past so many times the body's weight. */
#define ROCKING_DAMPING 1.5f
#define FREE_LOAD 2.0f

/* Rolling resistance, as a share of the body's friction. It acts only on a spin below the second
 * share of sqrt(gravity * thickness), so that what is plainly rolling keeps its speed. */
#define ROLLING_RESISTANCE 0.02f
#define CREEPING_SPIN 0.1f

void fc_contacts_resist_rolling(const fc_contact_solver *contacts, fc_solver_bodies *bodies,
                                const fc_step_params *step, const float *friction) {
    float dt = step->dt, gravity = fc_length(step->gravity);
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        float *spin = bodies->velocity.items[i].spin, spin2 = 0;
        FC_EACH_SPIN(k) spin2 += spin[k] * spin[k];
        float load = contacts->loads.items[i].force * body->inverse_mass, loss = 0;
        if (!(load > 0 && spin2 > 0)) continue;
        if (contacts->loads.items[i].contact_count > 1 && load > FREE_LOAD * gravity)
            loss = ROCKING_DAMPING * (load - FREE_LOAD * gravity) * dt / body->thickness;
        if (spin2 < CREEPING_SPIN * CREEPING_SPIN * gravity * body->thickness)
            loss += ROLLING_RESISTANCE * friction[body->slot] * load / sqrtf(spin2);
        float kept = loss * dt < 1 ? 1 - loss * dt : 0;
        FC_EACH_SPIN(k) spin[k] *= kept;
    }
}
