/* The hits that sweeps find in one frame. They join the pipeline's manifolds only to be reported.
 */
#pragma once

#include "base/dvec.h"
#include "collide/report.h"
#include "shapes/body.h"

typedef struct fc_impact {
    fc_manifold manifold; /* at the time of impact, with depth 0 */
    float time;           /* as a fraction of the frame; negative once it is withdrawn */
    float impulse;        /* along the normal */
    bool is_core;
} fc_impact;

/* Scratch. All zeros at first. */
typedef struct fc_impacts {
    FC_LIST(fc_impact) list;
    fc_sort_list order, spare; /* the values are indices of `list` */
    fc_report_list merged;
} fc_impacts;

/* Two bodies as they touch. Positions are from `origin`. */
typedef struct fc_meeting {
    uint32_t slot, other_slot, part, other_part;
    fc_body body, other;
    dvec origin;
    fc_vec point, normal; /* from the body to the other */
    bool is_solid;        /* a sensor's hit has no geometry */
    bool is_core;         /* they are sunk so far that the first one's core is hit */
} fc_meeting;

fc_status fc_impacts_add(fc_impacts *hits, const fc_meeting *meeting, float time, float impulse,
                         uint32_t max_pairs);

/* Appends the hits of one thread. False if that passes `max_pairs`, or memory ran out. */
bool fc_impacts_take(fc_impacts *hits, const fc_impacts *more, uint32_t max_pairs);

/* Fills `order` with the hits from `first` on, by time and then by pair. False when memory ran out.
 */
bool fc_impacts_sort_by_time(fc_impacts *hits, uint32_t first, uint32_t slot_end);

/* When in the frame the manifolds were found that the hits are merged with. */
typedef enum fc_manifold_time {
    FC_FOUND_AT_END,  /* a hit comes first, so it replaces its pair's manifolds */
    FC_FOUND_AT_START /* it replaces them only if they are all of a gap, and takes their impulse */
} fc_manifold_time;

/* Fills `merged` from `found` and each pair's first hit, which gets the impulse of them all. */
fc_status fc_impacts_merge(fc_impacts *hits, const fc_report_list *found, fc_manifold_time when,
                           uint32_t slot_end, uint32_t max_pairs);

void fc_impacts_free(fc_impacts *hits);
