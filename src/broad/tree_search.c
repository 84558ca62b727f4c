#include "broad/tree_search.h"

#include "broad/method.h"

enum {
    CROWD_SAMPLES = 32,
    MIN_CROWD_SEARCH = 256, /* fewer bodies than this cost little even on one spot */
    MAX_CROWDS = 16
};

bool fc_tree_pairs_between(fc_tree_search *search, const uint32_t *some, uint32_t some_count,
                           const uint32_t *others, uint32_t other_count, fc_pair_sink *sink) {
    const fc_aabb *bounds = sink->bounds;
    bool fewer = some_count < other_count;
    return fc_bvh_build(&search->tree, bounds, fewer ? some : others,
                        fc_minu(some_count, other_count), &search->scratch) &&
           fc_bvh_query(&search->tree, bounds, fewer ? others : some,
                        fc_maxu(some_count, other_count), fc_sink_take, sink);
}

static bool filters_alike(const fc_scene *scene, uint32_t a, uint32_t b) {
    const fc_columns *columns = &scene->columns;
    return columns->layer[a] == columns->layer[b] && columns->mask[a] == columns->mask[b] &&
           !((columns->flags[a] ^ columns->flags[b]) & FC_STATIC);
}

/* A member of the largest crowd in a sample, or FC_NONE. */
static uint32_t find_crowd(const fc_scene *scene, const uint32_t *slots, uint32_t count) {
    uint32_t sample[CROWD_SAMPLES], member = FC_NONE, most = 1;
    for (uint32_t i = 0; i < CROWD_SAMPLES; i++) {
        sample[i] = slots[fc_sample_index(i, count)];
        if (fc_may_pair(scene, sample[i], sample[i])) continue;
        uint32_t alike = 0;
        for (uint32_t j = 0; j <= i; j++) alike += filters_alike(scene, sample[i], sample[j]);
        if (alike > most) member = sample[i];
        most = fc_maxu(most, alike);
    }
    return member;
}

FC_INLINE void swap_slots(uint32_t *a, uint32_t *b) {
    uint32_t held = *a;
    *a = *b;
    *b = held;
}

bool fc_tree_pairs_within(fc_tree_search *search, uint32_t *slots, uint32_t count,
                          fc_pair_sink *sink) {
    const fc_scene *scene = sink->scene;
    for (uint32_t crowds = 0; crowds < MAX_CROWDS && count >= MIN_CROWD_SEARCH; crowds++) {
        uint32_t member = find_crowd(scene, slots, count);
        if (member == FC_NONE) break;
        /* Those that the crowd may pair with go to the front, and the crowd itself to the back. */
        uint32_t partners = 0, rest = count;
        for (uint32_t i = 0; i < rest;) {
            if (filters_alike(scene, member, slots[i]))
                swap_slots(&slots[i], &slots[--rest]);
            else if (fc_may_pair(scene, member, slots[i++]))
                swap_slots(&slots[i - 1], &slots[partners++]);
        }
        if (!fc_tree_pairs_between(search, slots, partners, slots + rest, count - rest, sink))
            return false;
        count = rest;
    }
    return fc_bvh_build(&search->tree, sink->bounds, slots, count, &search->scratch) &&
           fc_bvh_self_pairs(&search->tree, fc_sink_take, sink);
}

void fc_tree_search_free(fc_tree_search *search) {
    fc_free(search->tree.nodes.items);
    fc_bvh_scratch_free(&search->scratch);
}
