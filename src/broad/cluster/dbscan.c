/* Three passes over a tree of the points: find the core points, unite those that are neighbours,
 * and attach the rest. None lists a dense spot's pairs. Counting stops at min_points and takes a
 * branch whole where it can, and uniting skips two branches that are already of one cluster. */
#include "broad/cluster/dbscan.h"

#include "base/sets.h"

typedef struct neighbourhood {
    uint32_t count;
    uint32_t lowest_core; /* of those marked so far */
} neighbourhood;

/* The neighbours of a point, until there are `enough`. */
static neighbourhood look_around(const fc_dbscan *scan, fc_vec point, uint32_t enough) {
    const fc_point_index *index = &scan->index;
    neighbourhood seen = {0, FC_NONE};
    wvec from = wvec_splat(point);
    uint32_t stack[FC_BVH_STACK], waiting = 1;
    stack[0] = 0;
    while (waiting && seen.count < enough) {
        uint32_t node = stack[--waiting], within = fc_lanes_within(index, node, from);
        for (uint32_t near = fc_lanes_near(index, node, from, from); near; near &= near - 1) {
            uint32_t lane = fc_lowest_bit(near);
            const fc_branch *branch = &index->branches.items[4 * node + lane];
            const fc_branch_cores *cores = &scan->cores.items[4 * node + lane];
            if (within >> lane & 1) {
                seen.count += branch->size;
                seen.lowest_core = fc_minu(seen.lowest_core, cores->lowest);
            } else if (branch->node != FC_NONE) {
                stack[waiting++] = branch->node;
            } else {
                uint32_t found = fc_leaf_neighbours(index, branch, point);
                seen.count += fc_count_bits(found);
                for (found &= cores->bits; found; found &= found - 1) {
                    uint32_t id = fc_leaf_id(index, branch, fc_lowest_bit(found));
                    seen.lowest_core = fc_minu(seen.lowest_core, id);
                }
            }
        }
    }
    return seen;
}

static bool are_united(const fc_dbscan *scan, uint32_t a, uint32_t b) {
    return fc_root_of(scan->parents.items, a) == fc_root_of(scan->parents.items, b);
}

/* Makes each core point of a leaf a root, and each other point's parent FC_NONE. */
static void mark_cores(const fc_dbscan *scan, uint32_t b, uint32_t min_points) {
    const fc_point_index *index = &scan->index;
    const fc_branch *leaf = &index->branches.items[b];
    fc_branch_cores cores = {.lowest = FC_NONE};
    for (uint32_t i = 0; i < leaf->size; i++) {
        fc_vec point = fc_leaf_point(index, leaf, i);
        uint32_t id = fc_leaf_id(index, leaf, i);
        bool is_core = fc_count_bits(fc_leaf_neighbours(index, leaf, point)) >= min_points ||
                       look_around(scan, point, min_points).count >= min_points;
        scan->parents.items[id] = is_core ? id : FC_NONE;
        cores.lowest = fc_minu(cores.lowest, scan->parents.items[id]);
        cores.bits |= (uint32_t)is_core << i;
    }
    scan->cores.items[b] = cores;
}

/* Floods the core points of a leaf, one connected group after another. */
static void unite_within_leaf(const fc_dbscan *scan, uint32_t b) {
    const fc_point_index *index = &scan->index;
    const fc_branch *leaf = &index->branches.items[b];
    uint32_t *parents = scan->parents.items, groups = 0;
    for (uint32_t left = scan->cores.items[b].bits; left; groups++) {
        uint32_t root = fc_leaf_id(index, leaf, fc_lowest_bit(left)), front = left & -left;
        for (left ^= front; front;) {
            uint32_t i = fc_lowest_bit(front);
            parents[fc_leaf_id(index, leaf, i)] = root;
            uint32_t reached =
                left ? left & fc_leaf_neighbours(index, leaf, fc_leaf_point(index, leaf, i)) : 0;
            front = (front & (front - 1)) | reached;
            left ^= reached;
        }
    }
    scan->cores.items[b].united = groups <= 1;
}

static void unite_leaves(const fc_dbscan *scan, uint32_t a, uint32_t b) {
    const fc_point_index *index = &scan->index;
    const fc_branch *from = &index->branches.items[a], *to = &index->branches.items[b];
    fc_branch_cores from_cores = scan->cores.items[a], to_cores = scan->cores.items[b];
    uint32_t *parents = scan->parents.items;
    for (uint32_t rest = from_cores.bits; rest; rest &= rest - 1) {
        uint32_t i = fc_lowest_bit(rest);
        uint32_t found =
            fc_leaf_neighbours(index, to, fc_leaf_point(index, from, i)) & to_cores.bits;
        if (!found) continue;
        if (to_cores.united) found &= -found;
        uint32_t root = fc_root_of(parents, fc_leaf_id(index, from, i));
        for (; found; found &= found - 1)
            root = fc_unite(parents, root, fc_leaf_id(index, to, fc_lowest_bit(found)));
        if (from_cores.united && to_cores.united) return;
    }
}

/* Unites the core points of branch `a` with their neighbours in some lanes of a node. */
/* NOLINTNEXTLINE(misc-no-recursion): each call goes a level down one of two branches */
static void unite_across(const fc_dbscan *scan, uint32_t a, uint32_t node, uint32_t lanes) {
    const fc_point_index *index = &scan->index;
    const fc_branch_cores *cores = scan->cores.items;
    const fc_branch *branches = index->branches.items;
    if (cores[a].lowest == FC_NONE) return;
    const fc_bvh_node *above = &index->tree.nodes.items[a / 4];
    lanes &= fc_lanes_near(index, node, wvec_splat(wvec_lane(&above->min, a % 4)),
                           wvec_splat(wvec_lane(&above->max, a % 4)));
    for (; lanes; lanes &= lanes - 1) {
        uint32_t b = 4 * node + fc_lowest_bit(lanes);
        if (cores[b].lowest == FC_NONE) continue;
        if (cores[a].united && cores[b].united &&
            are_united(scan, cores[a].lowest, cores[b].lowest))
            continue;
        if (branches[b].node != FC_NONE && branches[b].size >= branches[a].size)
            unite_across(scan, a, branches[b].node, FC_ALL_LANES);
        else if (branches[a].node != FC_NONE)
            unite_across(scan, b, branches[a].node, FC_ALL_LANES);
        else
            unite_leaves(scan, a, b);
    }
}

/* Unites across a node's lanes, each already done within, and sums them up. */
static fc_branch_cores unite_within_node(const fc_dbscan *scan, uint32_t node) {
    for (uint32_t lane = 0; lane < 3; lane++)
        unite_across(scan, 4 * node + lane, node, fc_lanes_after(lane));
    fc_branch_cores all = {.lowest = FC_NONE, .united = true};
    for (uint32_t lane = 0; lane < 4; lane++) {
        fc_branch_cores part = scan->cores.items[4 * node + lane];
        if (part.lowest == FC_NONE) continue;
        all.united &=
            part.united && (all.lowest == FC_NONE || are_united(scan, all.lowest, part.lowest));
        all.lowest = fc_minu(all.lowest, part.lowest);
    }
    return all;
}

/* Attaches the border points, in the tree's order since neighbours walk the same nodes. */
static void attach_borders(const fc_dbscan *scan) {
    const fc_point_index *index = &scan->index;
    for (uint32_t b = 0; b < index->branches.count; b++) {
        const fc_branch *leaf = &index->branches.items[b];
        for (uint32_t i = 0; leaf->node == FC_NONE && i < leaf->size; i++) {
            if (scan->cores.items[b].bits >> i & 1) continue;
            scan->parents.items[fc_leaf_id(index, leaf, i)] =
                look_around(scan, fc_leaf_point(index, leaf, i), UINT32_MAX).lowest_core;
        }
    }
}

static void number_clusters(uint32_t *parents, fc_clustering *clustering) {
    uint32_t *labels = clustering->labels.items;
    memset(labels, 0xff, clustering->points.count * sizeof *labels);
    for (uint32_t i = 0; i < clustering->points.count; i++) {
        if (parents[i] == FC_NONE) continue;
        uint32_t root = fc_root_of(parents, i);
        if (labels[root] == FC_NONE) labels[root] = clustering->count++;
        labels[i] = labels[root];
    }
}

bool fc_dbscan_run(fc_dbscan *scan, fc_clustering *clustering, double eps, uint32_t min_points) {
    const fc_point_index *index = &scan->index;
    uint32_t count = clustering->points.count;
    clustering->count = 0;
    if (count == 0) return true;
    if (!fc_point_index_build(&scan->index, clustering->points.items, count, eps) ||
        !FC_RESERVE(scan->cores, index->branches.count) || !FC_RESERVE(scan->parents, count))
        return false;

    const fc_branch *branches = index->branches.items;
    memset(scan->cores.items, 0, index->branches.count * sizeof *scan->cores.items);
    /* Backwards, so that a branch comes after all that is below it. */
    for (uint32_t b = index->branches.count; b-- > 0;) {
        if (branches[b].node == FC_NONE) {
            mark_cores(scan, b, min_points);
            unite_within_leaf(scan, b);
        } else {
            scan->cores.items[b] = unite_within_node(scan, branches[b].node);
        }
    }
    unite_within_node(scan, 0);
    attach_borders(scan);
    number_clusters(scan->parents.items, clustering);
    return true;
}

void fc_dbscan_free(fc_dbscan *scan) {
    fc_point_index_free(&scan->index);
    fc_free(scan->cores.items);
    fc_free(scan->parents.items);
}
