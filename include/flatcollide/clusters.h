/* Grouping bodies by position. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_CLUSTERS_H
#define FLATCOLLIDE_CLUSTERS_H

/* The arrays belong to the world, and are valid until the next call on it. */
typedef struct fc_clusters {
    uint32_t count;       /* no cluster is empty */
    const int32_t *label; /* by slot, up to the capacity; -1 for noise and what takes no part */
    const float *centers; /* k-means: D for each cluster. DBSCAN: null */
} fc_clusters;

#endif

/* Both read the preview's positions, and depend on nothing but those and their arguments. */

/* Neighbours are at most `eps` apart, measured in float64, and a core point has `min_points` of
 * them, itself included. A border point joins its lowest-slot core neighbour. Clusters are numbered
 * by their lowest slot. Both arguments are above 0. */
FC_EXPORT fc_status FC_API(dbscan_clusters)(FC_API(world) * world, double eps, uint32_t min_points,
                                            fc_clusters *clusters);

/* Gives `k` clusters, above 0, or one for each distinct position if those are fewer. It stops when
 * no centre moves, or after 300 rounds. */
FC_EXPORT fc_status FC_API(kmeans_clusters)(FC_API(world) * world, uint32_t k, uint32_t seed,
                                            fc_clusters *clusters);
