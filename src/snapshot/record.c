#include "snapshot/record.h"

uint32_t *fc_put_in_full(uint32_t *words, const fc_manifold *m, uint32_t forces) {
    *words++ = forces | FC_IN_FULL << FC_SOURCE_SHIFT | m->point_count << FC_NUMBER_SHIFT;
    *words++ = m->a;
    *words++ = m->b;
    *words++ = m->part_a;
    *words++ = m->part_b;
    FC_EACH_AXIS(k) *words++ = fc_bits_of_float(m->normal.raw[k]);
    *words++ = fc_bits_of_float(m->depth);
    for (const fc_point *point = m->points; point < m->points + m->point_count; point++) {
        FC_EACH_AXIS(k) *words++ = fc_bits_of_float(point->position.raw[k]);
        *words++ = fc_bits_of_float(point->depth);
        *words++ = point->id;
    }
    return words;
}

FC_INLINE bool read_float(float *x, const uint32_t **words, float bound) {
    *x = fc_float_of_bits(*(*words)++);
    return fabsf(*x) <= bound;
}

bool fc_read_in_full(fc_manifold *m, const uint32_t *words, uint32_t point_count,
                     uint32_t slot_count) {
    m->a = *words++;
    m->b = *words++;
    m->part_a = *words++;
    m->part_b = *words++;
    m->point_count = point_count;
    bool is_sound = m->a < m->b && m->b < slot_count;
    FC_EACH_AXIS(k) is_sound &= read_float(m->normal.raw + k, &words, FC_UNIT_BOUND);
    is_sound &= read_float(&m->depth, &words, FLT_MAX);
    for (fc_point *point = m->points; point < m->points + point_count; point++) {
        FC_EACH_AXIS(k) is_sound &= read_float(point->position.raw + k, &words, FLT_MAX);
        is_sound &= read_float(&point->depth, &words, FLT_MAX);
        point->id = *words++;
    }
    return is_sound;
}
