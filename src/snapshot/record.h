/* One manifold of the pair cache or the solver, with its forces. Most are also in the last result,
 * and are then stored as a reference to that. */
#pragma once

#include "snapshot/sections.h"

/* A record's first word. From its lowest bit: one for each force that is not zero, and so follows
 * the manifold; where the manifold is; and how many manifolds of that list to pass over, or else
 * its count of points. */
#define FC_FORCE_COUNT (4 * FC_TWIST_ROWS)
#define FC_SOURCE_SHIFT 8
#define FC_NUMBER_SHIFT 10
typedef enum fc_source { FC_IN_FULL, FC_IN_RESULT, FC_IN_CACHE } fc_source;

/* A manifold in full: the slots, the parts, the normal and the depth, and then the points. */
#define FC_FULL_WORDS(points) (4 + FC_DIM + 1 + (FC_DIM + 2) * (points))
#define FC_MOST_RECORD_WORDS (1 + FC_FULL_WORDS(FC_MAX_POINTS) + FC_FORCE_COUNT)

/* A manifold is looked for among so many of its pair's in another list. */
#define FC_MOST_TRIES 8u

/* A place in a list that records refer to, in the order of their pairs. */
typedef struct fc_cursor {
    uint32_t next;  /* the index after the last one referred to */
    uint32_t first; /* when writing: all before this are of earlier pairs, or taken */
} fc_cursor;

FC_INLINE uint64_t fc_key_of(const fc_manifold *m) { return fc_pair_key(m->a, m->b); }

FC_INLINE uint32_t fc_float_difference(float a, float b) {
    return fc_bits_of_float(a) ^ fc_bits_of_float(b);
}

FC_INLINE uint32_t fc_vec_difference(const fc_vec *a, const float *b) {
    uint32_t bits = 0;
    FC_EACH_AXIS(k) bits |= fc_float_difference(a->raw[k], b[k]);
    return bits;
}

FC_INLINE bool fc_is_reported_as(const fc_manifold *m, const fc_contacts *c, size_t i) {
    if (m->point_count != c->point_count[i]) return false;
    uint32_t bits = (m->part_a ^ c->part_a[i]) | (m->part_b ^ c->part_b[i]) |
                    fc_vec_difference(&m->normal, c->normal + FC_DIM * i) |
                    fc_float_difference(m->depth, c->depth[i]);
    size_t at = c->point_start[i];
    FC_UNROLL for (size_t k = 0; k < FC_MAX_POINTS; k++) {
        if (k >= m->point_count) break;
        const fc_point *point = m->points + k;
        bits |= fc_vec_difference(&point->position, c->point + FC_DIM * (at + k)) |
                fc_float_difference(point->depth, c->point_depth[at + k]) |
                (point->id ^ c->point_id[at + k]);
    }
    return !bits;
}

/* False, with nothing written, if the index is too far on. */
FC_INLINE bool fc_put_reference(fc_writer *out, fc_cursor *at, fc_source source, uint32_t index,
                                uint32_t forces) {
    if (index - at->next > UINT32_MAX >> FC_NUMBER_SHIFT) return false;
    fc_put(out, forces | source << FC_SOURCE_SHIFT | (index - at->next) << FC_NUMBER_SHIFT);
    at->next = at->first = index + 1;
    return true;
}

/* False if the result does not have the manifold. */
FC_INLINE bool fc_refer_to_result(fc_writer *out, fc_cursor *at, const fc_contacts *c,
                                  const fc_manifold *m, uint32_t forces) {
    uint64_t key = fc_key_of(m);
    for (uint32_t i = at->first; i < c->count && i - at->first < FC_MOST_TRIES; i++) {
        uint64_t other = fc_pair_key(c->body_a[i], c->body_b[i]);
        if (other > key) break;
        if (other < key) {
            at->first = i + 1;
        } else if (fc_is_reported_as(m, c, i)) {
            return fc_put_reference(out, at, FC_IN_RESULT, i, forces);
        }
    }
    return false;
}

/* Writes a record from `words` on, and returns its end. */
uint32_t *fc_put_in_full(uint32_t *words, const fc_manifold *m, uint32_t forces);

/* Reads the FC_FULL_WORDS of a manifold. False if they are not sound. */
bool fc_read_in_full(fc_manifold *m, const uint32_t *words, uint32_t point_count,
                     uint32_t slot_count);

/* All that reading records needs. As a local variable it stays clear of what they write. */
typedef struct fc_record_reader {
    fc_reader in;
    uint32_t slot_count;
    fc_stored_result result;
    const fc_sort_item *reported;
    fc_manifold_list cached;
    uint32_t next_reported, next_cached;
} fc_record_reader;

FC_INLINE fc_record_reader fc_read_records(const fc_restoring *r, fc_reader in) {
    const fc_snapshot_scratch *scratch = r->world.scratch;
    return (fc_record_reader){
        in, r->slot_count, r->result, scratch->reported.items, scratch->manifolds, 0, 0};
}

FC_INLINE void fc_read_reported(fc_manifold *m, const fc_record_reader *from, size_t index) {
    const fc_stored_result *result = &from->result;
    uint64_t key = from->reported[index].key;
    uint32_t at = from->reported[index].value, count = from->reported[index + 1].value - at;
    m->a = (uint32_t)(key >> 32);
    m->b = (uint32_t)key;
    m->part_a = *fc_stored_row(&result->part_a, index);
    m->part_b = *fc_stored_row(&result->part_b, index);
    memcpy(&m->normal, fc_stored_row(&result->normal, index), sizeof m->normal);
    m->depth = fc_stored_float(&result->depth, index);
    m->point_count = count;
    FC_UNROLL for (uint32_t k = 0; k < FC_MAX_POINTS; k++) {
        if (k >= count) break;
        fc_point *point = m->points + k;
        memcpy(&point->position, fc_stored_row(&result->point, at + k), sizeof point->position);
        point->depth = fc_stored_float(&result->point_depth, at + k);
        point->id = *fc_stored_row(&result->point_id, at + k);
    }
}

/* Reads a record up to its forces, and gives their bits. False if it is not sound. */
FC_INLINE bool fc_take_manifold(fc_manifold *m, uint32_t *forces, fc_record_reader *from) {
    uint32_t head = fc_take_word(&from->in), number = head >> FC_NUMBER_SHIFT;
    uint32_t source = (head & ((1u << FC_NUMBER_SHIFT) - 1)) >> FC_SOURCE_SHIFT;
    *forces = head & ((1u << FC_SOURCE_SHIFT) - 1);
    if (source == FC_IN_RESULT && (from->next_reported += number) < from->result.count) {
        fc_read_reported(m, from, from->next_reported++);
        return true;
    }
    if (source == FC_IN_CACHE && (from->next_cached += number) < from->cached.count) {
        *m = from->cached.items[from->next_cached++];
        return true;
    }
    if (source != FC_IN_FULL || number > FC_MAX_POINTS) return false;
    const uint32_t *words = fc_take(&from->in, FC_FULL_WORDS(number));
    return words && fc_read_in_full(m, words, number, from->slot_count);
}
