#include "pool/pool.h"

/* A thread looks this often before it sleeps: for about 0.2 ms, which spans the gaps between the
 * jobs of one frame. Waking a thread costs the caller some 10 µs, and takes far longer. */
#define SPINS 20000u

/* Returns whether the word changed. Wasm has no pause instruction, so a chain of slow operations
 * stands in for it, and leaves the core to its other hardware thread. It is not inlined,
 * since an engine never optimises a call that is under way, such as a worker's fc_pool_work. */
__attribute__((noinline)) static bool spin_until_change(fc_pool_word *word, uint32_t unchanged) {
    volatile double delay = 2;
    for (uint32_t i = 0; i < SPINS; i++) {
        if (atomic_load(word) != unchanged) return true;
        delay = __builtin_sqrt(delay) + 1;
    }
    return false;
}

static uint32_t queue_length(const fc_pool *pool, uint32_t queue) {
    return (pool->task_count + pool->thread_count - 1 - queue) / pool->thread_count;
}

/* Runs tasks until there are none to take, and returns how many it ran. */
static uint32_t take_tasks(fc_pool *pool, uint32_t thread) {
    uint32_t threads = pool->thread_count, done = 0;
    for (uint32_t i = 0; i < threads; i++) {
        uint32_t queue = (thread + i) % threads;
        fc_pool_word *untaken = &pool->queues[queue].untaken;
        for (uint32_t left = atomic_load(untaken); left > 0;) {
            if (!atomic_compare_exchange_weak(untaken, &left, left - 1)) continue;
            pool->task(pool->job, queue + threads * (queue_length(pool, queue) - left), thread);
            done++;
            left--;
        }
    }
    return done;
}

static void await_workers(fc_pool *pool) {
    for (uint32_t left;
         (left = atomic_load(&pool->unfinished)) && !atomic_load(&pool->is_closed);) {
        if (spin_until_change(&pool->unfinished, left) || !pool->caller_may_sleep) continue;
        /* A worker may have lost its core, and can have this one. */
        atomic_store(&pool->is_caller_asleep, true);
        fc_pool_sleep(&pool->unfinished, left);
        atomic_store(&pool->is_caller_asleep, false);
    }
}

uint32_t fc_pool_run(fc_pool *pool, fc_task *task, void *job, uint32_t count) {
    pool->task = task;
    pool->job = job;
    pool->task_count = count;
    atomic_store(&pool->unfinished, count);
    for (uint32_t queue = 0; queue < count && queue < pool->thread_count; queue++)
        atomic_store(&pool->queues[queue].untaken, queue_length(pool, queue));
    atomic_fetch_add(&pool->jobs, 1);
    if (count > 1 && atomic_load(&pool->sleeping_workers)) fc_pool_wake(&pool->jobs, count - 1);

    uint32_t done = take_tasks(pool, 0);
    if (atomic_fetch_sub(&pool->unfinished, done) != done) await_workers(pool);
    return done;
}

void fc_pool_work(fc_pool *pool, uint32_t thread) {
    for (uint32_t seen = atomic_load(&pool->jobs); !atomic_load(&pool->is_closed);) {
        uint32_t done = take_tasks(pool, thread);
        if (done > 0 && atomic_fetch_sub(&pool->unfinished, done) == done &&
            atomic_load(&pool->is_caller_asleep))
            fc_pool_wake(&pool->unfinished, 1);
        if (!spin_until_change(&pool->jobs, seen)) {
            atomic_fetch_add(&pool->sleeping_workers, 1);
            fc_pool_sleep(&pool->jobs, seen);
            atomic_fetch_sub(&pool->sleeping_workers, 1);
        }
        seen = atomic_load(&pool->jobs);
    }
}

void fc_pool_close(fc_pool *pool) {
    atomic_store(&pool->is_closed, true);
    /* Each word changes, so that a thread which is about to sleep on it does not. */
    atomic_fetch_add(&pool->jobs, 1);
    atomic_store(&pool->unfinished, 0);
    fc_pool_wake(&pool->jobs, FC_MAX_THREADS);
    fc_pool_wake(&pool->unfinished, 1);
}
