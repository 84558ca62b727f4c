/* The broad phase of continuous collision: what each swept body may meet along its path.
 *
 * Swept bodies are taken in groups with the same layer and mask, and only the bodies that a group
 * may pair with are put in its tree. So bullets that are masked from each other never see each
 * other, however close they fly. */
#pragma once

#include "bodies/scene.h"

/* Scratch. All zeros at first. */
typedef struct fc_targets {
    fc_index_list swept; /* slots, which the caller fills in */
    FC_LIST(uint8_t) group_of;

    /* Of the group at hand: the active bodies that it may meet. Settled ones have their own tree.
     */
    fc_index_list slots;
    fc_aabb_list aabbs;
    bool has_tree;
    fc_bvh tree;
    fc_bvh_scratch scratch;
} fc_targets;

/* Put it first in a struct of your own to give the functions more to work with. */
typedef struct fc_sweeper {
    fc_targets *targets;
    const fc_scene *scene;
    /* Sets the box around all that an active body covers in the frame. False leaves it out. */
    bool (*bound)(struct fc_sweeper *sweeper, uint32_t slot, fc_aabb *box);
    /* Sweeps one body, by way of fc_targets_along. */
    void (*sweep)(struct fc_sweeper *sweeper, uint32_t slot);
    /* Takes a body that is near its path. */
    void (*visit)(struct fc_sweeper *sweeper, uint32_t slot);
    fc_status status; /* any of them may set it, which ends the run */
} fc_sweeper;

/* Calls `sweep` for each of targets->swept, in no set order. */
fc_status fc_targets_sweep_all(fc_sweeper *sweeper);

/* Those of targets->swept from `first` up to `end` that are in one group. */
typedef struct fc_swept_range {
    uint32_t first, end, group;
} fc_swept_range;

fc_status fc_targets_sweep_range(fc_sweeper *sweeper, fc_swept_range range);

/* Calls fc_targets_sweep_range on a copy of the sweeper that writes to its thread's own lists. */
typedef fc_status fc_sweep_task(const fc_sweeper *sweeper, fc_swept_range range, uint32_t thread);

bool fc_sweeps_are_worth_sharing(const fc_sweeper *sweeper);

/* As fc_targets_sweep_all, on the scene's threads. False if anything failed. */
bool fc_targets_sweep_shared(fc_sweeper *sweeper, fc_sweep_task *task);

/* Visits, in no set order, the bodies that `slot` may pair with and whose boxes `box` meets on its
 * way along `travel`. */
void fc_targets_along(fc_sweeper *sweeper, uint32_t slot, const fc_aabb *box, fc_vec travel);

void fc_targets_free(fc_targets *targets);
