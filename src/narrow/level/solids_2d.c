#include <float.h>

#include "narrow/level/solids.h"

/* A normal with less than this across an axis is along it: a tile's own normals are exact. */
#define AXIS_ROUNDING (4 * FLT_EPSILON)

bool fc_leads_through_solid(const fc_level_pair *pair, const fc_touch *touch) {
    const fc_parts *map = pair->view.shape->parts;
    uint32_t index = touch->facet->index;
    int32_t row = (int32_t)(index / map->columns), column = (int32_t)(index % map->columns);
    int32_t right = (touch->normal.x > AXIS_ROUNDING) - (touch->normal.x < -AXIS_ROUNDING);
    int32_t up = (touch->normal.y > AXIS_ROUNDING) - (touch->normal.y < -AXIS_ROUNDING);
    return (right && fc_tile_is_solid(map, row, column + right)) ||
           (up && fc_tile_is_solid(map, row + up, column)) ||
           fc_tile_is_solid(map, row + up, column + right);
}

/* Upward comes first, and so wins a tie. */
fc_plane fc_exit_from_solid(const fc_level_pair *pair, const fc_facet *facet) {
    static const int8_t steps[4][2] = {{0, 1}, {1, 0}, {-1, 0}, {0, -1}};
    const fc_view *view = &pair->view;
    const fc_parts *map = view->shape->parts;
    fc_part part = fc_tile_at(map, facet->index);
    fc_facet tile = fc_view_facet(view, &part);
    int32_t row = (int32_t)(tile.index / map->columns);
    int32_t column = (int32_t)(tile.index % map->columns);
    float least = INFINITY;
    fc_plane exit = {{{0, 1}}, 0};
    for (int i = 0; i < 4; i++) {
        fc_vec normal = {{steps[i][0], steps[i][1]}};
        float side = map->spacing[steps[i][1] != 0] * view->scale;
        float own = fc_facet_top(view, &tile, normal), offset = own;
        float bottom = fc_dot(normal, fc_lowest_point(pair, normal));
        for (int32_t run = 1; offset - bottom < least; run++) {
            if (!fc_tile_is_solid(map, row + run * steps[i][1], column + run * steps[i][0])) {
                exit = (fc_plane){normal, offset};
                least = offset - bottom;
                break;
            }
            offset = own + (float)run * side;
        }
    }
    return exit;
}
