/* EPA's convex polytope, which grows inside the difference one vertex at a time. */
#pragma once

#include "narrow/general/simplex.h"

/* A triangle, anticlockwise from outside, whose neighbor[i] lies across the edge from vertex[i] to
 * the next. In 2D an edge, which needs no neighbours. */
typedef struct fc_face {
    dvec normal;
    double distance; /* of its plane from the origin */
    uint16_t vertex[FC_DIM];
    uint16_t neighbor[FC_DIM];
} fc_face;

/* The room that a polytope of so many vertices needs for its faces, and for their keys. */
#define FC_POLYTOPE_FACES(vertices) (2 * (vertices) + 8)

typedef struct fc_polytope {
    fc_vertex *vertices;
    fc_face *faces;
    float *keys; /* each face's distance again, for a wide search; infinite for an unused face */
    uint32_t vertex_count, face_count, max_vertices;
    double rounding; /* a vertex sees a face only from higher above it than this */
} fc_polytope;

/* Both return false when rounding leaves no sound polytope, which must not be used after that. */

/* From a full simplex. */
bool fc_polytope_init(fc_polytope *polytope, const fc_simplex *simplex);

/* Takes in vertices[vertex_count], which lies above `face`. */
bool fc_polytope_expand(fc_polytope *polytope, uint32_t face);

/* The face nearest to the origin. */
uint32_t fc_polytope_nearest(const fc_polytope *polytope);
