/* Fails each allocation of a script in turn. The call must say so and change nothing, or cope;
 * tried again, it must lead to the very results of a run with no failure; and nothing may leak.
 * The allocation hooks send the library's allocations here. The includer defines `state`. */
#pragma once

#include "public.h"

#define NEVER UINT32_MAX

static struct {
    uint32_t made, live;
    uint32_t fail_at; /* the number of the allocation that fails */
    bool stays_out;   /* so does the rest of that call's */
    bool failed;      /* during this call */
} heap;

static struct {
    const char *script, *call;
    uint32_t broad_phase;
    uint32_t bodies; /* the slots that have been filled */
    bool has_motion; /* reading the motion columns would not allocate them */
    uint64_t trace;  /* a hash of every result so far */
} run;

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s\n  in %uD, %s (broad phase %u), at %s, failing allocation %u%s\n",
            file, line, condition, dim, run.script, run.broad_phase, run.call, heap.fail_at,
            heap.stays_out ? " on" : "");
    _Exit(1);
}

void *fc_hook_alloc(size_t bytes, size_t alignment) {
    if (heap.made++ == heap.fail_at || (heap.failed && heap.stays_out)) {
        heap.failed = true;
        return NULL;
    }
    heap.live++;
    void *memory = NULL;
    CHECK(posix_memalign(&memory, alignment, bytes) == 0);
    return memory;
}

void fc_hook_free(void *memory) {
    heap.live--;
    free(memory);
}

static uint64_t state(void *world);

/* Whether a call failed, as it may only for want of memory, leaving the state as it was. */
static bool must_retry(void *world, fc_status status, uint64_t before) {
    bool ran_out = heap.failed;
    heap.failed = false;
    if (status == FC_OK) return false;
    CHECK(status == FC_OUT_OF_MEMORY && ran_out);
    CHECK(!world || state(world) == before);
    return true;
}

#define RETRY(world, expression)                                                                   \
    do {                                                                                           \
        run.call = #expression;                                                                    \
        uint64_t before = (world) ? state(world) : 0;                                              \
        if (must_retry(world, expression, before)) CHECK((expression) == FC_OK);                   \
    } while (0)

#define ATTEMPT(name, world, ...) RETRY(world, CALL(name, world, __VA_ARGS__))
#define NOTE(array, count) MIX(&run.trace, array, count)

static uint64_t trace_of(void *(*script)(void), uint32_t fail_at) {
    heap.made = run.bodies = 0;
    heap.fail_at = fail_at;
    run.has_motion = false;
    run.trace = 1;
    void *world = script();
    CALL(destroy_world, world);
    run.call = "the end";
    CHECK(heap.live == 0);
    return run.trace;
}

/* Every script starts with open_yard, whose `skipped` allocations need failing only once. */
static void fail_each(const char *name, void *(*script)(void), uint32_t skipped) {
    run.script = name;
    uint64_t expected = trace_of(script, NEVER);
    uint32_t count = heap.made;
    CHECK(count > skipped);
    for (uint32_t i = skipped; i < count; i++) {
        for (int stays_out = 0; stays_out < 2; stays_out++) {
            heap.stays_out = stays_out;
            CHECK(trace_of(script, i) == expected);
        }
    }
    printf("%uD %s, broad phase %u: %u allocations\n", dim, name, run.broad_phase, count - skipped);
}
