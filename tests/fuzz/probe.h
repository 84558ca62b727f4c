/* Sends shapes through the pair routines, and checks what must hold for any. */
#pragma once

#include "input.h"

typedef struct body {
    shape shape;
    fc_placement place;
} body;

void *open_world(float margin, fc_narrow_phase narrow_phase);

/* Places a shape near another body's anchor, or near the origin if that is null. */
body read_body(shape of, const body *near);

/* False if the library refuses the shape or the placement. */
bool is_valid(void *world, const body *it);

/* Whether the accuracy promise covers the body: it is convex, and neither too large nor too far. */
bool is_promised(const body *it);

/* The promise's τ. */
double tolerance_of(const body *a, const body *b);

/* A body that is one point, to measure distances with. */
body point_body(void *world);

/* contact and distance, which must agree. */
fc_pair_contact probe_pair(void *world, float margin, const body *a, const body *b);

/* Rays, casts and overlaps against `target`, which becomes the body in slot 0. */
void probe_queries(void *world, const body *target, const body *other);

/* Frames and moves with both as bodies, after probe_queries. */
void probe_frames(void *world, const body *a, const body *b);
