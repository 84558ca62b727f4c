#include "bodies/static_tree.h"

#include "bodies/originals.h"

enum {
    /* A rebuild costs about this many visits to a loose body for each body in the tree. */
    REBUILD_COST = 2,
    /* Rebuilding is futile unless at least one loose static in this many has come to rest. */
    RESTING_SHARE = 8,
    STALE_NODES_IGNORED = 16
};

/* A static body that changed since the clock last ticked is likely to change again, as a moving
 * platform does. Before the first build all are new, and all are trusted. */
static bool is_resting(const fc_scene *scene, uint32_t slot) {
    return scene->role[slot] == FC_ROLE_LOOSE && !(scene->columns.flags[slot] & FC_FAST) &&
           ((scene->stamp[slot] & ~FC_PROVISIONAL) < scene->clock || scene->static_version == 0);
}

/* Settling shuffles the active list. In slot order, the bodies are read in the order they lie. */
static void sort_active(fc_scene *scene) {
    for (uint32_t slot = 0, place = 0; slot < scene->end; slot++) {
        if (scene->role[slot] < FC_ROLE_LOOSE) continue;
        scene->active[place] = slot;
        scene->active_index[slot] = place++;
    }
}

static void rebuild(fc_scene *scene) {
    uint32_t statics = scene->role_count[FC_ROLE_SETTLED] + scene->role_count[FC_ROLE_LOOSE];
    uint32_t *slots = fc_alloc(statics, sizeof *slots), count = 0;
    if (!slots) return;
    for (uint32_t slot = 0; slot < scene->end; slot++)
        if (scene->role[slot] == FC_ROLE_SETTLED || is_resting(scene, slot)) slots[count++] = slot;
    if (fc_bvh_build_once(&scene->static_tree, scene->bounds, slots, count)) {
        while (count > 0) fc_scene_set_role(scene, slots[--count], FC_ROLE_SETTLED);
        sort_active(scene);
        scene->static_version++;
    }
    fc_free(slots);
}

static bool enough_are_resting(const fc_scene *scene) {
    uint32_t resting = 0;
    for (uint32_t i = 0; i < scene->active_count; i++)
        resting += is_resting(scene, scene->active[i]);
    return resting > 0 && resting >= scene->role_count[FC_ROLE_LOOSE] / RESTING_SHARE;
}

void fc_scene_settle(fc_scene *scene, uint32_t work) {
    uint32_t settled = scene->role_count[FC_ROLE_SETTLED];
    scene->static_debt += fc_minu(work, UINT32_MAX - scene->static_debt);
    /* A tree has about half as many nodes as leaves, so by now half of its leaves are stale. */
    bool stale = scene->static_tree.nodes.count > settled + STALE_NODES_IGNORED;
    uint32_t price = scene->static_version ? REBUILD_COST * settled + scene->active_count / 4 : 0;
    if (!stale && scene->static_debt <= price) return;

    scene->static_debt = 0;
    if (stale || enough_are_resting(scene)) rebuild(scene);
    /* So that bodies come to rest even in a world that is only queried. */
    fc_scene_tick(scene);
}
