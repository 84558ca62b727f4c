/* Continuous collision for FC_FAST bodies. Its hits are in a list of their own, and join the
 * pipeline's manifolds only to be reported. What lasts is in the scene: `sweep_starts`. */
#pragma once

#include "ccd/sweep.h"
#include "collide/pipeline.h"

/* Scratch. All zeros at first. */
typedef struct fc_ccd {
    fc_sweeps sweeps;
    fc_report_list found;  /* in collide: the pipeline's manifolds */
    fc_report_list merged; /* those, and the hits */
} fc_ccd;

/* False in a module that leaves continuous collision out. */
bool fc_ccd_is_linked(void);

/* For collide, in place of fc_pipeline_report: sweeps each FC_FAST body from where the last frame
 * left it, and reports the hits too. */
fc_status fc_ccd_sweep_and_report(fc_ccd *ccd, fc_pipeline *pipeline, fc_index *index,
                                  fc_scene *scene);

/* When in the frame the manifolds were found that the hits are merged with. */
typedef enum fc_manifold_time {
    FC_FOUND_AT_END,  /* a hit comes first, so it replaces its pair's manifolds */
    FC_FOUND_AT_START /* it replaces them only if they are all of a gap, and takes their impulse */
} fc_manifold_time;

/* Fills ccd->merged from `found` and the hits of ccd->sweeps. */
fc_status fc_ccd_merge_hits(fc_ccd *ccd, const fc_report_list *found, fc_manifold_time when,
                            uint32_t max_pairs);

void fc_ccd_free(fc_ccd *ccd);
