/* Cutting a polygon with holes into triangles, between its own corners. */
#pragma once

#include "base/dvec.h"
#include "base/memory.h"

#if FC_DIM == 2
/* Positive if the way from a through b to c turns left. */
FC_INLINE double fc_turn_of(fc_vec a, fc_vec b, fc_vec c) {
    return dvec_cross(dvec_sub(dvec_from(b), dvec_from(a)), dvec_sub(dvec_from(c), dvec_from(a)));
}

/* Appends three points for each triangle, anticlockwise. Of equal points, one stands for all. For
 * outlines that cross: FC_INVALID_ARGUMENT, and *fault is set. */
fc_status fc_triangulate(fc_index_list *triangles, const fc_polygon_def *def, uint32_t point_count,
                         fc_polygon_fault *fault);
#endif
