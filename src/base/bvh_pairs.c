/* Many searches of a tree at once. A task is one box against one node's four children. Tasks are
 * taken in batches and their results appended without a branch, so no test waits for another and
 * none is mispredicted. */
#include "base/bvh.h"

#include "base/cache.h"

enum {
    BATCH = 128,
    QUEUE = 2048,
    /* Enough to finish any task depth first, though it descends two subtrees by turns. */
    HEADROOM = 2 * FC_BVH_STACK,
    HIT_BATCH = 256
};

typedef struct search {
    const fc_bvh_node *nodes;
    const fc_aabb *boxes; /* null when the tasks' boxes are children, named 4 * node + lane */
    fc_bvh_report *report;
    void *context;
    uint32_t task_count, hit_count;
    uint32_t task_box[QUEUE], task_node[QUEUE];
    uint32_t hit_a[HIT_BATCH + 4 * BATCH], hit_b[HIT_BATCH + 4 * BATCH];
} search;

/* The ends of the two lists, held apart from the search so that they stay in registers. */
typedef struct ends {
    uint32_t tasks, hits;
} ends;

FC_INLINE void test_query(search *s, ends *end, uint32_t query, uint32_t node_index) {
    const fc_bvh_node *node = &s->nodes[node_index];
    const fc_aabb *box = &s->boxes[query];
    uint32_t hits = fc_bvh_overlapping(node, wvec_splat(box->min), wvec_splat(box->max));
    i4 children = i4_load(node->child), queries = i4_splat((int32_t)query);
    uint32_t leaves = hits & i4_bits(children), inner = hits ^ leaves;
    i4_store(s->task_box + end->tasks, queries);
    i4_store(s->task_node + end->tasks, i4_compress(children, inner));
    end->tasks += fc_count_bits(inner);
    i4_store(s->hit_a + end->hits, queries);
    i4_store(s->hit_b + end->hits, i4_compress(children & INT32_MAX, leaves));
    end->hits += fc_count_bits(leaves);
}

/* Tests one child against some `lanes` of a node. If that child is a node too, the two swap parts
 * in the next tasks, so both sides shrink by turns. */
FC_INLINE void test_child(search *s, ends *end, uint32_t name, uint32_t node_index,
                          uint32_t lanes) {
    const fc_bvh_node *node = &s->nodes[node_index];
    const float *own = (const float *)&s->nodes[name / 4] + name % 4;
    wvec min, max;
    FC_EACH_AXIS(k) {
        min.at[k] = f4_splat(own[4 * k]);
        max.at[k] = f4_splat(own[4 * (FC_DIM + k)]);
    }
    uint32_t hits = fc_bvh_overlapping(node, min, max) & lanes;
    i4 self = i4_splat((int32_t)s->nodes[name / 4].child[name % 4]), is_leaf = self >> 31;
    i4 children = i4_load(node->child), names = (int32_t)(4 * node_index) + (i4){0, 1, 2, 3};
    i4 next_box = i4_select(is_leaf, i4_splat((int32_t)name), names);
    i4 next_node = i4_select(is_leaf, children, self);
    uint32_t leaves = hits & i4_bits(next_node), inner = hits ^ leaves;
    i4_store(s->task_box + end->tasks, i4_compress(next_box, inner));
    i4_store(s->task_node + end->tasks, i4_compress(next_node, inner));
    end->tasks += fc_count_bits(inner);
    i4_store(s->hit_a + end->hits, self & INT32_MAX);
    i4_store(s->hit_b + end->hits, i4_compress(children & INT32_MAX, leaves));
    end->hits += fc_count_bits(leaves);
}

static bool report_hits(search *s, uint32_t at_least) {
    uint32_t count = s->hit_count;
    if (count < at_least) return true;
    s->hit_count = 0;
    return s->report(s->context, s->hit_a, s->hit_b, count);
}

FC_INLINE void fetch_nodes(const fc_bvh_node *nodes, const uint32_t *indices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fc_prefetch(nodes + indices[i]);
        fc_prefetch(nodes[indices[i]].child + 3);
    }
}

/* Runs the newest tasks until at most `left` remain. Batches shrink as the queue fills. */
static bool run_tasks(search *s, uint32_t left) {
    while (report_hits(s, HIT_BATCH)) {
        if (s->task_count <= left) return true;
        uint32_t room = QUEUE - HEADROOM - fc_minu(s->task_count, QUEUE - HEADROOM - 3);
        uint32_t count = fc_minu(fc_minu(s->task_count, BATCH), room / 3);
        ends end = {s->task_count - count, s->hit_count};
        uint32_t box[BATCH], node[BATCH];
        for (uint32_t i = 0; i < count; i += 4) {
            i4_store(box + i, i4_load(s->task_box + end.tasks + i));
            i4_store(node + i, i4_load(s->task_node + end.tasks + i));
        }
        if (s->boxes) {
            fetch_nodes(s->nodes, node, count);
            for (uint32_t i = 0; i < count; i++) test_query(s, &end, box[i], node[i]);
        } else {
            for (uint32_t i = 0; i < count; i++) test_child(s, &end, box[i], node[i], FC_ALL_LANES);
        }
        s->task_count = end.tasks;
        s->hit_count = end.hits;
    }
    return false;
}

/* Field by field, since an initialiser would clear the lists too. */
static void start(search *s, const fc_bvh *tree, const fc_aabb *boxes, fc_bvh_report *report,
                  void *context) {
    s->nodes = tree->nodes.items;
    s->boxes = boxes;
    s->report = report;
    s->context = context;
    s->task_count = s->hit_count = 0;
}

bool fc_bvh_query(const fc_bvh *tree, const fc_aabb *boxes, const uint32_t *queries, uint32_t count,
                  fc_bvh_report *report, void *context) {
    if (tree->nodes.count == 0) return true;
    search s;
    start(&s, tree, boxes, report, context);
    for (uint32_t i = 0; i < count; i++) {
        s.task_box[s.task_count] = queries ? queries[i] : i;
        s.task_node[s.task_count++] = 0;
        if (s.task_count >= BATCH && !run_tasks(&s, BATCH / 2)) return false;
    }
    return run_tasks(&s, 0) && report_hits(&s, 1);
}

bool fc_bvh_self_pairs(const fc_bvh *tree, fc_bvh_report *report, void *context) {
    search s;
    start(&s, tree, NULL, report, context);
    for (uint32_t n = 0; n < tree->nodes.count; n++) {
        ends end = {s.task_count, s.hit_count};
        for (uint32_t lane = 0; lane < 3; lane++)
            test_child(&s, &end, 4 * n + lane, n, fc_lanes_after(lane));
        s.task_count = end.tasks;
        s.hit_count = end.hits;
        if ((end.tasks >= BATCH || end.hits >= HIT_BATCH) && !run_tasks(&s, BATCH / 2))
            return false;
    }
    return run_tasks(&s, 0) && report_hits(&s, 1);
}
