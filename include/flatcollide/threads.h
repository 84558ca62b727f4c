/* Sharing a world's work among threads. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_THREADS_H
#define FLATCOLLIDE_THREADS_H

#define FC_MAX_THREADS 64u

/* One part of a job. It never blocks, and needs 256 kB of stack. */
typedef void fc_task(void *job, uint32_t index, uint32_t thread);

/* Calls task(job, index, thread) once for each index below `count`, and returns when all those
 * calls have. Any order will do, but the low indices are the long tasks. `thread` is below the
 * thread count, and no two calls that run at once may have the same. Each call must see what was
 * written before the run, and the caller what the calls wrote, as with any parallel for loop. */
typedef void fc_run_tasks(void *pool, fc_task *task, void *job, uint32_t count);

typedef struct fc_threads {
    uint32_t count; /* 1 to FC_MAX_THREADS, with the caller's if that takes tasks too */
    fc_run_tasks *run;
    void *pool; /* passed to `run` */
} fc_threads;

#endif

/* Has the world share out its large jobs through `run`, which it calls on the thread that called
 * it, and never from a task. No result changes. Tasks may call the allocation hooks. Null goes back
 * to one thread. The .wasm files do not export this: their host has no C function to pass. */
fc_status FC_API(set_threads)(FC_API(world) * world, const fc_threads *threads);
