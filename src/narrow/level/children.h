/* One convex piece of a pair against another, by the kernel that two whole bodies would have. */
#pragma once

#include "narrow/manifold.h"
#include "shapes/body.h"

/* Sets the manifold's normal, from `a` to `b`, its depth and its points. False if the gap is wider
 * than the margin. `general` is for no kernel. */
bool fc_collide_children(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                         bool general);
