/* Kernels for one convex body against four facets, in the body's own frame.
 *
 * Each tries the axes along which its kind of body can part from a facet. An axis leads out of the
 * body, toward the facet, so the overlap along it is the body's reach less the facet's bottom. */
#pragma once

#include "narrow/level/lanes.h"

typedef struct fc_facet_batch {
    fc_wide_facet facets;
    const fc_body *body;
    float tolerance;
    float least_depth; /* a lane that is found to be shallower than this need not be exact */
    i4 is_over_face;

    /* The best so far. A kernel is given the facets' own planes. */
    wvec axis;
    f4 depth;
    wvec point;   /* on the facet */
    i4 certainty; /* an fc_certainty */
} fc_facet_batch;

/* Another axis must beat a facet's own by this share of the tolerance, so that rounding does not
 * choose between two faces that lie flat on each other. */
#define FC_FACE_BIAS 0.25f

/* Takes a unit axis in the lanes where it is valid and better. Returns those lanes. */
FC_INLINE i4 fc_try_axis(fc_facet_batch *batch, wvec axis, f4 reach, i4 valid) {
    f4 depth = reach - fc_wide_bottom(&batch->facets, axis);
    i4 better = valid & (depth < batch->depth);
    batch->axis = wvec_select(better, axis, batch->axis);
    batch->depth = f4_select(better, depth, batch->depth);
    return better;
}

/* Spheres and capsules. */
void fc_round_against_facets(fc_facet_batch *batch);

/* Boxes, and hulls that have the tables of a small one. */
void fc_polytope_against_facets(fc_facet_batch *batch);

#if FC_DIM == 3
void fc_cylinder_against_facets(fc_facet_batch *batch);
#endif
