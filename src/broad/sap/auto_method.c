/* The `auto` method: strips and a sweep, made afresh each frame. A tree takes the bodies that are
 * too large for the strips, and takes over when the layout defeats them. */
#include "broad/sap/sap.h"
#include "broad/tree_search.h"

enum {
    FEW_BODIES = 24, /* up to here, testing every pair is quickest */
    /* After the sweep has given up: seldom enough that trying again hardly shows. */
    FRAMES_BEFORE_RETRY = 63
};

typedef struct auto_state {
    fc_strip_set strips;
    fc_tree_search tree;
    fc_index_list slots;
    uint32_t frames_to_wait;
    bool used_strips, used_tree; /* in the last call, for drawing */
} auto_state;

static bool test_every_pair(const fc_broad_input *input, fc_pair_sink *sink) {
    for (uint32_t i = 1; i < input->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            uint32_t a = input->slots[i], b = input->slots[j];
            if (fc_aabb_overlaps(&input->bounds[a], &input->bounds[b]) && !fc_sink_add(sink, a, b))
                return false;
        }
    }
    return true;
}

static bool pair_oversized(auto_state *state, const fc_broad_input *input, fc_pair_sink *sink) {
    fc_index_list *oversized = &state->strips.oversized;
    if (oversized->count == 0) return true;
    if (!FC_RESERVE(state->slots, input->count)) return false;
    uint32_t *others = state->slots.items, other_count = 0;
    for (uint32_t i = 0, skipped = 0; i < input->count; i++) {
        if (skipped < oversized->count && input->slots[i] == oversized->items[skipped])
            skipped++;
        else
            others[other_count++] = input->slots[i];
    }
    state->used_tree = true;
    return fc_tree_pairs_between(&state->tree, oversized->items, oversized->count, others,
                                 other_count, sink) &&
           fc_tree_pairs_within(&state->tree, oversized->items, oversized->count, sink);
}

static bool pair_by_tree(auto_state *state, const fc_broad_input *input, fc_pair_sink *sink) {
    if (!FC_RESERVE(state->slots, input->count)) return false;
    memcpy(state->slots.items, input->slots, input->count * sizeof *input->slots);
    state->used_tree = true;
    return fc_tree_pairs_within(&state->tree, state->slots.items, input->count, sink);
}

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    auto_state *state = context;
    state->used_strips = state->used_tree = false;
    if (input->count <= FEW_BODIES) return test_every_pair(input, sink);
    if (state->frames_to_wait > 0) {
        state->frames_to_wait--;
        return pair_by_tree(state, input, sink);
    }

    fc_sap_plan plan = fc_sap_plan_for(input);
    uint32_t pairs_before = sink->pairs->count;
    if (!fc_strips_fill(&state->strips, &plan, input)) return false;
    if (!fc_sap_find_pairs(&state->strips, sink)) {
        if (sink->status != FC_OK) return false;
        sink->pairs->count = pairs_before;
        state->frames_to_wait = FRAMES_BEFORE_RETRY;
        return pair_by_tree(state, input, sink);
    }
    state->used_strips = true;
    return pair_oversized(state, input, sink);
}

/* A strip is drawn as the box around its bodies. */
static bool list_cells(const void *context, const fc_broad_input *input, fc_aabb_list *cells) {
    const auto_state *state = context;
    const fc_strip_set *set = &state->strips;
    for (uint32_t strip = 0, i = 0; state->used_strips && strip < set->ends.count; strip++, i++) {
        if (i == set->ends.items[strip]) continue;
        fc_aabb box = fc_aabb_empty();
        for (; i < set->ends.items[strip]; i++)
            box = fc_aabb_union(&box, &input->bounds[set->entries.items[i].tag & FC_ENTRY_SLOT]);
        if (!FC_PUSH(*cells, box)) return false;
    }
    return !state->used_tree || fc_bvh_list_boxes(&state->tree.tree, cells);
}

static void release(void *context) {
    auto_state *state = context;
    fc_strips_free(&state->strips);
    fc_tree_search_free(&state->tree);
    fc_free(state->slots.items);
}

const fc_broad_method *fc_auto_method(void) {
    static const fc_broad_method method = {sizeof(auto_state), find_pairs, list_cells, release};
    return &method;
}
