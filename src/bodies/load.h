/* Brings a scene up to date with the caller's columns, at a cost that follows what changed. */
#pragma once

#include "bodies/scene.h"
#include "shapes/registry.h"

/* Copies rows 0 .. count - 1 to the slots from `first` on, and derives the bodies that differ. */
void fc_load_rows(fc_scene *scene, const fc_registry *shapes, uint32_t first, uint32_t count,
                  const fc_bodies *rows);

/* The same into empty slots, which it fills. A null column gives its default. */
void fc_load_new_rows(fc_scene *scene, const fc_registry *shapes, uint32_t first, uint32_t count,
                      const fc_bodies *rows);

/* Derives one body anew from the scene's own columns, filling its slot if that was empty. */
void fc_load_body(fc_scene *scene, const fc_registry *shapes, uint32_t slot);

/* The same for the bodies of a shape whose bounds have changed. */
void fc_load_users(fc_scene *scene, const fc_registry *shapes, uint32_t shape);

/* The scene's own columns, from slot `first` on. */
fc_bodies fc_rows_at(const fc_scene *scene, uint32_t first);

/* The column that makes a body FC_ROLE_INVALID. */
fc_column fc_fault_of(const fc_scene *scene, uint32_t slot, const fc_registry *shapes);
