/* Finds the bodies along a path, whichever broad phase is in use.
 *
 * Settled bodies are in the scene's static tree. The active ones are scanned until that has cost
 * as much as a tree would, and then get a tree of their own. Those moved after it was built are
 * scanned again, by the same rule. So a world that is never queried builds nothing, and no order
 * of writes and queries costs more than a few times the least that it could. */
#pragma once

#include "bodies/scene.h"

#define FC_INDEX_FEW 64

/* A cache. All zeros is an index that has not been used. */
typedef struct fc_index {
    bool has_tree;
    fc_bvh tree;
    fc_bvh_scratch scratch;
    fc_index_list moved;        /* the slots moved since the tree was built */
    FC_LIST(uint8_t) has_moved; /* by slot */
    uint64_t debt;              /* bodies scanned since then */

    /* While it is narrowed, these stand for all the active bodies. */
    bool is_narrowed;
    uint32_t few_count, few[FC_INDEX_FEW];
} fc_index;

/* A box of half extents `half` that moves along origin + t * direction, for t from 0 to `limit`.
 * A ray has no extent, and a box at rest no direction. */
typedef struct fc_path {
    fc_vec origin, direction, half;
    float limit;
} fc_path;

/* Which bodies a walk visits. */
typedef struct fc_query_filter {
    uint32_t mask, ignore, sensors; /* as in fc_filter */
    uint32_t self;                  /* a second slot to leave out, or FC_NONE */
    uint32_t layer; /* unless it is 0, only those whose mask has one of these bits */
} fc_query_filter;

/* Called once for each body whose bounds the path reaches, in no set order. Returns the path's
 * limit from here on, which may be lower. */
typedef float fc_index_visit(void *context, uint32_t slot);

/* Catches up with the scene, for about `walks` walks to come. If memory runs out they only take
 * longer. This may settle loose bodies, and so reorder the scene's active list. */
void fc_index_prepare(fc_index *index, fc_scene *scene, uint32_t walks);

/* For a run of walks that see only the layers of `mask`, while only bodies of other layers move. If
 * few active bodies have those layers, the walks look at no others, and preparing costs nothing.
 * It takes one look at each active body, and lasts until fc_index_widen. */
void fc_index_narrow(fc_index *index, const fc_scene *scene, uint32_t mask);
FC_INLINE void fc_index_widen(fc_index *index) { index->is_narrowed = false; }

/* No body may have moved since the index was prepared. */
void fc_index_walk(const fc_index *index, const fc_scene *scene, const fc_path *path,
                   const fc_query_filter *filter, fc_index_visit *visit, void *context);

void fc_index_free(fc_index *index);

/* The path of a box that moves by `translation`, with t from 0 to 1. */
fc_path fc_path_of_aabb(const fc_aabb *box, fc_vec translation);
