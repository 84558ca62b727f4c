/* Ghost contacts: normals that a facet has on its own, but not as part of its level.
 *
 * A normal is real if the surface, where it is touched, rises no farther along that normal. That is
 * read from the facets at the spot, so it needs no welding and no adjacency, and holds across
 * T-junctions and doubled faces. */
#pragma once

#include "narrow/level/level.h"

/* A way out of one facet. */
typedef struct fc_touch {
    const fc_facet *facet; /* of a tile, only the index is read */
    fc_vec point;          /* where the body touches it, roughly */
    fc_vec normal;
} fc_touch;

/* Tells facets in one view apart by their geometry alone, whatever their winding. */
FC_INLINE uint32_t fc_facet_hash(const fc_facet *facet) {
    uint32_t sum = 0;
    FC_EACH_AXIS(i) {
        uint32_t hash = 0;
        FC_EACH_AXIS(k) hash = fc_mix_id(hash, fc_bits_of_float(facet->corners[i].raw[k]));
        sum += hash;
    }
    return sum;
}

bool fc_is_ghost(const fc_level_pair *pair, const fc_touch *touch);

/* A quick proof for the usual ghost: another facet rises from the very corners at which the
 * nearby one in this place is touched.
 * False proves nothing. */
bool fc_is_plain_ghost(const fc_level_pair *pair, uint32_t place);

/* Lists up to `most` of the facets that rise along the normal at the spot, turned to the body.
 * The list does not depend on how the level was spelled. */
uint32_t fc_find_risers(fc_facet *risers, uint32_t most, const fc_level_pair *pair,
                        const fc_touch *touch);

/* Whether the normal is as close to the facet's own as the general path can tell. */
bool fc_is_near_face(const fc_level_pair *pair, const fc_touch *touch);

/* A lid lies between the spot and the body's middle, with the whole of the touched facet behind it:
 * as a floor does for the side faces of the blocks that it is built from. Its normal is set to the
 * side that has more of the body. */
bool fc_find_lid(fc_facet *lid, const fc_level_pair *pair, const fc_touch *touch);

/* What stands in for a ghost: the facet's plane facing the body, or its lid's; for a heightfield
 * the facet's plane or an outer wall; for a tile, the nearest open face along its row or column. */
fc_plane fc_exit_plane(const fc_level_pair *pair, const fc_touch *touch);
