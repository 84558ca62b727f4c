/* The solver's last contacts, with the forces that the next step starts from. */
#include "snapshot/record.h"

static bool is_same(const fc_manifold *m, const fc_manifold *other) {
    if (m->point_count != other->point_count) return false;
    uint32_t bits = (m->part_a ^ other->part_a) | (m->part_b ^ other->part_b) |
                    fc_vec_difference(&m->normal, other->normal.raw) |
                    fc_float_difference(m->depth, other->depth);
    for (size_t k = 0; k < m->point_count; k++) {
        const fc_point *a = m->points + k, *b = other->points + k;
        bits |= fc_vec_difference(&a->position, b->position.raw) |
                fc_float_difference(a->depth, b->depth) | (a->id ^ b->id);
    }
    return !bits;
}

/* The index of a manifold among those that were saved of the pair cache, or FC_NONE. */
static uint32_t find_in_cache(const fc_saving *s, fc_cursor *at, const fc_manifold *m) {
    const fc_manifold *all = s->world.pipeline->cache.manifolds.items;
    const fc_index_list *kept = &s->world.scratch->kept;
    for (uint32_t i = at->first; i < kept->count && i - at->first < FC_MOST_TRIES; i++) {
        const fc_manifold *other = all + kept->items[i];
        if (fc_key_of(other) > fc_key_of(m)) break;
        if (fc_key_of(other) < fc_key_of(m)) {
            at->first = i + 1;
        } else if (is_same(m, other)) {
            return i;
        }
    }
    return FC_NONE;
}

/* Writes a record from `words` on, up to its forces, and returns its end. */
FC_STEP uint32_t *put_unreported(const fc_saving *s, uint32_t *words, fc_cursor *at,
                                 const fc_manifold *m, uint32_t forces) {
    fc_writer out = {NULL, words};
    uint32_t index = find_in_cache(s, at, m);
    if (index != FC_NONE && fc_put_reference(&out, at, FC_IN_CACHE, index, forces)) return out.at;
    return fc_put_in_full(words, m, forces);
}

FC_INLINE uint32_t bits_of_forces(const fc_contact_constraint *contact) {
    uint32_t bits = 0;
    FC_EACH_ROW(r) bits |= (i4_bits((i4)contact->forces[r] == 0) ^ FC_ALL_LANES) << 4 * r;
    return bits;
}

/* Merges the parked contacts with the others, and returns how many it stored. One with no force
 * starts nothing, and is stored only if it links a sleeper to what it touches. */
FC_STEP uint32_t put_contacts(fc_saving *s, fc_contact_list own, fc_contact_list parked) {
    const fc_contacts result = s->world.pipeline->contacts;
    const uint32_t *island = s->world.dynamics->sleeping.island;
    fc_writer out = s->out;
    fc_cursor in_result = {0}, in_cache = {0};
    uint32_t stored = 0, highest = 0;
    for (uint32_t left = own.count + parked.count; left > 0; left--) {
        bool is_own = !parked.count || (left > parked.count &&
                                        fc_contact_key(own.items) < fc_contact_key(parked.items));
        const fc_contact_constraint *contact = is_own ? own.items++ : parked.items++;
        parked.count -= !is_own;
        const fc_manifold *m = &contact->manifold;
        uint32_t forces = bits_of_forces(contact);
        if (!forces && !(m->point_count && (island[m->a] | island[m->b]))) continue;

        if (!fc_refer_to_result(&out, &in_result, &result, m, forces))
            out.at = put_unreported(s, out.at, &in_cache, m, forces);
        FC_EACH_ROW(r) {
            uint32_t lanes = forces >> 4 * r & FC_ALL_LANES;
            i4_store(out.at, i4_compress((i4)contact->forces[r], lanes));
            out.at += fc_count_bits(lanes);
        }
        highest = fc_maxu(highest, m->b);
        stored++;
    }
    s->out = out;
    if (stored) s->slot_count = fc_maxu(s->slot_count, highest + 1);
    return stored;
}

bool fc_save_forces(fc_saving *s) {
    const fc_dynamics *dynamics = s->world.dynamics;
    fc_contact_list own = dynamics->solver.previous, parked = dynamics->sleeping.parked.contacts;
    if (dynamics->sleeping.parked.body_count == 0) parked.count = 0;
    uint64_t most = 3 + FC_MOST_RECORD_WORDS * ((uint64_t)own.count + parked.count);
    if (!fc_begin_section(&s->out, FC_SECTION_FORCES, most)) return false;
    fc_put_float(&s->out, dynamics->solver.last_spring_h);
    fc_put(&s->out, dynamics->sleeping.awake_count);
    uint32_t *count = s->out.at++;
    *count = put_contacts(s, own, parked);
    fc_end_section(&s->out);
    return true;
}

/* Undoes i4_compress, with zeros in the other lanes. `readable` words may be read. */
FC_INLINE f4 expand(const uint32_t *words, uint32_t readable, uint32_t lanes) {
    i4 packed = i4_splat(0);
    if (readable >= 4) {
        packed = i4_load(words);
    } else {
        memcpy(&packed, words, 4 * (size_t)readable);
    }
    i4 is_set = (i4_splat((int32_t)lanes) & (i4){1, 2, 4, 8}) != 0;
    i4 before = (i4)F4_SHUFFLE(i4_splat(0), is_set, 0, 4, 5, 6) +
                (i4)F4_SHUFFLE(i4_splat(0), is_set, 0, 1, 4, 5) +
                (i4)F4_SHUFFLE(i4_splat(0), is_set, 0, 1, 2, 4);
    return (f4)(i4_permute(packed, i4_permutation(-before)) & is_set);
}

FC_STEP fc_reader take_contacts(fc_contact_constraint *contact, uint32_t count,
                                const fc_restoring *r, fc_reader in) {
    fc_record_reader from = fc_read_records(r, in);
    i4 are_finite = i4_splat(-1);
    uint32_t forces = 0;
    for (uint64_t last = 0; count > 0; count--, contact++) {
        if (!fc_take_manifold(&contact->manifold, &forces, &from)) break;
        if (forces >> FC_FORCE_COUNT || fc_count_bits(forces) > from.in.left ||
            fc_contact_key(contact) < last)
            break;
        last = fc_contact_key(contact);
        FC_EACH_ROW(row) {
            uint32_t lanes = forces >> 4 * row & FC_ALL_LANES;
            f4 values = contact->forces[row] = expand(from.in.at, from.in.left, lanes);
            are_finite &= f4_abs(values) <= FLT_MAX;
            from.in.at += fc_count_bits(lanes);
            from.in.left -= fc_count_bits(lanes);
        }
    }
    fc_expect(&from.in, count == 0 && !i4_any(~are_finite));
    return from.in;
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
    in = take_contacts(list->items, count, r, in);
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
