/* The `bvh` method: a tree over the active bodies, searched against itself. It is built afresh each
 * frame: refitting is cheaper on most frames, but a game feels the rebuilds in between. */
#include "broad/method.h"
#include "broad/tree_search.h"

static bool find_pairs(void *state, const fc_broad_input *input, fc_pair_sink *sink) {
    fc_tree_search *search = state;
    return fc_bvh_build(&search->tree, input->bounds, input->slots, input->count,
                        &search->scratch) &&
           fc_bvh_self_pairs(&search->tree, fc_sink_take, sink);
}

static bool list_cells(const void *state, const fc_broad_input *input, fc_box_list *cells) {
    (void)input;
    return fc_bvh_list_boxes(&((const fc_tree_search *)state)->tree, cells);
}

static void release(void *state) { fc_tree_search_free(state); }

const fc_broad_method *fc_bvh_method(void) {
    static const fc_broad_method method = {sizeof(fc_tree_search), find_pairs, list_cells, release};
    return &method;
}
