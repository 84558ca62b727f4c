#include "ccd/targets.h"

#include "base/bvh_walk.h"

/* Each group costs a pass over the active bodies. The last takes in all that fit no other. */
#define MOST_GROUPS 16u

/* Building a tree costs about as much as this many scans of its bodies. */
#define SCANS_PER_BUILD 16u

typedef struct group {
    uint32_t layer, mask, count;
} group;

static uint32_t form_groups(group groups[MOST_GROUPS], fc_targets *targets, const fc_scene *scene) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < targets->swept.count; i++) {
        uint32_t slot = targets->swept.items[i], g = 0;
        uint32_t layer = scene->columns.layer[slot], mask = scene->columns.mask[slot];
        while (g < count && g < MOST_GROUPS - 1 &&
               (groups[g].layer != layer || groups[g].mask != mask))
            g++;
        if (g == count) groups[count++] = (group){0};
        groups[g] = (group){groups[g].layer | layer, groups[g].mask | mask, groups[g].count + 1};
        targets->group_of.items[i] = (uint8_t)g;
    }
    return count;
}

static bool gather(fc_sweeper *sweeper, const group *of) {
    fc_targets *targets = sweeper->targets;
    const fc_scene *scene = sweeper->scene;
    targets->slots.count = targets->aabbs.count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        fc_aabb box;
        if (!(scene->columns.layer[slot] & of->mask) || !(scene->columns.mask[slot] & of->layer) ||
            !sweeper->bound(sweeper, slot, &box))
            continue;
        if (!FC_PUSH(targets->slots, slot) || !FC_PUSH(targets->aabbs, box)) return false;
    }
    uint32_t count = targets->slots.count;
    targets->has_tree = of->count > SCANS_PER_BUILD && count > 1;
    return !targets->has_tree ||
           fc_bvh_build(&targets->tree, targets->aabbs.items, NULL, count, &targets->scratch);
}

fc_status fc_targets_sweep_range(fc_sweeper *sweeper, fc_swept_range range) {
    const fc_targets *targets = sweeper->targets;
    for (uint32_t i = range.first; i < range.end && sweeper->status == FC_OK; i++) {
        if (targets->group_of.items[i] == range.group)
            sweeper->sweep(sweeper, targets->swept.items[i]);
    }
    return sweeper->status;
}

#define SWEEP_COST 400u

typedef struct sweep_job {
    const fc_sweeper *sweeper;
    fc_sweep_task *task;
    uint32_t group;
    fc_status status[FC_MAX_THREADS];
} sweep_job;

static void sweep_as_task(void *context, uint32_t first, uint32_t end, uint32_t thread) {
    sweep_job *job = context;
    if (job->status[thread] != FC_OK) return;
    job->status[thread] = job->task(job->sweeper, (fc_swept_range){first, end, job->group}, thread);
}

static fc_status share_group(const fc_sweeper *sweeper, fc_sweep_task *task, uint32_t group,
                             uint32_t members) {
    const fc_threads *threads = &sweeper->scene->threads;
    uint32_t count = sweeper->targets->swept.count;
    uint32_t mean_cost = (uint32_t)((uint64_t)SWEEP_COST * members / count);
    sweep_job job = {sweeper, task, group, {FC_OK}};
    fc_for_range(threads, count, mean_cost, sweep_as_task, &job);
    for (uint32_t thread = 0; thread < threads->count; thread++) FC_TRY(job.status[thread]);
    return FC_OK;
}

/* With no `task`, the sweeper itself does the work. */
static fc_status sweep_groups(fc_sweeper *sweeper, fc_sweep_task *task) {
    fc_targets *targets = sweeper->targets;
    if (!FC_RESERVE(targets->group_of, targets->swept.count)) return FC_OUT_OF_MEMORY;
    group groups[MOST_GROUPS];
    uint32_t count = form_groups(groups, targets, sweeper->scene);
    for (uint32_t g = 0; g < count; g++) {
        if (!gather(sweeper, groups + g)) return FC_OUT_OF_MEMORY;
        if (targets->slots.count + sweeper->scene->role_count[FC_ROLE_SETTLED] == 0) continue;
        FC_TRY(task
                   ? share_group(sweeper, task, g, groups[g].count)
                   : fc_targets_sweep_range(sweeper, (fc_swept_range){0, targets->swept.count, g}));
    }
    return sweeper->status;
}

fc_status fc_targets_sweep_all(fc_sweeper *sweeper) { return sweep_groups(sweeper, NULL); }

bool fc_sweeps_are_worth_sharing(const fc_sweeper *sweeper) {
    return fc_is_worth_sharing(&sweeper->scene->threads, sweeper->targets->swept.count, SWEEP_COST);
}

bool fc_targets_sweep_shared(fc_sweeper *sweeper, fc_sweep_task *task) {
    return sweep_groups(sweeper, task) == FC_OK;
}

FC_INLINE void offer(fc_sweeper *sweeper, uint32_t slot, uint32_t other) {
    if (other != slot && sweeper->status == FC_OK && fc_may_pair(sweeper->scene, slot, other))
        sweeper->visit(sweeper, other);
}

/* The test is the tree's, so that having a tree changes no result. */
static void scan(fc_sweeper *sweeper, uint32_t slot, const fc_bvh_ray_walk *walk) {
    const fc_targets *targets = sweeper->targets;
    for (uint32_t i = 0, count = targets->slots.count; i < count; i += 4) {
        fc_bvh_node node;
        f4 low[4], high[4], entries;
        FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
            const fc_aabb *box = targets->aabbs.items + fc_minu(i + lane, count - 1);
            low[lane] = fc_aabb_low(box);
            high[lane] = fc_aabb_high(box);
        }
        fc_aabbs_to_lanes(&node.min, &node.max, low, high);
        uint32_t lanes = fc_bvh_ray_test(walk, &node, f4_splat(1), &entries);
        for (lanes &= (1u << fc_minu(count - i, 4)) - 1; lanes; lanes &= lanes - 1)
            offer(sweeper, slot, targets->slots.items[i + fc_lowest_bit(lanes)]);
    }
}

void fc_targets_along(fc_sweeper *sweeper, uint32_t slot, const fc_aabb *box, fc_vec travel) {
    const fc_targets *targets = sweeper->targets;
    const fc_scene *scene = sweeper->scene;
    fc_vec center = fc_aabb_center(box);
    /* Never zero, so that the walk allows for the rounding of the centre. */
    fc_vec half = fc_max(fc_sub(box->max, center), fc_fill(FLT_MIN));
    fc_bvh_ray_walk walk;
    fc_bvh_ray_start(&walk, &scene->static_tree, center, travel, half);
    for (uint32_t other; fc_bvh_ray_next(&walk, 1, &other);) {
        if (scene->role[other] == FC_ROLE_SETTLED) offer(sweeper, slot, other);
    }
    if (!targets->has_tree) {
        scan(sweeper, slot, &walk);
        return;
    }
    fc_bvh_ray_restart(&walk, &targets->tree);
    for (uint32_t item; fc_bvh_ray_next(&walk, 1, &item);)
        offer(sweeper, slot, targets->slots.items[item]);
}

void fc_targets_free(fc_targets *targets) {
    FC_FREE_ALL(targets->swept.items, targets->group_of.items, targets->slots.items,
                targets->aabbs.items, targets->tree.nodes.items);
    fc_bvh_scratch_free(&targets->scratch);
}
