/* The state behind the public API. */
#pragma once

#include "base/sort.h"
#include "broad/broad.h"
#include "ccd/sweep.h"
#include "dynamics/solver.h"
#include "narrow/narrow.h"
#include "shapes/registry.h"

typedef struct fc_saved_bounds {
    fc_aabb box;
    uint32_t slot;
} fc_saved_bounds;

/* What one collide or step works on. */
typedef struct fc_frame {
    uint32_t next_stage; /* any call that changes the world sets this back to FC_STAGE_BROAD */
    FC_LIST(fc_saved_bounds) widened;
    fc_pair_list candidates;
    /* All that the narrow phase found. The next frame keeps those whose bodies have not changed
     * since `moment`, a tick of the scene's clock that is 0 while none may be kept. */
    fc_manifold_list manifolds;
    uint32_t parked; /* so many at their front are neither checked nor sorted: see park.h */
    uint64_t moment;
    uint64_t placements; /* the scene's, at that moment */
    fc_sort_list order;  /* the values are indices of the manifolds to report, sorted by pair */
    fc_sort_list spare;
} fc_frame;

typedef FC_LIST(uint64_t) fc_key_list;

/* What the next frame's events are measured against. */
typedef struct fc_history {
    fc_key_list touching; /* the fc_pair_key of each pair last reported, sorted */
    fc_key_list spare;
    uint8_t *vacated;                    /* by slot: 1 if a body was removed from it since */
    uint32_t vacated_first, vacated_end; /* the range that holds every 1 */
} fc_history;

/* A second copy of the bodies, for calls that read the live columns and must change no later
 * result. It has no slots until it is first used. */
typedef struct fc_preview {
    fc_scene scene;
    fc_broad broad;
    fc_index_list result;
    fc_float_list drawing; /* the result of debug_lines or inspect */
} fc_preview;

/* A parked manifold that is reported. */
typedef struct fc_parked_report {
    uint32_t a, b, manifold;
    float push;
} fc_parked_report;

/* What step keeps beside the solver. */
typedef struct fc_stepping {
    uint64_t moment;  /* a later stamp is a write by the game */
    bool looks_ahead; /* some bodies' margins are raised */
    bool reported;    /* the contacts are those of a step that took time */
    bool idle;        /* the step under way has nothing to do */
    fc_float_list impulses;
    FC_LIST(fc_parked_report) parked; /* sorted by pair */
    uint32_t parked_sleepers;
    uint32_t parking_debt; /* the sleepers that were not parked, summed over the steps */
} fc_stepping;

typedef FC_API(world) fc_world;

struct FC_API(world) {
    uint32_t max_pairs;
    float margin;
    bool skip_invalid;
    fc_error error;
    fc_stats stats;

    fc_registry shapes;
    fc_scene scene;
    fc_preview preview;
    fc_broad broad;
    fc_narrow narrow;
    fc_frame frame;
    fc_history history;
    fc_contacts contacts;
    fc_queries queries;
    fc_sweeps sweeps;
    fc_solver solver;
    fc_stepping stepping;
};

/* Every public call that can fail starts here: it clears the error record and abandons a frame
 * that was being run by stages. */
fc_status fc_world_enter(fc_world *world);

/* FC_UNKNOWN_BODY unless the slot holds a body. */
fc_status fc_world_find_body(fc_world *world, uint32_t slot);

/* FC_INVALID_BODY if the scene has one and the world does not skip them. */
fc_status fc_world_check(fc_world *world, const fc_scene *scene);

/* Makes sure that the preview has its slots, and then checks it as above. */
fc_status fc_world_open_preview(fc_world *world);

/* Lets go of the preview, which is made anew when next used. */
void fc_world_close_preview(fc_world *world);

/* Takes a new shape over, as fc_registry_add does. */
fc_status fc_world_add_shape(fc_world *world, fc_shape *shape, uint32_t *id);

/* Checks a placement and makes a body of it, with no margin. */
fc_status fc_world_place(fc_world *world, const fc_placement *placement, fc_body *body);

/* Starts a public call on two placements: enters, checks that `result` is given, and places both.
 */
fc_status fc_world_place_pair(fc_world *world, const fc_placement *a, const fc_placement *b,
                              const void *result, fc_body bodies[2]);
