/* A quick test that spares most far facets the kernels. 3D only. */
#pragma once

#include "narrow/level/level.h"

/* The lanes whose facets are plainly out of the body's reach. The corners are in the view. */
uint32_t fc_cull_facets(const fc_level_pair *pair, const wvec corners[FC_DIM]);
