/* Islands of bodies that touch fall asleep together, and wake together. */
#include "base/sets.h"
#include "dynamics/stages.h"

#define TIME_TO_SLEEP 0.5f

/* A body rests while no point of it is faster than this share of its thickness a second, nor than
 * gravity makes it in the given time. Without gravity a slow drift is still motion. */
#define RESTING_SPEED_OF_THICKNESS 0.04f
#define RESTING_FALL_TIME 0.005f

FC_INLINE bool disturbs(const fc_motion_store *motion, const fc_scene *scene, uint32_t slot) {
    if (motion->news[slot]) return true;
    return !motion->island[slot] && fc_may_move(motion, scene, slot);
}

/* What a changed body touched before may have lost its support. */
static void wake_the_unsupported(uint32_t *waking, const fc_motion_store *motion,
                                 const fc_contact_list *before) {
    for (uint32_t i = 0; i < before->count; i++) {
        const fc_manifold *m = &before->items[i].manifold;
        if (!(motion->news[m->a] | motion->news[m->b]) || m->point_count == 0) continue;
        waking[motion->island[m->a]] = waking[motion->island[m->b]] = 1;
    }
}

void fc_find_waking_islands(fc_solver *solver, const fc_scene *scene) {
    const fc_motion_store *motion = &solver->motion;
    const uint32_t *island = motion->island;
    uint32_t *waking = solver->bodies.waking.items;
    uint32_t end = solver->slot_end;
    memset(waking, 0, (end + 1) * sizeof *waking);
    if (solver->sleeping_count == 0) return;

    if (motion->any_news) {
        for (uint32_t slot = 0; slot < end; slot++) waking[island[slot]] |= motion->news[slot];
        wake_the_unsupported(waking, motion, &solver->last);
        wake_the_unsupported(waking, motion, &solver->parked);
    }
    for (uint32_t i = 0; i < solver->contacts.count; i++) {
        const fc_manifold *m = &solver->contacts.items[i].manifold;
        if (island[m->a] == island[m->b] || m->point_count == 0) continue;
        if (disturbs(motion, scene, m->a)) waking[island[m->b]] = 1;
        if (disturbs(motion, scene, m->b)) waking[island[m->a]] = 1;
    }
}

/* The greatest speed of any point, or the distance that it moved. */
FC_INLINE float extent_of(const fc_twist *twist, const fc_mass *mass) {
    float turn2 = 0;
    FC_EACH_SPIN(k) {
        float at_reach = twist->spin[k] * (mass->reach / mass->gyration[k]);
        turn2 += at_reach * at_reach;
    }
    return fc_length(twist->linear) + sqrtf(turn2);
}

/* Returns how many bodies have rested long enough to sleep. */
static uint32_t time_rest(fc_solver *solver, const fc_scene *scene) {
    const fc_solver_bodies *bodies = &solver->bodies;
    fc_motion_store *motion = &solver->motion;
    float dt = solver->timing.dt, falling = RESTING_FALL_TIME * fc_length(solver->gravity);
    uint32_t drowsy = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        uint32_t slot = body->slot;
        const fc_mass *mass = &scene->bodies[slot].shape->mass;
        float limit =
            body->colors ? fc_minf(RESTING_SPEED_OF_THICKNESS * body->thickness, falling) : 0;
        bool rests = !solver->never_sleeps && !motion->news[slot] && !motion->island[slot] &&
                     body->inverse_mass > 0 &&
                     extent_of(bodies->velocity.items + i, mass) <= limit &&
                     extent_of(bodies->shift.items + i, mass) <= limit * dt;
        motion->rest_time[slot] = rests ? motion->rest_time[slot] + dt : 0;
        motion->island[slot] = 0;
        drowsy += motion->rest_time[slot] >= TIME_TO_SLEEP;
    }
    return drowsy;
}

/* Bodies that are not drowsy start out in island 0, which draws in all that touch them. */
void fc_settle_islands(fc_solver *solver, const fc_scene *scene) {
    if (time_rest(solver, scene) == 0) return;
    const fc_solver_body *list = solver->bodies.list.items;
    const uint32_t *index = solver->bodies.index.items;
    uint32_t *parent = solver->bodies.mark.items;
    parent[0] = 0;
    for (uint32_t i = 1; i < solver->bodies.list.count; i++) {
        parent[i] = solver->motion.rest_time[list[i].slot] >= TIME_TO_SLEEP ? i : 0;
    }
    for (uint32_t i = 0; i < solver->contacts.count; i++) {
        const fc_contact *contact = solver->contacts.items + i;
        uint32_t a = index[contact->manifold.a], b = index[contact->manifold.b];
        if (contact->group != FC_NONE && a && b) fc_unite(parent, fc_root_of(parent, a), b);
    }
    for (uint32_t i = 1; i < solver->bodies.list.count; i++) {
        uint32_t root = fc_root_of(parent, i);
        if (root) solver->motion.island[list[i].slot] = list[root].slot + 1;
    }
}
