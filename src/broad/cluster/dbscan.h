/* Clusters by density (Ester, Kriegel, Sander and Xu, 1996). */
#pragma once

#include "broad/cluster/clustering.h"
#include "broad/cluster/point_index.h"

/* The core points of a branch of the index. */
typedef struct fc_branch_cores {
    uint32_t lowest; /* FC_NONE if it has none */
    uint32_t bits;   /* in a leaf: which of its points they are */
    bool united;     /* they are known to be of one cluster */
} fc_branch_cores;

/* Only memory to reuse; all zeros at first. */
typedef struct fc_dbscan {
    fc_point_index index;
    FC_LIST(fc_branch_cores) cores; /* by branch */
    fc_index_list parents;          /* by point: a union-find forest, whose roots are core points */
} fc_dbscan;

/* A core point has `min_points` at most `eps` away, itself included. Any other point joins its
 * first core neighbour, or is noise. Clusters are numbered by their first point. False when memory
 * ran out. */
bool fc_dbscan_run(fc_dbscan *scan, fc_clustering *clustering, double eps, uint32_t min_points);

void fc_dbscan_free(fc_dbscan *scan);
