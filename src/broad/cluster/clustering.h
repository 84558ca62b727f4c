/* What the clustering algorithms read and write. */
#pragma once

#include "base/aabb.h"

/* All zeros at first. The caller fills `points`. */
typedef struct fc_clustering {
    FC_LIST(fc_vec) points;
    fc_index_list labels; /* by point: its cluster, or FC_NONE for noise */
    uint32_t count;       /* of clusters, none of which is empty */
} fc_clustering;

/* Makes room for `count` points and their labels. False when memory ran out. */
FC_INLINE bool fc_clustering_resize(fc_clustering *clustering, uint32_t count) {
    clustering->points.count = count;
    clustering->count = 0;
    return FC_RESERVE(clustering->points, count) && FC_RESERVE(clustering->labels, count);
}

FC_INLINE void fc_clustering_free(fc_clustering *clustering) {
    fc_free(clustering->points.items);
    fc_free(clustering->labels.items);
}
