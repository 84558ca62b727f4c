/* A convex hull in its shape's own frame: corners, and faces with coplanar ones merged. */
#pragma once

#include "base/aabb.h"
#include "base/wide.h"

/* The points x with dot(normal, x) == offset. The normal is unit and points outward. */
typedef struct fc_plane {
    fc_vec normal;
    float offset;
} fc_plane;

FC_ASSERT_WORD(fc_plane, normal, 0, "kernels load a plane as one row");
FC_ASSERT_WORD(fc_plane, offset, FC_DIM, "kernels load a plane as one row");

FC_INLINE fc_plane fc_plane_through(fc_vec point, fc_vec normal) {
    return (fc_plane){normal, fc_dot(normal, point)};
}

/* A hull with more corners has a tree of boxes over them; up to here a plain scan is quicker. */
#define FC_HULL_SCAN_VERTICES 128
#define FC_HULL_LEAF_BLOCKS 4

/* Four boxes of that tree. */
typedef struct fc_hull_node {
    wvec min, max;
} fc_hull_node;

typedef struct fc_small_hull fc_small_hull;

/* The corners are points of the input, unrounded.
 *
 * 3D: a flat hull has two faces, back to back; a segment or a point has none.
 * 2D: the corners run anticlockwise and face i joins corner i to the next. A segment has two faces
 * and a point none. */
typedef struct fc_hull {
    uint32_t vertex_count;
    uint32_t face_count;
    fc_vec *vertices;
    fc_vec center; /* their mean */
    wvec *blocks;  /* the corners four at a time; the last fills them to a multiple of four */
    fc_plane *planes;
    /* Box k of node n holds node 4 * n + k + 1. Nodes from node_count on are not stored: each is a
     * run of FC_HULL_LEAF_BLOCKS blocks. */
    uint32_t node_count;
    fc_hull_node *nodes;
    const fc_small_hull *small; /* null unless the kernels can take the hull */
#if FC_DIM == 3
    /* Face f's corners are face_vertices[face_start[f] .. face_start[f + 1] - 1], anticlockwise
     * from outside. */
    uint32_t *face_start;
    uint32_t *face_vertices;
    /* Vertex v's faces, and the other ends of its edges, are entries vertex_start[v] ..
     * vertex_start[v + 1] - 1 of these. Both are empty for a segment or a point. */
    uint32_t *vertex_start;
    uint32_t *vertex_faces;
    uint32_t *vertex_neighbors;
#endif
} fc_hull;

/* Builds the hull of `count` points (at least one; FC_DIM finite floats each), with at most
 * `max_vertices` corners unless that is 0. Free it with fc_free: it is one block. */
fc_status fc_hull_build(fc_hull **hull, const float *points, uint32_t count, uint32_t max_vertices);

fc_vec fc_mean_of(const fc_vec *points, uint32_t count);

/* The index of a corner that lies farthest along `direction`, which need not be unit. */
uint32_t fc_hull_support(const fc_hull *hull, fc_vec direction);

/* The tight box of the corners once turned by `rotation`. */
fc_aabb fc_hull_bounds(const fc_hull *hull, const fc_rot *rotation);
