/* Continuous collision in collide, and the working memory that step shares. What lasts is in the
 * scene: `sweep_starts`. */
#pragma once

#include "ccd/impacts.h"
#include "ccd/targets.h"
#include "collide/pipeline.h"

/* Scratch. All zeros at first. */
typedef struct fc_ccd {
    fc_targets targets;
    fc_impacts hits;
    fc_report_list found;                   /* in collide: the pipeline's manifolds */
    FC_LIST(struct fc_line_thread) threads; /* likewise: each one's hits */
} fc_ccd;

/* False in a module that leaves continuous collision out. */
bool fc_ccd_is_linked(void);

/* For collide, in place of fc_pipeline_report: casts each FC_FAST body along the line from where
 * the last frame left it, and reports the hits too. */
fc_status fc_ccd_sweep_and_report(fc_ccd *ccd, fc_pipeline *pipeline, const fc_scene *scene);

void fc_ccd_free(fc_ccd *ccd);
