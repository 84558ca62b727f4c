/* Friction takes nothing from a body that rolls without slipping, so on its own a pile would never
 * come to rest. A little rolling resistance sees to that. */
#include "dynamics/contact/contacts.h"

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
        float load = contacts->loads.items[i].force * body->inverse_mass;
        bool creeps = spin2 < CREEPING_SPIN * CREEPING_SPIN * gravity * body->thickness;
        if (!(load > 0 && spin2 > 0 && creeps)) continue;
        float loss = ROLLING_RESISTANCE * friction[body->slot] * load / sqrtf(spin2);
        float kept = loss * dt < 1 ? 1 - loss * dt : 0;
        FC_EACH_SPIN(k) spin[k] *= kept;
    }
}
