/* Saving a world's state as bytes, and putting it back. The bytes are canonical: they follow from
 * the state alone, whatever the capacity, the broad phase and the order of any list. */
#pragma once

#include "bodies/originals.h"
#include "character/controller.h"
#include "dynamics/step.h"

/* Successive slots that all hold a body. */
typedef struct fc_run {
    uint32_t first, count;
} fc_run;

/* Scratch. All zeros at first. */
typedef struct fc_snapshot_scratch {
    fc_index_list words;   /* of the last save or hash */
    fc_index_list aligned; /* a copy of bytes that were not aligned to a word */
    fc_index_list slots;   /* of the bodies, rising */
    FC_LIST(fc_run) runs;
    FC_LIST(uint8_t) marks; /* by slot: see FC_MARK_FILLED */
    FC_LIST(uint8_t) differs;
    fc_index_list numbers; /* for one section at a time */
    fc_index_list rows;    /* of the columns that are stored as one row for all */
    fc_sort_list order, spare;
    fc_sort_list reported; /* by manifold of a stored result: its pair, and its first point */
    fc_index_list kept;    /* the indices in the pair cache of the manifolds that are saved */
    fc_manifold_list manifolds;
} fc_snapshot_scratch;

/* The parts of a world that hold state. */
typedef struct fc_snapshot_context {
    fc_registry *shapes;
    fc_scene *scene;
    fc_originals *originals;
    fc_disabled_pairs *disabled_pairs;
    fc_motion_store *motion; /* with the scene's capacity */
    fc_pipeline *pipeline;
    fc_dynamics *dynamics;
    fc_characters *characters;
    fc_snapshot_scratch *scratch;
    fc_error *error;
} fc_snapshot_context;

/* These do as the public functions of the same names. `columns` is not null. */
fc_status fc_snapshot_save(const fc_snapshot_context *context, const fc_live_columns *columns,
                           fc_snapshot *snapshot);
fc_status fc_snapshot_hash(const fc_snapshot_context *context, const fc_live_columns *columns,
                           uint32_t *hash);
fc_status fc_snapshot_peek(const fc_snapshot_context *context, const uint8_t *bytes, uint32_t size,
                           uint32_t *slot_count);
fc_status fc_snapshot_restore(const fc_snapshot_context *context, const uint8_t *bytes,
                              uint32_t size, const fc_live_columns *columns);

void fc_snapshot_scratch_free(fc_snapshot_scratch *scratch);
