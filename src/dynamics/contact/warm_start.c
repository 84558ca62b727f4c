/* Carries each contact's forces over from the last step, by pair and by point. */
#include "dynamics/contact/contacts.h"
#include "dynamics/sharing.h"

/* A contact whose normal has turned by more than about 35 degrees is a new one. */
#define LEAST_ALIGNMENT 0.8f

FC_INLINE bool has_same_points(const fc_manifold *a, const fc_manifold *b) {
    bool same = a->point_count == b->point_count;
    FC_UNROLL for (uint32_t k = 0; k < FC_MAX_POINTS; k++) {
        same &= (k >= a->point_count) | (a->points[k].id == b->points[k].id);
    }
    return same;
}

/* A pair with more contacts than this offers each old one only the next so many, which keeps the
 * search linear. */
#define MOST_CANDIDATES 32

/* The contacts of one pair, and their edges in the graph. */
typedef struct pair_contacts {
    fc_contact_constraint *items;
    const fc_constraint *edges;
    uint32_t count;
} pair_contacts;

typedef struct point_match {
    uint32_t contact, point;
} point_match;

/* Of the points that face the same way, the one with the same id, or else the nearest: ids change
 * as a contact crosses from feature to feature, while the load stays. A corner in a crease is in
 * two contacts, and the one whose normal has turned less wins. */
static point_match matching_point(const pair_contacts *pair, const fc_point *old, fc_vec normal) {
    point_match best = {FC_NONE, 0};
    float least = INFINITY;
    for (uint32_t i = 0; i < fc_minu(pair->count, MOST_CANDIDATES); i++) {
        const fc_manifold *now = &pair->items[i].manifold;
        float alignment = fc_dot(now->normal, normal);
        for (uint32_t k = 0; k < pair->edges[i].row_count && alignment >= LEAST_ALIGNMENT; k++) {
            const fc_point *point = now->points + k;
            float cost = point->id == old->id ? -alignment
                                              : fc_length2(fc_sub(point->position, old->position));
            if (cost < least) best = (point_match){i, k};
            least = fc_minf(least, cost);
        }
    }
    return best;
}

/* Hands each point's normal force to its match, and the friction to the contact that gets the
 * greatest. Returns that contact. */
static uint32_t hand_over(const pair_contacts *pair, const fc_contact_constraint *old) {
    const fc_manifold *was = &old->manifold;
    uint32_t heaviest = 0;
    float greatest = 0;
    for (uint32_t k = 0; k < was->point_count; k++) {
        float force = old->normal_force[k];
        if (!(force > 0)) continue;
        point_match match = matching_point(pair, was->points + k, was->normal);
        if (match.contact == FC_NONE) continue;
        pair->items[match.contact].normal_force[match.point] += force;
        if (force > greatest) heaviest = match.contact;
        greatest = fc_maxf(greatest, force);
    }
    if (greatest == 0) return 0;
    fc_contact_constraint *contact = pair->items + heaviest;
    contact->friction_force = fc_add(contact->friction_force, old->friction_force);
#if FC_DIM == 3
    contact->friction_torque += old->friction_torque;
#endif
    return heaviest;
}

/* Hands the forces of the pair's old contacts, from `old` on, to its new ones. */
FC_INLINE void match_pair(pair_contacts pair, const fc_contact_constraint *old,
                          const fc_contact_constraint *old_end) {
    uint64_t key = fc_contact_key(pair.items);
    for (; old < old_end && fc_contact_key(old) == key; old++) {
        fc_contact_constraint *only = pair.items;
        if (pair.count == 1 && has_same_points(&old->manifold, &only->manifold)) {
            if (fc_dot(only->manifold.normal, old->manifold.normal) < LEAST_ALIGNMENT) continue;
            FC_EACH_ROW(r) only->forces[r] += old->forces[r];
            continue;
        }
        uint32_t last = hand_over(&pair, old);
        uint32_t passed = pair.count > MOST_CANDIDATES && last > MOST_CANDIDATES / 2
                              ? last - MOST_CANDIDATES / 2
                              : 0;
        pair = (pair_contacts){pair.items + passed, pair.edges + passed, pair.count - passed};
    }
}

typedef struct warm_start_job {
    fc_contact_solver *contacts;
    fc_constraint *edges;
    const fc_manifold *manifolds;
    const fc_sort_list *order;
    const fc_contact_list *previous;
    const uint8_t *dirty;
} warm_start_job;

#define CONTACT_COST 30u

/* In wasm, assigning a struct this large is a call into the engine. */
FC_INLINE void copy_manifold(fc_manifold *to, const fc_manifold *from) {
    FC_UNROLL for (size_t at = 0; at < sizeof *to; at += sizeof(f4)) {
        f4_store((char *)to + at, f4_load((const char *)from + at));
    }
}

/* The first place from `at` on at which a pair begins. */
static uint32_t start_of_pair(const fc_sort_list *order, uint32_t at) {
    while (at > 0 && at < order->count && order->items[at].key == order->items[at - 1].key) at++;
    return at;
}

/* How many of the contacts have a lower key. */
static uint32_t count_below(const fc_contact_list *contacts, uint64_t key) {
    uint32_t low = 0, high = contacts->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (fc_contact_key(contacts->items + middle) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Starts the pairs that begin in a range. Each contact's place in `unloaded` gets 1 if it is. */
static void start_pairs(void *context, uint32_t from, uint32_t to, uint32_t part) {
    (void)part;
    const warm_start_job job = *(const warm_start_job *)context;
    uint32_t i = start_of_pair(job.order, from), stop = start_of_pair(job.order, to);
    if (i == stop) return;
    const fc_sort_item *item = job.order->items;
    const fc_manifold *lowest = job.manifolds + item[i].value;
    uint32_t old = count_below(job.previous, fc_pair_key(lowest->a, lowest->b));
    const fc_contact_list olds = *job.previous;
    fc_contact_constraint *end = job.contacts->list.items + i;
    uint32_t *is_unloaded = job.contacts->unloaded.items;
    while (i < stop) {
        fc_contact_constraint *first = end;
        uint32_t at = i;
        do {
            const fc_manifold *m = job.manifolds + item[i].value;
            job.edges[i] = (fc_constraint){m->a, m->b, m->point_count, FC_NONE};
            if (fc_is_detail(m) && !fc_is_detail(&end[-1].manifold)) job.edges[i - 1].row_count = 0;
            copy_manifold(&end->manifold, m);
            FC_EACH_ROW(r) end->forces[r] = f4_splat(0);
            end->impact_offset = FC_VEC_ZERO;
            end++;
            i++;
        } while (i < stop && item[i].key == item[i - 1].key);

        while (old < olds.count && fc_contact_key(olds.items + old) < fc_contact_key(first)) old++;
        bool has_new_mass =
            (job.dirty[first->manifold.a] | job.dirty[first->manifold.b]) & FC_DIRTY_MASS;
        if (old < olds.count && !has_new_mass)
            match_pair((pair_contacts){first, job.edges + at, i - at}, olds.items + old,
                       olds.items + olds.count);
        for (; first < end; first++, at++)
            is_unloaded[at] = (fc_total_normal_force(first) == 0) & (job.edges[at].row_count > 0);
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
    warm_start_job job = {contacts, graph->constraints.items, manifolds, order, previous, dirty};
    fc_for_parts(graph->threads, count, CONTACT_COST, start_pairs, &job);
    uint32_t *unloaded = contacts->unloaded.items, listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_unloaded = unloaded[i];
        unloaded[listed] = i;
        listed += is_unloaded;
    }
    contacts->unloaded.count = listed;
    return true;
}
