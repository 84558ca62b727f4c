/* The bodies of some layers, arranged for searching.
 *
 * Its active bodies are scanned until that has cost as much as a tree would, and then get one.
 * Those moved after it was built are scanned again, by the same rule. Its settled bodies are found
 * in the scene's static tree until a tree of their own has been paid for likewise. So no order of
 * writes and queries costs more than a few times the least that it could. */
#pragma once

#include "bodies/scene.h"

#define FC_ALL_LAYERS UINT32_MAX

/* A cache. All zeros is one of all layers that has not been used. */
typedef struct fc_layer_index {
    uint32_t left_out; /* it holds the bodies that have a layer other than these */

    /* Its active bodies, and perhaps some that no longer are. Not kept if it has all layers. */
    bool has_members;
    uint64_t members_version; /* the scene's `filter_version` when they were listed */
    fc_index_list members;

    bool has_tree;
    fc_bvh tree;
    fc_index_list moved;        /* the slots moved since the tree was built */
    FC_LIST(uint8_t) has_moved; /* by slot */
    uint64_t debt;              /* bodies scanned since then */

    bool has_static_tree;
    uint32_t static_version; /* the scene's, which the rest of these are for */
    fc_bvh static_tree;
    uint64_t static_debt; /* walks of the scene's tree */
} fc_layer_index;

/* Turns it to other layers, and keeps its memory. */
void fc_layer_index_reset(fc_layer_index *index, uint32_t left_out);

/* Takes in the scene's log of moved bodies, which the caller then empties. */
void fc_layer_index_note_moved(fc_layer_index *index, const fc_scene *scene);

/* Gets ready for about `walks` walks. If memory runs out they only take longer. */
void fc_layer_index_prepare(fc_layer_index *index, fc_scene *scene, uint32_t walks,
                            fc_bvh_scratch *scratch);

void fc_layer_index_free(fc_layer_index *index);

/* The slots that are to be scanned. Only those whose role is at least FC_ROLE_LOOSE count. */
FC_INLINE const uint32_t *fc_layer_index_scanned(const fc_layer_index *index, const fc_scene *scene,
                                                 uint32_t *count) {
    const fc_index_list *list = index->has_tree ? &index->moved : &index->members;
    bool has_list = index->has_tree || index->has_members;
    *count = has_list ? list->count : scene->active_count;
    return has_list ? list->items : scene->active;
}

FC_INLINE const fc_bvh *fc_layer_index_statics(const fc_layer_index *index, const fc_scene *scene) {
    bool has_own = index->has_static_tree && index->static_version == scene->static_version;
    return has_own ? &index->static_tree : &scene->static_tree;
}
