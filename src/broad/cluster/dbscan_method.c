/* The `dbscan` method: the bodies are clustered by density afresh each frame. */
#include "broad/body_sizes.h"
#include "broad/cluster/cluster_pairs.h"
#include "broad/cluster/dbscan.h"

enum { MIN_POINTS = 3 };

/* In typical bodies: enough that a crowd's loose fringe joins it, and so need not be tested across.
 */
#define EPS 4.0f

typedef struct dbscan_cache {
    fc_cluster_search search;
    fc_dbscan scan;
} dbscan_cache;

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    dbscan_cache *cache = context;
    if (!fc_cluster_search_start(&cache->search, input)) return false;
    if (input->count == 0) return true;
    const fc_broad_phase_def *tuning = input->tuning;
    float eps = tuning->eps > 0 ? tuning->eps : EPS * fc_sample_body_sizes(input).typical;
    uint32_t min_points = tuning->min_points ? tuning->min_points : MIN_POINTS;
    return fc_dbscan_run(&cache->scan, &cache->search.clustering, eps, min_points) &&
           fc_cluster_search_pairs(&cache->search, input, sink);
}

static void release(void *context) {
    dbscan_cache *cache = context;
    fc_cluster_search_free(&cache->search);
    fc_dbscan_free(&cache->scan);
}

const fc_broad_method *fc_dbscan_method(void) {
    static const fc_broad_method method = {sizeof(dbscan_cache), find_pairs,
                                           fc_cluster_search_list_boxes, release};
    return &method;
}
