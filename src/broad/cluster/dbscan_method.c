/* The `dbscan` method: the bodies are clustered by density afresh each frame. */
#include "broad/body_sizes.h"
#include "broad/cluster/cluster_pairs.h"
#include "broad/cluster/dbscan.h"

enum { MIN_POINTS = 3 };

/* In typical bodies: enough that a crowd's loose fringe joins it, and so need not be tested across.
 */
#define EPS 4.0f

typedef struct dbscan_state {
    fc_cluster_search search;
    fc_dbscan scan;
} dbscan_state;

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    dbscan_state *state = context;
    if (!fc_cluster_search_start(&state->search, input)) return false;
    if (input->count == 0) return true;
    const fc_broad_phase_def *tuning = input->tuning;
    float eps = tuning->eps > 0 ? tuning->eps : EPS * fc_sample_body_sizes(input).typical;
    uint32_t min_points = tuning->min_points ? tuning->min_points : MIN_POINTS;
    return fc_dbscan_run(&state->scan, &state->search.clustering, eps, min_points) &&
           fc_cluster_search_pairs(&state->search, input, sink);
}

static void release(void *context) {
    dbscan_state *state = context;
    fc_cluster_search_free(&state->search);
    fc_dbscan_free(&state->scan);
}

const fc_broad_method *fc_dbscan_method(void) {
    static const fc_broad_method method = {sizeof(dbscan_state), find_pairs,
                                           fc_cluster_search_list_boxes, release};
    return &method;
}
