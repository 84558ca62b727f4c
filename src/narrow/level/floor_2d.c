#include "narrow/level/floor.h"

#include "narrow/level/footprint.h"
#include "narrow/level/lanes.h"
#include "narrow/level/merge.h"
#include "narrow/level/points.h"

/* A body over more tiles than this takes the general way, which counts them against the limit. */
#define MOST_TILES 64

/* Tiles are read this share of the body's height to either side of it, and so it may be that deep.
 */
#define DEEPEST_IN_TILES 0.125f

typedef struct feet {
    uint32_t count;
    fc_point points[FC_MAX_POINTS];
} feet;

/* `room` is how far the floor goes on past the body. False if the body is deeper than that, or than
 * its inner point is high: a rim or the far side might then be a shorter way out. */
FC_INLINE bool find_feet(feet *found, const fc_level_pair *pair, fc_plane floor, float room) {
    fc_footprint print;
    fc_find_footprint(&print, pair, floor.normal);
    float most_depth = fc_minf(room, fc_dot(floor.normal, pair->inner) - floor.offset);
    bool is_shallow = most_depth > 0;
    found->count = 0;
    for (uint32_t i = 0; i < print.foot_count; i++) {
        float depth = floor.offset - fc_dot(floor.normal, print.feet[i]);
        found->points[found->count] =
            (fc_point){fc_add_scaled(print.feet[i], floor.normal, depth / 2), depth, print.ids[i]};
        found->count += depth >= pair->least_depth;
        is_shallow &= depth <= most_depth;
    }
    return is_shallow;
}

static fc_status add_manifold(fc_level_pair *pair, fc_plane floor, const feet *found,
                              const uint32_t *parts) {
    pair->is_on_floor = true;
    if (found->count == 0) return FC_OK;
    fc_point_search search = {.pair = pair, .depth = -INFINITY, .part = FC_NONE};
    pair->work->points.count = 0;
    for (uint32_t i = 0; i < found->count; i++)
        FC_TRY(fc_add_point(&search, found->points[i], parts[i]));
    return fc_add_found(pair->work, floor.normal, search.part, pair->tolerance);
}

/* Rows may lie outside the map. */
typedef struct tile_range {
    int32_t left, right, bottom, top;
} tile_range;

/* The row that is full while all the others are empty, if it is the lowest or the highest; else -1.
 */
FC_INLINE int32_t only_full_row(const fc_parts *map, tile_range range) {
    uint32_t width = (uint32_t)(range.right - range.left) + 1, filled = 0;
    uint32_t full_at_bottom = 0, full_at_top = 0;
    for (int32_t row = range.bottom < 0 ? 0 : range.bottom;
         row <= range.top && (uint32_t)row < map->rows; row++) {
        const uint8_t *tiles = map->tiles + (size_t)row * map->columns + range.left;
        uint32_t full = 0;
        for (uint32_t i = 0; i < width; i++) {
            full += tiles[i] == FC_KIND_OF_FULL_TILE;
            filled += tiles[i] != FC_KIND_OF_EMPTY_TILE;
        }
        full_at_bottom = row == range.bottom ? full : full_at_bottom;
        full_at_top = row == range.top ? full : full_at_top;
    }
    if (filled != width) return -1;
    return full_at_bottom == width ? range.bottom : full_at_top == width ? range.top : -1;
}

fc_status fc_collide_tile_floor(fc_level_pair *pair) {
    const fc_aabb *bounds = &pair->gathered;
    const fc_view *view = &pair->view;
    const fc_parts *map = view->shape->parts;
    const double width = (double)map->spacing[0] * view->scale;
    const double height = (double)map->spacing[1] * view->scale;
    const double x = view->focus.at[0], y = view->focus.at[1];
    const float room = DEEPEST_IN_TILES * (bounds->max.y - bounds->min.y);
    const double slack = view->rounding + (double)map->tileset.overhang * view->scale;
    const double per_width = 1 / width, per_height = 1 / height;
    double left = floor((x + bounds->min.x - room - slack) * per_width);
    double right = floor((x + bounds->max.x + room + slack) * per_width);
    double bottom = floor((y + bounds->min.y - slack) * per_height);
    double top = floor((y + bounds->max.y + slack) * per_height);
    if (!(left >= 0 && right < map->columns && top >= 0 && bottom < map->rows && top > bottom &&
          (right - left + 1) * (top - bottom + 1) <= MOST_TILES))
        return FC_OK;
    tile_range range = {(int32_t)left, (int32_t)right, (int32_t)bottom, (int32_t)top};
    int32_t row = only_full_row(map, range);
    if (row < 0) return FC_OK;

    fc_plane plane = row == range.bottom ? (fc_plane){{{0, 1}}, (float)((row + 1) * height - y)}
                                         : (fc_plane){{{0, -1}}, (float)(y - row * height)};
    feet found;
    if (!find_feet(&found, pair, plane, room)) return FC_OK;
    uint32_t parts[FC_MAX_POINTS];
    for (uint32_t i = 0; i < found.count; i++) {
        int32_t column = (int32_t)ceil((x + found.points[i].position.x) * per_width) - 1;
        column = column < range.left ? range.left : column > range.right ? range.right : column;
        parts[i] = (uint32_t)row * map->columns + (uint32_t)column;
    }
    return add_manifold(pair, plane, &found, parts);
}

/* The lanes whose value in `of` is also in some lane of `among`. */
FC_INLINE i4 is_among(f4 of, f4 among) {
    return (of == among) | (of == F4_SHUFFLE(among, among, 1, 2, 3, 0)) |
           (of == F4_SHUFFLE(among, among, 2, 3, 0, 1)) |
           (of == F4_SHUFFLE(among, among, 3, 0, 1, 2));
}

fc_status fc_collide_pending_floor(const fc_gathering *gather) {
    fc_level_pair *pair = gather->pair;
    const i4 lanes = {0, 1, 2, 3};
    const i4 order = i4_permutation(lanes & (lanes < (int32_t)gather->pending_count));
    wvec own[2], ends[2];
    FC_EACH_AXIS(j) {
        FC_EACH_AXIS(k) own[j].at[k] = (f4)i4_permute(i4_load(gather->pending[j][k]), order);
        ends[j] = fc_corner_in_view(gather, own[j]);
    }
    /* The line is that of the least part, so that the order of the search does not show. */
    const i4 index = i4_permute(i4_load(gather->pending_index), order);
    const uint32_t lane = fc_lowest_bit(i4_bits(index == i4_least(index)));
    const wvec runs = wvec_sub(own[1], own[0]);
    const fc_vec run = fc_vec_in(&runs, lane), start = fc_vec_in(ends, lane);
    const float length = fc_length(run);
    if (!(length > FC_MIN_SIZE && length * pair->view.scale < FC_WIDEST_FACET * pair->view.radius))
        return FC_OK;
    fc_vec along = {{run.x / length, run.y / length}}, normal = {{-along.y, along.x}};
    if (fc_dot(normal, fc_sub(pair->inner, start)) < 0) normal = fc_negate(normal);
    const fc_plane plane = fc_plane_through(start, normal);

    f4 at[2];
    i4 is_straight = i4_splat(-1);
    FC_EACH_AXIS(j) {
        f4 height = wvec_dot(ends[j], wvec_splat(normal)) - plane.offset;
        is_straight &= f4_abs(height) <= pair->view.rounding;
        at[j] = wvec_dot(ends[j], wvec_splat(along));
    }
    const f4 from = f4_min(at[0], at[1]), to = f4_max(at[0], at[1]);
    const f4 first = f4_least(from), last = f4_greatest(to);
    const i4 is_joined = (to == last) | is_among(to, from);
    if (i4_any(~(is_straight & is_joined))) return FC_OK;

    const fc_vec half = fc_aabb_half(&pair->gathered);
    const float middle = fc_dot(fc_aabb_center(&pair->gathered), along);
    const float reach = fabsf(along.x) * half.x + fabsf(along.y) * half.y;
    feet found;
    if (!find_feet(&found, pair, plane, fc_minf(middle - first[0], last[0] - middle) - reach))
        return FC_OK;
    uint32_t parts[FC_MAX_POINTS];
    for (uint32_t i = 0; i < found.count; i++) {
        float foot = fc_dot(found.points[i].position, along);
        parts[i] = (uint32_t)i4_least(
            i4_select((from <= foot) & (foot <= to), index, i4_splat(INT32_MAX)))[0];
    }
    return add_manifold(pair, plane, &found, parts);
}
