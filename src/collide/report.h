/* From sorted manifolds to the flat arrays that the game reads. */
#pragma once

#include "base/sort.h"
#include "narrow/manifold.h"

/* A manifold to report, wherever it is kept, and what is known of it beyond its geometry. */
typedef struct fc_report_entry {
    uint64_t key; /* its fc_pair_key */
    const fc_manifold *manifold;
    float time; /* of impact, as a fraction of the move; 1 unless continuous collision found it */
    float impulse; /* along the normal, over the step */
    float force;   /* likewise, at the end of the step: what a sleeping pair goes on bearing */
} fc_report_entry;

/* For a frame that chooses among the pipeline's manifolds, or adds to them. */
typedef struct fc_report_list {
    FC_LIST(fc_report_entry) entries; /* sorted by pair, then by part */
    uint32_t most_points;             /* their manifolds have no more than this in all */
} fc_report_list;

/* Makes room for a result of this size. The last result stays as it is. */
bool fc_report_reserve(fc_contacts *contacts, uint32_t manifolds, uint32_t points);

/* Each of these writes all of the result but its events. The first gives no impulses. */
void fc_report_sorted(fc_contacts *c, const fc_manifold *manifolds, const fc_sort_list *order);
void fc_report_listed(fc_contacts *c, const fc_report_list *list);

void fc_report_free(fc_contacts *c);
