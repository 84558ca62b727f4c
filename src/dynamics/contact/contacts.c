#include "dynamics/contact/contacts.h"

#include "dynamics/contact/batch.h"

FC_INLINE void add_load(fc_body_load *loads, const fc_solver_body *bodies, uint32_t body,
                        uint32_t other, float force, float depth) {
    if (!(bodies[body].inverse_mass > 0)) return;
    loads[body].contact_count++;
    loads[body].force += force;
    if (bodies[other].inverse_mass == 0) loads[body].depth = fc_maxf(loads[body].depth, depth);
}

bool fc_contacts_prepare(fc_contact_solver *contacts, const fc_constraint_graph *graph,
                         fc_solver_bodies *bodies, float dt) {
    FC_ASSERT(graph->constraints.count == contacts->list.count && graph->lanes.count % 4 == 0);
    uint32_t batch_count = graph->lanes.count / 4, body_count = bodies->list.count;
    uint32_t twists = fc_spare_twist(bodies, fc_part_count(graph->threads));
    if (!FC_RESERVE(bodies->velocity, twists) || !FC_RESERVE(bodies->warm_start, twists) ||
        !FC_RESERVE(bodies->move, twists) || !FC_RESERVE(contacts->batches, batch_count) ||
        !FC_RESERVE(contacts->crushed, batch_count) ||
        !FC_RESERVE(contacts->rows, graph->row_count) || !FC_RESERVE(contacts->loads, body_count) ||
        !FC_RESERVE(contacts->last_pass, body_count))
        return false;
    contacts->batches.count = batch_count;
    contacts->last_pass.count = body_count;
    contacts->graph = graph;

    const uint32_t *index = bodies->index.items;
    fc_body_load *loads = contacts->loads.items;
    memset(loads, 0, body_count * sizeof *loads);
    for (uint32_t i = 0; i < contacts->list.count; i++) {
        const fc_constraint *constraint = graph->constraints.items + i;
        fc_contact_constraint *contact = contacts->list.items + i;
        float force = fc_total_normal_force(contact);
        if (constraint->group == FC_NONE) {
            contact->impulse = force * dt;
            continue;
        }
        uint32_t a = index[constraint->a], b = index[constraint->b];
        add_load(loads, bodies->list.items, a, b, force, contact->manifold.depth);
        add_load(loads, bodies->list.items, b, a, force, contact->manifold.depth);
    }
    return true;
}

void fc_contacts_free(fc_contact_solver *contacts) {
    FC_FREE_ALL(contacts->list.items, contacts->unloaded.items, contacts->batches.items,
                contacts->rows.items, contacts->crushed.items, contacts->loads.items,
                contacts->last_pass.items);
}
