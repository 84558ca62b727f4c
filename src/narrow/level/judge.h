/* Decides which one-way parts of a pair are solid, and which are being passed through.
 *
 * While two parts are apart, that follows from where they are. Once they overlap it stays as it
 * was, so each frame's verdicts are the next one's memory. */
#pragma once

#include "base/sort.h"
#include "narrow/level/verdicts.h"
#include "shapes/body.h"

/* Scratch. All zeros at first. */
typedef struct fc_judge {
    FC_LIST(struct fc_evidence) evidence;
    fc_sort_list order, spare;
} fc_judge;

typedef struct fc_one_way_pair {
    const fc_body *bodies; /* by slot */
    uint32_t a, b;
    float margin;
    fc_vec travel; /* of B, as A saw it, on its way here; zero if that is not known */
    fc_verdicts before;
    /* A sweep has just brought them together: only what touches on the solid side is solid. */
    bool is_impact;
    uint32_t max_pairs;
    bool has_sensor; /* nothing can stand on it, so a passage ends only across a gap */
} fc_one_way_pair;

/* Appends the pair's verdicts. FC_TOO_MANY_PAIRS as for fc_collide_concave. */
fc_status fc_judge_pair(fc_judge *judge, const fc_one_way_pair *pair, fc_verdict_list *verdicts);

void fc_judge_free(fc_judge *judge);
