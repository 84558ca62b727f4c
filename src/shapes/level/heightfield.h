/* Making and editing heightfields. All else that a field holds follows from its heights and holes,
 * and not from the edits that led to them. */
#pragma once

#include "shapes/level/build_parts.h"

#if FC_DIM == 3
fc_status fc_heightfield_create(fc_shape **shape, const fc_heightfield_def *def,
                                const uint8_t *holes, uint32_t *element);

/* The ground stays below the surface, whatever the sign of scale.y. */
fc_status fc_heightfield_scale(fc_shape **shape, const fc_shape *source, fc_vec scale);

/* For a valid sample and height. Returns whether the shape's bounds changed. */
bool fc_heightfield_set(fc_shape *shape, uint32_t index, float height);
#endif
