/* Who sleeps and who is to wake, and what is parked. Parking is stored only so that the step after
 * a restore costs what it did after the save. */
#include "dynamics/parking.h"
#include "snapshot/sections.h"

/* A body's byte in the parking section. */
enum { NOT_PARKED, PARKED, WATCHED };

/* The bits of that section's second word. */
enum { HAS_PARKED = 1, MAY_IDLE = 2 };

FC_INLINE uint32_t island_of(const fc_sleeping_set *set, uint32_t slot) {
    return slot < set->capacity ? set->island[slot] : 0;
}

/* A sleeper that was removed still has to wake its island. */
static bool is_lost_sleeper(const fc_saving *s, uint32_t slot) {
    return s->world.dynamics->sleeping.island[slot] && !fc_marks_of(s->world.scratch, slot);
}

/* Any other body's is set to zero before it is next read. */
static bool has_rest_time(const fc_saving *s, uint32_t slot) {
    const fc_motion_store *motion = s->world.motion;
    uint32_t marks = s->world.scratch->marks.items[slot];
    return (marks & FC_MARK_MOVING) && !(marks & FC_DIRTY) &&
           !island_of(&s->world.dynamics->sleeping, slot) &&
           motion->inverse_mass[slot] >= FC_LEAST_INVERSE_MASS && !motion->faults[slot];
}

bool fc_save_sleep(fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    const fc_sleeping_set *set = &dynamics->sleeping;
    const uint32_t *slots = s->world.scratch->slots.items, count = s->world.scratch->slots.count;
    const uint8_t *marks = s->world.scratch->marks.items;
    fc_writer *out = &s->out;
    uint32_t lost = 0;
    for (uint32_t slot = 0; set->sleeping_count && slot < set->slot_end; slot++)
        lost += is_lost_sleeper(s, slot);
    if (!fc_begin_section(out, FC_SECTION_SLEEP, 4 + 4 * count + 2 * lost)) return false;

    uint8_t *dirty = fc_put_bytes(out, count);
    for (uint32_t i = 0; i < count; i++) dirty[i] = marks[slots[i]] & FC_MARK_DIRTY_BITS;
    uint32_t *column = fc_begin_column(out);
    for (uint32_t i = 0; i < count; i++)
        fc_put_float(out, has_rest_time(s, slots[i]) ? set->rest_time[slots[i]] : 0);
    fc_end_column(out, column, 1);
    column = fc_begin_column(out);
    for (uint32_t i = 0; i < count; i++) fc_put(out, island_of(set, slots[i]));
    fc_end_column(out, column, 1);
    column = fc_begin_column(out);
    for (uint32_t i = 0; i < count; i++) {
        bool stays_asleep = island_of(set, slots[i]) && !dirty[i];
        fc_put_float(out, stays_asleep ? dynamics->speculative.margins[slots[i]] : 0);
    }
    fc_end_column(out, column, 1);

    fc_put(out, lost);
    for (uint32_t slot = 0; lost && slot < set->slot_end; slot++) {
        if (!is_lost_sleeper(s, slot)) continue;
        fc_put(out, slot);
        fc_put(out, set->island[slot]);
        s->slot_count = fc_maxu(s->slot_count, slot + 1);
    }
    fc_end_section(out);
    return true;
}

fc_status fc_check_sleep(fc_restoring *r) {
    fc_reader in = r->sections[FC_SECTION_SLEEP];
    uint32_t count = r->world.scratch->slots.count, capacity = r->world.scene->capacity;
    r->dirty = fc_take_bytes(&in, count);
    r->rest_time = fc_take_floats(&in, 1, count, 0, FLT_MAX);
    r->island = fc_take_column(&in, 1, count);
    r->sleep_margin = fc_take_floats(&in, 1, count, 0, FC_MARGIN_BOUND);
    r->lost_sleepers = fc_take_list(&in, 2);
    for (uint32_t i = 0; !in.is_damaged && i < count; i++)
        fc_expect(&in, r->dirty[i] <= FC_MARK_DIRTY_BITS &&
                           *fc_stored_row(&r->island, i) <= r->slot_count);
    for (size_t i = 0; i < r->lost_sleepers.count; i++) {
        const uint32_t *record = r->lost_sleepers.words + 2 * i;
        fc_expect(&in, record[0] < r->slot_count && !fc_is_stored_body(r, record[0]) &&
                           record[1] <= r->slot_count);
    }
    FC_TRY(fc_verdict_on(r, &in));
    fc_dynamics *dynamics = r->world.dynamics;
    return fc_room(fc_sleeping_set_reserve(&dynamics->sleeping, capacity, r->slot_count) &&
                   fc_speculative_bounds_reserve(&dynamics->speculative, capacity));
}

#define DRIFT_WORDS (FC_DIM + FC_SPIN_AXES)

/* It has a row for each body with a rest time. */
bool fc_save_drift(fc_saving *s) {
    const fc_sleeping_set *set = &s->world.dynamics->sleeping;
    const fc_index_list *slots = &s->world.scratch->slots;
    uint32_t count = 0;
    for (uint32_t i = 0; i < slots->count; i++)
        count += has_rest_time(s, slots->items[i]) && set->rest_time[slots->items[i]] > 0;
    if (count == 0) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_DRIFT, 1 + DRIFT_WORDS * count)) return false;
    uint32_t *column = fc_begin_column(&s->out);
    for (uint32_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i];
        if (has_rest_time(s, slot) && set->rest_time[slot] > 0)
            fc_put_words(&s->out, set->drift + slot, DRIFT_WORDS);
    }
    fc_end_column(&s->out, column, DRIFT_WORDS);
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_drift(fc_restoring *r) {
    if (!fc_has_section(r, FC_SECTION_DRIFT)) return FC_OK;
    fc_reader in = r->sections[FC_SECTION_DRIFT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->world.scratch->slots.count; i++)
        count += fc_stored_float(&r->rest_time, i) > 0;
    r->drift = fc_take_floats(&in, DRIFT_WORDS, count, -FLT_MAX, FLT_MAX);
    return fc_verdict_on(r, &in);
}

static bool has_own_manifolds(const fc_snapshot_context *world) {
    uint64_t tick = world->pipeline->cache.tick;
    return tick && tick == world->dynamics->pair_cache_tick;
}

/* Otherwise the next step would unpark them all. */
static bool stays_parked(const fc_saving *s) {
    const fc_parked *parked = &s->world.dynamics->sleeping.parked;
    bool stays = parked->body_count && has_own_manifolds(&s->world);
    for (uint32_t i = 0; stays && i < parked->watched.count; i++) {
        uint32_t marks = fc_marks_of(s->world.scratch, parked->watched.items[i]);
        stays = (marks & FC_MARK_CURRENT) && !(marks & FC_DIRTY);
    }
    return stays;
}

static bool may_idle(const fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    const fc_scene *scene = s->world.scene;
    bool may = dynamics->may_idle && has_own_manifolds(&s->world) && !s->world.motion->any_dirty;
    for (uint32_t slot = 0; may && slot < fc_maxu(scene->end, dynamics->sleeping.slot_end);
         slot++) {
        uint32_t marks = fc_marks_of(s->world.scratch, slot);
        may = marks ? !(marks & FC_DIRTY) : scene->stamp[slot] <= dynamics->last_step_tick;
    }
    return may;
}

static bool put_parking_roles(fc_saving *s) {
    const fc_parked *parked = &s->world.dynamics->sleeping.parked;
    fc_snapshot_scratch *scratch = s->world.scratch;
    if (!FC_RESERVE(scratch->differs, s->world.scene->end)) return false;
    uint8_t *by_slot = memset(scratch->differs.items, NOT_PARKED, s->world.scene->end);
    for (uint32_t i = 0; i < parked->watched.count; i++)
        by_slot[parked->watched.items[i]] = i < parked->body_count ? PARKED : WATCHED;
    uint8_t *roles = fc_put_bytes(&s->out, scratch->slots.count);
    for (uint32_t i = 0; i < scratch->slots.count; i++) roles[i] = by_slot[scratch->slots.items[i]];
    return true;
}

bool fc_save_parking(fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    uint32_t switches = (stays_parked(s) ? HAS_PARKED : 0) | (may_idle(s) ? MAY_IDLE : 0);
    uint32_t reported = s->world.pipeline->contacts.count;
    if (!switches && !dynamics->sleeping.parked.debt) return true;
    if (!fc_begin_section(&s->out, FC_SECTION_PARKING,
                          3 + s->world.scratch->slots.count + reported))
        return false;
    fc_put(&s->out, dynamics->sleeping.parked.debt);
    fc_put(&s->out, switches);
    if ((switches & HAS_PARKED) && !put_parking_roles(s)) return false;
    if (switches & MAY_IDLE) {
        uint32_t *column = fc_begin_column(&s->out);
        for (uint32_t i = 0; i < reported; i++)
            fc_put_float(&s->out, dynamics->report.entries.items[i].force);
        fc_end_column(&s->out, column, 1);
    }
    fc_end_section(&s->out);
    return true;
}

fc_status fc_check_parking(fc_restoring *r) {
    if (!fc_has_section(r, FC_SECTION_PARKING)) return FC_OK;
    fc_reader in = r->sections[FC_SECTION_PARKING];
    fc_dynamics *dynamics = r->world.dynamics;
    r->parking_debt = fc_take_word(&in);
    uint32_t switches = fc_take_word(&in);
    fc_expect(&in, switches <= (HAS_PARKED | MAY_IDLE));
    if (switches & HAS_PARKED) r->parking_roles = fc_take_bytes(&in, r->world.scratch->slots.count);
    if (switches & MAY_IDLE)
        r->idle_force = fc_take_floats(&in, 1, r->result.count, -FLT_MAX, FLT_MAX);
    FC_TRY(fc_verdict_on(r, &in));
    return fc_room(
        (!r->parking_roles || FC_RESERVE(dynamics->solver.bodies.index, r->slot_count + 1)) &&
        (!r->idle_force.words || FC_RESERVE(dynamics->report.entries, r->result.count)));
}

/* Whatever names an empty slot tells of a body that was removed since the last step. */
static void apply_dirty_flags(const fc_restoring *r) {
    fc_motion_store *motion = r->world.motion;
    const fc_contact_list *previous = &r->world.dynamics->solver.previous;
    const fc_index_list *slots = &r->world.scratch->slots;
    memset(motion->dirty, 0, r->old_end);
    motion->any_dirty = false;
    for (uint32_t i = 0; i < slots->count; i++) {
        if (r->dirty[i]) fc_motion_mark_dirty(motion, slots->items[i], r->dirty[i] | FC_DIRTY);
    }
    for (size_t i = 0; i < r->lost_sleepers.count; i++)
        fc_motion_mark_dirty(motion, r->lost_sleepers.words[2 * i], FC_DIRTY);
    for (uint32_t i = 0; slots->count < r->slot_count && i < previous->count; i++) {
        const fc_manifold *m = &previous->items[i].manifold;
        if (!fc_is_stored_body(r, m->a)) fc_motion_mark_dirty(motion, m->a, FC_DIRTY);
        if (!fc_is_stored_body(r, m->b)) fc_motion_mark_dirty(motion, m->b, FC_DIRTY);
    }
}

static void apply_islands(const fc_restoring *r) {
    fc_sleeping_set *set = &r->world.dynamics->sleeping;
    const fc_index_list *slots = &r->world.scratch->slots;
    memset(set->island, 0, r->old_end * sizeof *set->island);
    set->slot_end = r->slot_count;
    set->sleeping_count = r->lost_sleepers.count;
    for (uint32_t i = 0, resting = 0; i < slots->count; i++) {
        float rest_time = set->rest_time[slots->items[i]] = fc_stored_float(&r->rest_time, i);
        fc_twist *drift = memset(set->drift + slots->items[i], 0, sizeof *drift);
        if (r->drift.words && rest_time > 0) fc_unpack(drift, &r->drift, resting++, 1);
        set->sleeping_count += (set->island[slots->items[i]] = *fc_stored_row(&r->island, i)) != 0;
    }
    for (size_t i = 0; i < r->lost_sleepers.count; i++)
        set->island[r->lost_sleepers.words[2 * i]] = r->lost_sleepers.words[2 * i + 1];
}

/* Returns whether the tree of the parked bodies is already that of those which are to be parked. */
static bool apply_bounds(const fc_restoring *r) {
    const fc_scene *scene = r->world.scene;
    const fc_index_list *slots = &r->world.scratch->slots;
    fc_speculative_bounds *bounds = &r->world.dynamics->speculative;
    const fc_sleeping_set *set = &r->world.dynamics->sleeping;
    const fc_parked *parked = &set->parked;
    bool tree_holds = r->parking_roles && parked->body_count && parked->has_tree;
    uint32_t matched = 0;
    for (uint32_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i];
        fc_aabb was = bounds->aabbs[slot];
        fc_speculative_bounds_reset(bounds, scene, slot);
        if (!set->island[slot] || scene->role[slot] != FC_ROLE_MOVING) continue;
        bounds->margins[slot] = fc_maxf(fc_stored_float(&r->sleep_margin, i), scene->padding);
        bounds->aabbs[slot] =
            fc_aabb_grown(scene->bounds + slot, bounds->margins[slot] - scene->padding);
        if (!tree_holds || r->parking_roles[i] != PARKED) continue;
        tree_holds = matched < parked->body_count && parked->watched.items[matched++] == slot &&
                     !i4_any((fc_aabb_low(&was) != fc_aabb_low(bounds->aabbs + slot)) |
                             (fc_aabb_high(&was) != fc_aabb_high(bounds->aabbs + slot)));
    }
    return tree_holds && matched == parked->body_count;
}

static void park_again(const fc_restoring *r, bool tree_holds) {
    fc_dynamics *dynamics = r->world.dynamics;
    fc_sleeping_set *set = &dynamics->sleeping;
    const fc_index_list *slots = &r->world.scratch->slots;
    uint32_t *is_left_out = dynamics->solver.bodies.index.items;
    for (uint32_t slot = 0; slot < r->slot_count; slot++) is_left_out[slot] = 1;
    for (uint32_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i], role = r->parking_roles[i];
        bool sleeps = set->island[slot] && fc_may_move(r->world.motion, r->world.scene, slot);
        is_left_out[slot] = !(role == PARKED ? sleeps : role == WATCHED && !set->island[slot]);
        tree_holds &= role != PARKED || sleeps;
    }
    fc_park_again(set, &dynamics->solver.previous, &r->world.pipeline->cache.manifolds, is_left_out,
                  &r->world.pipeline->events);
    set->parked.has_tree = tree_holds;
}

void fc_apply_sleep(const fc_restoring *r) {
    fc_dynamics *dynamics = r->world.dynamics;
    fc_parked *parked = &dynamics->sleeping.parked;
    apply_dirty_flags(r);
    apply_islands(r);
    bool tree_holds = apply_bounds(r);
    dynamics->last_step_tick = fc_scene_tick(r->world.scene);
    dynamics->pair_cache_tick = r->world.pipeline->cache.tick;

    parked->body_count = 0;
    parked->debt = r->parking_debt;
    /* The general path keeps no manifolds, so nothing can be parked on it. */
    if (r->parking_roles && !r->world.pipeline->general) park_again(r, tree_holds);
    dynamics->may_idle = r->idle_force.words;
    dynamics->report.entries.count = dynamics->may_idle ? r->result.count : 0;
    for (uint32_t i = 0; i < dynamics->report.entries.count; i++)
        dynamics->report.entries.items[i] =
            (fc_report_entry){.force = fc_stored_float(&r->idle_force, i)};
}
