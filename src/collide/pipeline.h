/* Collision detection, stage by stage: from the scene's bodies to contacts and events. It knows
 * nothing of dynamics. All that a step needs of it comes in through fc_pipeline_input. */
#pragma once

#include "broad/broad.h"
#include "collide/events.h"
#include "collide/one_way.h"
#include "collide/pair_cache.h"
#include "collide/report.h"
#include "narrow/parallel.h"

/* The stages of one frame must all be given the same input. */
typedef struct fc_pipeline_input {
    fc_scene *scene;
    const fc_aabb *bounds; /* by slot: the scene's own, or swept along each body's coming move */
    fc_margins margins;

    /* Bodies that the caller knows not to be stale, and how many manifolds at the front of the pair
     * cache are theirs. Those are neither checked nor sorted, and are the caller's to report. */
    fc_frozen_bodies frozen;
    uint32_t frozen_manifolds;

    /* In a step, these tell which side of a one-way shape a body has come from. */
    const float *velocity; /* by slot */
    float dt;
} fc_pipeline_input;

/* All zeros at first, but for the settings. */
typedef struct fc_pipeline {
    /* Settings. */
    uint32_t max_pairs;
    float margin;
    bool general; /* use no kernels, and keep no manifolds */

    /* State. */
    fc_pair_cache cache;
    fc_one_way_stage one_way;
    fc_events events;
    fc_contacts contacts; /* the last result, which resolve reads */

    /* Cache. */
    fc_broad broad;
    uint32_t candidate_count; /* of the last broad phase, for the statistics */

    /* Scratch. */
    fc_pair_list candidates;
    fc_narrow_scratch narrow;
    fc_narrow_threads narrow_threads;
    fc_sort_list order, spare; /* the values are indices of cache.manifolds, sorted by pair */
    uint32_t point_count;      /* of the manifolds in `order` */
} fc_pipeline;

/* The input that finds the contacts of the bodies where they are. */
FC_INLINE fc_pipeline_input fc_pipeline_input_of(fc_scene *scene) {
    return (fc_pipeline_input){
        .scene = scene, .bounds = scene->bounds, .margins.uniform = scene->padding};
}

/* These fill `candidates`, `cache.manifolds` and `order` in turn. */
fc_status fc_pipeline_find_pairs(fc_pipeline *pipeline, const fc_pipeline_input *input);
fc_status fc_pipeline_find_manifolds(fc_pipeline *pipeline, const fc_pipeline_input *input);
fc_status fc_pipeline_sort(fc_pipeline *pipeline, const fc_pipeline_input *input);

/* Ends the frame: writes `contacts` and the events, for the manifolds of `list`, or for all those
 * of `order` if that is null. On failure the last result stays. */
fc_status fc_pipeline_report(fc_pipeline *pipeline, const fc_report_list *list);

void fc_pipeline_free(fc_pipeline *pipeline);
