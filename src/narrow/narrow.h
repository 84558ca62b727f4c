/* The narrow phase: from candidate pairs to manifolds. */
#pragma once

#include "narrow/axis_cache.h"
#include "narrow/batch.h"
#include "narrow/level/concave.h"

typedef struct fc_narrow {
    bool general;           /* no kernels */
    uint32_t general_pairs; /* how many took the general path in the last run */
    fc_axis_cache axes;
    fc_concave concave;
} fc_narrow;

typedef struct fc_narrow_input {
    const fc_body *bodies; /* by slot */
    const uint8_t *kinds;  /* likewise */
    bool has_one_kind;     /* true only if all bodies are of one kind */
    const fc_pair *pairs;
    uint32_t count;
    uint32_t max_manifolds; /* the run fails once the list passes this */
} fc_narrow_input;

/* Appends the pairs' manifolds, in no order, but those of one pair together and sorted by part. */
fc_status fc_narrow_run(fc_narrow *narrow, const fc_narrow_input *input,
                        fc_manifold_list *manifolds);

void fc_narrow_free(fc_narrow *narrow);
