/* The `bvh` method: a tree over the active bodies, searched against itself. */
#include "broad/method.h"

typedef struct tree_state {
    fc_bvh tree;
    fc_bvh_scratch scratch;
} tree_state;

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    tree_state *state = context;
    return fc_bvh_build(&state->tree, input->bounds, input->slots, input->count, &state->scratch) &&
           fc_bvh_self_pairs(&state->tree, fc_sink_take, sink);
}

static bool list_cells(const void *context, const fc_broad_input *input, fc_box_list *cells) {
    (void)input;
    return fc_bvh_list_boxes(&((const tree_state *)context)->tree, cells);
}

static void release(void *context) {
    tree_state *state = context;
    fc_free(state->tree.nodes.items);
    fc_bvh_scratch_free(&state->scratch);
}

const fc_broad_method *fc_bvh_method(void) {
    static const fc_broad_method method = {sizeof(tree_state), find_pairs, list_cells, release};
    return &method;
}
