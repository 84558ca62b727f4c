/* The broad phases against a plain double loop, in either dimension, while the scene changes. */
#pragma once

#include "broad/broad.h"
#include "layouts.h"

enum { MOST = 600, CROWD = 50000, METHODS = 3 };

static void put_body(fc_scene *scene, uint32_t slot, fc_box box, uint32_t flags) {
    scene->bounds[slot] = box;
    scene->columns.flags[slot] = flags;
    if (!scene->columns.layer[slot]) scene->columns.layer[slot] = scene->columns.mask[slot] = 1;
    scene->common_bits &= scene->columns.layer[slot] & scene->columns.mask[slot];
    fc_scene_set_role(scene, slot, flags & FC_STATIC ? FC_ROLE_LOOSE : FC_ROLE_MOVER);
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

/* Each method in turn raises a pair's mark by one, which also shows up a pair given twice. */
static void check_frame(fc_broad broads[METHODS], fc_scene *scene, fc_pair_list *pairs) {
    find_expected(scene);
    for (uint32_t m = 0; m < METHODS; m++) {
        assert(fc_broad_find_pairs(&broads[m], scene, expected_count, pairs) == FC_OK);
        assert(pairs->count == expected_count);
        for (uint32_t i = 0; i < pairs->count; i++) {
            fc_pair pair = pairs->items[i];
            assert(pair.a < pair.b && expected[pair.a][pair.b]++ == m + 1);
        }
        fc_box_list cells = {0};
        assert(fc_broad_list_cells(&broads[m], scene, &cells));
        fc_free(cells.items);
        if (expected_count > 0 && random_below(4) == 0) {
            uint32_t too_few = random_below(expected_count);
            assert(fc_broad_find_pairs(&broads[m], scene, too_few, pairs) == FC_TOO_MANY_PAIRS);
        }
    }
    fc_scene_tick(scene);
}

/* Movers drift, and about `events` bodies in a hundred come, go, jump or change their filter. */
static void change_scene(fc_scene *scene, layout kind, uint32_t count, uint32_t events) {
    for (uint32_t slot = 0; slot < count; slot++) {
        fc_box *box = &scene->bounds[slot];
        if (scene->role[slot] == FC_ROLE_MOVER && kind != LATTICE) {
            fc_vec move = random_vec(0.3f * fc_box_longest_side(box));
            *box = fc_box_make(fc_add(box->min, move), fc_add(box->max, move));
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
    fc_broad broads[METHODS] = {
        {.def.type = FC_BROAD_AUTO}, {.def.type = FC_BROAD_BVH}, {.def.type = FC_BROAD_BRUTE}};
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

/* A crowd on one spot is refused in little memory. As two kinds of bullet, it is no trouble. */
static void check_crowd(void) {
    fc_scene scene = {0};
    fc_pair_list pairs = {0};
    fc_broad broad = {0};
    assert(fc_scene_reserve(&scene, CROWD));
    for (uint32_t slot = 0; slot < CROWD; slot++)
        put_body(&scene, slot, layout_box(ONE_SPOT, slot, CROWD), 0);
    assert(fc_broad_find_pairs(&broad, &scene, 100000, &pairs) == FC_TOO_MANY_PAIRS);
    assert(pairs.capacity < 200000);

    for (uint32_t slot = 0; slot < CROWD; slot++) set_filter(&scene, slot, 2 << (slot % 2), 1);
    set_filter(&scene, 0, 1, 2);
    assert(fc_broad_find_pairs(&broad, &scene, 100000, &pairs) == FC_OK);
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
        assert(fc_broad_find_pairs(&broad, &scene, 0, &pairs) == FC_OK);
        assert(frame >= 300 || scene.static_version == 1);
        fc_scene_tick(&scene);
    }
    assert(scene.role[0] == FC_ROLE_SETTLED && scene.static_version == 2);
    fc_broad_free(&broad);
    fc_free(pairs.items);
    fc_scene_free(&scene);
}

int main(void) {
    static const uint32_t counts[] = {0, 1, 2, 30, 130, MOST};
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
            check_layout(kind, counts[c], 0);
            check_layout(kind, counts[c], 60);
        }
    }
    check_crowd();
    check_moving_platform();
    return 0;
}
