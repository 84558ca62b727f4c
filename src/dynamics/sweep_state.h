/* What the passes of continuous collision in a step share. */
#pragma once

#include "ccd/ccd.h"
#include "ccd/time_of_impact.h"
#include "dynamics/contact/contacts.h"
#include "dynamics/paths.h"
#include "narrow/level/concave.h"
#include "narrow/level/judge.h"

/* Where an FC_FAST body meets a dynamic one. */
typedef struct fc_stop {
    float time;   /* above 1 if it does not */
    uint32_t hit; /* its index among the hits */
    dvec way;     /* how far it goes from there, along with the other */
    fc_vec kick;  /* added to its velocity there */
} fc_stop;

/* Scratch. All zeros at first. */
typedef struct fc_continuous {
    /* Of the step under way. */
    fc_ccd *ccd;
    const fc_motion_store *motion;
    const fc_body_load *loads; /* by solver body */
    fc_concave *concave;       /* the narrow phase's working memory */
    fc_judge *judge;           /* likewise */
    uint32_t max_pairs;

    fc_paths paths;
    fc_manifold_list manifolds;
    fc_verdict_list verdicts;
    FC_LIST(fc_stop) stops; /* by solver body */
} fc_continuous;

/* Whether the body had a contact in the solver, and so may have sunk a little into something. */
FC_INLINE bool fc_is_in_contact(const fc_continuous *continuous, uint32_t slot) {
    const fc_solver_bodies *bodies = continuous->paths.bodies;
    return bodies->list.items[bodies->index.items[slot]].constraint_count > 0;
}

/* Whether the whole moves of two bodies bring them so little nearer that the solver's speculative
 * contacts cover it. */
FC_INLINE bool fc_is_slow_pair(const fc_continuous *continuous, uint32_t slot, const fc_sweep *move,
                               const fc_sweep *other) {
    double way = dvec_length(dvec_sub(move->travel, other->travel)) + fc_sweep_swing(move) +
                 fc_sweep_swing(other);
    float depth = continuous->loads[continuous->paths.bodies->index.items[slot]].depth;
    const fc_body *body = move->body;
    return way + depth < FC_SAFE_TRAVEL * body->shape->mass.inner_radius * body->scale;
}

/* Two bodies at the time of a hit, with positions from the pivot of the first. */
FC_INLINE fc_meeting fc_meeting_of(uint32_t slot, uint32_t other_slot, const fc_sweep *move,
                                   const fc_sweep *other, const fc_sweep_hit *hit) {
    fc_sweep own_rest = fc_sweep_between(move, hit->time, 1);
    fc_sweep other_rest = fc_sweep_between(other, hit->time, 1);
    dvec origin = own_rest.center;
    return (fc_meeting){.slot = slot,
                        .other_slot = other_slot,
                        .part = hit->own_part,
                        .other_part = hit->part,
                        .body = fc_sweep_body(&own_rest, origin),
                        .other = fc_sweep_body(&other_rest, origin),
                        .origin = origin,
                        .point = dvec_round(dvec_sub(hit->point, origin)),
                        .normal = fc_negate(hit->normal),
                        .is_solid = true,
                        .is_core = hit->is_core};
}
