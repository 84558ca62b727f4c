/* The fast paths of small hulls and of 2D polygons. Each is an fc_fast_path. */
#pragma once

#include "narrow/batch.h"

#if FC_DIM == 3
/* A hull or a box against a hull. */
void fc_collide_hulls(fc_batch *batch);

/* A sphere or a capsule against a hull. */
void fc_collide_round_hull(fc_batch *batch);
#else
/* Any two of circle, capsule, box and small hull, as polygons with rounded corners. */
void fc_collide_polygons(fc_batch *batch);
#endif
