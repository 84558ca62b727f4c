#include "shapes/registry.h"

#define FIRST_SIZE 16u

static fc_status make_room(fc_registry *registry) {
    if (registry->last_id >= UINT32_MAX - 2 * registry->size) return FC_LIMIT_EXCEEDED;
    if (2 * registry->count < registry->size) return FC_OK;
    uint32_t size = fc_maxu(FIRST_SIZE, 2 * registry->size);
    fc_shape **table = (fc_shape **)fc_alloc_zeroed(size, sizeof(fc_shape *));
    if (!table) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < registry->size; i++) {
        fc_shape *shape = registry->table[i];
        if (shape) table[shape->id & (size - 1)] = shape;
    }
    fc_free((void *)registry->table);
    registry->table = table;
    registry->size = size;
    return FC_OK;
}

fc_status fc_registry_add(fc_registry *registry, fc_shape *shape, uint32_t *id) {
    fc_status status = make_room(registry);
    if (status != FC_OK) {
        fc_shape_destroy(shape);
        return status;
    }
    uint32_t mask = registry->size - 1;
    shape->id = registry->last_id + 1;
    while (registry->table[shape->id & mask]) shape->id++; /* half of the table is free */
    registry->table[shape->id & mask] = shape;
    registry->count++;
    *id = registry->last_id = shape->id;
    return FC_OK;
}

void fc_registry_remove(fc_registry *registry, fc_shape *shape) {
    registry->table[shape->id & (registry->size - 1)] = NULL;
    registry->count--;
    fc_shape_destroy(shape);
}

void fc_registry_free(fc_registry *registry) {
    for (uint32_t i = 0; i < registry->size; i++) fc_shape_destroy(registry->table[i]);
    fc_free((void *)registry->table);
}
