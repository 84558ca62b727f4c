/* Islands of bodies that hold each other fall asleep together, and wake together. */
#pragma once

#include "dynamics/constraint_graph.h"

/* Before the bodies are gathered: fills set->waking. `previous` is the last step's contacts. */
void fc_find_waking_islands(fc_sleeping_set *set, const fc_constraint_graph *graph,
                            const fc_contact_list *previous, const fc_scene *scene,
                            const fc_motion_store *motion);

/* Once solved: sets the rest time and the island of each body that was gathered. */
void fc_put_islands_to_sleep(fc_sleeping_set *set, const fc_constraint_graph *graph,
                             const fc_solver_bodies *bodies, const fc_step_params *step,
                             const fc_scene *scene, const fc_motion_store *motion);

/* Once the bodies are stored: counts the set anew, without those that are no longer dynamic. */
void fc_count_sleepers(fc_sleeping_set *set, uint32_t awake_count, const fc_scene *scene,
                       const fc_motion_store *motion);
