#include "broad/sap/parallel.h"

/* Of a group of entries, with their pairs. */
#define GROUP_COST 50u

typedef struct fc_sap_thread {
    FC_OWN_LINE fc_pair_list pairs;
    uint64_t work;
    bool has_stopped;
} fc_sap_thread;

typedef struct sap_job {
    const fc_strip_set *set;
    const fc_pair_sink *sink;
    fc_sap_thread *each;
} sap_job;

static void sweep_groups(void *context, uint32_t first, uint32_t end, uint32_t thread) {
    const sap_job *job = context;
    fc_sap_thread *own = job->each + thread;
    if (own->has_stopped) return;
    const fc_scene *scene = job->sink->scene;
    uint32_t limit = job->sink->max_pairs;
    fc_pair_sink sink = {.scene = scene,
                         .bounds = job->sink->bounds,
                         .pairs = &own->pairs,
                         .max_pairs = thread > 0 ? fc_thread_limit(&scene->threads, limit) : limit};
    own->has_stopped =
        !fc_sap_sweep(job->set, FC_SAP_GROUP * first, FC_SAP_GROUP * end, &own->work, &sink);
}

/* Adds what the other threads found to the first one's. */
static bool gather(fc_sap_thread *each, uint32_t count, uint32_t max_pairs) {
    for (const fc_sap_thread *other = each + 1; other < each + count; other++) {
        if (other->has_stopped || each->pairs.count + other->pairs.count > max_pairs ||
            !FC_APPEND(each->pairs, other->pairs))
            return false;
        each->work += other->work;
    }
    return !each->has_stopped;
}

bool fc_sap_find_pairs_shared(fc_sap_threads *each, const fc_strip_set *set, fc_pair_sink *sink) {
    const fc_threads *threads = &sink->scene->threads;
    uint32_t groups = (set->entries.count + FC_SAP_GROUP - 1) / FC_SAP_GROUP;
    uint32_t kept = sink->pairs->count;
    if (!fc_is_worth_sharing(threads, groups, GROUP_COST) || !FC_RESERVE(*each, threads->count))
        return false;
    /* The first thread borrows the sink's list, so what it finds is never copied. */
    fc_sap_thread *first = each->items;
    for (fc_sap_thread *own = first; own < first + threads->count; own++) {
        own->work = own->pairs.count = 0;
        own->has_stopped = false;
    }
    first->pairs = *sink->pairs;

    fc_share_range(threads, groups, GROUP_COST, sweep_groups, &(sap_job){set, sink, first});
    bool is_done = gather(first, threads->count, sink->max_pairs) &&
                   fc_sap_beats_tree(set, first->work, first->pairs.count);

    *sink->pairs = first->pairs;
    *first = (fc_sap_thread){0};
    if (!is_done) sink->pairs->count = kept;
    return is_done;
}

void fc_sap_threads_free(fc_sap_threads *each) {
    for (uint32_t i = 0; i < each->capacity; i++) fc_free(each->items[i].pairs.items);
    fc_free(each->items);
}
