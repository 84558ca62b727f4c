/* The stage between the broad and the narrow phase, for pairs that have a one-way shape. */
#pragma once

#include "collide/pair_cache.h"
#include "narrow/level/judge.h"

/* All zeros at first. */
typedef struct fc_one_way_stage {
    /* Cache: some shape has been made one-way. Until then the stage is not run. */
    bool is_needed;

    /* State: the verdicts that go with the pair cache's manifolds. */
    fc_verdict_list verdicts;

    /* Scratch. */
    fc_verdict_list next;
    fc_sort_list pairs, spare;
    fc_judge judge;
} fc_one_way_stage;

typedef struct fc_one_way_input {
    const fc_scene *scene;
    const fc_pair_cache *cache;
    const fc_margins *margins;
    const uint8_t *vacated; /* by slot: its verdicts are those of a body that is gone */
    const float *velocity;  /* by slot, in a step; or null */
    float dt;
    uint32_t max_pairs;
} fc_one_way_input;

/* Fills `next`, and drops the candidates that have nothing solid. */
fc_status fc_one_way_judge(fc_one_way_stage *stage, const fc_one_way_input *input,
                           fc_pair_list *candidates);

/* For once the candidates have their manifolds. */
FC_INLINE void fc_one_way_commit(fc_one_way_stage *stage) {
    fc_verdict_list old = stage->verdicts;
    stage->verdicts = stage->next;
    stage->next = old;
}

void fc_one_way_free(fc_one_way_stage *stage);
