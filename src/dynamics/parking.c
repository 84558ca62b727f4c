#include "dynamics/parking.h"

/* Parking costs about as much as leaving every sleeper unparked for this many steps. */
#define PARKING_COST 4u

void fc_parked_freeze(const fc_parked *parked, fc_pipeline_input *input) {
    if (parked->body_count == 0) return;
    input->frozen =
        (fc_frozen_bodies){parked->is_parked.items, parked->is_parked.count, &parked->tree};
    input->frozen_manifolds = parked->contacts.count;
}

static bool is_due(const fc_sleeping_set *set) {
    return set->parked.debt > PARKING_COST * set->sleeping_count;
}

bool fc_parked_review(fc_sleeping_set *set, const fc_pair_cache *cache,
                      const fc_pipeline_input *input, const uint8_t *dirty) {
    fc_parked *parked = &set->parked;
    if (parked->body_count == 0 || is_due(set) || set->wake_all) return false;
    for (uint32_t i = 0; i < parked->watched.count; i++) {
        uint32_t slot = parked->watched.items[i];
        if (dirty[slot] || fc_pair_cache_is_stale(cache, input->scene, &input->margins, slot))
            return false;
    }
    /* The tree waits until now for the bounds of a body at rest. */
    parked->has_tree =
        parked->has_tree ||
        fc_bvh_build_once(&parked->tree, input->bounds, parked->watched.items, parked->body_count);
    return parked->has_tree;
}

bool fc_parked_has_woken(const fc_parked *parked, const fc_solver_bodies *bodies) {
    for (uint32_t i = 1; parked->body_count && i < bodies->list.count; i++) {
        uint32_t slot = bodies->list.items[i].slot;
        if (slot < parked->is_parked.count && parked->is_parked.items[slot]) return true;
    }
    return false;
}

/* Merges from the back, in place. */
bool fc_unpark(fc_parked *parked, fc_contact_list *previous) {
    if (parked->body_count == 0) return true;
    uint32_t others = previous->count, left = parked->contacts.count;
    if (!FC_RESERVE(*previous, others + left)) return false;
    previous->count = others + left;
    fc_contact_constraint *merged = previous->items;
    for (; left > 0; left--) {
        const fc_contact_constraint *last = parked->contacts.items + left - 1;
        for (; others > 0 && fc_contact_key(merged + others - 1) > fc_contact_key(last); others--)
            merged[others + left - 1] = merged[others - 1];
        merged[others + left - 1] = *last;
    }
    parked->body_count = 0;
    return true;
}

/* Likewise. */
bool fc_parked_report(const fc_parked *parked, fc_report_list *list, float dt) {
    if (parked->body_count == 0) return true;
    uint32_t others = list->entries.count, left = parked->reported.entries.count;
    if (!FC_RESERVE(list->entries, others + left)) return false;
    list->entries.count = others + left;
    list->most_points += parked->reported.most_points;
    fc_report_entry *merged = list->entries.items;
    for (; left > 0; left--) {
        fc_report_entry last = parked->reported.entries.items[left - 1];
        for (; others > 0 && merged[others - 1].key > last.key; others--)
            merged[others + left - 1] = merged[others - 1];
        last.impulse = last.force * dt;
        merged[others + left - 1] = last;
    }
    return true;
}

/* Neither body moved in the step and one sleeps. A sensor may move with no effect on a sleeper, so
 * its pairs are left out. */
static bool may_park(const fc_manifold *m, const uint32_t *island, const uint32_t *index) {
    return m->point_count && !(index[m->a] | index[m->b]) && (island[m->a] | island[m->b]);
}

static void park_contact(fc_parked *parked, const fc_contact_constraint *contact,
                         bool is_reported) {
    fc_contact_constraint *copy = parked->contacts.items + parked->contacts.count++;
    *copy = *contact;
    const fc_manifold *m = &copy->manifold;
    if (!parked->is_parked.items[m->a]) parked->watched.items[parked->watched.count++] = m->a;
    if (!parked->is_parked.items[m->b]) parked->watched.items[parked->watched.count++] = m->b;
    if (!is_reported) return;
    if (fc_is_detail(m)) {
        parked->reported.entries.items[parked->reported.entries.count - 1].force +=
            fc_total_normal_force(copy);
        return;
    }
    parked->reported.entries.items[parked->reported.entries.count++] =
        (fc_report_entry){.key = fc_contact_key(copy),
                          .manifold = m,
                          .time = 1,
                          .force = fc_total_normal_force(copy)};
    parked->reported.most_points += m->point_count;
}

static void park_contacts(fc_sleeping_set *set, fc_contact_list *previous,
                          fc_manifold_list *manifolds, const uint32_t *index,
                          const fc_events *events) {
    fc_parked *parked = &set->parked;
    uint32_t room = manifolds->count, kept = 0, cursor = 0;
    for (uint32_t i = manifolds->count; i-- > 0;) {
        if (!may_park(manifolds->items + i, set->island, index))
            manifolds->items[--room] = manifolds->items[i];
    }
    parked->contacts.count = parked->reported.entries.count = parked->reported.most_points = 0;
    for (uint32_t i = 0; i < previous->count; i++) {
        const fc_contact_constraint *contact = previous->items + i;
        const fc_manifold *m = &contact->manifold;
        if (may_park(m, set->island, index)) {
            manifolds->items[parked->contacts.count] = *m;
            park_contact(parked, contact, fc_events_were_touching(events, &cursor, m->a, m->b));
        } else {
            previous->items[kept++] = *contact;
        }
    }
    previous->count = kept;
    FC_ASSERT(parked->contacts.count == room);
}

/* `index` is by slot, and not 0 for a body that moved in the step. */
static void park_sleepers(fc_sleeping_set *set, fc_contact_list *previous,
                          fc_manifold_list *manifolds, const uint32_t *index,
                          const fc_events *events) {
    fc_parked *parked = &set->parked;
    uint32_t end = set->slot_end, most = previous->count;
    bool ready = set->sleeping_count && !parked->body_count && FC_RESERVE(parked->is_parked, end) &&
                 FC_RESERVE(parked->watched, end + most) && FC_RESERVE(parked->contacts, most) &&
                 FC_RESERVE(parked->reported.entries, most);
    if (!ready) return;
    for (uint32_t slot = 0; slot < end; slot++) {
        bool sleeps = set->island[slot] && !index[slot];
        parked->is_parked.items[slot] = sleeps;
        if (sleeps) parked->watched.items[parked->body_count++] = slot;
    }
    parked->is_parked.count = end;
    parked->watched.count = parked->body_count;
    parked->has_tree = false;
    if (parked->body_count) park_contacts(set, previous, manifolds, index, events);
}

void fc_park(fc_sleeping_set *set, fc_contact_list *previous, fc_manifold_list *manifolds,
             const fc_solver_bodies *bodies, const fc_events *events) {
    fc_parked *parked = &set->parked;
    if (!is_due(set)) {
        parked->debt += set->sleeping_count - parked->body_count;
        return;
    }
    parked->debt = 0;
    park_sleepers(set, previous, manifolds, bodies->index.items, events);
}

void fc_park_again(fc_sleeping_set *set, fc_contact_list *previous, fc_manifold_list *manifolds,
                   const uint32_t *is_left_out, const fc_events *events) {
    uint32_t next = 0;
    for (uint32_t i = 0;; i++, next++) {
        while (i < previous->count &&
               !may_park(&previous->items[i].manifold, set->island, is_left_out))
            i++;
        while (next < manifolds->count &&
               !may_park(manifolds->items + next, set->island, is_left_out))
            next++;
        if (i == previous->count && next == manifolds->count) break;
        if (i == previous->count || next == manifolds->count) return;
        const fc_manifold *solved = &previous->items[i].manifold, *kept = manifolds->items + next;
        if (solved->a != kept->a || solved->b != kept->b || solved->part_a != kept->part_a) return;
    }
    park_sleepers(set, previous, manifolds, is_left_out, events);
}
