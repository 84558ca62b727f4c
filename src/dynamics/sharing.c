#include "dynamics/sharing.h"

/* With fewer, fetching bodies from each other's caches takes the threads longer than they save. */
#define LEAST_SHARED_COUNT (FC_DIM == 3 ? 1500u : 3000u)

/* Threads that are awake take about a microsecond to start a job and end it. */
#define LEAST_PART_COST 2000u
#define BATCH_COST (FC_DIM == 3 ? 50u : 25u)

typedef struct part_job {
    fc_range_task *task;
    void *context;
    const uint32_t *starts; /* of the runs of items, and their end */
    uint32_t runs, parts;
} part_job;

/* A part has its share of every run. Batches are sorted by slot within a group alone, and cost the
 * same only there. */
static void run_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const part_job *job = context;
    for (const uint32_t *start = job->starts; start < job->starts + job->runs; start++) {
        uint64_t length = start[1] - start[0];
        uint32_t first = *start + (uint32_t)(length * part / job->parts);
        uint32_t end = *start + (uint32_t)(length * (part + 1) / job->parts);
        if (first < end) job->task(job->context, first, end, part);
    }
}

static void share_runs(const fc_threads *threads, const uint32_t *starts, uint32_t runs,
                       uint32_t item_cost, fc_range_task *task, void *context) {
    uint64_t worthwhile = (uint64_t)(starts[runs] - starts[0]) * item_cost / LEAST_PART_COST;
    if (threads && worthwhile > 1) {
        uint32_t parts = worthwhile < threads->count ? (uint32_t)worthwhile : threads->count;
        threads->run(threads->pool, run_part, &(part_job){task, context, starts, runs, parts},
                     parts);
    } else if (starts[0] < starts[runs]) {
        task(context, starts[0], starts[runs], 0);
    }
}

const fc_threads *fc_threads_for(const fc_threads *threads, uint32_t count) {
    return threads->count > 1 && count >= LEAST_SHARED_COUNT ? threads : NULL;
}

void fc_for_parts(const fc_threads *threads, uint32_t count, uint32_t item_cost,
                  fc_range_task *task, void *context) {
    share_runs(threads, (const uint32_t[]){0, count}, 1, item_cost, task, context);
}

void fc_for_batches_by_color(const fc_constraint_graph *graph, fc_range_task *task, void *context) {
    const uint32_t *starts = graph->first_batch;
    uint32_t group = 0;
    for (; graph->threads && group < FC_OVERFLOW_GROUP; group += FC_MAX_CONSTRAINT_ROWS)
        share_runs(graph->threads, starts + group, FC_MAX_CONSTRAINT_ROWS, BATCH_COST, task,
                   context);
    share_runs(NULL, starts + group, FC_OVERFLOW_GROUP + 1 - group, BATCH_COST, task, context);
}

void fc_for_batches(const fc_constraint_graph *graph, fc_range_task *task, void *context) {
    share_runs(graph->threads, graph->first_batch, FC_OVERFLOW_GROUP + 1, BATCH_COST, task,
               context);
}
