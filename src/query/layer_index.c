#include "query/layer_index.h"

#include "bodies/static_tree.h"

/* Building a tree costs about as much as this many scans of its bodies. */
#define SCANS_PER_BUILD 10u

/* A walk of a static tree costs about as much as building one does for this many bodies. */
#define BUILT_PER_WALK 8u

void fc_layer_index_reset(fc_layer_index *index, uint32_t left_out) {
    index->left_out = left_out;
    index->has_members = index->has_tree = index->has_static_tree = false;
    index->debt = index->static_debt = 0;
}

FC_INLINE bool holds(const fc_layer_index *index, const fc_scene *scene, uint32_t slot) {
    return scene->columns.layer[slot] & ~index->left_out;
}

void fc_layer_index_note_moved(fc_layer_index *index, const fc_scene *scene) {
    uint32_t count = scene->moved_count;
    if (count > FC_MOVED_LOG) index->debt = 0; /* a tree would not have lasted */
    if (!index->has_tree) return;
    index->has_tree = count <= FC_MOVED_LOG && index->has_moved.count == scene->capacity &&
                      FC_RESERVE(index->moved, index->moved.count + count);
    for (uint32_t i = 0; index->has_tree && i < count; i++) {
        uint32_t slot = scene->moved[i];
        if (index->has_moved.items[slot] || !holds(index, scene, slot)) continue;
        index->moved.items[index->moved.count++] = slot;
        index->has_moved.items[slot] = 1;
    }
}

/* Without memory for the list, all the active bodies stand in. */
static void list_members(fc_layer_index *index, const fc_scene *scene) {
    if (!index->left_out || (index->has_members && index->members_version == scene->filter_version))
        return;
    index->has_members = FC_RESERVE(index->members, scene->active_count);
    if (!index->has_members) return;
    uint32_t *members = index->members.items, count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        members[count] = scene->active[i];
        count += holds(index, scene, scene->active[i]);
    }
    index->members.count = count;
    index->members_version = scene->filter_version;
    index->debt += scene->active_count;
}

static void build_tree(fc_layer_index *index, fc_scene *scene, fc_bvh_scratch *scratch) {
    if (scene->role_count[FC_ROLE_LOOSE]) fc_scene_settle(scene, scene->role_count[FC_ROLE_LOOSE]);
    index->has_tree = index->has_members = false;
    list_members(index, scene);
    index->debt = 0;
    uint32_t count;
    const uint32_t *slots = fc_layer_index_scanned(index, scene, &count);
    if (!FC_RESERVE(index->has_moved, scene->capacity) ||
        !fc_bvh_build(&index->tree, scene->bounds, slots, count, scratch))
        return;
    index->has_moved.count = scene->capacity;
    while (index->moved.count) index->has_moved.items[index->moved.items[--index->moved.count]] = 0;
    index->has_tree = true;
}

/* The scene's own tree will do if it holds little else. */
static void build_static_tree(fc_layer_index *index, const fc_scene *scene) {
    uint32_t settled = scene->role_count[FC_ROLE_SETTLED], count = 0;
    uint32_t *slots = fc_alloc(settled, sizeof *slots);
    for (uint32_t slot = 0; slots && slot < scene->end; slot++) {
        if (scene->role[slot] == FC_ROLE_SETTLED && holds(index, scene, slot))
            slots[count++] = slot;
    }
    index->has_static_tree = slots && count <= settled / 2 &&
                             fc_bvh_build_once(&index->static_tree, scene->bounds, slots, count);
    fc_free(slots);
}

static void prepare_statics(fc_layer_index *index, const fc_scene *scene, uint32_t walks) {
    if (index->static_version != scene->static_version) {
        index->static_version = scene->static_version;
        index->has_static_tree = false;
        index->static_debt = 0;
    }
    uint64_t price = scene->role_count[FC_ROLE_SETTLED] / BUILT_PER_WALK;
    if (price == 0 || index->static_debt == UINT64_MAX) return;
    index->static_debt += walks;
    if (index->static_debt <= price) return;
    index->static_debt = UINT64_MAX; /* once for each of the scene's trees */
    build_static_tree(index, scene);
}

void fc_layer_index_prepare(fc_layer_index *index, fc_scene *scene, uint32_t walks,
                            fc_bvh_scratch *scratch) {
    if (!index->has_tree) list_members(index, scene);
    uint32_t scanned;
    fc_layer_index_scanned(index, scene, &scanned);
    index->debt += (uint64_t)walks * scanned;
    uint64_t members = index->has_members ? index->members.count : scene->active_count;
    uint64_t listing = index->has_members ? scene->active_count : 0;
    if (index->debt > SCANS_PER_BUILD * members + 2 * listing) build_tree(index, scene, scratch);
    if (index->left_out) prepare_statics(index, scene, walks);
}

void fc_layer_index_free(fc_layer_index *index) {
    FC_FREE_ALL(index->members.items, index->tree.nodes.items, index->moved.items,
                index->has_moved.items, index->static_tree.nodes.items);
}
