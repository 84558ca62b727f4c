/* The `auto` method: strips and a sweep, made afresh each frame. A tree takes the bodies that are
 * too large for the strips, and takes over when the layout defeats them. */
#include "broad/sap/parallel.h"
#include "broad/tree_search.h"

enum {
    FEW_BODIES = 24, /* up to here, testing every pair is quickest */
    /* After the sweep has given up: seldom enough that trying again hardly shows. */
    FRAMES_BEFORE_RETRY = 63
};

typedef struct auto_cache {
    fc_strip_set strips;
    fc_sap_threads threads;
    fc_tree_search tree;
    fc_index_list slots;
    uint32_t frames_to_wait;
    bool used_strips, used_tree; /* in the last call, for drawing */
} auto_cache;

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

static bool pair_oversized(auto_cache *cache, const fc_broad_input *input, fc_pair_sink *sink) {
    fc_index_list *oversized = &cache->strips.oversized;
    if (oversized->count == 0) return true;
    if (!FC_RESERVE(cache->slots, input->count)) return false;
    uint32_t *others = cache->slots.items, other_count = 0;
    for (uint32_t i = 0, skipped = 0; i < input->count; i++) {
        if (skipped < oversized->count && input->slots[i] == oversized->items[skipped])
            skipped++;
        else
            others[other_count++] = input->slots[i];
    }
    cache->used_tree = true;
    return fc_tree_pairs_between(&cache->tree, oversized->items, oversized->count, others,
                                 other_count, sink) &&
           fc_tree_pairs_within(&cache->tree, oversized->items, oversized->count, sink);
}

static bool pair_by_tree(auto_cache *cache, const fc_broad_input *input, fc_pair_sink *sink) {
    if (!FC_RESERVE(cache->slots, input->count)) return false;
    memcpy(cache->slots.items, input->slots, input->count * sizeof *input->slots);
    cache->used_tree = true;
    return fc_tree_pairs_within(&cache->tree, cache->slots.items, input->count, sink);
}

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    auto_cache *cache = context;
    cache->used_strips = cache->used_tree = false;
    if (input->count <= FEW_BODIES) return test_every_pair(input, sink);
    if (cache->frames_to_wait > 0) {
        cache->frames_to_wait--;
        return pair_by_tree(cache, input, sink);
    }

    fc_sap_plan plan = fc_sap_plan_for(input);
    uint32_t pairs_before = sink->pairs->count;
    if (!fc_strips_fill(&cache->strips, &plan, input)) return false;
    if (!fc_sap_find_pairs_shared(&cache->threads, &cache->strips, sink) &&
        !fc_sap_find_pairs(&cache->strips, sink)) {
        if (sink->status != FC_OK) return false;
        sink->pairs->count = pairs_before;
        cache->frames_to_wait = FRAMES_BEFORE_RETRY;
        return pair_by_tree(cache, input, sink);
    }
    cache->used_strips = true;
    return pair_oversized(cache, input, sink);
}

/* A strip is drawn as the box around its bodies. */
static bool list_cells(const void *context, const fc_broad_input *input, fc_aabb_list *cells) {
    const auto_cache *cache = context;
    const fc_strip_set *set = &cache->strips;
    for (uint32_t strip = 0, i = 0; cache->used_strips && strip < set->ends.count; strip++, i++) {
        if (i == set->ends.items[strip]) continue;
        fc_aabb box = fc_aabb_empty();
        for (; i < set->ends.items[strip]; i++)
            box = fc_aabb_union(&box, &input->bounds[set->entries.items[i].tag & FC_ENTRY_SLOT]);
        if (!FC_PUSH(*cells, box)) return false;
    }
    return !cache->used_tree || fc_bvh_list_boxes(&cache->tree.tree, cells);
}

static void release(void *context) {
    auto_cache *cache = context;
    fc_strips_free(&cache->strips);
    fc_sap_threads_free(&cache->threads);
    fc_tree_search_free(&cache->tree);
    fc_free(cache->slots.items);
}

const fc_broad_method *fc_auto_method(void) {
    static const fc_broad_method method = {sizeof(auto_cache), find_pairs, list_cells, release};
    return &method;
}
