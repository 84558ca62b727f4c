#include "narrow/parallel.h"

typedef struct fc_narrow_thread {
    FC_OWN_LINE fc_narrow_scratch scratch;
    fc_manifold_list manifolds;
    bool has_failed;
} fc_narrow_thread;

typedef struct narrow_job {
    fc_narrow_input input;
    fc_narrow_thread *each;
    uint32_t other_limit; /* on the manifolds of each thread but the first */
} narrow_job;

enum { COST_SAMPLES = 16 };

/* A pair costs about the sum of its two bodies' numbers. */
static const uint16_t cost_of_kind[FC_KIND_COUNT] = {
    [FC_KIND_SPHERE] = 5,
    [FC_KIND_CAPSULE] = FC_DIM == 3 ? 30 : 20,
    [FC_KIND_BOX] = FC_DIM == 3 ? 40 : 20,
    [FC_KIND_HULL] = FC_DIM == 3 ? 200 : 25,
    [FC_KIND_CYLINDER] = 200,
    [FC_KIND_CONE] = 300,
    [FC_KIND_CONVEX] = 400,
    [FC_KIND_CONCAVE] = FC_DIM == 3 ? 800 : 300,
};

static uint32_t mean_cost(const fc_narrow_input *input) {
    if (input->general) return 2 * cost_of_kind[FC_KIND_CONVEX];
    uint32_t sum = 0;
    for (uint64_t i = 0; i < COST_SAMPLES; i++) {
        fc_pair pair = input->pairs[input->count * (2 * i + 1) / COST_SAMPLES / 2];
        sum += cost_of_kind[input->kinds[pair.a]] + cost_of_kind[input->kinds[pair.b]];
    }
    return sum / COST_SAMPLES;
}

static void run_range(void *context, uint32_t first, uint32_t end, uint32_t thread) {
    const narrow_job *job = context;
    fc_narrow_thread *own = job->each + thread;
    if (own->has_failed) return;
    fc_narrow_input range = job->input;
    range.pairs += first;
    range.count = end - first;
    if (thread > 0) range.max_manifolds = job->other_limit;
    own->has_failed = fc_narrow_append(&own->scratch, &range, &own->manifolds) != FC_OK;
}

/* Adds what the other threads found to the first one's. */
static bool gather(fc_narrow_thread *each, uint32_t count, uint32_t max_manifolds) {
    for (const fc_narrow_thread *other = each + 1; other < each + count; other++) {
        if (other->has_failed || each->manifolds.count + other->manifolds.count > max_manifolds ||
            !FC_APPEND(each->manifolds, other->manifolds) ||
            !FC_APPEND(each->scratch.axes, other->scratch.axes))
            return false;
        each->scratch.general_pairs += other->scratch.general_pairs;
    }
    return !each->has_failed;
}

bool fc_narrow_run_shared(fc_narrow_threads *each, const fc_threads *threads,
                          fc_narrow_scratch *scratch, const fc_narrow_input *input,
                          fc_manifold_list *manifolds) {
    if (threads->count <= 1 || input->count == 0) return false;
    uint32_t cost = mean_cost(input), kept = manifolds->count;
    if (!fc_is_worth_sharing(threads, input->count, cost) || !FC_RESERVE(*each, threads->count))
        return false;
    /* The first thread borrows the caller's lists, so what it finds is never copied. */
    fc_narrow_thread *first = each->items;
    first->scratch = *scratch;
    for (fc_narrow_thread *own = first; own < first + threads->count; own++) {
        own->manifolds.count = own->scratch.axes.count = own->scratch.general_pairs = 0;
        own->has_failed = false;
    }
    first->manifolds = *manifolds;

    narrow_job job = {*input, first, fc_thread_limit(threads, input->max_manifolds)};
    fc_share_range(threads, input->count, cost, run_range, &job);
    bool is_done = gather(first, threads->count, input->max_manifolds);

    *scratch = first->scratch;
    *manifolds = first->manifolds;
    *first = (fc_narrow_thread){0};
    if (!is_done) manifolds->count = kept;
    return is_done;
}

void fc_narrow_threads_free(fc_narrow_threads *each) {
    for (uint32_t i = 0; i < each->capacity; i++) {
        fc_narrow_scratch_free(&each->items[i].scratch);
        fc_free(each->items[i].manifolds.items);
    }
    fc_free(each->items);
}
