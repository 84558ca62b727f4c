/* Creating and destroying a world's shapes. */
#include "api/world.h"
#include "bodies/load.h"
#include "shapes/fingerprint.h"

/* A body may have been given the new shape's id before there was such a shape. */
static void retry_invalid_bodies(fc_scene *scene, const fc_registry *shapes) {
    for (uint32_t slot = 0; slot < scene->end && scene->role_count[FC_ROLE_INVALID]; slot++) {
        if (scene->role[slot] == FC_ROLE_INVALID) fc_load_body(scene, shapes, slot);
    }
}

fc_status fc_world_add_shape(fc_world *world, fc_shape *shape, uint32_t *id) {
    FC_TRY(fc_registry_add(&world->shapes, shape, id));
    retry_invalid_bodies(&world->scene, &world->shapes);
    retry_invalid_bodies(&world->preview.scene, &world->shapes);
    return FC_OK;
}

fc_status FC_API(create_shape)(fc_world *world, const fc_shape_def *def, uint32_t *shape) {
    FC_TRY(fc_world_enter(world));
    if (!def || !shape) return FC_INVALID_ARGUMENT;
    fc_shape *made = NULL;
    FC_TRY(fc_shape_create(&made, def, &world->error.element));
    made->fingerprint = fc_convex_fingerprint(def);
    return fc_world_add_shape(world, made, shape);
}

fc_status FC_API(destroy_shape)(fc_world *world, uint32_t shape) {
    FC_TRY(fc_world_enter(world));
    fc_shape *found = fc_registry_find(&world->shapes, shape);
    if (!found) return FC_UNKNOWN_SHAPE;
    world->error.body = fc_scene_first_user(&world->scene, shape);
    if (world->error.body != FC_NONE || found->compound_uses) return FC_SHAPE_IN_USE;
    if (fc_scene_first_user(&world->preview.scene, shape) != FC_NONE)
        fc_preview_close(&world->preview);
    fc_originals_drop_strays(&world->originals, &world->scene);
    fc_compound_count_uses(found, &world->shapes, -1);
    fc_registry_remove(&world->shapes, found);
    return FC_OK;
}
