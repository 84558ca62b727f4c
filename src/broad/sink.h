/* Where every method puts its pairs. The sink applies fc_may_pair, orders each pair, grows the list
 * and stops the search at the limit. */
#pragma once

#include "base/pair.h"
#include "bodies/scene.h"

enum { FC_SINK_BATCH = 256, FC_SINK_SLACK = 16 };

typedef struct fc_pair_sink {
    const fc_scene *scene;
    const fc_aabb *bounds; /* by slot; those that are searched, which need not be the scene's */
    fc_pair_list *pairs;
    uint32_t max_pairs;
    fc_status status; /* why the search must stop. Once set it stays, and pairs are ignored */
    /* A method whose own box test is loose sets this, and the sink then makes the exact one. */
    bool test_bounds;
    /* Slots that wait to be filtered. A kernel may append up to FC_SINK_SLACK of them itself, and
     * must then call fc_sink_drain. */
    uint32_t count;
    uint32_t a[FC_SINK_BATCH + FC_SINK_SLACK], b[FC_SINK_BATCH + FC_SINK_SLACK];
} fc_pair_sink;

/* Each of these returns false when the search must stop. Slots may come in either order, but a
 * pair must come only once. */

/* Takes a whole batch. `sink` is an fc_pair_sink; this is an fc_bvh_report. */
bool fc_sink_take(void *sink, const uint32_t *a, const uint32_t *b, uint32_t count);

bool fc_sink_flush(fc_pair_sink *sink);

/* Before about so many exact tests. */
FC_INLINE void fc_sink_fetch_bounds(const fc_pair_sink *sink, uint32_t tests) {
    fc_prefetch_all(sink->bounds, sink->scene->end * sizeof(fc_aabb), tests);
}

FC_INLINE bool fc_sink_drain(fc_pair_sink *sink) {
    return sink->count < FC_SINK_BATCH || fc_sink_flush(sink);
}

FC_INLINE bool fc_sink_add(fc_pair_sink *sink, uint32_t a, uint32_t b) {
    sink->a[sink->count] = a;
    sink->b[sink->count++] = b;
    return fc_sink_drain(sink);
}

/* Pairs `a` with those of four slots whose bit is set in `hits`, without a branch. */
FC_INLINE bool fc_sink_add_lanes(fc_pair_sink *sink, uint32_t a, i4 slots, uint32_t hits) {
    uint32_t count = sink->count;
    i4_store(sink->a + count, i4_splat((int32_t)a));
    i4_store(sink->b + count, i4_compress(slots, hits));
    sink->count = count + fc_count_bits(hits);
    return fc_sink_drain(sink);
}
