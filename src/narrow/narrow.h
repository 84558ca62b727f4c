/* The narrow phase: from candidate pairs to manifolds. A run writes only to its scratch and its
 * list of manifolds, so ranges of pairs can be run side by side. */
#pragma once

#include "narrow/batch.h"
#include "narrow/level/concave.h"

typedef struct fc_narrow_input {
    const fc_body *bodies; /* by slot */
    const fc_aabb *bounds; /* likewise; may be null, and only speed things up */
    const uint8_t *kinds;  /* likewise */
    const uint32_t *flags; /* likewise; null if no body is a sensor */
    bool has_one_kind;     /* true only if all bodies are of one kind */
    bool general;          /* use no kernels */
    fc_margins margins;
    const fc_axis_cache *axes;
    const fc_verdict_list *verdicts; /* null makes every shape solid from all sides */
    const fc_pair *pairs;
    uint32_t count;
    uint32_t max_manifolds; /* the run fails once the list passes this */
} fc_narrow_input;

/* Scratch. All zeros at first. */
typedef struct fc_narrow_scratch {
    fc_axis_list axes;      /* those that the last run found */
    uint32_t general_pairs; /* how many took the general path in it */
    fc_concave concave;
} fc_narrow_scratch;

/* Appends the pairs' manifolds, in no order, but those of one pair together and sorted by part. */
fc_status fc_narrow_run(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                        fc_manifold_list *manifolds);

/* The same, but adds to the axes and the count that the scratch has. */
fc_status fc_narrow_append(fc_narrow_scratch *scratch, const fc_narrow_input *input,
                           fc_manifold_list *manifolds);

void fc_narrow_scratch_free(fc_narrow_scratch *scratch);
