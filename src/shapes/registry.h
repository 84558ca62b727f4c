/* A world's shapes by id. Ids only rise, and skip those whose place in the table is taken: a
 * look-up is one probe, and the table's size follows the live shapes alone. */
#pragma once

#include "shapes/shape.h"

/* State: the shapes, and `last_id` and `size`, which decide the next id. */
typedef struct fc_registry {
    fc_shape **table;
    uint32_t size; /* 0 or a power of two */
    uint32_t count;
    uint32_t last_id;
} fc_registry;

/* Null for an unknown id. */
FC_INLINE fc_shape *fc_registry_find(const fc_registry *registry, uint32_t id) {
    fc_shape *shape = registry->size ? registry->table[id & (registry->size - 1)] : NULL;
    return shape && shape->id == id ? shape : NULL;
}

/* Takes the shape over and stores its new id in *id. On failure it destroys the shape. */
fc_status fc_registry_add(fc_registry *registry, fc_shape *shape, uint32_t *id);

/* Destroys one shape, or all of them and the table. */
void fc_registry_remove(fc_registry *registry, fc_shape *shape);
void fc_registry_free(fc_registry *registry);
