#include "query/index.h"

#include "base/bvh_walk.h"
#include "bodies/static_tree.h"

/* Building a tree costs about as much as this many scans of its bodies. */
#define SCANS_PER_BUILD 10u

static void note_moved(fc_index *index, fc_scene *scene) {
    uint32_t count = scene->moved_count;
    scene->moved_count = 0;
    if (!index->has_tree) return;
    index->has_tree = count <= FC_MOVED_LOG && index->has_moved.count == scene->capacity &&
                      FC_RESERVE(index->moved, index->moved.count + count);
    for (uint32_t i = 0; index->has_tree && i < count; i++) {
        uint32_t slot = scene->moved[i];
        if (!index->has_moved.items[slot]) index->moved.items[index->moved.count++] = slot;
        index->has_moved.items[slot] = 1;
    }
}

static void rebuild(fc_index *index, fc_scene *scene) {
    index->debt = 0;
    if (scene->role_count[FC_ROLE_LOOSE]) fc_scene_settle(scene, scene->role_count[FC_ROLE_LOOSE]);
    if (!FC_RESERVE(index->has_moved, scene->capacity) ||
        !fc_bvh_build(&index->tree, scene->bounds, scene->active, scene->active_count,
                      &index->scratch))
        return;
    index->has_moved.count = scene->capacity;
    while (index->moved.count) index->has_moved.items[index->moved.items[--index->moved.count]] = 0;
    index->has_tree = true;
}

void fc_index_narrow(fc_index *index, const fc_scene *scene, uint32_t mask) {
    index->few_count = 0;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        if (!(scene->columns.layer[scene->active[i]] & mask)) continue;
        if (index->few_count == FC_INDEX_FEW) return;
        index->few[index->few_count++] = scene->active[i];
    }
    index->is_narrowed = true;
}

void fc_index_prepare(fc_index *index, fc_scene *scene, uint32_t walks) {
    if (index->is_narrowed) return;
    if (scene->moved_count > FC_MOVED_LOG) index->debt = 0; /* a tree would not have lasted */
    note_moved(index, scene);
    index->debt += (uint64_t)walks * (index->has_tree ? index->moved.count : scene->active_count);
    if (index->debt > (uint64_t)SCANS_PER_BUILD * scene->active_count) rebuild(index, scene);
}

/* The two summaries spare most queries a look at the columns, which is a cache miss each. */
FC_INLINE bool passes(const fc_scene *scene, const fc_query_filter *filter, uint32_t slot) {
    if (slot == filter->ignore || slot == filter->self) return false;
    if (filter->layer && !(filter->layer & scene->columns.mask[slot])) return false;
    if (!(filter->mask & scene->common_bits) && !(filter->mask & scene->columns.layer[slot]))
        return false;
    return filter->sensors || !(scene->flags_seen & FC_SENSOR) ||
           !(scene->columns.flags[slot] & FC_SENSOR);
}

/* Four slots' bounds as a node, with the last repeated if there are fewer. */
FC_INLINE fc_bvh_node gather_node(const fc_aabb *bounds, const uint32_t *slots, uint32_t count) {
    fc_bvh_node node;
    f4 low[4], high[4];
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        const fc_aabb *box = bounds + slots[fc_minu(lane, count - 1)];
        low[lane] = fc_aabb_low(box);
        high[lane] = fc_aabb_high(box);
    }
    fc_aabbs_to_lanes(&node.min, &node.max, low, high);
    return node;
}

void fc_index_walk(const fc_index *index, const fc_scene *scene, const fc_path *path,
                   const fc_query_filter *filter, fc_index_visit *visit, void *context) {
    const uint8_t *role = scene->role;
    float limit = path->limit;
    fc_bvh_ray_walk walk;
    fc_bvh_ray_start(&walk, &scene->static_tree, path->origin, path->direction, path->half);
    for (uint32_t slot; fc_bvh_ray_next(&walk, limit, &slot);) {
        if (role[slot] == FC_ROLE_SETTLED && passes(scene, filter, slot))
            limit = visit(context, slot);
    }

    if (index->has_tree && !index->is_narrowed) fc_bvh_ray_restart(&walk, &index->tree);
    for (uint32_t slot; fc_bvh_ray_next(&walk, limit, &slot);) {
        bool is_current = role[slot] >= FC_ROLE_LOOSE && !index->has_moved.items[slot];
        if (is_current && passes(scene, filter, slot)) limit = visit(context, slot);
    }

    const uint32_t *slots = index->has_tree ? index->moved.items : scene->active;
    uint32_t count = index->has_tree ? index->moved.count : scene->active_count;
    if (index->is_narrowed) {
        slots = index->few;
        count = index->few_count;
    }
    for (uint32_t i = 0; i < count; i += 4) {
        fc_bvh_node node = gather_node(scene->bounds, slots + i, count - i);
        f4 entries;
        uint32_t lanes = fc_bvh_ray_test(&walk, &node, f4_splat(fc_minf(limit, FLT_MAX)), &entries);
        for (lanes &= (1u << fc_minu(count - i, 4)) - 1; lanes; lanes &= lanes - 1) {
            uint32_t slot = slots[i + fc_lowest_bit(lanes)];
            if (role[slot] >= FC_ROLE_LOOSE && passes(scene, filter, slot))
                limit = visit(context, slot);
        }
    }
}

void fc_index_free(fc_index *index) {
    fc_free(index->tree.nodes.items);
    fc_bvh_scratch_free(&index->scratch);
    fc_free(index->moved.items);
    fc_free(index->has_moved.items);
}

fc_path fc_path_of_aabb(const fc_aabb *box, fc_vec translation) {
    fc_vec center = fc_aabb_center(box);
    /* Never zero, so that the walk allows for the rounding of the centre. */
    fc_vec half = fc_max(fc_sub(box->max, center), fc_fill(FLT_MIN));
    return (fc_path){center, translation, half, 1};
}
