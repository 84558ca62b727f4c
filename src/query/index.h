/* Finds the bodies along a path, or near a point, whichever broad phase is in use.
 *
 * Each mask that queries use gets an index of its own layers, so that the bodies which it leaves
 * out cost nothing. A world that is never queried builds nothing. */
#pragma once

#include "query/layer_index.h"

/* Past so many masks in use at once, the rest search all layers. */
#define FC_INDEXED_MASKS 8

/* A cache. All zeros is an index that has not been used. */
typedef struct fc_index {
    fc_layer_index by_mask[1 + FC_INDEXED_MASKS]; /* the first has all layers */
    uint32_t mask_count;
    uint32_t prepared; /* the one that walks use */
    uint64_t uses, last_use[1 + FC_INDEXED_MASKS];
    fc_bvh_scratch scratch;
} fc_index;

/* A box of half extents `half` that moves along origin + t * direction, for t from 0 to `limit`.
 * A ray has no extent, and a box at rest no direction. */
typedef struct fc_path {
    fc_vec origin, direction, half;
    float limit;
} fc_path;

/* Slots that a filter leaves out. All zeros has none. */
typedef struct fc_ignore_list {
    fc_index_list slots;
    FC_LIST(uint8_t) is_ignored; /* by slot */
} fc_ignore_list;

/* Which bodies a walk visits. */
typedef struct fc_query_filter {
    uint32_t mask, ignore, sensors; /* as in fc_filter */
    uint32_t self;  /* a slot to leave out, with those that it is disabled with; or FC_NONE */
    uint32_t layer; /* unless it is 0, only those whose mask has one of these bits */
    const fc_ignore_list *list; /* may be null */
} fc_query_filter;

/* Called once for each body whose bounds the path reaches, in no set order. Returns the path's
 * limit from here on, which may be lower. */
typedef float fc_index_visit(void *context, uint32_t slot);

/* Catches up with the scene, for about `walks` walks to come whose masks lie within `mask`. If
 * memory runs out they only take longer. This may settle loose bodies, and so reorder the scene's
 * active list. */
void fc_index_prepare_for(fc_index *index, fc_scene *scene, uint32_t mask, uint32_t walks);

FC_INLINE void fc_index_prepare(fc_index *index, fc_scene *scene, uint32_t walks) {
    fc_index_prepare_for(index, scene, FC_ALL_LAYERS, walks);
}

/* No body may have moved since the index was prepared. */
void fc_index_walk(const fc_index *index, const fc_scene *scene, const fc_path *path,
                   const fc_query_filter *filter, fc_index_visit *visit, void *context);

/* The same for the bodies whose bounds are within `limit` of a point. */
void fc_index_walk_near(const fc_index *index, const fc_scene *scene, fc_vec point, float limit,
                        const fc_query_filter *filter, fc_index_visit *visit, void *context);

void fc_index_free(fc_index *index);

/* The path of a box that moves by `translation`, with t from 0 to 1. */
fc_path fc_path_of_aabb(const fc_aabb *box, fc_vec translation);

/* Replaces the list. Slots from `capacity` on are dropped. False, with no change, when memory ran
 * out. */
bool fc_ignore_list_set(fc_ignore_list *list, const uint32_t *slots, uint32_t count,
                        uint32_t capacity);
