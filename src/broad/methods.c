/* The methods that a world can choose from. */
#include "broad/method.h"

const fc_broad_method *fc_broad_method_of(uint32_t type) {
    switch (type) {
    case FC_BROAD_BVH: return fc_bvh_method();
    case FC_BROAD_GRID: return fc_grid_method();
    case FC_BROAD_ORTHTREE: return fc_orthtree_method();
    case FC_BROAD_KMEANS: return fc_kmeans_method();
    case FC_BROAD_DBSCAN: return fc_dbscan_method();
    default: return fc_auto_method();
    }
}
