#include "broad/statics.h"

static bool can_settle(const fc_scene *scene, uint32_t slot) {
    return scene->role[slot] == FC_ROLE_SETTLED ||
           (scene->role[slot] == FC_ROLE_LOOSE && !(scene->columns.flags[slot] & FC_FAST));
}

static void rebuild(fc_scene *scene) {
    uint32_t statics = scene->role_count[FC_ROLE_SETTLED] + scene->role_count[FC_ROLE_LOOSE];
    uint32_t *slots = fc_alloc(statics + 1, sizeof *slots), count = 0;
    if (!slots) return;
    for (uint32_t slot = 0; slot < scene->end; slot++)
        if (can_settle(scene, slot)) slots[count++] = slot;
    fc_bvh_scratch scratch = {0};
    if (fc_bvh_build(&scene->static_tree, scene->bounds, slots, count, &scratch)) {
        for (uint32_t i = 0; i < count; i++) fc_scene_set_role(scene, slots[i], FC_ROLE_SETTLED);
        scene->static_version++;
        scene->static_debt = 0;
    }
    fc_bvh_scratch_free(&scratch);
    fc_free(slots);
}

void fc_scene_settle(fc_scene *scene, uint32_t work) {
    scene->static_debt += work;
    if (scene->static_debt > 4 * scene->role_count[FC_ROLE_SETTLED]) rebuild(scene);
}
