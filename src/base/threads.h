/* Sharing out a loop. The threads are the caller's: see fc_threads in the public header.
 *
 * A task writes only to its own items, or to the scratch of its thread. Which thread gets which
 * items is a matter of timing, so whatever is gathered from the threads must come in no order. */
#pragma once

#include "base/cache.h"
#include "base/memory.h"

/* Works on the items from `first` up to `end`. */
typedef void fc_range_task(void *context, uint32_t first, uint32_t end, uint32_t thread);

/* A cost is a rough time in nanoseconds. It decides who does the work, and so changes no result.
 * Waking a thread and fetching what it wrote take a good part of this one. */
#define FC_LEAST_SHARED_COST 60000u

/* All zeros is the caller's thread alone. */
FC_INLINE bool fc_is_worth_sharing(const fc_threads *threads, uint32_t count, uint32_t item_cost) {
    return threads->count > 1 && (uint64_t)count * item_cost >= FC_LEAST_SHARED_COST;
}

/* Runs `task` on ranges that cover the items below `count`, and returns when all are done. */
void fc_share_range(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                    fc_range_task *task, void *context);

/* The same where it is worth it, and else one range on the caller's thread. */
FC_INLINE void fc_for_range(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                            fc_range_task *task, void *context) {
    if (fc_is_worth_sharing(threads, count, item_cost)) {
        fc_share_range(threads, count, item_cost, task, context);
    } else {
        task(context, 0, count, 0);
    }
}

/* For the first field of a thread's scratch, so that no two threads write to one cache line. */
#define FC_OWN_LINE _Alignas(FC_CACHE_LINE)

/* How much of a `limit` on a list one thread may fill, so that all together take little more memory
 * than one would. A stage in which any thread fails is run again by the caller alone, and so fails
 * only as it would have without threads. */
FC_INLINE uint32_t fc_thread_limit(const fc_threads *threads, uint32_t limit) {
    const uint32_t harmless = 65536;
    return fc_maxu(limit / threads->count, fc_minu(limit, harmless));
}

/* Appends one FC_LIST to another. False when memory ran out. */
#define FC_APPEND(to, from)                                                                        \
    ((from).count == 0 ||                                                                          \
     (FC_RESERVE(to, (size_t)(to).count + (from).count) &&                                         \
      (memcpy((to).items + (to).count, (from).items, (from).count * sizeof *(to).items),           \
       (to).count += (from).count, true)))
