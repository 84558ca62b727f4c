/* Creating the shapes that consist of parts, and editing tiles and heights. */
#include "api/world.h"
#include "bodies/load.h"
#include "shapes/fingerprint.h"
#include "shapes/level/edits.h"
#include "shapes/level/one_way.h"
#include "shapes/level/polygon.h"
#include "shapes/level/scaled.h"

static fc_status enter_with(fc_world *world, const void *def, const uint32_t *shape) {
    FC_TRY(fc_world_enter(world));
    return def && shape ? FC_OK : FC_INVALID_ARGUMENT;
}

fc_status FC_API(create_compound)(fc_world *world, const fc_child_def *children, uint32_t count,
                                  uint32_t *shape) {
    FC_TRY(enter_with(world, children, shape));
    fc_shape *made = NULL;
    FC_TRY(fc_compound_create(&made, &world->shapes, children, count, &world->error.element));
    made->fingerprint = fc_compound_fingerprint(&world->shapes, children, count);
    FC_TRY(fc_world_add_shape(world, made, shape));
    fc_compound_count_uses(made, &world->shapes, 1);
    return FC_OK;
}

static fc_status add_facets(fc_world *world, const fc_facet_source *source, uint32_t *shape) {
    fc_shape *made = NULL;
    FC_TRY(fc_facets_create(&made, source, &world->error.element));
    made->fingerprint = fc_facets_fingerprint(source);
    return fc_world_add_shape(world, made, shape);
}

fc_status FC_API(create_mesh)(fc_world *world, const fc_mesh_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
    if (FC_DIM != 3) return FC_INVALID_ARGUMENT;
    uint32_t stride = def->stride ? def->stride : 3;
    if (stride < 3 || (!def->indices && def->triangle_count > def->vertex_count / 3)) {
        return FC_INVALID_ARGUMENT;
    }
    fc_facet_source source = {
        def->positions, def->vertex_count, stride, def->indices, def->triangle_count, NULL, false};
    return add_facets(world, &source, shape);
}

fc_status FC_API(create_chain)(fc_world *world, const fc_chain_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
    if (FC_DIM != 2 || def->point_count < 2) return FC_INVALID_ARGUMENT;
    fc_facet_source source = {
        def->points, def->point_count, 2, NULL, def->point_count - !def->loop, NULL, false};
    return add_facets(world, &source, shape);
}

fc_status FC_API(create_heightfield)(fc_world *world, const fc_heightfield_def *def,
                                     uint32_t *shape) {
    return FC_API(create_heightfield_with_holes)(world, def, NULL, shape);
}

fc_status FC_API(create_heightfield_with_holes)(fc_world *world, const fc_heightfield_def *def,
                                                const uint8_t *holes, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 3
    fc_shape *made = NULL;
    FC_TRY(fc_heightfield_create(&made, def, holes, &world->error.element));
    made->fingerprint = fc_grid_fingerprint(made, NULL, NULL, 0);
    return fc_world_add_shape(world, made, shape);
#else
    (void)holes;
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(create_tilemap)(fc_world *world, const fc_tilemap_def *def, uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 2
    fc_shape *made = NULL;
    FC_TRY(fc_tilemap_create(&made, def));
    made->fingerprint = fc_grid_fingerprint(made, NULL, NULL, 0);
    return fc_world_add_shape(world, made, shape);
#else
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(create_shaped_tilemap)(fc_world *world, const fc_shaped_tilemap_def *def,
                                        uint32_t *shape) {
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 2
    fc_shape *made = NULL;
    FC_TRY(fc_shaped_tilemap_create(&made, &world->shapes, def, &world->error.element));
    made->fingerprint = fc_grid_fingerprint(made, &world->shapes, def->shapes, def->shape_count);
    return fc_world_add_shape(world, made, shape);
#else
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(create_polygon)(fc_world *world, const fc_polygon_def *def,
                                 fc_polygon_fault *fault, uint32_t *shape) {
    fc_polygon_fault unread;
    if (!fault) fault = &unread;
    *fault = (fc_polygon_fault){{FC_NONE, FC_NONE}, {0, 0}};
    FC_TRY(enter_with(world, def, shape));
#if FC_DIM == 2
    fc_shape *made = NULL;
    FC_TRY(fc_polygon_create(&made, def, fault, &world->error.element));
    made->fingerprint = fc_polygon_fingerprint(def);
    return fc_world_add_shape(world, made, shape);
#else
    return FC_INVALID_ARGUMENT;
#endif
}

fc_status FC_API(create_scaled)(fc_world *world, uint32_t source, const float *scale,
                                uint32_t *shape) {
    FC_TRY(enter_with(world, scale, shape));
    const fc_shape *found = fc_registry_find(&world->shapes, source);
    if (!found) return FC_UNKNOWN_SHAPE;
    fc_shape *made = NULL;
    FC_TRY(fc_scaled_create(&made, found, fc_vec_load(scale), &world->error.element));
    made->fingerprint = made->type == FC_GRID ? fc_grid_fingerprint(made, NULL, NULL, 0)
                                              : fc_scaled_fingerprint(found, scale);
    return fc_world_add_shape(world, made, shape);
}

fc_status FC_API(set_one_way)(fc_world *world, uint32_t shape, const float *direction) {
    FC_TRY(fc_world_enter(world));
    fc_shape *found = fc_registry_find(&world->shapes, shape);
    if (!found) return FC_UNKNOWN_SHAPE;
    if (!direction) return FC_INVALID_ARGUMENT;
    dvec side = dvec_from(fc_vec_load(direction));
    if (!isfinite(dvec_length2(side)) || !dvec_normalize(&side)) return FC_INVALID_ARGUMENT;
    world->error.body = fc_scene_first_user(&world->scene, shape);
    if (world->error.body != FC_NONE || found->compound_uses) return FC_SHAPE_IN_USE;
    fc_shape_set_one_way(found, dvec_round(side));
    found->fingerprint = fc_one_way_fingerprint(found, direction);
    world->pipeline.one_way.is_needed = true;
    return FC_OK;
}

/* Enters, and finds the grid that an edit is for. */
static fc_status enter_grid(fc_world *world, fc_shape **grid, uint32_t id, fc_shape_type type,
                            uint32_t index) {
    FC_TRY(fc_world_enter(world));
    *grid = fc_registry_find(&world->shapes, id);
    if (!*grid) return FC_UNKNOWN_SHAPE;
    if ((*grid)->type != type) return FC_INVALID_ARGUMENT;
    if (index < (*grid)->parts->rows * (*grid)->parts->columns) return FC_OK;
    world->error.element = fc_minu(index, FC_NONE - 1);
    return FC_INVALID_ARGUMENT;
}

static fc_status edit_grid(fc_world *world, fc_shape *grid, uint32_t index, uint32_t value) {
    if (!fc_grid_reserve_edits(grid->parts, 1)) return FC_OUT_OF_MEMORY;
    fc_originals_drop_strays(&world->originals, &world->scene);
    if (fc_grid_edit(grid, index, value)) {
        fc_load_users(&world->scene, &world->shapes, grid->id);
        fc_load_users(&world->preview.scene, &world->shapes, grid->id);
    }
    fc_scene_touch_users(&world->scene, grid->id);
    return FC_OK;
}

fc_status FC_API(set_tile)(fc_world *world, uint32_t shape, uint32_t index, uint32_t value) {
    fc_shape *map = NULL;
    FC_TRY(enter_grid(world, &map, shape, FC_TILEMAP, index));
#if FC_DIM == 2
    uint32_t kind = fc_kind_of_tile_value(map->parts, value);
    if (kind == FC_NONE) {
        world->error.element = 0;
        return FC_INVALID_ARGUMENT;
    }
    if (kind != fc_get_tile(map->parts, index)) return edit_grid(world, map, index, kind);
#else
    (void)value;
#endif
    return FC_OK;
}

fc_status FC_API(set_height)(fc_world *world, uint32_t shape, uint32_t index, float height) {
    fc_shape *field = NULL;
    FC_TRY(enter_grid(world, &field, shape, FC_HEIGHTFIELD, index));
    if (!fc_is_coordinate(height)) return FC_INVALID_ARGUMENT;
    if (height == field->parts->heights[index]) return FC_OK;
    return edit_grid(world, field, index, fc_bits_of_float(height));
}
