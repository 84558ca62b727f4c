/* Stretched and mirrored copies of shapes. A copy is an ordinary shape, which owes nothing to its
 * source and is as quick as any other of its type. */
#pragma once

#include "shapes/level/build_parts.h"

/* `*element` is set as create_scaled describes. */
fc_status fc_scaled_create(fc_shape **shape, const fc_shape *source, fc_vec scale,
                           uint32_t *element);

/* Whether a child is still of a type that exists once a linear map has moved all its points. */
bool fc_child_can_map(const fc_child *child, const dmat *map);

/* Makes that child, with a new shape that `owner` owns. */
fc_status fc_child_map(fc_child *mapped, fc_parts *owner, const fc_child *child,
                       const fc_shape *whole, const dmat *map);

/* A hull at the origin, which `owner` owns. */
fc_status fc_child_of_points(fc_child *child, fc_parts *owner, const fc_vec *points,
                             uint32_t count);
