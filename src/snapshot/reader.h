/* Reading the words of one section, none of which is trusted. */
#pragma once

#include "base/vec.h"
#include "snapshot/format.h"

/* All zeros reads a section that is absent. Reading past the end, like any failed expectation,
 * marks it as damaged; what is read is then zero or null. */
typedef struct fc_reader {
    const uint32_t *at;
    uint32_t left; /* words */
    bool is_damaged;
} fc_reader;

/* A column as it is stored. */
typedef struct fc_stored_column {
    const uint32_t *words;
    uint32_t width;
    uint32_t stride; /* the width, or 0 if one row stands for all */
} fc_stored_column;

/* Returns whether all is still well. */
FC_INLINE bool fc_expect(fc_reader *r, bool holds) {
    r->is_damaged |= !holds;
    return !r->is_damaged;
}

FC_INLINE const uint32_t *fc_take(fc_reader *r, uint64_t count) {
    if (!fc_expect(r, count <= r->left && r->at)) return NULL;
    const uint32_t *words = r->at;
    r->at += count;
    r->left -= (uint32_t)count;
    return words;
}

FC_INLINE uint32_t fc_take_word(fc_reader *r) {
    const uint32_t *word = fc_take(r, 1);
    return word ? *word : 0;
}

FC_INLINE float fc_take_float(fc_reader *r) { return fc_float_of_bits(fc_take_word(r)); }

FC_INLINE const uint8_t *fc_take_bytes(fc_reader *r, uint32_t count) {
    return (const uint8_t *)fc_take(r, ((uint64_t)count + 3) / 4);
}

/* A count of things that take at least so many words each, and must fit in what is left. */
FC_INLINE uint32_t fc_take_count(fc_reader *r, uint32_t least_words) {
    uint32_t count = fc_take_word(r);
    return fc_expect(r, (uint64_t)count * least_words <= r->left) ? count : 0;
}

fc_stored_column fc_take_column(fc_reader *r, size_t width, uint32_t rows);

/* Whether the section was read to its end, and nothing was wrong. */
FC_INLINE bool fc_was_sound(const fc_reader *r) { return !r->is_damaged && r->left == 0; }

FC_INLINE const uint32_t *fc_stored_row(const fc_stored_column *column, size_t row) {
    return column->words + column->stride * row;
}

FC_INLINE float fc_stored_float(const fc_stored_column *column, size_t row) {
    return fc_float_of_bits(*fc_stored_row(column, row));
}

FC_INLINE fc_vec fc_stored_vec(const uint32_t *words) {
    fc_vec vector;
    FC_EACH_AXIS(k) vector.raw[k] = fc_float_of_bits(words[k]);
    return vector;
}

/* Copies `count` rows, from row `first` on. */
void fc_unpack(void *to, const fc_stored_column *column, size_t first, size_t count);

/* Whether each float lies from `least` to `greatest`, which NaN does not. */
bool fc_floats_lie_within(const uint32_t *words, size_t count, float least, float greatest);

/* Takes a column of floats that must all lie so. */
fc_stored_column fc_take_floats(fc_reader *r, size_t width, uint32_t rows, float least,
                                float greatest);
