/* Threads change no result. The pool is that of the wasm modules, here on POSIX threads.
 * scripts/native.mjs runs this under ThreadSanitizer too. */
#define _POSIX_C_SOURCE 200112L /* NOLINT: for posix_memalign */

#include <pthread.h>

#define ATTEMPT MUST
#include "pool/pool.h"
#include "yard.h"

enum { BODIES = 3000, RAYS = 600, ROUNDS = 2 };

uint32_t dim;

void fail(const char *file, int line, const char *condition) {
    printf("%s:%d: in %uD, %s is false\n", file, line, dim, condition);
    abort();
}

/* Allocations within tasks are refused while this counts down from 1 to 0. */
static atomic_int allocations_to_refusal;
static _Thread_local bool is_in_task;

void *fc_hook_alloc(size_t bytes, size_t alignment) {
    if (is_in_task && atomic_fetch_sub(&allocations_to_refusal, 1) == 1) return NULL;
    void *memory = NULL;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

void fc_hook_free(void *memory) { free(memory); }

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t any_change = PTHREAD_COND_INITIALIZER;

void fc_pool_sleep(fc_pool_word *word, uint32_t unchanged) {
    pthread_mutex_lock(&sleep_lock);
    if (atomic_load(word) == unchanged) pthread_cond_wait(&any_change, &sleep_lock);
    pthread_mutex_unlock(&sleep_lock);
}

void fc_pool_wake(fc_pool_word *word, uint32_t count) {
    (void)word, (void)count;
    pthread_mutex_lock(&sleep_lock);
    pthread_cond_broadcast(&any_change);
    pthread_mutex_unlock(&sleep_lock);
}

typedef struct worker {
    pthread_t id;
    fc_pool *pool;
    fc_task *task; /* for run_on_new_threads, with the next two */
    void *job;
    uint32_t count;
    uint32_t thread;
} worker;

static uint32_t thread_count, job_count;

static void *work_in_pool(void *context) {
    const worker *self = context;
    fc_pool_work(self->pool, self->thread);
    return NULL;
}

static void run_in_pool(void *pool, fc_task *task, void *job, uint32_t count) {
    job_count++;
    fc_pool_run(pool, task, job, count);
}

static void *work_share(void *context) {
    const worker *self = context;
    for (uint32_t i = self->thread; i < self->count; i += thread_count)
        self->task(self->job, i, self->thread);
    return NULL;
}

/* Nothing orders one thread's tasks against another's here, so the sanitizer sees every race,
 * however the threads happen to be scheduled. */
static void run_on_new_threads(void *unused, fc_task *task, void *job, uint32_t count) {
    (void)unused;
    job_count++;
    worker workers[FC_MAX_THREADS];
    for (uint32_t i = 0; i < thread_count; i++) {
        workers[i] = (worker){.thread = i, .task = task, .job = job, .count = count};
        CHECK(pthread_create(&workers[i].id, NULL, work_share, workers + i) == 0);
    }
    for (uint32_t i = 0; i < thread_count; i++) pthread_join(workers[i].id, NULL);
}

static void run_backwards(void *unused, fc_task *task, void *job, uint32_t count) {
    (void)unused;
    job_count++;
    is_in_task = true;
    while (count-- > 0) task(job, count, count % thread_count);
    is_in_task = false;
}

static float positions[3 * BODIES];

/* Layers of bodies that overlap a little, over a row of levels. */
static void *create_crowd(void) {
    enum { LEVELS = 60, ACROSS = 5 * LEVELS };
    static const uint32_t flags[] = {0, 0, FC_FAST, 0, 0, 0, FC_LOCK_ROTATION, 0, 0, 0, FC_SENSOR};
    const uint32_t is_static = FC_STATIC;
    void *world;
    CHECK(create_world(&(fc_world_def){.capacity = BODIES + LEVELS}, &world) == FC_OK);
    create_shapes(world);
    for (uint32_t i = 0; i < BODIES; i++) {
        uint32_t row = i / ACROSS, layer = dim == 3 ? row / 4 : row;
        uint32_t shape = i % 13 ? i % ROUND_HULL : i % FACETS;
        fc_placement place = placed(shapes[shape], 0.95f * (float)(i % ACROSS),
                                    0.45f + 0.95f * (float)layer, 0.95f * (float)(row % 4));
        memcpy(positions + (size_t)dim * i, place.position, dim * sizeof(float));
        fc_bodies body = row_of(&place, flags + i % COUNT_OF(flags));
        MUST(add_bodies, world, i, 1, &body);
    }
    for (uint32_t i = 0; i < LEVELS; i++) {
        fc_placement place =
            placed(shapes[FACETS + i % 2], 5 * (float)i, dim == 2 && i % 2 ? -1 : 0, -1);
        fc_bodies body = row_of(&place, &is_static);
        MUST(add_bodies, world, BODIES + i, 1, &body);
    }
    MUST(set_gravity, world, (const float[]){0, -10, 0});
    return world;
}

static void cast_rays(uint64_t *hash, void *world) {
    static float origins[3 * RAYS], directions[3 * RAYS], distance[RAYS], normal[3 * RAYS];
    static uint32_t body[RAYS], part[RAYS];
    for (size_t k = 0; k < (size_t)dim * RAYS; k++) {
        origins[k] = k % dim == 1 ? 20 : positions[k];
        directions[k] = k % dim == 1 ? -1 : 0.01f;
    }
    fc_ray_batch batch = {.count = RAYS,
                          .origins = origins,
                          .directions = directions,
                          .max_distance = INFINITY,
                          .body = body,
                          .part = part,
                          .distance = distance,
                          .normal = normal};
    MUST(raycast_many, world, &batch, NULL);
    CHECK(body[RAYS / 2] != FC_NONE);
    MIX(hash, body, RAYS);
    MIX(hash, distance, RAYS);
    MIX(hash, normal, dim * RAYS);
}

static uint64_t play(const fc_threads *threads, uint32_t rounds) {
    void *world = create_crowd();
    MUST(set_threads, world, threads);
    thread_count = threads ? threads->count : 1;
    job_count = 0;
    uint64_t hash = 1;
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < BODIES; i++) positions[dim * i] += 0.01f * (float)(1 + i % 5);
        MUST(write_bodies, world, 0, BODIES, &(fc_bodies){.position = positions});
        MUST(collide, world);
        CHECK(CALL(contacts, world)->count > BODIES / 2);
        mix_contacts(&hash, CALL(contacts, world));
        cast_rays(&hash, world);
        MUST(step, world, 1.0f / 60);
        hash ^= state_of(world, BODIES, true);
    }
    CHECK((job_count > 0) == (thread_count > 1));
    CALL(destroy_world, world);
    return hash;
}

static uint64_t play_in_pool(uint32_t count, bool caller_may_sleep) {
    fc_pool pool = {.thread_count = count, .caller_may_sleep = caller_may_sleep};
    worker workers[FC_MAX_THREADS];
    for (uint32_t i = 1; i < count; i++) {
        workers[i] = (worker){.pool = &pool, .thread = i};
        CHECK(pthread_create(&workers[i].id, NULL, work_in_pool, workers + i) == 0);
    }
    uint64_t hash = play(&(fc_threads){count, run_in_pool, &pool}, ROUNDS);
    fc_pool_close(&pool);
    for (uint32_t i = 1; i < count; i++) pthread_join(workers[i].id, NULL);
    return hash;
}

/* The caller does the stage again, so the frame does not even fail. */
static void refuse_memory_to_tasks(void) {
    uint64_t expected = play(NULL, 1);
    for (int nth = 1;; nth *= 3) {
        allocations_to_refusal = nth;
        CHECK(play(&(fc_threads){3, run_backwards, NULL}, 1) == expected);
        if (allocations_to_refusal <= 0) continue;
        CHECK(nth > 9);
        break;
    }
    allocations_to_refusal = 0;
}

static void refuse_junk(void) {
    void *world;
    CHECK(create_world(NULL, &world) == FC_OK);
    const fc_threads junk[] = {
        {0, run_backwards, NULL}, {FC_MAX_THREADS + 1, run_backwards, NULL}, {2, NULL, NULL}};
    for (uint32_t i = 0; i < COUNT_OF(junk); i++)
        CHECK(CALL(set_threads, world, junk + i) == FC_INVALID_ARGUMENT);
    CHECK(CALL(set_threads, NULL, NULL) == FC_INVALID_ARGUMENT);
    CALL(destroy_world, world);
}

int main(void) {
    for (dim = 2; dim <= 3; dim++) {
        uint64_t expected = play(NULL, ROUNDS);
        CHECK(play(&(fc_threads){3, run_on_new_threads, NULL}, ROUNDS) == expected);
        CHECK(play(&(fc_threads){FC_MAX_THREADS, run_backwards, NULL}, ROUNDS) == expected);
        CHECK(play_in_pool(dim, dim == 3) == expected);
        refuse_memory_to_tasks();
        refuse_junk();
    }
    return 0;
}
