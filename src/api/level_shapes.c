/* Creating the shapes that consist of parts, and changing tiles. */
#include "api/world.h"
#include "shapes/level/build_parts.h"

static fc_status enter_with(fc_world *world, const void *def, const uint32_t *shape) {
    FC_TRY(fc_world_enter(world));
    return def && shape ? FC_OK : FC_INVALID_ARGUMENT;
}

fc_status FC_API(create_compound)(fc_world *world, const fc_child_def *children, uint32_t count,
                                  uint32_t *shape) {
    FC_TRY(enter_with(world, children, shape));
    fc_shape *made = NULL;
    FC_TRY(fc_compound_create(&made, &world->shapes, children, count, &world->error.element));
    FC_TRY(fc_world_add_shape(world, made, shape));
    fc_compound_count_uses(made, &world->shapes, 1);
    return FC_OK;
}

static fc_status add_facets(fc_world *world, const fc_facet_source *source, uint32_t *shape) {
    fc_shape *made = NULL;
    FC_TRY(fc_facets_create(&made, source, &world->error.element));
    return fc_world_add_shape(world, made, shape);
}

fc_status FC_API(create_mesh)(fc_world *world, const fc_mesh_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
    if (FC_DIM != 3) return FC_INVALID_ARGUMENT;
    uint32_t stride = def->stride ? def->stride : 3;
    if (stride < 3 || (!def->indices && def->triangle_count > def->vertex_count / 3)) {
        return FC_INVALID_ARGUMENT;
    }
    fc_facet_source source = {def->positions, def->vertex_count, stride, def->indices,
                              def->triangle_count};
    return add_facets(world, &source, shape);
}

fc_status FC_API(create_chain)(fc_world *world, const fc_chain_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
    if (FC_DIM != 2 || def->point_count < 2) return FC_INVALID_ARGUMENT;
    fc_facet_source source = {def->points, def->point_count, 2, NULL,
                              def->point_count - !def->loop};
    return add_facets(world, &source, shape);
}

fc_status FC_API(create_heightfield)(fc_world *world, const fc_heightfield_def *def,
                                     uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 3
    fc_shape *made = NULL;
    FC_TRY(fc_heightfield_create(&made, def, &world->error.element));
    return fc_world_add_shape(world, made, shape);
#else
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(create_tilemap)(fc_world *world, const fc_tilemap_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 2
    fc_shape *made = NULL;
    FC_TRY(fc_tilemap_create(&made, def));
    return fc_world_add_shape(world, made, shape);
#else
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(set_tile)(fc_world *world, uint32_t shape, uint32_t index, uint32_t solid) {
    FC_TRY(fc_world_enter(world));
    const fc_shape *map = fc_registry_find(&world->shapes, shape);
    if (!map) return FC_UNKNOWN_SHAPE;
    if (FC_DIM != 2 || map->type != FC_TILEMAP) return FC_INVALID_ARGUMENT;
    if (index >= map->parts->rows * map->parts->columns) {
        world->error.element = fc_minu(index, FC_NONE - 1);
        return FC_INVALID_ARGUMENT;
    }
    if (!map->parts->tiles[index] == !solid) return FC_OK;
    map->parts->tiles[index] = solid != 0;
    fc_scene_touch_users(&world->scene, shape);
    return FC_OK;
}
