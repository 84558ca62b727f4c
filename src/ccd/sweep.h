/* Fast bodies: what each runs into on its straight way through one frame. */
#pragma once

#include "query/search.h"

typedef struct fc_sweeper {
    uint32_t slot;
    dvec from; /* where the way starts, from the body's position */
    dvec travel;
    bool can_stop;   /* a solid hit ends its way */
    bool in_contact; /* it may have sunk a little into something, which must not stop it */

    /* Set by the sweep. */
    float radius;
    float stop_time; /* that of the hit that ends its way; else 1 */
    float share;     /* of the travel that leaves it just short of that hit */
} fc_sweeper;

/* Where a body that is not swept ends the frame, from its position. False leaves it out. */
typedef bool fc_end_of(const void *context, uint32_t slot, dvec *shift);

typedef struct fc_sweep_hit {
    fc_manifold manifold; /* of the moment of the hit, with depth 0 */
    float time;
} fc_sweep_hit;

/* All zeros at first. */
typedef struct fc_sweeps {
    FC_LIST(fc_sweeper) sweepers;
    fc_index_list place; /* by slot: an index of `sweepers`, which counts if that one agrees */
    fc_aabb_list boxes;
    fc_bvh tree;
    FC_LIST(fc_sweep_hit) hits;
    fc_sort_list order; /* the hits that count, keyed like the frame's own order */
} fc_sweeps;

/* Null if the body is not swept. */
FC_INLINE fc_sweeper *fc_sweeper_of(const fc_sweeps *sweeps, uint32_t slot) {
    uint32_t place = sweeps->place.items[slot];
    bool agrees = place < sweeps->sweepers.count && sweeps->sweepers.items[place].slot == slot;
    return agrees ? sweeps->sweepers.items + place : NULL;
}

/* False when memory ran out. */
bool fc_sweeps_add(fc_sweeps *sweeps, const fc_scene *scene, fc_sweeper sweeper);

/* Finds each pair's first touch. A pair that touches at the start has none, unless one of its
 * bodies would have to be stopped. `end_of` may be null if the other bodies stay where they are. */
fc_status fc_sweeps_run(fc_sweeps *sweeps, fc_queries *queries, fc_scene *scene, uint32_t max_pairs,
                        fc_end_of *end_of, const void *context);

void fc_sweeps_free(fc_sweeps *sweeps);
