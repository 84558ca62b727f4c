/* What the steps of the hull builder share: the points on an integer grid, and their outline. */
#pragma once

#include "shapes/hull/hull.h"

/* A place or a direction in grid units. It has three coordinates in 2D too, the last zero. */
typedef struct fc_spot {
    double x, y, z;
} fc_spot;

FC_INLINE fc_spot fc_spot_sub(fc_spot a, fc_spot b) {
    return (fc_spot){a.x - b.x, a.y - b.y, a.z - b.z};
}
FC_INLINE fc_spot fc_spot_scale(fc_spot a, double s) {
    return (fc_spot){a.x * s, a.y * s, a.z * s};
}
FC_INLINE double fc_spot_dot(fc_spot a, fc_spot b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FC_INLINE fc_spot fc_spot_cross(fc_spot a, fc_spot b) {
    return (fc_spot){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
fc_spot fc_spot_unit(fc_spot a);

/* The input, snapped to a grid of at most 2^29 steps a side. That is finer than float32, and coarse
 * enough that which side of a plane a point lies on can be decided exactly. */
typedef struct fc_cloud {
    uint32_t count;
    fc_spot *spots;
    uint32_t *source; /* each spot's index in the input */
    /* A spot's distance from the hull so far, times its weight, decides when its turn comes. */
    float *weight;
    double noise;    /* a spot this close to the hull is no corner */
    double flatness; /* how far a face's corners may lie from its plane */
} fc_cloud;

/* Up to four spots that span the cloud: a point, a segment, a triangle or a tetrahedron. */
typedef struct fc_cloud_span {
    uint32_t count;
    uint32_t corner[4];
    fc_spot normal; /* unit; the first three corners run anticlockwise about it */
} fc_cloud_span;

/* A hull by the indices of its spots. Face f's corners are loops[loop_start[f]] and on. */
typedef struct fc_outline {
    fc_index_list corners;
    FC_LIST(fc_spot) normals;
    fc_index_list loop_start, loops; /* 3D; loop_start has no closing entry */
} fc_outline;

/* Every function below that returns a bool returns false when memory ran out. */

bool fc_cloud_read(fc_cloud *cloud, const float *points, uint32_t count);
void fc_cloud_free(fc_cloud *cloud);
fc_cloud_span fc_cloud_find_span(const fc_cloud *cloud);

/* The outline of a cloud that is taken to lie in its span's plane, with at most `limit` corners. */
bool fc_outline_flat(fc_outline *outline, const fc_cloud *cloud, const fc_cloud_span *span,
                     uint32_t limit);

#if FC_DIM == 3
/* The outline of a cloud that spans a tetrahedron, with at most `limit` corners (4 or more). */
bool fc_outline_solid(fc_outline *outline, fc_cloud *cloud, uint32_t limit);
#endif
