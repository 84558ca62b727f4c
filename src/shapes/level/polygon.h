/* A solid outline with holes: a hull if it is convex, and otherwise a region (see parts.h). */
#pragma once

#include "shapes/level/build_parts.h"

#if FC_DIM == 2
fc_status fc_polygon_create(fc_shape **shape, const fc_polygon_def *def, fc_polygon_fault *fault,
                            uint32_t *element);
#endif
