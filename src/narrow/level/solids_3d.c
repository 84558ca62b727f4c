#include "narrow/level/solids.h"

/* A normal that rises or falls by less than this is level, but for rounding. */
#define LEVEL_SINE 0.0001f

/* The ground has no underside, and its outer walls stop only what comes from outside. */
bool fc_leads_through_solid(const fc_level_pair *pair, const fc_touch *touch) {
    const fc_view *view = &pair->view;
    return touch->normal.y < -LEVEL_SINE || fc_facet_buries(view, touch->facet, pair->inner) ||
           (touch->normal.y < LEVEL_SINE && fc_within_footprint(view, pair->inner));
}

fc_plane fc_exit_from_solid(const fc_level_pair *pair, const fc_facet *facet) {
    const fc_view *view = &pair->view;
    fc_plane exit = fc_plane_through(facet->corners[0], facet->normal);
    if (fc_within_footprint(view, pair->inner)) return exit;
    float least = fc_depth_below(pair, exit);
    for (int side = 0; side < 4; side++) {
        int axis = side & 2;
        double end = side & 1 ? (double)view->shape->bounds.max.raw[axis] * view->scale : 0;
        fc_plane wall = {FC_VEC_ZERO, 0};
        wall.normal.raw[axis] = side & 1 ? 1 : -1;
        wall.offset = wall.normal.raw[axis] * (float)(end - view->focus.at[axis]);
        float depth = fc_depth_below(pair, wall);
        if (depth < least) exit = wall;
        least = fc_minf(least, depth);
    }
    return exit;
}
