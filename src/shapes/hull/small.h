/* Extra tables for a hull that is small and well formed enough for the kernels. */
#pragma once

#include "shapes/hull/hull.h"

#if FC_DIM == 3
/* A hull with this many corners cannot have more faces or edges than these. */
#define FC_SMALL_HULL_CORNERS 256
#define FC_SMALL_HULL_FACES (2 * FC_SMALL_HULL_CORNERS)
#define FC_SMALL_HULL_EDGES (3 * FC_SMALL_HULL_CORNERS)
#define FC_SMALL_HULL_FACE_CORNERS 64

/* A hull within these limits also has sets of edges, each of which fits one vector. */
#define FC_SET_FACES 64
#define FC_SET_EDGES 128

/* Seen from outside, going from `from` to `to`, face `left` is on the left. */
typedef struct fc_hull_edge {
    uint16_t from, to, left, right;
} fc_hull_edge;

/* An edge as the search for axes reads it: its faces' normals, its start, and its run to its end.
 */
typedef struct fc_edge_shape {
    fc_vec left, right, from, along;
} fc_edge_shape;

FC_ASSERT_WORD(fc_edge_shape, left, 0, "gather_edge_shapes transposes three rows");
FC_ASSERT_WORD(fc_edge_shape, right, 3, "gather_edge_shapes transposes three rows");
FC_ASSERT_WORD(fc_edge_shape, from, 6, "gather_edge_shapes transposes three rows");
FC_ASSERT_WORD(fc_edge_shape, along, 9, "gather_edge_shapes transposes three rows");

/* Four faces. Lanes past the last face have an infinite offset. */
typedef struct fc_face_block {
    wvec normal;
    f4 offset;
    f4 bend; /* the least cosine of half the angle to a neighbouring face's normal */
} fc_face_block;

struct fc_small_hull {
    fc_vec center; /* of a ball inside the hull */
    float inner_radius;
    float warp;      /* the farthest that a corner is off its face's plane; 0 if only by rounding */
    float bluntness; /* the least sine of half the angle at any face's corner, slivers aside */
    const bool *is_sliver; /* by face, or null for none. Such a face is too sharp to clip to */
    uint32_t corner_count, face_count;
    const fc_vec *corners; /* may be read four floats at a time */
    const wvec *blocks;    /* the corners again, repeated up to a multiple of four blocks */
    const fc_plane *planes;
    const fc_face_block *face_blocks;
    const uint32_t *face_start, *face_corners;
    const uint32_t *corner_start;
    const uint16_t *corner_edges; /* from corner_start[v] on */
    const uint16_t *face_edges;   /* from face_start[f] on; null for a box */
    const fc_hull_edge *edges;
    const fc_edge_shape *edge_shapes; /* their vectors may be read four floats at a time */
    fc_vec
        stretch; /* multiplies the `from` and `along` of those, so that all boxes share one table */
    const i4 *edges_of_face, *edges_of_corner; /* bit e is set for edge e; or both null */
};

/* Room for the tables of a box that depend on its size. */
typedef struct fc_box_hull {
    fc_small_hull hull;
    fc_vec corners[8];
    fc_plane planes[6];
    fc_face_block face_blocks[2];
} fc_box_hull;

_Static_assert(offsetof(fc_small_hull, stretch) + sizeof(f4) <= sizeof(fc_small_hull),
               "kernels load a whole row from `stretch` on");
_Static_assert(offsetof(fc_box_hull, corners) < offsetof(fc_box_hull, planes),
               "kernels load a whole row from the last corner on");

FC_INLINE bool fc_is_sliver(const fc_small_hull *hull, uint32_t face) {
    return hull->is_sliver && hull->is_sliver[face];
}

/* The kernels take a face for the span of its corners. Merging coplanar faces bends some, and they
 * can spare this share of the tolerance for it. */
#define FC_MOST_WARP 0.02f

FC_INLINE bool fc_is_warped(const fc_small_hull *hull, float scale, float tolerance) {
    return hull->warp * scale > FC_MOST_WARP * tolerance;
}

/* Describes a box as a small hull, but with no `blocks`. Its inner ball fits anywhere along its
 * longer sides. */
void fc_small_hull_of_box(fc_box_hull *box, fc_vec half);
#else
#define FC_SMALL_HULL_CORNERS 8

/* Row i holds corner i and the normal of face i. The rows go round until they are full. */
struct fc_small_hull {
    f4 rows[FC_SMALL_HULL_CORNERS + 1];
    uint32_t corner_count;
};
#endif

/* The bytes that the tables need, or 0 if a hull with these counts gets none. */
uint32_t fc_small_hull_size(uint32_t corner_count, uint32_t face_count);

/* Makes the tables in that much zeroed memory. Null if the hull turns out not to suit them. */
const fc_small_hull *fc_small_hull_make(void *memory, const fc_hull *hull);
