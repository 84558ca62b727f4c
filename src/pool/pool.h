/* The thread pool of the wasm modules that share their memory. It is no part of the native library,
 * whose users bring their own, but is plain C so that ThreadSanitizer can check it.
 *
 * The thread that runs a job takes tasks too, and takes them all if no worker comes. So it waits
 * only for tasks that a worker has begun. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "flatcollide.h"

/* A cache line, so that words which different threads write to do not share one. */
#define FC_POOL_LINE _Alignas(64)

typedef _Atomic uint32_t fc_pool_word;

/* Of a job's tasks, thread t has t, t + threads, and so on. It takes the others' only when its own
 * are gone, so jobs that go over the same data find it in the same core's cache. */
typedef struct fc_pool_queue {
    FC_POOL_LINE fc_pool_word untaken;
} fc_pool_queue;

/* All zeros at first, but for the settings. */
typedef struct fc_pool { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    /* Settings. */
    uint32_t thread_count;
    bool caller_may_sleep; /* a browser's main thread may not */

    /* The job. A worker reads it only while it has a task, and so while it cannot change. */
    fc_task *task;
    void *job;
    uint32_t task_count;

    fc_pool_word jobs; /* rises with each job, and when the pool is closed */
    fc_pool_word sleeping_workers;
    atomic_bool is_closed;

    FC_POOL_LINE fc_pool_word unfinished;
    atomic_bool is_caller_asleep;

    fc_pool_queue queues[FC_MAX_THREADS];
} fc_pool;

/* An fc_run_tasks, in which the caller is thread 0. Returns how many of the tasks the caller ran.
 * If the pool is closed meanwhile, it may return with tasks undone. */
uint32_t fc_pool_run(fc_pool *pool, fc_task *task, void *job, uint32_t count);

/* A worker's whole life: it returns once the pool is closed. */
void fc_pool_work(fc_pool *pool, uint32_t thread);

void fc_pool_close(fc_pool *pool);

/* The host defines these two. The first sleeps unless the word has changed, and may wake for no
 * reason. The second wakes up to `count` threads that sleep on the word. */
void fc_pool_sleep(fc_pool_word *word, uint32_t unchanged);
void fc_pool_wake(fc_pool_word *word, uint32_t count);
