#include "base/threads.h"

/* Enough that a slow core, or a costly stretch of items, holds the others up very little. */
#define TASKS_PER_THREAD 6u

/* The least that the mean task should cost, beside the cache misses of taking it. */
#define LEAST_TASK_COST 10000u

typedef struct range_job {
    fc_range_task *task;
    void *context;
    uint32_t count, tasks;
} range_job;

/* The ranges shrink steadily from the first to the last: long ones keep the kernels' batches full,
 * and short ones let the threads finish together. This is Tzen and Ni's trapezoid scheduling. */
static uint32_t range_start(const range_job *job, uint32_t index) {
    uint64_t all = job->tasks, left = all - index;
    return job->count - (uint32_t)(job->count * left * left / (all * all));
}

static void run_range(void *context, uint32_t index, uint32_t thread) {
    const range_job *job = context;
    uint32_t first = range_start(job, index), end = range_start(job, index + 1);
    if (first < end) job->task(job->context, first, end, thread);
}

void fc_share_range(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                    fc_range_task *task, void *context) {
    FC_ASSERT(threads->count > 1);
    uint64_t worthwhile = (uint64_t)count * item_cost / LEAST_TASK_COST + 1;
    uint32_t most = TASKS_PER_THREAD * threads->count;
    range_job job = {task, context, count, worthwhile < most ? (uint32_t)worthwhile : most};
    threads->run(threads->pool, run_range, &job, job.tasks);
}
