/* Carries each contact's forces over from the last step, by pair and by point. */
#include "dynamics/contact/contacts.h"

/* A contact whose normal has turned by more than about 35 degrees is a new one. */
#define LEAST_ALIGNMENT 0.8f

/* The point with the same id, or else the nearest: ids change as a contact crosses from feature to
 * feature, while the load stays. */
static uint32_t matching_point(const fc_point *old, const fc_manifold *manifold) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t k = 0; k < manifold->point_count; k++) {
        if (manifold->points[k].id == old->id) return k;
        float distance2 = fc_length2(fc_sub(manifold->points[k].position, old->position));
        if (distance2 < least) nearest = k;
        least = fc_minf(least, distance2);
    }
    return nearest;
}

FC_INLINE bool has_same_points(const fc_manifold *a, const fc_manifold *b) {
    bool same = a->point_count == b->point_count;
    FC_UNROLL for (uint32_t k = 0; k < FC_MAX_POINTS; k++) {
        same &= (k >= a->point_count) | (a->points[k].id == b->points[k].id);
    }
    return same;
}

/* Adds the old contact's forces to those of its match. */
static void add_forces(fc_contact_constraint *match, const fc_contact_constraint *old) {
    fc_contact_constraint moved = *old;
    memset(moved.normal_force, 0, sizeof moved.normal_force);
    for (uint32_t k = 0; k < old->manifold.point_count; k++) {
        moved.normal_force[matching_point(old->manifold.points + k, &match->manifold)] +=
            old->normal_force[k];
    }
    FC_EACH_ROW(r) match->forces[r] += moved.forces[r];
}

/* Of a pair's several contacts, the one of the same parts, or else the nearest. Null if none faces
 * the same way. */
static fc_contact_constraint *matching_contact(fc_contact_constraint *first,
                                               const fc_contact_constraint *end,
                                               const fc_manifold *old) {
    fc_contact_constraint *nearest = NULL;
    float least = INFINITY;
    for (fc_contact_constraint *contact = first; contact < end; contact++) {
        const fc_manifold *now = &contact->manifold;
        if (now->point_count == 0 || fc_dot(now->normal, old->normal) < LEAST_ALIGNMENT) continue;
        if (now->part_a == old->part_a && now->part_b == old->part_b) return contact;
        float distance2 = fc_length2(fc_sub(now->points[0].position, old->points[0].position));
        if (distance2 < least) nearest = contact;
        least = fc_minf(least, distance2);
    }
    return nearest;
}

/* A pair with more contacts than this offers each old one only the next so many, which keeps the
 * search linear. */
#define MOST_CANDIDATES 32

/* Hands the forces of the pair's old contacts, from `old` on, to its new ones. */
FC_INLINE void match_pair(fc_contact_constraint *first, const fc_contact_constraint *end,
                          const fc_contact_constraint *old, const fc_contact_constraint *old_end) {
    for (uint64_t key = fc_contact_key(first); old < old_end && fc_contact_key(old) == key; old++) {
        const fc_manifold *was = &old->manifold;
        if (end == first + 1 && has_same_points(was, &first->manifold)) {
            if (fc_dot(first->manifold.normal, was->normal) < LEAST_ALIGNMENT) continue;
            FC_EACH_ROW(r) first->forces[r] += old->forces[r];
        } else if (was->point_count > 0) {
            bool many = end - first > MOST_CANDIDATES;
            fc_contact_constraint *match =
                matching_contact(first, many ? first + MOST_CANDIDATES : end, was);
            if (match) add_forces(match, old);
            if (many && match && match > first + MOST_CANDIDATES / 2) first++;
        }
    }
}

bool fc_contacts_warm_start(fc_contact_solver *contacts, fc_constraint_graph *graph,
                            const fc_manifold *manifolds, const fc_sort_list *order,
                            const fc_contact_list *previous, const uint8_t *dirty) {
    uint32_t count = order->count;
    if (!FC_RESERVE(contacts->list, count + 1) || !FC_RESERVE(contacts->unloaded, count + 1) ||
        !FC_RESERVE(graph->constraints, count))
        return false;
    contacts->list.count = graph->constraints.count = count;
    const fc_sort_item *item = order->items;
    const fc_contact_constraint *old = previous->items;
    fc_contact_constraint *end = contacts->list.items;
    fc_constraint *edges = graph->constraints.items;
    uint32_t *unloaded = contacts->unloaded.items, old_left = previous->count;
    for (uint32_t i = 0; i < count;) {
        fc_contact_constraint *first = end;
        do {
            const fc_manifold *m = manifolds + item[i].value;
            edges[i] = (fc_constraint){m->a, m->b, m->point_count, FC_NONE};
            end->manifold = *m;
            FC_EACH_ROW(r) end->forces[r] = f4_splat(0);
            end->impact_offset = FC_VEC_ZERO;
            end++;
            i++;
        } while (i < count && item[i].key == item[i - 1].key);

        for (; old_left && fc_contact_key(old) < fc_contact_key(first); old_left--) old++;
        bool has_new_mass = (dirty[first->manifold.a] | dirty[first->manifold.b]) & FC_DIRTY_MASS;
        if (old_left && !has_new_mass) match_pair(first, end, old, old + old_left);
        for (; first < end; first++) {
            *unloaded = (uint32_t)(first - contacts->list.items);
            unloaded += (fc_total_normal_force(first) == 0) & (first->manifold.point_count > 0);
        }
    }
    contacts->unloaded.count = (uint32_t)(unloaded - contacts->unloaded.items);
    return true;
}
