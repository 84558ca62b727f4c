#include "shapes/level/grid_search.h"

/* The axis along which a grid's rows follow each other; its columns run along X. */
#define ROW_AXIS (FC_DIM - 1)

/* A range of times, or of one coordinate. Double keeps a long travel's rounding out of it. */
typedef struct span {
    double low, high;
} span;

/* The part of `time` for which the box overlaps `slab` along an axis; low > high if there is none.
 */
static span time_within(const fc_part_search *search, int axis, span slab, span time) {
    double speed = search->travel.raw[axis];
    double enter = slab.low - search->box.max.raw[axis];
    double leave = slab.high - search->box.min.raw[axis];
    if (speed == 0) return enter <= 0 && leave >= 0 ? time : (span){1, 0};
    double first = (speed > 0 ? enter : leave) / speed, last = (speed > 0 ? leave : enter) / speed;
    return (span){first > time.low ? first : time.low, last < time.high ? last : time.high};
}

/* What the box covers along an axis in that time. */
static span covered(const fc_part_search *search, int axis, span time) {
    double speed = search->travel.raw[axis];
    span still = {search->box.min.raw[axis], search->box.max.raw[axis]};
    if (speed == 0) return still;
    return (span){still.low + speed * (speed > 0 ? time.low : time.high),
                  still.high + speed * (speed > 0 ? time.high : time.low)};
}

/* Cells along one axis, in the order in which the box meets them. */
typedef struct cell_run {
    uint32_t next, left;
    int32_t step;
} cell_run;

static cell_run cells_along(const fc_part_search *search, int axis, span time, float spacing,
                            uint32_t cells) {
    span range = covered(search, axis, time);
    double low, high;
    fc_cells_between(&low, &high, range.low, range.high, spacing);
    if (!(time.low <= time.high && high >= 0 && low < cells)) return (cell_run){0};
    uint32_t first = low > 0 ? (uint32_t)low : 0, last = high < cells ? (uint32_t)high : cells - 1;
    bool backward = (search->travel.raw[axis] < 0) != (spacing < 0);
    return (cell_run){backward ? last : first, last + 1 - first, backward ? -1 : 1};
}

static span cell_span(uint32_t cell, float spacing) {
    double from = cell * (double)spacing, to = (cell + 1) * (double)spacing;
    return spacing < 0 ? (span){to, from} : (span){from, to};
}

static bool visit_cell(const fc_parts *grid, fc_part_search *search, uint32_t row, uint32_t column,
                       span time) {
#if FC_DIM == 3
    if (fc_is_hole(grid, row, column)) return true;
    double lowest = covered(search, 1, time).low;
    for (uint32_t half = 0; half < 2; half++) {
        fc_part part = fc_heightfield_part(grid, row, column, half);
        float top = fc_maxf(part.corners[0].y, fc_maxf(part.corners[1].y, part.corners[2].y));
        if (top >= lowest && !search->visit(search, &part)) return false;
    }
    return true;
#else
    (void)time;
    if (!grid->tiles[row * grid->columns + column]) return true;
    fc_part part = fc_tile_part(grid, row, column);
    return search->visit(search, &part);
#endif
}

bool fc_search_cells(const fc_shape *shape, fc_part_search *search) {
    bool moves = fc_search_moves(search);
    const fc_parts *grid = shape->parts;
    span whole = {0, moves ? search->end : 0}, height = {shape->bounds.min.y, shape->bounds.max.y};
    if (FC_DIM == 3) height.low -= FC_GROUND_DEPTH * shape->size;
    whole = time_within(search, 1, height, whole);
    uint32_t fence = FC_DIM - 2; /* a heightfield has one more sample than cells each way */
    cell_run rows = cells_along(search, ROW_AXIS, whole, grid->spacing[1], grid->rows - fence);
    for (; rows.left; rows.left--, rows.next += (uint32_t)rows.step) {
        span time = time_within(search, ROW_AXIS, cell_span(rows.next, grid->spacing[1]), whole);
        if (moves && time.low <= time.high && time.low > search->end) break;
        cell_run run = cells_along(search, 0, time, grid->spacing[0], grid->columns - fence);
        for (; run.left; run.left--, run.next += (uint32_t)run.step) {
            span in_cell = time;
            if (moves) {
                in_cell = time_within(search, 0, cell_span(run.next, grid->spacing[0]), time);
                if (in_cell.low > search->end) break;
            }
            if (!visit_cell(grid, search, rows.next, run.next, in_cell)) return false;
        }
    }
    return true;
}
