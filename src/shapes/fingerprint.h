/* A shape's fingerprint: a checksum of the description that it was made from, by which a snapshot
 * knows it again. Snapshots store them, so docs/snapshots.md has what goes into each, and none may
 * ever change. Nothing that a builder derives goes in, since a later release may build otherwise.
 *
 * Each description must have been accepted. */
#pragma once

#include "shapes/level/build_parts.h"

uint64_t fc_convex_fingerprint(const fc_shape_def *def);
uint64_t fc_compound_fingerprint(const fc_registry *shapes, const fc_child_def *children,
                                 uint32_t count);
uint64_t fc_facets_fingerprint(const fc_facet_source *source);
uint64_t fc_polygon_fingerprint(const fc_polygon_def *def);
uint64_t fc_scaled_fingerprint(const fc_shape *source, const float *scale);
uint64_t fc_one_way_fingerprint(const fc_shape *two_way, const float *direction);

/* Of a heightfield or a tile map that has just been made, with a tile map's shapes. */
uint64_t fc_grid_fingerprint(const fc_shape *grid, const fc_registry *shapes,
                             const fc_tile_shape_def *tile_shapes, uint32_t count);
