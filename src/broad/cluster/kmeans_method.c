/* The `kmeans` method. Bodies move little between frames, so one round each frame, from the last
 * frame's centres, keeps up with them. */
#include "broad/cluster/cluster_pairs.h"
#include "broad/cluster/kmeans.h"

/* A round costs bodies times clusters, so the automatic k stops here. */
enum { MAX_AUTOMATIC_K = 64 };

/* The automatic k is this times the square root of the number of bodies. */
#define K_PER_ROOT 0.3f

typedef struct kmeans_cache {
    fc_cluster_search search;
    fc_kmeans means;
} kmeans_cache;

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    kmeans_cache *cache = context;
    uint32_t k = input->tuning->k;
    if (k == 0)
        k = fc_minu(1 + (uint32_t)(K_PER_ROOT * sqrtf((float)input->count)), MAX_AUTOMATIC_K);
    if (cache->means.centers.count == 0) cache->means.random = input->tuning->seed;
    return fc_cluster_search_start(&cache->search, input) &&
           fc_kmeans_run(&cache->means, &cache->search.clustering, k, 1) &&
           fc_cluster_search_pairs(&cache->search, input, sink);
}

static void release(void *context) {
    kmeans_cache *cache = context;
    fc_cluster_search_free(&cache->search);
    fc_kmeans_free(&cache->means);
}

const fc_broad_method *fc_kmeans_method(void) {
    static const fc_broad_method method = {sizeof(kmeans_cache), find_pairs,
                                           fc_cluster_search_list_boxes, release};
    return &method;
}
