/* Columns as plain words, for code that copies and compares them without knowing what they mean. */
#pragma once

#include "bodies/scene.h"

/* The columns that detection reads come first, and the motion columns follow. */
#define FC_BODY_COLUMNS (FC_COLUMN_FLAGS + 1)
#define FC_ALL_COLUMNS (FC_COLUMN_GRAVITY_SCALE + 1)

/* In one row of the columns that detection reads. */
#define FC_BODY_WORDS (FC_DIM + FC_ROTATION_FLOATS + 5)

/* By fc_column: the first row of each. */
typedef struct fc_table {
    const void *columns[FC_ALL_COLUMNS];
} fc_table;

FC_INLINE size_t fc_column_width(int column) {
    if (column == FC_COLUMN_POSITION || column == FC_COLUMN_VELOCITY) return FC_DIM;
    if (column == FC_COLUMN_ROTATION) return FC_ROTATION_FLOATS;
    return column == FC_COLUMN_ANGULAR_VELOCITY && FC_DIM == 3 ? 3 : 1;
}

FC_INLINE const void *fc_table_cell(const fc_table *table, int column, size_t row) {
    return (const char *)table->columns[column] + 4 * fc_column_width(column) * row;
}

FC_INLINE fc_table fc_table_of(fc_bodies rows) {
    return (fc_table){
        {rows.position, rows.rotation, rows.scale, rows.shape, rows.layer, rows.mask, rows.flags}};
}

/* The columns that detection reads, from one row on. None may be null. */
fc_bodies fc_table_rows(const fc_table *table, size_t first);

/* Lays the columns from `first` to before `end` out in `words`, with so many rows each. */
void fc_table_lay_out(fc_table *table, int first, int end, const uint32_t *words, size_t rows);

/* Sets marks[i] to 1 where row i of a column differs in any bit. Returns whether any does. */
bool fc_mark_differing(uint8_t *marks, const void *a, const void *b, size_t width, size_t rows);
