/* Contacts with a region: a concave polygon, or a tile map with shapes.
 *
 * A body whose middle is outside meets the outline as it would a chain, so there are no seams to
 * catch on. One whose middle is inside is led to the nearest point of the outline. A polygon that
 * meets a level, or anything larger than itself, does so piece by piece instead, and the normals of
 * its seams are mended afterwards. */
#pragma once

#include "narrow/level/level.h"

#if FC_DIM == 2
/* In place of fc_gather_facets and fc_collide_gathered. */
fc_status fc_collide_region(fc_level_pair *pair, uint32_t limit);

typedef struct fc_mending {
    const fc_body *polygon, *other; /* if that is a compound, its children are in `part_a` */
    float outward;                  /* 1 if normals lead out of the polygon, and -1 if into it */
    float tolerance, margin;
} fc_mending;

/* Mends the manifolds of work->found from `first` on, which pieces of the polygon have made. */
void fc_mend_seams(fc_concave *work, uint32_t first, const fc_mending *of);
#endif
