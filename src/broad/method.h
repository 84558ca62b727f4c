/* What a broad-phase method is. It looks only at the active bodies: pairs with settled statics and
 * frozen bodies are found for it, through their own trees. */
#pragma once

#include "broad/sink.h"

/* Tuning raises the sides of bounds to this, so that points and flat bodies give finite scales. */
#define FC_MIN_BOX_SIDE 1e-12f

/* The bodies to search: the scene's active list, or part of it. There may be none. Between calls
 * any body may come, go, move or change size. */
typedef struct fc_broad_input {
    const fc_aabb *bounds; /* by slot; finite */
    const uint32_t *slots;
    uint32_t count;
    const fc_broad_phase_def *tuning;
} fc_broad_input;

typedef struct fc_broad_method {
    /* What it keeps between calls. The cache is allocated for it, as all zeros. */
    size_t cache_size;

    /* Gives the sink each pair whose bounds overlap, once, and returns as soon as the sink says
     * stop. It need not flush the sink. False if the sink stopped it or memory ran out; the cache
     * must then still be fit for another call. */
    bool (*find_pairs)(void *cache, const fc_broad_input *input, fc_pair_sink *sink);

    /* Appends the cells, nodes or cluster boxes of the find_pairs that has just succeeded on the
     * same input. False when memory ran out. */
    bool (*list_cells)(const void *cache, const fc_broad_input *input, fc_aabb_list *cells);

    /* Frees what the cache points to, but not the cache. */
    void (*release)(void *cache);
} fc_broad_method;

/* The i-th sample of a list. Steps of the golden ratio fall in with no pattern in its order. */
FC_INLINE uint32_t fc_sample_index(uint32_t i, uint32_t count) {
    uint32_t fraction = i * 0x9e3779b9u;
    return (uint32_t)((uint64_t)fraction * count >> 32);
}

/* The method for an fc_broad_phase_type. Null if this module leaves it out. */
const fc_broad_method *fc_broad_method_of(uint32_t type);

const fc_broad_method *fc_auto_method(void);
const fc_broad_method *fc_bvh_method(void);
const fc_broad_method *fc_grid_method(void);
const fc_broad_method *fc_orthtree_method(void);
const fc_broad_method *fc_kmeans_method(void);
const fc_broad_method *fc_dbscan_method(void);
