/* A world: the parts behind the public API. Only src/api sees it whole, and hands each stage the
 * parts that it uses. Each part sorts its own fields into settings, state, cache and scratch, as
 * docs/pipeline.md defines them. */
#pragma once

#include "character/controller.h"
#include "collide/preview.h"
#include "dynamics/step.h"
#include "query/search.h"
#include "snapshot/snapshot.h"

/* The two calls that can be run stage by stage. */
typedef enum fc_frame_kind { FC_COLLIDING, FC_STEPPING } fc_frame_kind;

typedef FC_API(world) fc_world;

struct FC_API(world) {
    /* Setting. */
    bool skip_invalid;

    /* These hold all the state. */
    fc_registry shapes;
    fc_scene scene;
    fc_originals originals;
    fc_disabled_pairs disabled_pairs;
    fc_motion_store motion;
    fc_pipeline pipeline;
    fc_dynamics dynamics;
    fc_characters characters;

    /* These hold none. */
    fc_preview preview;
    fc_queries queries;
    fc_ccd ccd;
    fc_snapshot_scratch snapshots;

    /* What the last call left for the caller. */
    fc_error error;
    fc_stats stats;
    fc_float_list drawing; /* of debug_lines or inspect */

    /* The frame that is being run stage by stage. FC_STAGE_BROAD is next if there is none. */
    fc_frame_kind frame_kind;
    uint32_t next_stage;
};

/* Every public call that can fail starts here: it clears the error record and abandons a frame
 * that was being run by stages. */
fc_status fc_world_enter(fc_world *world);

/* Enters, and refuses a stage that is out of turn. Leave it only if it succeeded. */
fc_status fc_world_enter_stage(fc_world *world, fc_frame_kind kind, uint32_t stage);
void fc_world_leave_stage(fc_world *world, fc_frame_kind kind, uint32_t stage);

/* Enters, and checks that `rows` is given and that the slots exist. */
fc_status fc_world_enter_range(fc_world *world, uint32_t first, uint32_t count,
                               const fc_bodies *rows);

/* FC_UNKNOWN_BODY unless the slot holds a body. */
fc_status fc_world_find_body(fc_world *world, uint32_t slot);

/* FC_INVALID_BODY if the scene has one and the world does not skip them. */
fc_status fc_world_check(fc_world *world, const fc_scene *scene);

/* Makes sure that the preview has its slots, and then checks it as above. */
fc_status fc_world_open_preview(fc_world *world);

/* Makes sure that the motion columns exist, and checks those of them that `faults` has bits for. */
fc_status fc_world_open_motion(fc_world *world, uint32_t faults);

/* Takes a new shape over, as fc_registry_add does. */
fc_status fc_world_add_shape(fc_world *world, fc_shape *shape, uint32_t *id);

/* Checks a placement and makes a body of it. */
fc_status fc_world_place(fc_world *world, const fc_placement *placement, fc_body *body);

/* Starts a public call on two placements: enters, checks that `result` is given, and places both.
 */
fc_status fc_world_place_pair(fc_world *world, const fc_placement *a, const fc_placement *b,
                              const void *result, fc_body bodies[2]);
