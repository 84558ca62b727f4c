/* k-means: Lloyd's rounds, from centres chosen by greedy k-means++ (Arthur and Vassilvitskii,
 * 2007). */
#pragma once

#include "base/wide.h"
#include "broad/cluster/clustering.h"

typedef struct fc_cluster_sum {
    double position[FC_DIM];
    uint32_t size;
    uint32_t new_label;
} fc_cluster_sum;

/* All zeros at first, but for `random`. */
typedef struct fc_kmeans {
    FC_LIST(fc_vec) centers; /* by cluster; the next run starts from them */
    uint32_t random;         /* the generator's state: set it to a seed */
    FC_LIST(wvec) blocks;    /* the points, four at a time; spare lanes repeat the last */
    FC_LIST(f4) nearest;     /* likewise: the squared distance to the nearest centre */
    FC_LIST(fc_cluster_sum) sums;
} fc_kmeans;

/* Assigns the points and re-centres, until nothing moves or for `rounds`, at least 1. A centre that
 * is missing or has no point is chosen anew, so there are `k` clusters unless there are fewer
 * distinct points. Each centre ends as its points' mean. False when memory ran out. */
bool fc_kmeans_run(fc_kmeans *means, fc_clustering *clustering, uint32_t k, uint32_t rounds);

void fc_kmeans_free(fc_kmeans *means);
