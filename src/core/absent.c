/* The core modules link this file in place of levels, queries, continuous collision, dynamics,
 * debugging, snapshots, threads and the other broad phases. It is all that detection calls of
 * those. */
#include "bodies/load.h"
#include "broad/sap/parallel.h"
#include "ccd/ccd.h"
#include "character/controller.h"
#include "dynamics/step.h"
#include "query/search.h"
#include "shapes/fingerprint.h"
#include "snapshot/snapshot.h"

const fc_broad_method *fc_broad_method_of(uint32_t type) {
    return type == FC_BROAD_AUTO ? fc_auto_method() : NULL;
}

/* Every shape is convex, since no other kind can be made. */

float fc_concave_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b) {
    return fc_convex_distance(a, b, point_a, point_b);
}

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

fc_status fc_collide_concave(fc_concave *work, const fc_body *a, const fc_body *b,
                             const fc_concave_options *options, fc_manifold_list *manifolds) {
    return FC_INVALID_ARGUMENT;
}

bool fc_concave_overlap(const fc_body *a, const fc_body *b, uint32_t *part_a, uint32_t *part_b) {
    return false;
}

fc_status fc_list_blocks(fc_concave *work, fc_block_list *lists, const fc_body *level,
                         const fc_aabb *boxes, const float *margins, uint32_t count) {
    return FC_INVALID_ARGUMENT;
}

void fc_concave_free(fc_concave *work) {}

void fc_compound_count_uses(const fc_shape *shape, const fc_registry *shapes, int change) {}

/* No shape can be made one-way. */

fc_status fc_one_way_judge(fc_one_way_stage *stage, const fc_one_way_input *input,
                           fc_pair_list *candidates) {
    return FC_OK;
}

fc_verdicts fc_verdicts_of(const fc_verdict_list *list, uint32_t a, uint32_t b) {
    return (fc_verdicts){0};
}

void fc_one_way_free(fc_one_way_stage *stage) {}

/* A body with FC_FAST is invalid, so none is ever swept. */

bool fc_ccd_is_linked(void) { return false; }

fc_status fc_ccd_sweep_and_report(fc_ccd *ccd, fc_pipeline *pipeline, const fc_scene *scene) {
    return FC_INVALID_ARGUMENT;
}

/* There is one thread, so nothing is worth sharing. */

void fc_share_range(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                    fc_range_task *task, void *context) {}

bool fc_sap_find_pairs_shared(fc_sap_threads *each, const fc_strip_set *set, fc_pair_sink *sink) {
    return false;
}

bool fc_narrow_run_shared(fc_narrow_threads *each, const fc_threads *threads,
                          fc_narrow_scratch *scratch, const fc_narrow_input *input,
                          fc_manifold_list *manifolds) {
    return false;
}

void fc_sap_threads_free(fc_sap_threads *each) {}
void fc_narrow_threads_free(fc_narrow_threads *each) {}

/* Nothing is saved, and no write can be taken back. */

uint64_t fc_convex_fingerprint(const fc_shape_def *def) { return 0; }

void fc_originals_load(fc_originals *originals, fc_scene *scene, const fc_registry *shapes,
                       uint32_t first, uint32_t count, const fc_bodies *rows) {
    fc_load_rows(scene, shapes, first, count, rows);
}

/* These parts of a world stay all zeros. */

bool fc_pair_is_disabled(const fc_disabled_pairs *pairs, uint32_t a, uint32_t b) { return false; }
void fc_enable_pairs_of(fc_disabled_pairs *pairs, uint32_t slot) {}
void fc_disabled_pairs_free(fc_disabled_pairs *pairs) {}
void fc_originals_drop(fc_originals *originals, fc_scene *scene) {}
void fc_originals_drop_strays(fc_originals *originals, fc_scene *scene) {}
void fc_originals_free(fc_originals *originals) {}
void fc_snapshot_scratch_free(fc_snapshot_scratch *scratch) {}
void fc_ccd_free(fc_ccd *ccd) {}
void fc_queries_free(fc_queries *queries) {}
void fc_characters_free(fc_characters *characters) {}
void fc_character_forget(fc_character_states *states, uint32_t slot) {}
void fc_character_vacate(fc_character_states *states, uint32_t slot) {}
void fc_dynamics_forget(fc_dynamics *dynamics) {}
void fc_dynamics_free(fc_dynamics *dynamics) {}

/* NOLINTEND(misc-unused-parameters) */
