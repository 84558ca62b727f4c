/* The part of a core that lies farthest along a direction: an edge, and the face that it bounds. */
#pragma once

#include "narrow/general/difference.h"

/* A face with more corners is thinned out to an inscribed polygon. */
#define FC_MAX_FEATURE (FC_DIM == 3 ? 48 : 2)

/* A point, an edge, or a polygon that runs anticlockwise about `normal`; in the pair's frame. */
typedef struct fc_feature {
    uint32_t count;
    dvec normal;
    dvec corners[FC_MAX_FEATURE];
    uint32_t names[FC_MAX_FEATURE]; /* each corner's number within its shape */
} fc_feature;

/* The edge from the farthest corner that lies flattest across the unit `direction`. Not for an
 * ellipsoid. */
void fc_find_edge(fc_feature *edge, const fc_core *core, dvec direction);

#if FC_DIM == 3
/* A point of the other shape, and its size. Where they touch would not do: on a flat contact that
 * jumps about from frame to frame. */
typedef struct fc_counterpart {
    dvec at;
    double size;
} fc_counterpart;

/* The face at that edge which best faces `direction`, if their cosine is above `least_cosine`.
 * A disc becomes an inscribed polygon that is truest where the other shape is. */
bool fc_find_face(fc_feature *face, const fc_core *core, dvec direction, double least_cosine,
                  const fc_counterpart *other);
#endif
