/* Ghost contacts: normals that a part has on its own, but not as part of its level.
 *
 * A normal is real if the surface, where it is touched, rises no farther along that normal. That is
 * read from the parts found at the spot, so it needs no welding and no adjacency, and holds across
 * T-junctions and doubled faces. Everything here is in the view; normals lead from the level. */
#pragma once

#include "shapes/level/piece.h"

/* Within this, two of a level's planes are one and a point is on a part, for this body. */
float fc_seam_tolerance(const fc_view *view, const fc_body *body);

/* Whether the unit `normal`, found between the facet and the convex `body`, is a ghost. `point` is
 * where they touch, roughly. */
bool fc_is_ghost_normal(const fc_view *view, const fc_facet *facet, const fc_body *body,
                        fc_vec point, fc_vec normal);

/* What stands in for a ghost: the facet's plane, facing the body (up, for a heightfield), or that
 * of a neighbour which hides it; for a tile, the nearest open face along its row or column. */
fc_plane fc_exit_plane(const fc_view *view, const fc_facet *facet, const fc_body *body,
                       fc_vec point, fc_vec normal);

/* The two together, for any part: `normal` if it is real or the part is a child. A body that moves
 * along the corrected normal's plane, or away from it, is not stopped by this part. */
fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal);
