/* Pairs from a clustering of the bodies: the half that the `kmeans` and `dbscan` methods share. The
 * pairs are right whatever the clusters are. */
#pragma once

#include "broad/cluster/clustering.h"
#include "broad/method.h"

/* All zeros at first. A group is a cluster, or after those, one body of the noise. */
typedef struct fc_cluster_search {
    fc_clustering clustering; /* point i is the centre of the input's body i */
    fc_index_list members;    /* slots, group after group */
    fc_index_list ends;       /* by group: where its members end */
    fc_aabb_list boxes;       /* by group */
    fc_index_list group_of;   /* by slot */
    FC_LIST(uint8_t) marks;   /* by group, and later by slot: whether it overlaps another group */
    uint32_t overlaps_left;   /* before marking is given up as more work than it saves */
    fc_bvh tree;              /* of the boxes */
    fc_bvh_scratch scratch;
    void *sap; /* the cache of the `auto` method, which searches each list of bodies */
} fc_cluster_search;

/* Fills in the clustering's points. False when memory ran out. */
bool fc_cluster_search_start(fc_cluster_search *search, const fc_broad_input *input);

/* Once the points have their labels: gives the sink the pairs within each cluster, then those
 * across. False if the sink stopped it or memory ran out. */
bool fc_cluster_search_pairs(fc_cluster_search *search, const fc_broad_input *input,
                             fc_pair_sink *sink);

/* A method's list_cells, for a cache that begins with an fc_cluster_search: the clusters' boxes. */
bool fc_cluster_search_list_boxes(const void *cache, const fc_broad_input *input,
                                  fc_aabb_list *boxes);

void fc_cluster_search_free(fc_cluster_search *search);
