#include "bodies/table.h"

fc_bodies fc_table_rows(const fc_table *table, size_t first) {
    const void *at[FC_BODY_COLUMNS];
    for (int c = 0; c < FC_BODY_COLUMNS; c++) at[c] = fc_table_cell(table, c, first);
    return (fc_bodies){at[0], at[1], at[2], at[3], at[4], at[5], at[6]};
}

void fc_table_lay_out(fc_table *table, int first, int end, const uint32_t *words, size_t rows) {
    for (int c = first; c < end; c++) {
        table->columns[c] = words;
        words += fc_column_width(c) * rows;
    }
}

FC_INLINE bool mark_by_fours(uint8_t *marks, const char *a, const char *b, size_t width,
                             size_t rows) {
    bool any = false;
    for (size_t row = 0; row < rows; row += 4, a += 16 * width, b += 16 * width) {
        i4 bits[4], all = i4_splat(0);
        FC_UNROLL for (size_t v = 0; v < width; v++) {
            all |= bits[v] = i4_load(a + 16 * v) ^ i4_load(b + 16 * v);
        }
        if (!i4_any(all)) continue;
        any = true;
        uint32_t same = 0, whole_row = (1u << width) - 1;
        FC_UNROLL for (size_t v = 0; v < width; v++) same |= i4_bits(bits[v] == 0) << 4 * v;
        FC_UNROLL for (size_t k = 0; k < 4; k++) {
            marks[row + k] |= (same >> width * k & whole_row) != whole_row;
        }
    }
    return any;
}

bool fc_mark_differing(uint8_t *marks, const void *a, const void *b, size_t width, size_t rows) {
    FC_ASSERT(width >= 1 && width <= 4);
    if (a == b) return false;
    size_t whole = rows - rows % 4;
    bool any = width == 1        ? mark_by_fours(marks, a, b, 1, whole)
               : width == FC_DIM ? mark_by_fours(marks, a, b, FC_DIM, whole)
                                 : mark_by_fours(marks, a, b, 4, whole);
    for (size_t row = whole; row < rows; row++) {
        size_t at = 4 * width * row;
        if (memcmp((const char *)a + at, (const char *)b + at, 4 * width) == 0) continue;
        marks[row] = 1;
        any = true;
    }
    return any;
}
