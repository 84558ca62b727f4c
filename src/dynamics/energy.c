/* Energies here are doubled: for a mass of 1, the square of a speed. */
#include "dynamics/energy.h"

#include "base/sets.h"

/* A body may gain the rounding of its energy. Near rest it may also gain what its springs give
 * back: they sag by about the fall of one sub-step. One that rolls would gain that in every step.
 */
#define ENERGY_ROUNDING (16 * FLT_EPSILON)
#define SPRING_SAGS 4.0f

void fc_note_energy(fc_solver_bodies *bodies) {
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_twist *velocity = bodies->velocity.items + i;
        bodies->gain.items[i] = -fc_twist_dot(velocity, velocity);
    }
}

/* True if any body has gained. */
static bool measure_gains(fc_solver_bodies *bodies, const fc_step_params *step) {
    bool any = false;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        if (bodies->list.items[i].constraint_count == 0) continue;
        const fc_twist *velocity = bodies->velocity.items + i;
        fc_vec gravity = fc_gravity_on(bodies, step, i);
        float kinetic = fc_twist_dot(velocity, velocity);
        float sag = SPRING_SAGS * fc_length2(gravity) * step->h * step->h;
        float *gain = bodies->gain.items + i;
        *gain += (1 - ENERGY_ROUNDING) * kinetic -
                 2 * fc_dot(gravity, bodies->shift.items[i].linear) - fc_maxf(0, sag - kinetic);
        any |= *gain > 0;
    }
    return any;
}

/* Island 0 is that of all the driven bodies. */
static void find_islands(fc_solver_bodies *bodies, const fc_constraint_graph *graph,
                         const float *restitution) {
    uint32_t *parent = bodies->island.items;
    for (uint32_t i = 0; i < bodies->list.count; i++) {
        parent[i] = bodies->list.items[i].constraint_count ? i : 0;
        bodies->balances.items[i].is_grounded = false;
    }
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        const fc_constraint *c = graph->constraints.items + i;
        if (c->group == FC_NONE) continue;
        uint32_t a = bodies->index.items[c->a], b = bodies->index.items[c->b];
        if (a && b) {
            fc_unite(parent, fc_root_of(parent, a), b);
        } else {
            bodies->balances.items[a | b].is_grounded = true;
        }
        if (restitution[c->a] > 1 && restitution[c->b] > 1) fc_unite(parent, 0, a ? a : b);
    }
}

/* A root is its island's lowest index, and so is met first. */
static void sum_islands(fc_solver_bodies *bodies) {
    fc_energy_balance *balances = bodies->balances.items;
    uint32_t *island = bodies->island.items;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        uint32_t root = island[i] = fc_root_of(island, i);
        if (root == 0) continue;
        fc_energy_balance *sum = balances + root;
        if (root == i) *sum = (fc_energy_balance){.is_grounded = sum->is_grounded};
        const fc_twist *velocity = bodies->velocity.items + i;
        double mass = 1 / bodies->list.items[i].inverse_mass;
        float kinetic = fc_twist_dot(velocity, velocity), gain = bodies->gain.items[i];
        sum->is_grounded |= balances[i].is_grounded;
        sum->mass += mass;
        sum->momentum = dvec_add_scaled(sum->momentum, dvec_from(velocity->linear), mass);
        sum->kinetic += mass * kinetic;
        sum->gain += mass * gain;
        sum->won += mass * fc_clampf(gain, 0, kinetic);
    }
}

/* The factor on a speed that takes `loss` from its square. */
static float slowing(double square, double loss) {
    return loss < square ? (float)sqrt(1 - loss / square) : 0;
}

void fc_limit_energy(fc_solver_bodies *bodies, const fc_constraint_graph *graph,
                     const fc_step_params *step, const fc_motion_store *motion) {
    if (!measure_gains(bodies, step)) return;
    find_islands(bodies, graph, motion->restitution);
    sum_islands(bodies);
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_energy_balance *sum = bodies->balances.items + bodies->island.items[i];
        if (bodies->island.items[i] == 0 || !(sum->gain > 0 && sum->kinetic <= DBL_MAX)) continue;
        fc_twist *velocity = bodies->velocity.items + i;
        if (sum->is_grounded) {
            /* Only the bodies that gained pay, so that one that just rolls by is left alone. */
            float kinetic = fc_twist_dot(velocity, velocity);
            double won = fc_clampf(bodies->gain.items[i], 0, kinetic);
            if (won > 0)
                *velocity =
                    fc_twist_scale(velocity, slowing(kinetic, won * fmin(1, sum->gain / sum->won)));
        } else { /* it keeps its momentum */
            fc_vec mean = dvec_round(dvec_scale(sum->momentum, 1 / sum->mass));
            float kept = slowing(sum->kinetic - dvec_length2(sum->momentum) / sum->mass, sum->gain);
            *velocity = fc_twist_scale(velocity, kept);
            velocity->linear = fc_add_scaled(velocity->linear, mean, 1 - kept);
        }
    }
}
