/* The broad phases against a plain double loop, in either dimension, while the scene changes. */
#pragma once

#include <malloc.h>

#include "broad/broad.h"
#include "layouts.h"

static const fc_broad_phase_def methods[] = {
    {.type = FC_BROAD_AUTO},     {.type = FC_BROAD_BVH},
    {.type = FC_BROAD_GRID},     {.type = FC_BROAD_GRID, .cell_size = 1},
    {.type = FC_BROAD_ORTHTREE}, {.type = FC_BROAD_ORTHTREE, .leaf_size = 1},
    {.type = FC_BROAD_KMEANS},   {.type = FC_BROAD_KMEANS, .k = 100},
    {.type = FC_BROAD_DBSCAN},   {.type = FC_BROAD_DBSCAN, .eps = 1, .min_points = 4},
    {.type = FC_BROAD_BRUTE}};

enum { MOST = 600, MANY = 3000, CROWD = 50000, METHODS = sizeof methods / sizeof *methods };

static uint32_t allocations, failing_allocation; /* counted from 1 */

void *fc_hook_alloc(size_t bytes, size_t alignment) { /* NOLINT(misc-definitions-in-headers) */
    return ++allocations == failing_allocation ? NULL : memalign(alignment, bytes);
}

static fc_status find_pairs(fc_broad *broad, fc_scene *scene, uint32_t max_pairs,
                            fc_pair_list *pairs) {
    fc_broad_search search = {.scene = scene, .bounds = scene->bounds, .max_pairs = max_pairs};
    return fc_broad_find_pairs(broad, &search, pairs);
}

static void put_body(fc_scene *scene, uint32_t slot, fc_aabb box, uint32_t flags) {
    scene->bounds[slot] = box;
    scene->columns.flags[slot] = flags;
    if (!scene->columns.layer[slot]) scene->columns.layer[slot] = scene->columns.mask[slot] = 1;
    scene->common_bits &= scene->columns.layer[slot] & scene->columns.mask[slot];
    fc_scene_set_role(scene, slot, flags & FC_STATIC ? FC_ROLE_LOOSE : FC_ROLE_MOVING);
    fc_scene_touch(scene, slot);
}

static void set_filter(fc_scene *scene, uint32_t slot, uint32_t layer, uint32_t mask) {
    scene->columns.layer[slot] = layer;
    scene->columns.mask[slot] = mask;
    scene->common_bits &= layer & mask;
}

static uint32_t expected_count;
static uint8_t expected[MOST][MOST];

static void find_expected(const fc_scene *scene) {
    expected_count = 0;
    for (uint32_t a = 0; a < scene->end; a++) {
        for (uint32_t b = a + 1; b < scene->end; b++) {
            expected[a][b] = plainly_overlap(&scene->bounds[a], &scene->bounds[b]) &&
                             fc_takes_part(scene, a) && fc_takes_part(scene, b) &&
                             fc_may_pair(scene, a, b);
            expected_count += expected[a][b];
        }
    }
}

static void check_cells_cover(const fc_scene *scene, const fc_aabb_list *cells) {
    for (uint32_t i = 0; i < scene->active_count; i++) {
        const fc_aabb *box = &scene->bounds[scene->active[i]];
        uint32_t cell = 0;
        while (cell < cells->count && !plainly_overlap(box, &cells->items[cell])) cell++;
        assert(cell < cells->count);
    }
}

/* Each method in turn raises a pair's mark by one, which also shows up a pair given twice. */
static void check_frame(fc_broad broads[METHODS], fc_scene *scene, fc_pair_list *pairs) {
    find_expected(scene);
    for (uint32_t m = 0; m < METHODS; m++) {
        assert(find_pairs(&broads[m], scene, expected_count, pairs) == FC_OK);
        assert(pairs->count == expected_count);
        for (uint32_t i = 0; i < pairs->count; i++) {
            fc_pair pair = pairs->items[i];
            assert(pair.a < pair.b && expected[pair.a][pair.b]++ == m + 1);
        }
        fc_aabb_list cells = {0};
        assert(fc_broad_list_cells(&broads[m], scene, &cells));
        uint32_t type = methods[m].type;
        if (type == FC_BROAD_ORTHTREE || type == FC_BROAD_KMEANS) check_cells_cover(scene, &cells);
        fc_free(cells.items);
        if (expected_count > 0 && random_below(4) == 0) {
            uint32_t too_few = random_below(expected_count);
            assert(find_pairs(&broads[m], scene, too_few, pairs) == FC_TOO_MANY_PAIRS);
        }
    }
    fc_scene_tick(scene);
}

/* Movers drift, and about `events` bodies in a hundred come, go, jump or change their filter. */
static void change_scene(fc_scene *scene, layout kind, uint32_t count, uint32_t events) {
    for (uint32_t slot = 0; slot < count; slot++) {
        fc_aabb *box = &scene->bounds[slot];
        if (scene->role[slot] == FC_ROLE_MOVING && kind != LATTICE) {
            fc_vec move = random_vec(0.3f * fc_aabb_longest_side(box));
            *box = fc_aabb_make(fc_add(box->min, move), fc_add(box->max, move));
        }
        if (random_below(100) >= events) continue;
        static const uint32_t flags[] = {0, FC_STATIC, FC_STATIC, FC_STATIC | FC_FAST};
        uint32_t event = random_below(6);
        if (event < 4) put_body(scene, slot, layout_box(kind, slot, count), flags[event]);
        if (event == 4) fc_scene_set_role(scene, slot, FC_ROLE_EMPTY);
        if (event == 5 && kind % 2) set_filter(scene, slot, 1 + random_below(3), random_below(4));
    }
}

static void check_layout(layout kind, uint32_t count, uint32_t static_percent) {
    fc_scene scene = {0};
    fc_pair_list pairs = {0};
    fc_broad broads[METHODS] = {0};
    for (uint32_t m = 0; m < METHODS; m++) broads[m].def = methods[m];
    assert(fc_scene_reserve(&scene, MOST));
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t flags = random_below(100) < static_percent ? FC_STATIC : 0;
        put_body(&scene, slot, layout_box(kind, slot, count), flags);
    }
    static const uint32_t events[] = {0, 0, 2, 2, 0, 90, 0, 0, 10, 0};
    for (size_t frame = 0; frame < sizeof events / sizeof *events; frame++) {
        check_frame(broads, &scene, &pairs);
        if (frame == 0) assert(scene.role_count[FC_ROLE_LOOSE] == 0);
        change_scene(&scene, kind, count, events[frame]);
    }
    for (uint32_t m = 0; m < METHODS; m++) fc_broad_free(&broads[m]);
    fc_free(pairs.items);
    fc_scene_free(&scene);
}

static uint64_t mix(uint32_t a, uint32_t b) {
    uint64_t x = fc_pair_key(a, b) * 0x9e3779b97f4a7c15u;
    return (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
}

/* Enough bodies for columns to span the sweep's windows. The sets are compared by a sum. */
static void check_many(layout kind) {
    fc_scene scene = {0};
    fc_pair_list pairs = {0};
    fc_broad broad = {0};
    assert(fc_scene_reserve(&scene, MANY));
    for (uint32_t slot = 0; slot < MANY; slot++)
        put_body(&scene, slot, layout_box(kind, slot, MANY), 0);
    uint64_t sum = 0;
    for (uint32_t a = 0; a < MANY; a++)
        for (uint32_t b = a + 1; b < MANY; b++)
            if (plainly_overlap(&scene.bounds[a], &scene.bounds[b])) sum += mix(a, b);
    assert(find_pairs(&broad, &scene, FC_MAX_PAIRS, &pairs) == FC_OK);
    for (uint32_t i = 0; i < pairs.count; i++) sum -= mix(pairs.items[i].a, pairs.items[i].b);
    assert(sum == 0);
    fc_broad_free(&broad);
    fc_free(pairs.items);
    fc_scene_free(&scene);
}

/* A crowd on one spot is refused in little memory. As two kinds of bullet, it is no trouble. */
static void check_crowd(void) {
    fc_scene scene = {0};
    fc_pair_list pairs = {0};
    fc_broad broad = {0};
    assert(fc_scene_reserve(&scene, CROWD));
    for (uint32_t slot = 0; slot < CROWD; slot++)
        put_body(&scene, slot, layout_box(ONE_SPOT, slot, CROWD), 0);
    assert(find_pairs(&broad, &scene, 100000, &pairs) == FC_TOO_MANY_PAIRS);
    assert(pairs.capacity < 200000);

    for (uint32_t slot = 0; slot < CROWD; slot++) set_filter(&scene, slot, 2 << (slot % 2), 1);
    set_filter(&scene, 0, 1, 2);
    assert(find_pairs(&broad, &scene, 100000, &pairs) == FC_OK);
    assert(pairs.count == CROWD / 2 - 1);
    for (uint32_t i = 0; i < pairs.count; i++)
        assert(pairs.items[i].a == 0 && pairs.items[i].b % 2 == 0);
    fc_broad_free(&broad);
    fc_free(pairs.items);
    fc_scene_free(&scene);
}

/* A platform that moves every frame costs no rebuilds, and settles again once it stops. */
static void check_moving_platform(void) {
    fc_scene scene = {0};
    fc_pair_list pairs = {0};
    fc_broad broad = {0};
    assert(fc_scene_reserve(&scene, 20));
    for (uint32_t slot = 0; slot < 20; slot++)
        put_body(&scene, slot, layout_box(EVEN, slot, 20), FC_STATIC);
    for (int frame = 0; frame < 400; frame++) {
        if (frame < 300) put_body(&scene, 0, layout_box(EVEN, 0, 20), FC_STATIC);
        assert(find_pairs(&broad, &scene, 0, &pairs) == FC_OK);
        assert(frame >= 300 || scene.static_version == 1);
        fc_scene_tick(&scene);
    }
    assert(scene.role[0] == FC_ROLE_SETTLED && scene.static_version == 2);
    fc_broad_free(&broad);
    fc_free(pairs.items);
    fc_scene_free(&scene);
}

/* Each allocation fails in turn, and the next call works. A steady frame then allocates nothing. */
static void check_memory(fc_broad_phase_def def, layout kind) {
    fc_scene scene = {0};
    assert(fc_scene_reserve(&scene, MOST));
    for (uint32_t slot = 0; slot < MOST; slot++)
        put_body(&scene, slot, layout_box(kind, slot, MOST), 0);
    find_expected(&scene);
    fc_status status = FC_OUT_OF_MEMORY;
    for (uint32_t nth = 1; status != FC_OK; nth++) {
        fc_broad broad = {.def = def};
        fc_pair_list pairs = {0};
        failing_allocation = allocations + nth;
        status = find_pairs(&broad, &scene, expected_count, &pairs);
        assert(status == (allocations >= failing_allocation ? FC_OUT_OF_MEMORY : FC_OK));
        failing_allocation = 0;
        for (int frame = 0; frame < (status == FC_OK ? 60 : 1); frame++) {
            uint32_t before = allocations;
            assert(find_pairs(&broad, &scene, expected_count, &pairs) == FC_OK);
            assert(pairs.count == expected_count && (frame < 30 || allocations == before));
        }
        fc_broad_free(&broad);
        fc_free(pairs.items);
    }
    fc_scene_free(&scene);
}

int main(void) {
    static const uint32_t counts[] = {0, 1, 2, 30, 130, MOST};
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
            check_layout(kind, counts[c], 0);
            check_layout(kind, counts[c], 60);
        }
        check_many(kind);
    }
    for (uint32_t m = 0; m < METHODS; m++) {
        check_memory(methods[m], SPARSE_CLUSTERS);
        check_memory(methods[m], UNEQUAL);
    }
    check_crowd();
    check_moving_platform();
    return 0;
}
