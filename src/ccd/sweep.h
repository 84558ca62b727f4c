/* Sweeps bodies along straight lines through one frame, and finds each pair's time of impact. */
#pragma once

#include "base/sort.h"
#include "narrow/manifold.h"
#include "query/cast.h"
#include "query/index.h"

typedef struct fc_swept_body {
    uint32_t slot;
    dvec from; /* where the sweep starts, from the body's position */
    dvec travel;
    bool can_stop;   /* a solid hit ends its move */
    bool in_contact; /* it may have sunk a little into something, which must not stop it */

    /* Set by the sweep. */
    float radius;    /* the inner one */
    float stop_time; /* that of the hit that ends its move; else 1 */
    float share;     /* of the travel that leaves it just short of that hit */
} fc_swept_body;

/* Where a body that is not swept ends the frame, from its position. False leaves it out. */
typedef bool fc_end_of(const void *context, uint32_t slot, dvec *shift);

typedef struct fc_impact {
    fc_manifold manifold; /* at the time of impact, with depth 0 */
    float time;           /* as a fraction of the frame */
} fc_impact;

/* Scratch. All zeros at first. */
typedef struct fc_sweeps {
    FC_LIST(fc_swept_body) bodies;
    fc_index_list body_index; /* by slot: an index of `bodies`, valid if that one has the slot */
    fc_aabb_list aabbs;       /* of each one's whole sweep */
    fc_bvh tree;              /* of those */
    fc_bvh_scratch tree_scratch;
    FC_LIST(fc_impact) hits;
    fc_sort_list order, spare; /* the values are indices of the hits that count, sorted by pair */
} fc_sweeps;

/* Null if the body is not swept. At least one must be. */
FC_INLINE fc_swept_body *fc_swept_body_of(const fc_sweeps *sweeps, uint32_t slot) {
    uint32_t index = sweeps->body_index.items[slot];
    bool is_swept = index < sweeps->bodies.count && sweeps->bodies.items[index].slot == slot;
    return is_swept ? sweeps->bodies.items + index : NULL;
}

/* False when memory ran out. */
bool fc_sweeps_add(fc_sweeps *sweeps, const fc_scene *scene, fc_swept_body body);

/* Fills `hits` and `order` with each pair's first touch. A pair that touches at the start has none,
 * unless one of its bodies would have to be stopped. `end_of` may be null if the other bodies stay
 * where they are. */
fc_status fc_sweeps_run(fc_sweeps *sweeps, fc_index *index, fc_scene *scene, uint32_t max_pairs,
                        fc_end_of *end_of, const void *context);

void fc_sweeps_free(fc_sweeps *sweeps);
