/* The state behind the public API. */
#pragma once

#include "base/sort.h"
#include "broad/broad.h"
#include "narrow/narrow.h"
#include "shapes/registry.h"

/* What one collide or step works on. Nothing here outlasts the call but its memory. */
typedef struct fc_frame {
    uint32_t next_stage; /* any call that changes the world sets this back to FC_STAGE_BROAD */
    fc_pair_list candidates;
    fc_manifold_list manifolds;
    fc_sort_list order; /* the values are indices of the manifolds to report, sorted by pair */
    fc_sort_list spare;
} fc_frame;

/* What the last successful frame left for the next. */
typedef struct fc_history {
    uint64_t moment;            /* of the scene's clock; 0 when no manifold may be reused */
    fc_manifold_list manifolds; /* all that the narrow phase found, reported or not */
    FC_LIST(uint64_t) touching; /* the keys of the reported pairs, sorted */
    FC_LIST(uint64_t) spare;
    uint8_t *vacated; /* by slot: 1 if a body was removed from it since */
    uint32_t vacated_first, vacated_end; /* the range that holds every 1 */
} fc_history;

/* A second copy of the bodies, for calls that read the live columns and must change no later
 * result. It has no slots until it is first used. */
typedef struct fc_preview {
    fc_scene scene;
    fc_broad broad;
    fc_index_list result;
} fc_preview;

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
};

/* Every public call that can fail starts here: it clears the error record and abandons a frame
 * that was being run by stages. */
fc_status fc_world_enter(fc_world *world);

/* FC_INVALID_BODY if the scene has one and the world does not skip them. */
fc_status fc_world_check(fc_world *world, const fc_scene *scene);

/* Makes sure that the preview has its slots, and then checks it as above. */
fc_status fc_world_open_preview(fc_world *world);

/* Checks a placement and makes a body of it, with no margin. */
fc_status fc_world_place(fc_world *world, const fc_placement *placement, fc_body *body);
