/* The kernels of spheres, capsules and boxes. Each is an fc_kernel. */
#pragma once

#include "narrow/batch.h"

void fc_collide_spheres(fc_pair_batch *batch);

/* For a box, a cylinder or a capsule, which is a thin box with a radius. */
void fc_collide_sphere_primitive(fc_pair_batch *batch);

#if FC_DIM == 3
void fc_collide_capsules(fc_pair_batch *batch);
void fc_collide_capsule_box(fc_pair_batch *batch);
void fc_collide_boxes(fc_pair_batch *batch);
#endif
