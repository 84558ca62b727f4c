#include "narrow/level/solids.h"

/* A normal that rises or falls by less than this is level, but for rounding. */
#define LEVEL_SINE 0.0001f

/* The ground has no underside, and its walls stop only what comes from outside, or from a hole. */
bool fc_leads_through_solid(const fc_level_pair *pair, const fc_touch *touch) {
    const fc_view *view = &pair->view;
    return touch->normal.y < -LEVEL_SINE || fc_facet_buries(view, touch->facet, pair->inner) ||
           (touch->normal.y < LEVEL_SINE && fc_is_over_ground(view, pair->inner));
}

/* The first wall along a row or a column from the facet's cell, or one that is past `least`. */
static fc_plane wall_toward(const fc_level_pair *pair, const fc_facet *facet, int axis, int sign,
                            float least) {
    const fc_view *view = &pair->view;
    const fc_parts *field = view->shape->parts;
    float spacing = field->spacing[axis / 2];
    int32_t step = spacing < 0 ? -sign : sign;
    int32_t cell[2] = {(int32_t)(facet->index / 2 % (field->columns - 1)),
                       (int32_t)(facet->index / 2 / (field->columns - 1))};
    int32_t *along = cell + axis / 2;
    if (!field->holes) *along = step < 0 ? 0 : (int32_t)(axis ? field->rows : field->columns) - 2;
    fc_plane wall = {FC_VEC_ZERO, 0};
    wall.normal.raw[axis] = (float)sign;
    do {
        double end = (double)((float)(*along + (step > 0)) * spacing) * view->scale;
        wall.offset = (float)sign * (float)(end - view->focus.at[axis]);
        *along += step;
    } while (fc_cell_has_ground(field, cell[1], cell[0]) && fc_depth_below(pair, wall) < least);
    return wall;
}

fc_plane fc_exit_from_solid(const fc_level_pair *pair, const fc_facet *facet) {
    fc_plane exit = fc_plane_through(facet->corners[0], facet->normal);
    if (fc_is_over_ground(&pair->view, pair->inner)) return exit;
    float least = fc_depth_below(pair, exit);
    for (int side = 0; side < 4; side++) {
        fc_plane wall = wall_toward(pair, facet, side & 2, side & 1 ? 1 : -1, least);
        float depth = fc_depth_below(pair, wall);
        if (depth < least) exit = wall;
        least = fc_minf(least, depth);
    }
    return exit;
}

fc_status fc_clip_against_walls(fc_point_search *search) {
    const fc_level_pair *pair = search->pair;
    fc_plane wall = search->plane;
    if (fabsf(wall.normal.y) >= LEVEL_SINE || pair->body.shape->type == FC_SPHERE) return FC_OK;
    for (const fc_nearby_group *group = search->first; group < search->end; group++) {
        f4 gap = f4_abs(fc_wide_top(&group->facets, wvec_splat(wall.normal)) - wall.offset);
        uint32_t lanes = i4_bits(group->is_used & search->lanes & (gap <= pair->tolerance));
        for (; lanes; lanes &= lanes - 1) {
            fc_facet facet = fc_facet_in(group, fc_lowest_bit(lanes));
            fc_piece piece;
            const fc_body *ground = fc_piece_of_facet(&piece, &pair->view, &facet);
            fc_manifold met;
            if (!fc_clip_convex(&met, ground, &pair->body, wall.normal, -pair->least_depth))
                continue;
            for (uint32_t k = 0; k < met.point_count; k++) {
                fc_point point = met.points[k];
                /* The piece's other sides are inside the ground. */
                float height = fc_dot(wall.normal, point.position) + point.depth / 2 - wall.offset;
                point.id = fc_mix_id(point.id, facet.index) | FC_PART_ID_BIT;
                if (height >= -pair->tolerance) FC_TRY(fc_add_point(search, point, facet.index));
            }
        }
    }
    return FC_OK;
}
