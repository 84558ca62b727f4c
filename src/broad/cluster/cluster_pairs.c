/* Two bodies of different groups can overlap only if the groups' boxes do, and each body overlaps
 * the other group's box. Those bodies, the frontier, are searched together, once: a search for each
 * two groups would go over a giant cluster once for each of its neighbours. */
#include "broad/cluster/cluster_pairs.h"

#include "base/sort.h"

enum { MAX_OVERLAPS_PER_BODY = 16 };

bool fc_cluster_search_start(fc_cluster_search *search, const fc_broad_input *input) {
    if (!search->sap) search->sap = fc_alloc_zeroed(1, fc_auto_method()->cache_size);
    if (!search->sap || !fc_clustering_resize(&search->clustering, input->count)) return false;
    for (uint32_t i = 0; i < input->count; i++)
        search->clustering.points.items[i] = fc_aabb_center(&input->bounds[input->slots[i]]);
    return true;
}

static bool form_groups(fc_cluster_search *search, const fc_broad_input *input, uint32_t slot_end) {
    uint32_t *labels = search->clustering.labels.items, groups = search->clustering.count;
    for (uint32_t i = 0; i < input->count; i++)
        if (labels[i] == FC_NONE) labels[i] = groups++;
    /* There are never more groups than bodies, so a change of clusters allocates nothing here. */
    if (!FC_RESERVE(search->members, input->count) || !FC_RESERVE(search->ends, input->count) ||
        !FC_RESERVE(search->boxes, input->count) || !FC_RESERVE(search->group_of, slot_end) ||
        !FC_RESERVE(search->marks, slot_end))
        return false;
    uint32_t *ends = search->ends.items;
    fc_aabb *boxes = search->boxes.items;
    search->ends.count = groups;
    for (uint32_t group = 0; group < groups; group++) {
        ends[group] = 0;
        boxes[group] = fc_aabb_empty();
    }
    for (uint32_t i = 0; i < input->count; i++) ends[labels[i]]++;
    fc_counts_to_places(ends, groups, 0);
    for (uint32_t i = 0; i < input->count; i++) {
        uint32_t slot = input->slots[i], group = labels[i];
        search->members.items[ends[group]++] = slot;
        search->group_of.items[slot] = group;
        boxes[group] = fc_aabb_union(&boxes[group], &input->bounds[slot]);
    }
    return true;
}

static bool search_list(const fc_cluster_search *search, const fc_broad_input *input,
                        uint32_t first, uint32_t end, fc_pair_sink *sink) {
    fc_broad_input part = {input->bounds, search->members.items + first, end - first,
                           input->tuning};
    return fc_auto_method()->find_pairs(search->sap, &part, sink);
}

static bool spend_overlaps(fc_cluster_search *search, uint32_t count) {
    search->overlaps_left -= fc_minu(count, search->overlaps_left);
    return search->overlaps_left > 0;
}

static bool mark_groups(void *context, const uint32_t *a, const uint32_t *b, uint32_t count) {
    fc_cluster_search *search = context;
    for (uint32_t i = 0; i < count; i++) search->marks.items[a[i]] = search->marks.items[b[i]] = 1;
    return spend_overlaps(search, count);
}

static bool mark_bodies(void *context, const uint32_t *slots, const uint32_t *groups,
                        uint32_t count) {
    fc_cluster_search *search = context;
    for (uint32_t i = 0; i < count; i++)
        search->marks.items[slots[i]] |= search->group_of.items[slots[i]] != groups[i];
    return spend_overlaps(search, count);
}

/* Moves the frontier, or more, to the front of the members, and returns its length. */
static uint32_t find_frontier(fc_cluster_search *search, const fc_broad_input *input) {
    uint32_t *members = search->members.items, suspects = 0, frontier = 0;
    uint8_t *marks = search->marks.items;
    search->overlaps_left = MAX_OVERLAPS_PER_BODY * input->count;
    memset(marks, 0, search->ends.count);
    if (!fc_bvh_self_pairs(&search->tree, mark_groups, search)) return input->count;
    for (uint32_t i = 0; i < input->count; i++) {
        members[suspects] = members[i];
        suspects += marks[search->group_of.items[members[i]]];
    }

    for (uint32_t i = 0; i < suspects; i++) marks[members[i]] = 0;
    if (!fc_bvh_query(&search->tree, input->bounds, members, suspects, mark_bodies, search))
        return suspects;
    for (uint32_t i = 0; i < suspects; i++) {
        members[frontier] = members[i];
        frontier += marks[members[i]];
    }
    return frontier;
}

/* The frontier's sweep finds some pairs within clusters again. They are taken out afterwards, and
 * must not count towards the limit meanwhile. */
static bool pair_across(fc_cluster_search *search, const fc_broad_input *input,
                        fc_pair_sink *sink) {
    if (!fc_sink_flush(sink) || !fc_bvh_build(&search->tree, search->boxes.items, NULL,
                                              search->ends.count, &search->scratch))
        return false;
    fc_pair_list *pairs = sink->pairs;
    uint32_t within = pairs->count, kept = within;
    sink->max_pairs += within;
    bool searched =
        search_list(search, input, 0, find_frontier(search, input), sink) && fc_sink_flush(sink);
    sink->max_pairs -= within;
    if (!searched) return false;

    const uint32_t *group_of = search->group_of.items;
    for (uint32_t i = within; i < pairs->count; i++) {
        fc_pair pair = pairs->items[i];
        pairs->items[kept] = pair;
        kept += group_of[pair.a] != group_of[pair.b];
    }
    pairs->count = kept;
    if (kept > sink->max_pairs) sink->status = FC_TOO_MANY_PAIRS;
    return sink->status == FC_OK;
}

bool fc_cluster_search_pairs(fc_cluster_search *search, const fc_broad_input *input,
                             fc_pair_sink *sink) {
    if (!form_groups(search, input, sink->scene->end)) return false;
    const uint32_t *ends = search->ends.items;
    for (uint32_t cluster = 0, first = 0; cluster < search->clustering.count;
         first = ends[cluster++])
        if (!search_list(search, input, first, ends[cluster], sink)) return false;
    return search->ends.count < 2 || pair_across(search, input, sink);
}

bool fc_cluster_search_list_boxes(const void *cache, const fc_broad_input *input,
                                  fc_aabb_list *boxes) {
    (void)input;
    const fc_cluster_search *search = cache;
    for (uint32_t cluster = 0; cluster < search->clustering.count; cluster++)
        if (!FC_PUSH(*boxes, search->boxes.items[cluster])) return false;
    return true;
}

void fc_cluster_search_free(fc_cluster_search *search) {
    fc_clustering_free(&search->clustering);
    FC_FREE_ALL(search->members.items, search->ends.items, search->boxes.items,
                search->group_of.items, search->marks.items, search->tree.nodes.items);
    fc_bvh_scratch_free(&search->scratch);
    if (search->sap) fc_auto_method()->release(search->sap);
    fc_free(search->sap);
}
