/* Sharing the solver's loops among threads. A step runs a hundred or more, back to back and over
 * the same data. So each is cut into one even part for each thread, which then finds most of its
 * bodies and contacts still in its own cache. How a loop is cut changes no bit. */
#pragma once

#include "dynamics/constraint_graph.h"

/* Each of these calls an fc_range_task with the number of a part in place of the thread's. It is
 * below fc_part_count, and no two calls that run at once have the same. */

FC_INLINE uint32_t fc_part_count(const fc_threads *threads) { return threads ? threads->count : 1; }

FC_INLINE bool fc_any_part(const fc_threads *threads, const bool *by_part) {
    bool any = false;
    for (uint32_t part = 0; part < fc_part_count(threads); part++) any |= by_part[part];
    return any;
}

/* The threads for a step with so many bodies or constraints, or null if it is best done alone. */
const fc_threads *fc_threads_for(const fc_threads *threads, uint32_t count);

/* For items that are independent. `threads` may be null. */
void fc_for_parts(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                  fc_range_task *task, void *context);

/* For batches that write to their dynamic bodies: one colour ends before the next begins. */
void fc_for_batches_by_color(const fc_constraint_graph *graph, fc_range_task *task, void *context);

/* For batches that write to none. */
void fc_for_batches(const fc_constraint_graph *graph, fc_range_task *task, void *context);
