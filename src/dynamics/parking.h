/* Parking takes sleepers out of a step's broad phase, sort and solver. Their contacts wait in the
 * sleeping set, and join the others only to be reported. It changes no result. */
#pragma once

#include "collide/pipeline.h"
#include "dynamics/bodies.h"

/* Tells the pipeline what is parked. */
void fc_parked_freeze(const fc_parked *parked, fc_pipeline_input *input);

/* Before a step's broad phase, if the pair cache is as the last step left it: whether what is
 * parked can stay so. `input` is that of the step. */
bool fc_parked_review(fc_sleeping_set *set, const fc_pair_cache *cache,
                      const fc_pipeline_input *input, const uint8_t *dirty);

/* Whether a parked body is among those that were gathered. */
bool fc_parked_has_woken(const fc_parked *parked, const fc_solver_bodies *bodies);

/* Hands the parked contacts back to `previous`. False, with nothing changed, if memory ran out. */
bool fc_unpark(fc_parked *parked, fc_contact_list *previous);

/* Merges the parked contacts into a step's report. False when memory ran out. */
bool fc_parked_report(const fc_parked *parked, fc_report_list *list, float dt);

/* At the end of a step: parks the sleepers if that is due, and there is memory for it. It takes
 * their contacts out of `previous`, and moves their manifolds to the front of the pair cache. */
void fc_park(fc_sleeping_set *set, fc_contact_list *previous, fc_manifold_list *manifolds,
             const fc_solver_bodies *bodies, const fc_events *events);

/* For a world that is restored: parks at once the sleepers that are not left out, which is by slot.
 * It parks none unless `previous` and the manifolds agree on their contacts. */
void fc_park_again(fc_sleeping_set *set, fc_contact_list *previous, fc_manifold_list *manifolds,
                   const uint32_t *is_left_out, const fc_events *events);
