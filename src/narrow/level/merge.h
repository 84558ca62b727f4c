/* From the manifolds that a pair's parts give to those that are reported. */
#pragma once

#include "narrow/level/concave.h"

/* Appends to work->found the manifold of work->points, of which there is one at least. */
fc_status fc_add_found(fc_concave *work, fc_vec normal, uint32_t part, float tolerance);

/* Merges the nearly parallel manifolds of work->found, and appends the result to `manifolds`,
 * sorted by part. Points within `tolerance` count as one. */
fc_status fc_merge_found(fc_concave *work, float tolerance, fc_manifold_list *manifolds);
