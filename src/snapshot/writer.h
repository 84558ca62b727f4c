/* Writing words, section by section. */
#pragma once

#include "base/memory.h"
#include "snapshot/format.h"

typedef struct fc_writer {
    fc_index_list *words; /* its count is that of the sections which have ended */
    uint32_t *at;         /* within a section: where the next word goes */
} fc_writer;

/* Begins a section of at most so many words. False when memory ran out. */
bool fc_begin_section(fc_writer *w, fc_section section, uint64_t most_words);
void fc_end_section(fc_writer *w);

FC_INLINE void fc_put(fc_writer *w, uint32_t word) { *w->at++ = word; }

FC_INLINE void fc_put_float(fc_writer *w, float x) { fc_put(w, fc_bits_of_float(x)); }

/* Integers or floats. */
FC_INLINE void fc_put_words(fc_writer *w, const void *words, size_t count) {
    if (count > 0) memcpy(w->at, words, 4 * count);
    w->at += count;
}

/* Room for bytes, padded with zeros to whole words. */
uint8_t *fc_put_bytes(fc_writer *w, size_t count);

/* A column's rows are put between these two. It takes at most one word more than they. */
FC_INLINE uint32_t *fc_begin_column(fc_writer *w) {
    fc_put(w, FC_ONE_ROW_EACH);
    return w->at;
}
void fc_end_column(fc_writer *w, uint32_t *start, size_t width);

void fc_put_column(fc_writer *w, const void *rows, size_t width, size_t count);
