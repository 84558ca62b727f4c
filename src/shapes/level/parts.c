#include "shapes/level/parts.h"

#include "base/bvh_walk.h"

/* The axis along which a grid's rows follow each other; its columns run along X. */
#define ROW_AXIS (FC_DIM - 1)

/* Visits a child, or those of a block's facets that `lanes` names. */
static bool visit_item(const fc_parts *parts, fc_part_search *search, uint32_t item,
                       uint32_t lanes) {
    if (!parts->blocks) return search->visit(search, &(fc_part){.index = item});
    const fc_facet_block *block = parts->blocks + item;
    for (lanes &= block->lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        fc_part part = {.index = block->index[lane]};
        FC_EACH_AXIS(j) part.corners[j] = wvec_lane(block->corners + j, lane);
        if (!search->visit(search, &part)) return false;
    }
    return true;
}

static bool search_tree(const fc_parts *parts, fc_part_search *search) {
    fc_bvh_box_walk walk;
    fc_bvh_box_start(&walk, &parts->tree, &search->box);
    for (uint32_t item, lanes = 0; fc_bvh_box_next(&walk, &item);) {
        if (parts->blocks) {
            fc_bvh_node boxes = fc_facet_boxes(parts->blocks + item);
            lanes = fc_bvh_overlapping(&boxes, walk.min, walk.max);
        }
        if (!visit_item(parts, search, item, lanes)) return false;
    }
    return true;
}

static bool sweep_tree(const fc_parts *parts, fc_part_search *search) {
    fc_bvh_ray_walk walk;
    fc_vec half = fc_aabb_half(&search->box);
    fc_bvh_ray_start(&walk, &parts->tree, fc_aabb_center(&search->box), search->travel, half);
    for (uint32_t item, lanes = 0; fc_bvh_ray_next(&walk, search->end, &item);) {
        if (parts->blocks) {
            fc_bvh_node boxes = fc_facet_boxes(parts->blocks + item);
            f4 entries;
            lanes = fc_bvh_ray_test(&walk, &boxes, f4_splat(search->end), &entries);
        }
        if (!visit_item(parts, search, item, lanes)) return false;
    }
    return true;
}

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
    double low = ceil(range.low / spacing) - 1, high = floor(range.high / spacing);
    if (!(time.low <= time.high && high >= 0 && low < cells)) return (cell_run){0};
    uint32_t first = low > 0 ? (uint32_t)low : 0, last = high < cells ? (uint32_t)high : cells - 1;
    bool backward = search->travel.raw[axis] < 0;
    return (cell_run){backward ? last : first, last + 1 - first, backward ? -1 : 1};
}

static span cell_span(uint32_t cell, float spacing) {
    return (span){cell * (double)spacing, (cell + 1) * (double)spacing};
}

static bool visit_cell(const fc_parts *grid, fc_part_search *search, uint32_t row, uint32_t column,
                       span time) {
#if FC_DIM == 3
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

static bool search_grid(const fc_shape *shape, fc_part_search *search, bool moves) {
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

bool fc_search_parts(const fc_shape *shape, fc_part_search *search) {
    bool moves = false;
    FC_EACH_AXIS(k) moves |= search->travel.raw[k] != 0;
    if (shape->type == FC_GRID) return search_grid(shape, search, moves);
    return moves ? sweep_tree(shape->parts, search) : search_tree(shape->parts, search);
}
