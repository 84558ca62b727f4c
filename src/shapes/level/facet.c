#include "shapes/level/facet.h"

#include <float.h>

/* Seen along the unit `axis`, about which the corners run anticlockwise. */
static float inset_along(const fc_facet *facet, fc_vec axis, fc_vec point) {
    float inset = INFINITY;
    FC_EACH_AXIS(i) {
        fc_vec from = facet->corners[i];
#if FC_DIM == 3
        fc_vec inward = fc_cross(axis, fc_sub(facet->corners[(i + 1) % 3], from));
        float length = fc_length(inward);
        if (!(length > 0)) return -INFINITY;
        inset = fc_minf(inset, fc_dot(inward, fc_sub(point, from)) / length);
#else
        inset = fc_minf(inset, fc_cross(axis, fc_sub(point, from)) * (i ? -1.0f : 1.0f));
#endif
    }
    return inset;
}

float fc_facet_inset(const fc_facet *facet, fc_vec point) {
    return inset_along(facet, facet->normal, point);
}

static fc_vec closest_on_edge(fc_vec from, fc_vec to, fc_vec point) {
    fc_vec edge = fc_sub(to, from);
    float along = fc_dot(fc_sub(point, from), edge) / fc_maxf(fc_length2(edge), FLT_MIN);
    return along >= 1 ? to : fc_add_scaled(from, edge, fc_maxf(along, 0));
}

fc_vec fc_facet_closest(const fc_view *view, const fc_facet *facet, fc_vec point) {
    const fc_vec *corners = facet->corners;
    if (fc_view_has_tiles(view)) return fc_min(fc_max(point, corners[0]), corners[1]);
#if FC_DIM == 3
    /* Only a side that the point is outside of can hold a point closer than the face. */
    fc_vec closest =
        fc_add_scaled(point, facet->normal, fc_dot(facet->normal, fc_sub(corners[0], point)));
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        fc_vec from = corners[i], to = corners[i < 2 ? i + 1 : 0];
        if (fc_dot(fc_cross(facet->normal, fc_sub(to, from)), fc_sub(point, from)) > 0) continue;
        fc_vec on_edge = closest_on_edge(from, to, point);
        float distance2 = fc_length2(fc_sub(point, on_edge));
        if (distance2 < least) closest = on_edge;
        least = fc_minf(least, distance2);
    }
    return closest;
#else
    return closest_on_edge(corners[0], corners[1], point);
#endif
}

bool fc_facet_buries(const fc_view *view, const fc_facet *facet, fc_vec point) {
    if (view->shape->type != FC_GRID) return false;
#if FC_DIM == 3
    return fc_dot(facet->normal, fc_sub(point, facet->corners[0])) < 0 &&
           inset_along(facet, (fc_vec){{0, 1, 0}}, point) >= -view->rounding;
#else
    return fc_length2(fc_sub(point, fc_facet_closest(view, facet, point))) == 0;
#endif
}

#if FC_DIM == 3
bool fc_within_footprint(const fc_view *view, fc_vec point) {
    dvec at = dvec_add(view->focus, dvec_from(point));
    dvec start = dvec_scale(dvec_from(view->shape->bounds.min), view->scale);
    dvec end = dvec_scale(dvec_from(view->shape->bounds.max), view->scale);
    return at.at[0] >= start.at[0] && at.at[2] >= start.at[2] && at.at[0] <= end.at[0] &&
           at.at[2] <= end.at[2];
}

bool fc_is_over_ground(const fc_view *view, fc_vec point) {
    const fc_parts *field = view->shape->parts;
    if (!fc_within_footprint(view, point)) return false;
    if (!field->holes) return true;
    dvec at = dvec_scale(dvec_add(view->focus, dvec_from(point)), 1.0 / view->scale);
    return !fc_is_hole(field, fc_cell_at(at.at[2], field->spacing[1], field->rows),
                       fc_cell_at(at.at[0], field->spacing[0], field->columns));
}
#endif

#if FC_DIM == 2
uint32_t fc_tile_holding(const fc_view *view, fc_vec point) {
    if (!fc_view_has_tiles(view)) return FC_NONE;
    const fc_parts *map = view->shape->parts;
    dvec at = dvec_scale(dvec_add(view->focus, dvec_from(point)), 1.0 / view->scale);
    double column = floor(at.at[0] / map->spacing[0]), row = floor(at.at[1] / map->spacing[1]);
    bool is_solid = column >= 0 && column < map->columns && row >= 0 && row < map->rows &&
                    fc_tile_is_solid(map, (int32_t)row, (int32_t)column);
    return is_solid ? (uint32_t)row * map->columns + (uint32_t)column : FC_NONE;
}
#endif
