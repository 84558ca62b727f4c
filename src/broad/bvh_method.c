/* The `bvh` method: a tree over the active bodies, searched against itself. It is built afresh each
 * frame: refitting is cheaper on most frames, but a game feels the rebuilds in between. */
#include "broad/method.h"
#include "broad/tree_search.h"

typedef struct bvh_cache {
    fc_tree_search search;
    fc_index_list slots; /* a copy, for the search to reorder */
} bvh_cache;

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    bvh_cache *cache = context;
    if (!FC_RESERVE(cache->slots, input->count + 1)) return false;
    memcpy(cache->slots.items, input->slots, input->count * sizeof *input->slots);
    return fc_tree_pairs_within(&cache->search, cache->slots.items, input->count, sink);
}

static bool list_cells(const void *cache, const fc_broad_input *input, fc_aabb_list *cells) {
    (void)input;
    return fc_bvh_list_boxes(&((const bvh_cache *)cache)->search.tree, cells);
}

static void release(void *context) {
    bvh_cache *cache = context;
    fc_tree_search_free(&cache->search);
    fc_free(cache->slots.items);
}

const fc_broad_method *fc_bvh_method(void) {
    static const fc_broad_method method = {sizeof(bvh_cache), find_pairs, list_cells, release};
    return &method;
}
