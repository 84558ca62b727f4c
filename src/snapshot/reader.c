#include "snapshot/reader.h"

#include <string.h>

fc_stored_column fc_take_column(fc_reader *r, size_t width, uint32_t rows) {
    uint32_t form = fc_take_word(r);
    fc_expect(r, form <= FC_ONE_ROW_EACH);
    bool is_uniform = form == FC_ONE_ROW_FOR_ALL;
    const uint32_t *words = fc_take(r, (uint64_t)width * (is_uniform ? 1 : rows));
    return (fc_stored_column){words, (uint32_t)width, is_uniform ? 0 : (uint32_t)width};
}

void fc_unpack(void *to, const fc_stored_column *column, size_t first, size_t count) {
    size_t bytes = 4 * count * column->width;
    if (count == 0) return;
    if (column->stride) {
        memcpy(to, fc_stored_row(column, first), bytes);
        return;
    }
    /* Twelve words are a whole number of rows of any width. */
    uint32_t pattern[12];
    for (uint32_t i = 0, k = 0; i < 12; i++, k = k + 1 < column->width ? k + 1 : 0)
        pattern[i] = column->words[k];
    char *at = to;
    for (; bytes >= sizeof pattern; bytes -= sizeof pattern, at += sizeof pattern) {
        FC_UNROLL for (size_t v = 0; v < 3; v++) i4_store(at + 16 * v, i4_load(pattern + 4 * v));
    }
    memcpy(at, pattern, bytes);
}

bool fc_floats_lie_within(const uint32_t *words, size_t count, float least, float greatest) {
    i4 within = i4_splat(-1);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        f4 x = f4_load(words + i);
        within &= (x >= least) & (x <= greatest);
    }
    bool all = !i4_any(~within);
    for (; i < count; i++) {
        float x = fc_float_of_bits(words[i]);
        all &= x >= least && x <= greatest;
    }
    return all;
}

fc_stored_column fc_take_floats(fc_reader *r, size_t width, uint32_t rows, float least,
                                float greatest) {
    fc_stored_column column = fc_take_column(r, width, rows);
    size_t count = column.stride ? width * rows : width;
    fc_expect(r, column.words && fc_floats_lie_within(column.words, count, least, greatest));
    return column;
}
