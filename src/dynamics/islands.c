#include "dynamics/islands.h"

#include "base/sets.h"

#define TIME_TO_SLEEP 0.5f

/* A body rests while on average no point of it is faster than this share of its thickness a second,
 * nor than gravity makes it in the given time. Without gravity a slow drift is still motion. */
#define RESTING_SPEED_OF_THICKNESS 0.04f
#define RESTING_FALL_TIME 0.005f

/* The average is over about so many seconds, and a body that only trembles may be so many times
 * as fast. Deep in a pile a few do, for ever: their contact points overshoot in every step. */
#define DRIFT_TIME 0.2f
#define MOST_TREMBLING 20.0f

/* A weightless body rests too once its damping will stop it within this share of its thickness. */
#define DAMPED_WAY_OF_THICKNESS 0.01f

FC_INLINE bool disturbs(const uint32_t *island, const fc_scene *scene,
                        const fc_motion_store *motion, uint32_t slot) {
    return motion->dirty[slot] || (!island[slot] && fc_may_move(motion, scene, slot));
}

/* The game has changed these islands' bodies, or what they rested on. */
static void wake_changed(fc_sleeping_set *set, const fc_contact_list *previous,
                         const uint8_t *dirty) {
    const uint32_t *island = set->island;
    uint32_t *waking = set->waking.items;
    for (uint32_t slot = 0; slot < set->slot_end; slot++) waking[island[slot]] |= dirty[slot];
    for (uint32_t i = 0; i < previous->count; i++) {
        const fc_manifold *m = &previous->items[i].manifold;
        if (!(dirty[m->a] | dirty[m->b]) || m->point_count == 0) continue;
        waking[island[m->a]] = waking[island[m->b]] = 1;
    }
}

void fc_find_waking_islands(fc_sleeping_set *set, const fc_constraint_graph *graph,
                            const fc_contact_list *previous, const fc_scene *scene,
                            const fc_motion_store *motion) {
    const uint32_t *island = set->island;
    uint32_t *waking = set->waking.items;
    memset(waking, 0, (set->slot_end + 1) * sizeof *waking);
    if (set->sleeping_count == 0) return;

    if (motion->any_dirty) wake_changed(set, previous, motion->dirty);
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        const fc_constraint *c = graph->constraints.items + i;
        if (island[c->a] == island[c->b] || c->row_count == 0) continue;
        if (disturbs(island, scene, motion, c->a)) waking[island[c->b]] = 1;
        if (disturbs(island, scene, motion, c->b)) waking[island[c->a]] = 1;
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

/* The speed below which a body rests. */
FC_INLINE float resting_limit(const fc_solver_bodies *bodies, uint32_t index, float gravity,
                              const fc_motion_store *motion) {
    const fc_solver_body *body = bodies->list.items + index;
    const fc_twist *velocity = bodies->velocity.items + index;
    float limit = body->constraint_count ? RESTING_FALL_TIME * gravity : 0;
    if (gravity * bodies->gravity_scale.items[index] == 0) {
        float damping =
            fc_length2(velocity->linear) > 0 ? motion->linear_damping[body->slot] : FLT_MAX;
        FC_EACH_SPIN(k) {
            if (velocity->spin[k] != 0)
                damping = fc_minf(damping, motion->angular_damping[body->slot]);
        }
        if (damping < FLT_MAX)
            limit = fc_maxf(limit, DAMPED_WAY_OF_THICKNESS * body->thickness * damping);
    }
    return fc_minf(limit, RESTING_SPEED_OF_THICKNESS * body->thickness);
}

/* Returns how many bodies have rested long enough to sleep. */
static uint32_t time_rest(fc_sleeping_set *set, const fc_solver_bodies *bodies,
                          const fc_step_params *step, const fc_scene *scene,
                          const fc_motion_store *motion) {
    float dt = step->dt, gravity = fc_length(step->gravity);
    uint32_t rested = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *body = bodies->list.items + i;
        uint32_t slot = body->slot;
        const fc_mass *mass = &scene->bodies[slot].shape->mass;
        float limit = body->inverse_mass > 0 ? resting_limit(bodies, i, gravity, motion) : 0;
        bool rests = !set->disabled && !motion->dirty[slot] && !set->island[slot] &&
                     body->inverse_mass > 0 &&
                     extent_of(bodies->velocity.items + i, mass) <= MOST_TREMBLING * limit;
        fc_twist drift =
            fc_twist_add_scaled(bodies->shift.items + i, set->drift + slot, 1 - dt / DRIFT_TIME);
        rests = rests && extent_of(&drift, mass) <= limit * DRIFT_TIME;
        set->drift[slot] = rests ? drift : (fc_twist){.row = {{0}}};
        set->rest_time[slot] = rests ? set->rest_time[slot] + dt : 0;
        set->island[slot] = 0;
        rested += set->rest_time[slot] >= TIME_TO_SLEEP;
    }
    return rested;
}

/* Bodies that have not rested long enough start out in island 0, which draws in all that touch
 * them. */
void fc_put_islands_to_sleep(fc_sleeping_set *set, const fc_constraint_graph *graph,
                             const fc_solver_bodies *bodies, const fc_step_params *step,
                             const fc_scene *scene, const fc_motion_store *motion) {
    if (time_rest(set, bodies, step, scene, motion) == 0) return;
    const fc_solver_body *list = bodies->list.items;
    const uint32_t *index = bodies->index.items;
    uint32_t *parent = set->parents.items;
    parent[0] = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        parent[i] = set->rest_time[list[i].slot] >= TIME_TO_SLEEP ? i : 0;
    }
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        const fc_constraint *constraint = graph->constraints.items + i;
        uint32_t a = index[constraint->a], b = index[constraint->b];
        if (constraint->group != FC_NONE && a && b) fc_unite(parent, fc_root_of(parent, a), b);
    }
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        uint32_t root = fc_root_of(parent, i);
        if (root) set->island[list[i].slot] = list[root].slot + 1;
    }
}

void fc_count_sleepers(fc_sleeping_set *set, uint32_t awake_count, const fc_scene *scene,
                       const fc_motion_store *motion) {
    set->awake_count = awake_count;
    set->sleeping_count = 0;
    for (uint32_t slot = 0; slot < set->slot_end; slot++) {
        if (!set->island[slot]) continue;
        if (fc_may_move(motion, scene, slot)) {
            set->sleeping_count++;
        } else { /* it woke without being gathered: it was removed, disabled or made kinematic */
            set->island[slot] = 0;
        }
    }
    set->wake_all = false;
    set->slot_end = scene->end;
}
