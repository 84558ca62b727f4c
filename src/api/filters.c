/* What keeps bodies from meeting, beside layers and masks. */
#include "api/world.h"

/* A change to either body has the pair tested anew. A static one is left alone, since all that
 * sleeps on it would wake. */
static void touch_unless_static(fc_scene *scene, uint32_t slot) {
    if (scene->role[slot] == FC_ROLE_MOVING) fc_scene_touch(scene, slot);
}

fc_status FC_API(set_pair_enabled)(fc_world *world, uint32_t a, uint32_t b, uint32_t enabled) {
    FC_TRY(fc_world_enter(world));
    FC_TRY(fc_world_find_body(world, a));
    FC_TRY(fc_world_find_body(world, b));
    if (a == b || enabled > 1) return FC_INVALID_ARGUMENT;
    fc_disabled_pairs *pairs = &world->disabled_pairs;
    if (fc_pair_is_disabled(pairs, a, b) == !enabled) return FC_OK;
    if (enabled) {
        fc_enable_pair(pairs, a, b);
    } else if (!fc_disable_pair(pairs, a, b)) {
        return FC_OUT_OF_MEMORY;
    }
    fc_originals_drop_strays(&world->originals, &world->scene);
    touch_unless_static(&world->scene, a);
    touch_unless_static(&world->scene, b);
    return FC_OK;
}

fc_status FC_API(set_ignore_list)(fc_world *world, const uint32_t *slots, uint32_t count) {
    FC_TRY(fc_world_enter(world));
    if (count && !slots) return FC_INVALID_ARGUMENT;
    bool is_set = fc_ignore_list_set(&world->queries.ignored, slots, count, world->scene.capacity);
    return is_set ? FC_OK : FC_OUT_OF_MEMORY;
}
