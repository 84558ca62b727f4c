#include "dynamics/sleeping_set.h"

#include "collide/report.h"

/* Parking costs about as much as leaving every sleeper unparked for this many steps. */
#define PARKING_COST 4u

void fc_unpark(fc_world *world) {
    if (world->frame.parked) world->solver.parked.count = world->frame.parked;
    world->frame.parked = world->broad.parked.marks.count = world->stepping.parked_sleepers = 0;
}

static bool is_due(const fc_world *world) {
    return world->stepping.parking_debt > PARKING_COST * world->solver.sleeping_count;
}

static bool build_tree(fc_parked *parked, const fc_scene *scene) {
    bool built =
        fc_bvh_build_once(&parked->tree, scene->bounds, parked->slots.items, parked->slots.count);
    parked->slots.count = 0;
    return built;
}

void fc_park_review(fc_world *world) {
    fc_parked *parked = &world->broad.parked;
    const fc_scene *scene = &world->scene;
    const uint8_t *marks = parked->marks.items, *news = world->solver.motion.news;
    uint64_t moment = world->frame.moment;
    bool holds = parked->marks.count && !is_due(world) && !world->solver.wake_all;
    for (uint32_t slot = 0, count = parked->marks.count; slot < count; slot++) {
        if (marks[slot] && (news[slot] || scene->stamp[slot] > moment)) holds = false;
    }
    if (!holds || (parked->slots.count && !build_tree(parked, scene))) fc_unpark(world);
}

bool fc_park_disturbed(fc_world *world) {
    const fc_parked *parked = &world->broad.parked;
    const fc_solver_bodies *bodies = &world->solver.bodies;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        if (!fc_is_parked(parked, bodies->list.items[i].slot)) continue;
        fc_unpark(world);
        return true;
    }
    return false;
}

bool fc_park_merge(fc_world *world) {
    fc_stepping *stepping = &world->stepping;
    fc_sort_list *order = &world->frame.order;
    if (!world->frame.parked) return true;
    uint32_t awake = order->count, total = awake + stepping->parked.count;
    if (!FC_RESERVE(*order, total) || !FC_RESERVE(stepping->impulses, total) ||
        !fc_report_reserve(world, total, FC_MAX_POINTS * total))
        return false;
    order->count = total;
    fc_sort_item *items = order->items;
    float *impulses = stepping->impulses.items, dt = world->solver.timing.dt;
    uint32_t bits = fc_bits_below(world->scene.end);
    for (const fc_parked_report *at = stepping->parked.items + stepping->parked.count;
         total > awake;) {
        at--;
        uint64_t key = fc_short_pair_key(at->a, at->b, bits);
        while (awake > 0 && items[awake - 1].key > key) {
            items[--total] = items[--awake];
            impulses[total] = impulses[awake];
        }
        items[--total] = (fc_sort_item){key, at->manifold};
        impulses[total] = at->push * dt;
    }
    return true;
}

/* Neither body moved in the step and one sleeps. A sensor may move with no effect on a sleeper, so
 * its pairs are left out. */
static bool may_park(const fc_world *world, const fc_manifold *m) {
    const uint32_t *index = world->solver.bodies.index.items, *island = world->solver.motion.island;
    return m->point_count && !(index[m->a] | index[m->b]) && (island[m->a] | island[m->b]);
}

static void park_contacts(fc_world *world) {
    fc_frame *frame = &world->frame;
    fc_solver *solver = &world->solver;
    fc_manifold *manifolds = frame->manifolds.items;
    for (uint32_t from = frame->manifolds.count, to = from; from-- > 0;) {
        if (!may_park(world, manifolds + from)) manifolds[--to] = manifolds[from];
    }
    uint8_t *marks = world->broad.parked.marks.items;
    const uint64_t *reported = world->history.touching.items;
    const uint64_t *end = reported + world->history.touching.count;
    world->stepping.parked.count = 0;
    for (uint32_t i = 0; i < solver->last.count; i++) {
        const fc_contact *contact = solver->last.items + i;
        const fc_manifold *m = &contact->manifold;
        if (!may_park(world, m)) continue;
        marks[m->a] |= FC_HAS_PARKED_CONTACT;
        marks[m->b] |= FC_HAS_PARKED_CONTACT;
        while (reported < end && *reported < fc_pair_key(m->a, m->b)) reported++;
        if (reported < end && *reported == fc_pair_key(m->a, m->b)) {
            world->stepping.parked.items[world->stepping.parked.count++] =
                (fc_parked_report){m->a, m->b, frame->parked, fc_total_push(contact)};
        }
        solver->parked.items[frame->parked] = *contact;
        manifolds[frame->parked++] = *m;
    }
}

void fc_park(fc_world *world) {
    fc_stepping *stepping = &world->stepping;
    fc_solver *solver = &world->solver;
    fc_parked *parked = &world->broad.parked;
    uint32_t end = world->scene.end;
    if (!is_due(world)) {
        stepping->parking_debt += solver->sleeping_count - stepping->parked_sleepers;
        return;
    }
    stepping->parking_debt = 0;
    bool ready = solver->sleeping_count && !solver->motion.faulty_count && !world->narrow.general &&
                 FC_RESERVE(parked->marks, end) && FC_RESERVE(parked->slots, end) &&
                 FC_RESERVE(solver->parked, solver->last.count) &&
                 FC_RESERVE(stepping->parked, solver->last.count);
    if (!ready || parked->marks.count) return;
    parked->slots.count = 0;
    for (uint32_t slot = 0; slot < end; slot++) {
        bool sleeps = solver->motion.island[slot] && !solver->bodies.index.items[slot];
        parked->marks.items[slot] = sleeps ? FC_PARKED : 0;
        if (sleeps) parked->slots.items[parked->slots.count++] = slot;
    }
    stepping->parked_sleepers = parked->slots.count;
    if (parked->slots.count == 0) return;
    parked->marks.count = end;
    park_contacts(world);
}
