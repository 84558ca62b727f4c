/* An ellipsoid with the semi-axes `half`, which only a scaled copy of a ball can be. */
#pragma once

#include "shapes/shape.h"

/* A ball of this radius rolls all over its inside, so by Blaschke's rolling theorem the ellipsoid
 * is a convex core swollen by it. */
double fc_rolling_radius(const dvec *half);

/* That core's farthest point along a direction of its own frame. */
dvec fc_ellipsoid_core_support(const dvec *half, dvec direction);

/* The half extents of its bounds, once it is turned. */
fc_vec fc_ellipsoid_extent(const fc_vec *half, const fc_mat *turn);
