#include "snapshot/writer.h"

#include "base/simd.h"

bool fc_begin_section(fc_writer *w, fc_section section, uint64_t most_words) {
    uint64_t needed = w->words->count + 2 + most_words;
    if (needed > UINT32_MAX / 4 || !FC_RESERVE(*w->words, (uint32_t)needed)) return false;
    w->at = w->words->items + w->words->count;
    fc_put(w, fc_tag_of(section));
    fc_put(w, (uint32_t)most_words);
    return true;
}

void fc_end_section(fc_writer *w) {
    uint32_t *size = w->words->items + w->words->count + 1, words = (uint32_t)(w->at - size - 1);
    FC_ASSERT(words <= *size);
    *size = 4 * words;
    w->words->count += 2 + words;
}

uint8_t *fc_put_bytes(fc_writer *w, size_t count) {
    uint8_t *bytes = (uint8_t *)w->at;
    w->at += (count + 3) / 4;
    if (count > 0) w->at[-1] = 0;
    return bytes;
}

void fc_end_column(fc_writer *w, uint32_t *start, size_t width) {
    const uint32_t *word = start + width, *end = w->at;
    if (end == start) return;
    while (word + 4 <= end && !i4_any(i4_load(word) ^ i4_load(word - width))) word += 4;
    for (; word < end; word++) {
        if (*word != *(word - width)) return;
    }
    start[-1] = FC_ONE_ROW_FOR_ALL;
    w->at = start + width;
}

void fc_put_column(fc_writer *w, const void *rows, size_t width, size_t count) {
    uint32_t *start = fc_begin_column(w);
    fc_put_words(w, rows, width * count);
    fc_end_column(w, start, width);
}
