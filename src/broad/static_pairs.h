/* Pairs of a moving body and a settled static. Each moving body has a fat box, larger than its own,
 * and the statics that overlap it are remembered; the tree is searched only when the moving body
 * leaves it. */
#pragma once

#include "base/sort.h"
#include "broad/sink.h"

typedef struct fc_neighbour {
    uint32_t place; /* the moving body's, in the scene's active list */
    uint32_t slot;  /* the static's */
} fc_neighbour;

/* A cache, all zeros at first. Layers play no part in what is kept, so they may change freely. */
typedef struct fc_static_pairs {
    /* By place in the active list. A fat box is a region of space, and serves whichever body is in
     * that place, if it is inside. */
    fc_aabb_list fat;
    FC_LIST(uint8_t) renewed;  /* 1 if the fat box was replaced in this call */
    fc_index_list searches;    /* the places to search the tree for */
    fc_sort_list found, spare; /* by those searches: places and slots */
    /* In order of place, so that this stage and all later ones walk through the bodies and do not
     * jump about. */
    FC_LIST(fc_neighbour) neighbours;
    uint32_t tree_version;
    uint32_t frames_to_wait; /* while above 0, nothing is kept */
} fc_static_pairs;

/* False if the sink stopped it or memory ran out. */
bool fc_static_pairs_find(fc_static_pairs *kept, fc_pair_sink *sink);

void fc_static_pairs_free(fc_static_pairs *kept);
