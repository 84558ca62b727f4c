/* The sleeping set: all that a world knows of sleep. islands.c decides who sleeps, and parking.c
 * keeps the sleepers out of a step's work. */
#pragma once

#include "base/bvh.h"
#include "collide/report.h"
#include "dynamics/contact/constraint.h"

/* Sleepers that a step leaves out of its broad phase, its sort and its solver. */
typedef struct fc_parked {
    uint32_t body_count;        /* 0 while nothing is parked, and then all below is void */
    FC_LIST(uint8_t) is_parked; /* by slot */
    fc_index_list watched; /* their slots, and then those of the other bodies that they touch */
    fc_bvh tree;           /* of the bodies */
    bool has_tree;

    /* Taken out of the solver's `previous`, and sorted like it. As many manifolds, which are
     * theirs, lie at the front of the pair cache. */
    fc_contact_list contacts;
    fc_report_list reported; /* those of them that the game is told of */

    uint32_t debt; /* the sleepers that were not parked, summed over the steps */
} fc_parked;

/* All zeros until the first step. */
typedef struct fc_sleeping_set {
    uint32_t capacity;

    /* Setting. */
    bool disabled;

    /* State. */
    float *rest_time; /* by slot: for how many seconds the body has hardly moved */
    fc_twist *drift;  /* by slot: its recent moves, summed and fading; zero while `rest_time` is */
    uint32_t
        *island;   /* by slot: 0 while awake; else 1 + the lowest slot that it fell asleep with */
    bool wake_all; /* in the next step */

    /* Cache. Parking changes no result, but the parked contacts are state. */
    uint32_t slot_end; /* no slot from here on holds a body, or did at the last step */
    uint32_t awake_count, sleeping_count; /* as the last step left them */
    fc_parked parked;

    /* Scratch. */
    fc_index_list waking;  /* by island: not 0 if it wakes in this step */
    fc_index_list parents; /* by solver body, for finding islands */
} fc_sleeping_set;

/* Whether a body is awake in this step. The waking islands must have been found. */
FC_INLINE bool fc_is_awake(const fc_sleeping_set *set, uint32_t slot) {
    uint32_t island = set->island[slot];
    return !island || set->wake_all || set->waking.items[island];
}

void fc_sleeping_set_enable(fc_sleeping_set *set, bool enabled);

/* Makes room for a step of a scene with this capacity and end. False when memory ran out. */
bool fc_sleeping_set_reserve(fc_sleeping_set *set, uint32_t capacity, uint32_t slot_end);

void fc_sleeping_set_free(fc_sleeping_set *set);
