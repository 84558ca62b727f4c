/* The manifolds that the pair cache will keep, and the solver's contacts with their forces. Most of
 * them are also in the last result, and are then stored as a reference to that. */
#include "snapshot/sections.h"

/* A record's first word. From its lowest bit: one for each force that is not zero, and so follows
 * the manifold; where the manifold is; and how many manifolds of that list to pass over, or else
 * its count of points. */
#define FORCE_COUNT (4 * FC_TWIST_ROWS)
#define SOURCE_SHIFT 8
#define NUMBER_SHIFT 10
#define MOST_PASSED (UINT32_MAX >> NUMBER_SHIFT)
typedef enum source { IN_FULL, IN_RESULT, IN_CACHE, SOURCE_COUNT } source;

/* A manifold in full: the slots, the parts, the normal and the depth, and then the points. */
#define NAME_WORDS 4
#define POINT_WORDS (FC_DIM + 2)
#define MOST_RECORD_WORDS (1 + NAME_WORDS + FC_DIM + 1 + FC_MAX_POINTS * POINT_WORDS + FORCE_COUNT)

/* A manifold is looked for among so many of its pair's in another list. */
#define MOST_TRIES 8u

/* By source: the index after the last one referred to, and the first of a pair not yet passed. */
typedef struct cursors {
    uint32_t next[SOURCE_COUNT], pair[SOURCE_COUNT];
} cursors;

FC_INLINE uint64_t key_of(const fc_manifold *m) { return fc_pair_key(m->a, m->b); }

FC_INLINE uint32_t float_difference(float a, float b) {
    return fc_bits_of_float(a) ^ fc_bits_of_float(b);
}

FC_INLINE uint32_t vec_difference(const fc_vec *a, const float *b) {
    uint32_t bits = 0;
    FC_EACH_AXIS(k) bits |= float_difference(a->raw[k], b[k]);
    return bits;
}

FC_INLINE bool is_reported_as(const fc_manifold *m, const fc_contacts *c, size_t i) {
    if (m->point_count != c->point_count[i]) return false;
    uint32_t bits = (m->part_a ^ c->part_a[i]) | (m->part_b ^ c->part_b[i]) |
                    vec_difference(&m->normal, c->normal + FC_DIM * i) |
                    float_difference(m->depth, c->depth[i]);
    for (size_t k = 0, at = c->point_start[i]; k < m->point_count; k++, at++) {
        const fc_point *point = m->points + k;
        bits |= vec_difference(&point->position, c->point + FC_DIM * at) |
                float_difference(point->depth, c->point_depth[at]) | (point->id ^ c->point_id[at]);
    }
    return !bits;
}

static bool is_same(const fc_manifold *m, const fc_manifold *other) {
    if (m->point_count != other->point_count) return false;
    uint32_t bits = (m->part_a ^ other->part_a) | (m->part_b ^ other->part_b) |
                    vec_difference(&m->normal, other->normal.raw) |
                    float_difference(m->depth, other->depth);
    for (size_t k = 0; k < m->point_count; k++) {
        const fc_point *a = m->points + k, *b = other->points + k;
        bits |= vec_difference(&a->position, b->position.raw) |
                float_difference(a->depth, b->depth) | (a->id ^ b->id);
    }
    return !bits;
}

/* These give an index, or FC_NONE. Manifolds must be asked for in the order of their pairs. */
FC_INLINE uint32_t find_in_result(const fc_contacts *c, const fc_manifold *m, uint32_t *cursor) {
    uint64_t key = key_of(m);
    uint32_t i = *cursor;
    while (i < c->count && fc_pair_key(c->body_a[i], c->body_b[i]) < key) i++;
    *cursor = i;
    for (uint32_t end = fc_minu(c->count, i + MOST_TRIES);
         i < end && c->body_a[i] == m->a && c->body_b[i] == m->b; i++) {
        if (is_reported_as(m, c, i)) return i;
    }
    return FC_NONE;
}

static uint32_t find_in_cache(const fc_saving *s, const fc_manifold *m, uint32_t *cursor) {
    const fc_manifold *all = s->world.pipeline->cache.manifolds.items;
    const fc_index_list *kept = &s->world.scratch->kept;
    uint64_t key = key_of(m);
    uint32_t i = *cursor;
    while (i < kept->count && key_of(all + kept->items[i]) < key) i++;
    *cursor = i;
    for (uint32_t end = fc_minu(kept->count, i + MOST_TRIES);
         i < end && key_of(all + kept->items[i]) == key; i++) {
        if (is_same(m, all + kept->items[i])) return i;
    }
    return FC_NONE;
}

FC_INLINE bool put_reference(fc_writer *out, cursors *at, source from, uint32_t index,
                             uint32_t forces) {
    if (index == FC_NONE || index - at->next[from] > MOST_PASSED) return false;
    fc_put(out, forces | from << SOURCE_SHIFT | (index - at->next[from]) << NUMBER_SHIFT);
    at->next[from] = at->pair[from] = index + 1;
    return true;
}

static void put_in_full(fc_writer *out, const fc_manifold *m, uint32_t forces) {
    fc_put(out, forces | IN_FULL << SOURCE_SHIFT | m->point_count << NUMBER_SHIFT);
    fc_put_words(out, (uint32_t[]){m->a, m->b, m->part_a, m->part_b}, NAME_WORDS);
    fc_put_words(out, m->normal.raw, FC_DIM);
    fc_put_float(out, m->depth);
    for (uint32_t k = 0; k < m->point_count; k++) {
        fc_put_words(out, m->points[k].position.raw, FC_DIM);
        fc_put_float(out, m->points[k].depth);
        fc_put(out, m->points[k].id);
    }
}

/* Lists the manifolds whose bodies are both as they were, in the order of their pairs. */
static bool list_kept(const fc_saving *s) {
    fc_snapshot_scratch *scratch = s->world.scratch;
    const fc_manifold_list *all = &s->world.pipeline->cache.manifolds;
    fc_sort_list *order = &scratch->order;
    uint32_t bits = fc_bits_below(s->world.scene->end), still = 0;
    for (uint32_t i = 0; i < scratch->slots.count; i++) {
        uint32_t marks = scratch->marks.items[scratch->slots.items[i]];
        still += (marks & FC_MARK_CURRENT) && (marks & FC_MARK_MOVING);
    }
    order->count = 0;
    for (uint32_t i = 0; still && i < all->count;
         i++) { /* every pair has a body that is not static */
        const fc_manifold *m = all->items + i;
        if (!(fc_marks_of(scratch, m->a) & fc_marks_of(scratch, m->b) & FC_MARK_CURRENT)) continue;
        if (!FC_PUSH(*order, (fc_sort_item){fc_short_pair_key(m->a, m->b, bits), i})) return false;
    }
    if (!fc_sort(order, &scratch->spare, 2 * bits) || !FC_RESERVE(scratch->kept, order->count))
        return false;
    scratch->kept.count = order->count;
    for (uint32_t i = 0; i < order->count; i++) scratch->kept.items[i] = order->items[i].value;
    return true;
}

bool fc_save_manifolds(fc_saving *s) {
    const fc_snapshot_scratch *scratch = s->world.scratch;
    const fc_pair_cache *cache = &s->world.pipeline->cache;
    const uint32_t *slots = scratch->slots.items, bodies = scratch->slots.count;
    fc_writer *out = &s->out;
    if (!list_kept(s) ||
        !fc_begin_section(out, FC_SECTION_MANIFOLDS,
                          2 + 2 * bodies + MOST_RECORD_WORDS * (uint64_t)scratch->kept.count))
        return false;
    uint8_t *is_current = fc_put_bytes(out, bodies);
    uint32_t *margins = fc_begin_column(out);
    for (uint32_t i = 0; i < bodies; i++) {
        is_current[i] = (scratch->marks.items[slots[i]] & FC_MARK_CURRENT) != 0;
        fc_put_float(out, is_current[i] && cache->margins.count ? cache->margins.items[slots[i]]
                                                                : s->world.scene->padding);
    }
    fc_end_column(out, margins, 1);
    fc_put(out, scratch->kept.count);
    cursors at = {{0}, {0}};
    for (uint32_t i = 0; i < scratch->kept.count; i++) {
        const fc_manifold *m = cache->manifolds.items + scratch->kept.items[i];
        uint32_t index = find_in_result(&s->world.pipeline->contacts, m, at.pair + IN_RESULT);
        if (!put_reference(out, &at, IN_RESULT, index, 0)) put_in_full(out, m, 0);
    }
    fc_end_section(out);
    return true;
}

/* A contact with no force starts nothing, but it still links a sleeper to what it touches. Returns
 * whether it was stored. */
FC_INLINE bool put_contact(fc_saving *s, cursors *at, const fc_contact_constraint *contact) {
    const fc_manifold *m = &contact->manifold;
    const uint32_t *island = s->world.dynamics->sleeping.island;
    uint32_t forces = 0;
    FC_EACH_ROW(r) forces |= (i4_bits((i4)contact->forces[r] == 0) ^ FC_ALL_LANES) << 4 * r;
    if (!forces && !(m->point_count && (island[m->a] | island[m->b]))) return false;

    const fc_contacts *result = &s->world.pipeline->contacts;
    if (!put_reference(&s->out, at, IN_RESULT, find_in_result(result, m, at->pair + IN_RESULT),
                       forces) &&
        !put_reference(&s->out, at, IN_CACHE, find_in_cache(s, m, at->pair + IN_CACHE), forces))
        put_in_full(&s->out, m, forces);
    FC_EACH_ROW(r) {
        uint32_t lanes = forces >> 4 * r & FC_ALL_LANES;
        i4_store(s->out.at, i4_compress((i4)contact->forces[r], lanes));
        s->out.at += fc_count_bits(lanes);
    }
    s->slot_count = fc_maxu(s->slot_count, m->b + 1);
    return true;
}

bool fc_save_forces(fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    const fc_parked *parked = &dynamics->sleeping.parked;
    const fc_contact_constraint *own = dynamics->solver.previous.items,
                                *other = parked->contacts.items;
    uint32_t own_left = dynamics->solver.previous.count,
             other_left = parked->body_count ? parked->contacts.count : 0;
    if (!fc_begin_section(&s->out, FC_SECTION_FORCES,
                          3 + MOST_RECORD_WORDS * ((uint64_t)own_left + other_left)))
        return false;
    fc_put_float(&s->out, dynamics->solver.last_spring_h);
    fc_put(&s->out, dynamics->sleeping.awake_count);
    uint32_t *count = s->out.at++, stored = 0;
    cursors at = {{0}, {0}};
    while (own_left + other_left > 0) {
        bool is_own = !other_left || (own_left && fc_contact_key(own) < fc_contact_key(other));
        own_left -= is_own;
        other_left -= !is_own;
        stored += put_contact(s, &at, is_own ? own++ : other++);
    }
    *count = stored;
    fc_end_section(&s->out);
    return true;
}

static void take_in_full(fc_manifold *m, const fc_restoring *r, fc_reader *in,
                         uint32_t point_count) {
    const uint32_t *words =
        fc_take(in, NAME_WORDS + FC_DIM + 1 + POINT_WORDS * (uint64_t)point_count);
    if (!fc_expect(in, point_count <= FC_MAX_POINTS)) return;
    m->a = words[0];
    m->b = words[1];
    m->part_a = words[2];
    m->part_b = words[3];
    words += NAME_WORDS;
    m->normal = fc_stored_vec(words);
    m->depth = fc_float_of_bits(words[FC_DIM]);
    m->point_count = point_count;
    bool is_sound = m->a < m->b && m->b < r->slot_count && fabsf(m->depth) <= FLT_MAX;
    FC_EACH_AXIS(k) is_sound &= fabsf(m->normal.raw[k]) <= FC_UNIT_BOUND;
    words += FC_DIM + 1;
    for (uint32_t k = 0; k < point_count; k++, words += POINT_WORDS) {
        m->points[k] =
            (fc_point){fc_stored_vec(words), fc_float_of_bits(words[FC_DIM]), words[FC_DIM + 1]};
        is_sound &= fc_floats_lie_within(words, FC_DIM + 1, -FLT_MAX, FLT_MAX);
    }
    fc_expect(in, is_sound);
}

/* Returns the record's bits for its forces. */
FC_INLINE uint32_t take_manifold(fc_manifold *m, const fc_restoring *r, fc_reader *in, cursors *at,
                                 uint32_t cache_count) {
    uint32_t head = fc_take_word(in), number = head >> NUMBER_SHIFT;
    uint32_t from = (head & ((1u << NUMBER_SHIFT) - 1)) >> SOURCE_SHIFT;
    FC_UNROLL for (size_t i = 0; i < sizeof *m; i += sizeof(i4))
        i4_store((char *)m + i, i4_splat(0));
    if (from == IN_FULL) {
        take_in_full(m, r, in, number);
    } else if (fc_expect(in, from < SOURCE_COUNT &&
                                 at->next[from] + number <
                                     (from == IN_RESULT ? r->result.count : cache_count))) {
        uint32_t index = at->next[from] + number;
        at->next[from] = index + 1;
        if (from == IN_RESULT) fc_unpack_reported(m, r, index);
        if (from == IN_CACHE) *m = r->world.scratch->manifolds.items[index];
    }
    return head & ((1u << SOURCE_SHIFT) - 1);
}

fc_status fc_check_manifolds(fc_restoring *r) {
    fc_snapshot_scratch *scratch = r->world.scratch;
    fc_pair_cache *cache = &r->world.pipeline->cache;
    scratch->manifolds.count = 0;
    if (!fc_has_section(r, FC_SECTION_MANIFOLDS)) return FC_OK;
    fc_reader in = r->sections[FC_SECTION_MANIFOLDS];
    r->is_current = fc_take_bytes(&in, scratch->slots.count);
    r->found_margin = fc_take_floats(&in, 1, scratch->slots.count, 0, FC_MARGIN_BOUND);
    uint32_t count = fc_take_count(&in, 1);
    FC_TRY(fc_check_pair_count(r, count));
    FC_TRY(fc_room(FC_RESERVE(scratch->manifolds, count)));
    cursors at = {{0}, {0}};
    for (uint32_t i = 0; i < count && !in.is_damaged; i++) {
        fc_manifold *m = scratch->manifolds.items + i;
        uint32_t forces = take_manifold(m, r, &in, &at, 0);
        fc_expect(&in, !forces && (i == 0 || key_of(m) >= key_of(m - 1)));
        if (fc_is_detail(m))
            fc_expect(&in, i > 0 && key_of(m) == key_of(m - 1) && m[-1].point_count);
    }
    FC_TRY(fc_verdict_on(r, &in));
    scratch->manifolds.count = count;
    return fc_room(FC_RESERVE(cache->manifolds, count) &&
                   FC_RESERVE(cache->margins, r->slot_count));
}

/* Stamps each body as current or stale. Without the section all are stale. */
static void stamp_bodies(const fc_restoring *r) {
    fc_scene *scene = r->world.scene;
    fc_pair_cache *cache = &r->world.pipeline->cache;
    const fc_index_list *slots = &r->world.scratch->slots;
    uint64_t tick = cache->tick = cache->last_axis_tick = scene->last_change = fc_scene_tick(scene);
    bool has_margins = false;
    for (uint32_t i = 0; i < slots->count; i++) {
        uint32_t slot = slots->items[i];
        if (r->is_current && r->is_current[i]) {
            scene->stamp[slot] = tick;
            cache->margins.items[slot] = fc_stored_float(&r->found_margin, i);
            has_margins |= cache->margins.items[slot] != scene->padding;
        } else {
            fc_scene_touch(scene, slot);
        }
    }
    cache->margins.count = has_margins ? scene->end : 0;
}

/* Of bytes that were saved, this holds for every manifold. */
static bool may_keep(const fc_restoring *r, const fc_manifold *m) {
    const fc_scene *scene = r->world.scene;
    uint64_t tick = r->world.pipeline->cache.tick;
    return fc_takes_part(scene, m->a) && fc_takes_part(scene, m->b) && scene->stamp[m->a] <= tick &&
           scene->stamp[m->b] <= tick && fc_may_pair(scene, m->a, m->b) &&
           !(fc_is_level(scene->bodies[m->a].shape) && fc_is_level(scene->bodies[m->b].shape));
}

void fc_apply_manifolds(const fc_restoring *r) {
    const fc_manifold_list *stored = &r->world.scratch->manifolds;
    fc_manifold_list *kept = &r->world.pipeline->cache.manifolds;
    stamp_bodies(r);
    kept->count = 0;
    for (uint32_t i = 0; i < stored->count; i++) {
        if (may_keep(r, stored->items + i)) kept->items[kept->count++] = stored->items[i];
    }
}

/* The contacts wait in the solver's scratch list. */
fc_status fc_check_forces(fc_restoring *r) {
    fc_contact_list *list = &r->world.dynamics->solver.contacts.list;
    if (!fc_has_section(r, FC_SECTION_FORCES)) return fc_room(FC_RESERVE(*list, r->touching.count));
    fc_reader in = r->sections[FC_SECTION_FORCES];
    r->spring_h = fc_take_float(&in);
    r->awake_count = fc_take_word(&in);
    uint32_t count = fc_take_count(&in, 1);
    fc_expect(&in,
              r->spring_h >= 0 && r->spring_h <= FC_MAX_STEP && r->awake_count <= FC_MAX_CAPACITY);
    FC_TRY(fc_check_pair_count(r, count));
    FC_TRY(fc_room(FC_RESERVE(*list, count)));
    cursors at = {{0}, {0}};
    for (uint32_t i = 0; i < count; i++) {
        fc_contact_constraint *contact = list->items + i;
        uint32_t forces =
            take_manifold(&contact->manifold, r, &in, &at, r->world.scratch->manifolds.count);
        const uint32_t *words = fc_take(&in, fc_count_bits(forces));
        if (!fc_expect(&in, forces < 1u << FORCE_COUNT &&
                                (i == 0 || fc_contact_key(contact) >= fc_contact_key(contact - 1))))
            break;
        FC_EACH_ROW(row) contact->forces[row] = f4_splat(0);
        for (; forces; forces &= forces - 1)
            memcpy((char *)contact->forces + sizeof(float) * fc_lowest_bit(forces), words++,
                   sizeof(float));
        FC_EACH_ROW(row) fc_expect(&in, !i4_any(~(f4_abs(contact->forces[row]) <= FLT_MAX)));
    }
    list->count = count;
    return fc_verdict_on(r, &in);
}

/* For bytes of another release: contacts with no force, so that a sleeper still wakes when what it
 * touches is changed. */
static void link_touching(fc_contact_list *list, const fc_restoring *r) {
    const uint32_t *flags = r->world.scene->columns.flags;
    list->count = 0;
    for (uint32_t i = 0; i < r->touching.count; i++) {
        fc_pair pair = fc_touching_pair(r, i);
        bool a_senses = fc_is_stored_body(r, pair.a) && (flags[pair.a] & FC_SENSOR);
        if (a_senses || (fc_is_stored_body(r, pair.b) && (flags[pair.b] & FC_SENSOR))) continue;
        list->items[list->count++] =
            (fc_contact_constraint){.manifold = {.a = pair.a, .b = pair.b, .point_count = 1}};
    }
}

void fc_apply_forces(const fc_restoring *r) {
    fc_solver *solver = &r->world.dynamics->solver;
    if (!fc_has_section(r, FC_SECTION_FORCES)) link_touching(&solver->contacts.list, r);
    fc_solver_commit(solver, &(fc_step_params){.spring_h = r->spring_h});
    r->world.dynamics->sleeping.awake_count = r->awake_count;
}
