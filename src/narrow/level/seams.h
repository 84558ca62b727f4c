/* Ghost normals, for those who test a level's parts one by one. */
#pragma once

#include "shapes/level/piece.h"

/* The unit `normal` that was found between a part and the convex `body` if it is real, or the part
 * is a child; else that of the face which stands in for it. `point` is where they touch, roughly.
 * A body that moves along the corrected normal's plane, or away from it, is not stopped by this
 * part. Everything is in the view, and normals lead from the level. */
fc_vec fc_correct_normal(const fc_view *view, const fc_part *part, const fc_body *body,
                         fc_vec point, fc_vec normal);
