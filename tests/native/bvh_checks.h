/* The tree against plain loops, in either dimension. */
#pragma once

#include "base/bvh_walk.h"
#include "layouts.h"

enum { MOST = 700 };

static fc_aabb boxes[MOST];
static uint8_t seen[MOST][MOST];

static bool mark(void *context, const uint32_t *a, const uint32_t *b, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) seen[a[i]][b[i]]++;
    return true;
}

static void check_depth(const fc_bvh *tree) {
    uint8_t depth[MOST] = {1};
    for (uint32_t n = 0; n < tree->nodes.count; n++) {
        assert(depth[n] >= 1 && depth[n] <= FC_BVH_MAX_DEPTH);
        for (int i = 0; i < 4; i++) {
            uint32_t child = tree->nodes.items[n].child[i];
            if (child < FC_BVH_LEAF) depth[child] = depth[n] + 1;
        }
    }
}

static void check_box_searches(const fc_bvh *tree, uint32_t count) {
    memset(seen, 0, sizeof seen);
    assert(fc_bvh_self_pairs(tree, mark, NULL));
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = 0; b <= a; b++)
            assert(seen[a][b] + seen[b][a] == (a != b && plainly_overlap(&boxes[a], &boxes[b])));

    memset(seen, 0, sizeof seen);
    assert(fc_bvh_query(tree, boxes, NULL, count, mark, NULL));
    for (uint32_t a = 0; a < count; a++) {
        fc_bvh_box_walk walk;
        fc_bvh_box_start(&walk, tree, &boxes[a]);
        for (uint32_t item; fc_bvh_box_next(&walk, &item);) seen[a][item] += 16;
        for (uint32_t b = 0; b < count; b++)
            assert(seen[a][b] == 17 * plainly_overlap(&boxes[a], &boxes[b]));
    }
}

/* In doubles: when a swept box first touches `box`, or infinity. */
static double first_touch(const fc_aabb *box, fc_vec origin, fc_vec direction, fc_vec half) {
    double first = 0, last = INFINITY;
    for (int k = 0; k < FC_DIM; k++) {
        double low = (double)box->min.raw[k] - origin.raw[k] - half.raw[k];
        double high = (double)box->max.raw[k] - origin.raw[k] + half.raw[k];
        double speed = direction.raw[k];
        if (speed == 0 && (low > 0 || high < 0)) return INFINITY;
        if (speed == 0) continue;
        first = fmax(first, fmin(low / speed, high / speed));
        last = fmin(last, fmax(low / speed, high / speed));
    }
    return first <= last ? first : INFINITY;
}

/* Rays run from corner to corner or along sides, where rounding and 0 * infinity decide. */
static void check_ray(const fc_bvh *tree, uint32_t count) {
    fc_vec origin = boxes[random_below(count)].max;
    fc_vec direction = fc_sub(boxes[random_below(count)].min, origin);
    fc_vec half = random_below(2) ? FC_VEC_ZERO : fc_fill(random_unit());
    for (int k = 0; k < FC_DIM; k++) direction.raw[k] *= random_below(4) ? 1.0f : 0.0f;
    float limit = random_below(2) ? INFINITY : 1;

    uint8_t visits[MOST] = {0};
    fc_bvh_ray_walk walk;
    fc_bvh_ray_start(&walk, tree, origin, direction, half);
    for (uint32_t item; fc_bvh_ray_next(&walk, limit, &item);) assert(!visits[item]++);
    for (uint32_t i = 0; i < count; i++)
        assert(visits[i] || first_touch(&boxes[i], origin, direction, half) > fminf(limit, 1e30f));
}

static void check_groups(uint32_t count, fc_bvh *tree, fc_bvh_scratch *scratch) {
    assert(fc_bvh_build_groups(tree, boxes, count, 4, scratch));
    check_depth(tree);
    const uint32_t *start = scratch->group_start.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t found = 0;
        fc_bvh_box_walk walk;
        fc_bvh_box_start(&walk, tree, &boxes[i]);
        for (uint32_t group; fc_bvh_box_next(&walk, &group);) {
            assert(start[group + 1] > start[group] && start[group + 1] <= start[group] + 4);
            for (uint32_t at = start[group]; at < start[group + 1]; at++)
                found += scratch->order.items[at] == i;
        }
        assert(found == 1);
    }
}

int main(void) {
    static const uint32_t counts[] = {0, 1, 2, 4, 5, 17, 100, MOST};
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
            uint32_t count = counts[c];
            fc_bvh tree = {0};
            fc_bvh_scratch scratch = {0};
            for (uint32_t i = 0; i < count; i++) boxes[i] = layout_box(kind, i, count);
            assert(fc_bvh_build(&tree, boxes, NULL, count, &scratch));
            check_depth(&tree);
            check_box_searches(&tree, count);
            for (int ray = 0; count > 0 && ray < 200; ray++) check_ray(&tree, count);

            for (uint32_t i = 0; i < count; i++) boxes[i] = layout_box(kind, i, count);
            assert(fc_bvh_build(&tree, boxes, NULL, count, &scratch)); /* in used room */
            check_box_searches(&tree, count);
            check_groups(count, &tree, &scratch);
            fc_free(tree.nodes.items);
            fc_bvh_scratch_free(&scratch);
        }
    }
    return 0;
}
