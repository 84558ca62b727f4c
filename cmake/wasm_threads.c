/* What a module that shares its memory has beyond a plain one: the pool's exports, which only
 * js/threads/ calls, and a lock on the allocator. Each thread has an instance of its own. */
#include "base/base.h"
#include "pool/pool.h"

#define EXPORT __attribute__((used, visibility("default")))

/* A memory holds one world, and so one pool. */
static fc_pool pool;

static atomic_flag heap_lock = ATOMIC_FLAG_INIT;
static fc_pool_word page_count;

/* An engine may tell an instance late that another thread has grown the memory, and until then
 * check its bulk copies against the old size. Growing by nothing brings it up to date. */
static void notice_growth(void) {
    if (__builtin_wasm_memory_size(0) < atomic_load(&page_count)) __builtin_wasm_memory_grow(0, 0);
}

/* It spins, since a browser's main thread may not sleep. Steady frames never come here. */
static void lock_heap(void) {
    while (atomic_flag_test_and_set(&heap_lock)) {
    }
    notice_growth();
}

static void unlock_heap(void) {
    atomic_store(&page_count, __builtin_wasm_memory_size(0));
    atomic_flag_clear(&heap_lock);
}

void *__real_fc_hook_alloc(size_t bytes, size_t alignment);
void __real_fc_hook_free(void *memory);

void *__wrap_fc_hook_alloc(size_t bytes, size_t alignment) {
    lock_heap();
    void *memory = __real_fc_hook_alloc(bytes, alignment);
    unlock_heap();
    return memory;
}

void __wrap_fc_hook_free(void *memory) {
    lock_heap();
    __real_fc_hook_free(memory);
    unlock_heap();
}

void fc_pool_sleep(fc_pool_word *word, uint32_t unchanged) {
    __builtin_wasm_memory_atomic_wait32((int *)word, (int)unchanged, -1);
}

void fc_pool_wake(fc_pool_word *word, uint32_t count) {
    __builtin_wasm_memory_atomic_notify((int *)word, count);
}

typedef struct wrapped_job {
    fc_task *task;
    void *job;
} wrapped_job;

static void run_task(void *context, uint32_t index, uint32_t thread) {
    const wrapped_job *wrapped = context;
    notice_growth();
    wrapped->task(wrapped->job, index, thread);
}

/* For the statistics. */
__attribute__((import_name("job_begins"))) void job_begins(void);
__attribute__((import_name("job_ends"))) void job_ends(uint32_t tasks, uint32_t on_workers);

static void run_tasks(void *unused, fc_task *task, void *job, uint32_t count) {
    (void)unused;
    job_begins();
    uint32_t done = fc_pool_run(&pool, run_task, &(wrapped_job){task, job}, count);
    /* A worker has crashed in a task. No result is better than part of one. */
    if (atomic_load(&pool.is_closed)) __builtin_trap();
    notice_growth();
    job_ends(count, count - done);
}

/* Comes before any worker works. */
EXPORT fc_status FC_API(pool_open)(FC_API(world) * world, uint32_t threads,
                                   uint32_t caller_may_sleep) {
    pool.thread_count = threads;
    pool.caller_may_sleep = caller_may_sleep;
    return FC_API(set_threads)(world, &(fc_threads){threads, run_tasks, NULL});
}

EXPORT void FC_API(pool_work)(uint32_t thread) { fc_pool_work(&pool, thread); }

EXPORT void FC_API(pool_close)(void) { fc_pool_close(&pool); }
