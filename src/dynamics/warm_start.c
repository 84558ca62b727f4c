/* Carries each contact's forces over from the last step, by pair and by point. */
#include "base/pair.h"
#include "dynamics/solver.h"

/* A contact whose normal has turned by more than about 35 degrees is a new one. */
#define LEAST_ALIGNMENT 0.8f

FC_INLINE uint64_t key_of(const fc_contact *contact) {
    return fc_pair_key(contact->manifold.a, contact->manifold.b);
}

/* The point with the same id, or else the nearest: ids change as a contact crosses from feature to
 * feature, while the load stays. */
static uint32_t heir_of(const fc_point *old, const fc_manifold *manifold) {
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

/* Adds the old contact's forces to its heir's. */
static void bequeath(fc_contact *heir, const fc_contact *old) {
    fc_contact moved = *old;
    memset(moved.push, 0, sizeof moved.push);
    for (uint32_t k = 0; k < old->manifold.point_count; k++) {
        moved.push[heir_of(old->manifold.points + k, &heir->manifold)] += old->push[k];
    }
    FC_EACH_ROW(r) heir->forces[r] += moved.forces[r];
}

/* Of a pair's several contacts, the one of the same parts, or else the nearest. Null if none faces
 * the same way. */
static fc_contact *heir_among(fc_contact *first, const fc_contact *end, const fc_manifold *old) {
    fc_contact *nearest = NULL;
    float least = INFINITY;
    for (fc_contact *contact = first; contact < end; contact++) {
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
#define MOST_HEIRS 32

/* Hands the forces of the pair's old contacts, from `old` on, to its new ones. */
FC_INLINE void inherit(fc_contact *first, const fc_contact *end, const fc_contact *old,
                       const fc_contact *old_end) {
    for (uint64_t key = key_of(first); old < old_end && key_of(old) == key; old++) {
        const fc_manifold *was = &old->manifold;
        if (end == first + 1 && has_same_points(was, &first->manifold)) {
            if (fc_dot(first->manifold.normal, was->normal) < LEAST_ALIGNMENT) continue;
            FC_EACH_ROW(r) first->forces[r] += old->forces[r];
        } else if (was->point_count > 0) {
            bool many = end - first > MOST_HEIRS;
            fc_contact *heir = heir_among(first, many ? first + MOST_HEIRS : end, was);
            if (heir) bequeath(heir, old);
            if (many && heir && heir > first + MOST_HEIRS / 2) first++;
        }
    }
}

bool fc_solver_warm_start(fc_solver *solver, const fc_manifold *manifolds,
                          const fc_sort_list *order) {
    if (!FC_RESERVE(solver->contacts, order->count + 1) || !FC_RESERVE(solver->last, 1) ||
        !FC_RESERVE(solver->parked, 1) || !FC_RESERVE(solver->unloaded, order->count + 1))
        return false;
    uint32_t *unloaded = solver->unloaded.items;
    solver->contacts.count = order->count;
    const uint8_t *news = solver->motion.news;
    const fc_contact *old = solver->last.items, *old_end = old + solver->last.count;
    const fc_contact *parked = solver->parked.items, *parked_end = parked + solver->parked.count;
    const fc_sort_item *item = order->items;
    fc_contact *end = solver->contacts.items;
    for (uint32_t i = 0; i < order->count;) {
        fc_contact *first = end;
        do {
            end->manifold = manifolds[item[i].value];
            FC_EACH_ROW(r) end->forces[r] = f4_splat(0);
            end->lead = FC_VEC_ZERO;
            end++;
            i++;
        } while (i < order->count && item[i].key == item[i - 1].key);

        while (old < old_end && key_of(old) < key_of(first)) old++;
        while (parked < parked_end && key_of(parked) < key_of(first)) parked++;
        bool was_parked = parked < parked_end && key_of(parked) == key_of(first);
        bool reweighed = (news[first->manifold.a] | news[first->manifold.b]) & FC_REWEIGHED;
        if (!reweighed)
            inherit(first, end, was_parked ? parked : old, was_parked ? parked_end : old_end);
        for (; first < end; first++) {
            *unloaded = (uint32_t)(first - solver->contacts.items);
            unloaded += (fc_total_push(first) == 0) & (first->manifold.point_count > 0);
        }
    }
    solver->unloaded.count = (uint32_t)(unloaded - solver->unloaded.items);
    return true;
}
