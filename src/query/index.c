#include "query/index.h"

#include "base/bvh_near.h"
#include "base/bvh_walk.h"

/* A mask gives up its index to another once so many queries have gone by without it. */
#define IDLE_USES 4096u

/* Which of `by_mask` serves a mask. */
static uint32_t choose(fc_index *index, const fc_scene *scene, uint32_t mask) {
    uint32_t left_out = scene->layers_seen & ~mask, oldest = 1;
    if (!left_out || (mask & scene->common_bits)) return 0;
    for (uint32_t i = 1; i <= index->mask_count; i++) {
        if (index->by_mask[i].left_out == left_out) return i;
        if (index->last_use[i] < index->last_use[oldest]) oldest = i;
    }
    if (index->mask_count < FC_INDEXED_MASKS) {
        oldest = ++index->mask_count;
    } else if (index->uses - index->last_use[oldest] < IDLE_USES) {
        return 0;
    }
    fc_layer_index_reset(index->by_mask + oldest, left_out);
    return oldest;
}

void fc_index_prepare_for(fc_index *index, fc_scene *scene, uint32_t mask, uint32_t walks) {
    for (uint32_t i = 0; scene->moved_count && i <= index->mask_count; i++)
        fc_layer_index_note_moved(index->by_mask + i, scene);
    scene->moved_count = 0;
    index->prepared = choose(index, scene, mask);
    index->last_use[index->prepared] = ++index->uses;
    fc_layer_index_prepare(index->by_mask + index->prepared, scene, walks, &index->scratch);
}

/* The summaries spare most queries a look at the columns, which is a cache miss each. */
FC_INLINE bool passes(const fc_scene *scene, const fc_query_filter *filter, uint32_t slot) {
    if (slot == filter->ignore || slot == filter->self) return false;
    if (filter->layer && !(filter->layer & scene->columns.mask[slot])) return false;
    if (!(filter->mask & scene->common_bits) && !(filter->mask & scene->columns.layer[slot]))
        return false;
    const fc_ignore_list *list = filter->list;
    if (list && slot < list->is_ignored.count && list->is_ignored.items[slot]) return false;
    if (filter->self != FC_NONE && fc_scene_disables(scene, filter->self, slot)) return false;
    return filter->sensors || !(scene->flags_seen & FC_SENSOR) ||
           !(scene->columns.flags[slot] & FC_SENSOR);
}

/* Whether a leaf of the active bodies' tree is still where the body is. */
FC_INLINE bool is_current(const fc_layer_index *layers, const fc_scene *scene, uint32_t slot) {
    return scene->role[slot] >= FC_ROLE_LOOSE && !layers->has_moved.items[slot];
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
    const fc_layer_index *layers = index->by_mask + index->prepared;
    FC_ASSERT(!(filter->mask & layers->left_out));
    const uint8_t *role = scene->role;
    float limit = path->limit;
    fc_bvh_ray_walk walk;
    fc_bvh_ray_start(&walk, fc_layer_index_statics(layers, scene), path->origin, path->direction,
                     path->half);
    for (uint32_t slot; fc_bvh_ray_next(&walk, limit, &slot);) {
        if (role[slot] == FC_ROLE_SETTLED && passes(scene, filter, slot))
            limit = visit(context, slot);
    }

    if (layers->has_tree) fc_bvh_ray_restart(&walk, &layers->tree);
    for (uint32_t slot; fc_bvh_ray_next(&walk, limit, &slot);) {
        if (is_current(layers, scene, slot) && passes(scene, filter, slot))
            limit = visit(context, slot);
    }

    uint32_t count;
    const uint32_t *slots = fc_layer_index_scanned(layers, scene, &count);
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

void fc_index_walk_near(const fc_index *index, const fc_scene *scene, fc_vec point, float limit,
                        const fc_query_filter *filter, fc_index_visit *visit, void *context) {
    const fc_layer_index *layers = index->by_mask + index->prepared;
    FC_ASSERT(!(filter->mask & layers->left_out));
    fc_aabb box = fc_aabb_make(point, point);
    fc_bvh_near_walk walk;
    for (int tree = 0; tree < 1 + layers->has_tree; tree++) {
        fc_bvh_near_start(&walk, tree ? &layers->tree : fc_layer_index_statics(layers, scene),
                          &box);
        for (uint32_t slot; fc_bvh_near_next(&walk, limit, &slot);) {
            bool counts =
                tree ? is_current(layers, scene, slot) : scene->role[slot] == FC_ROLE_SETTLED;
            if (counts && passes(scene, filter, slot)) limit = visit(context, slot);
        }
    }

    uint32_t count;
    const uint32_t *slots = fc_layer_index_scanned(layers, scene, &count);
    for (uint32_t i = 0; i < count; i += 4) {
        fc_bvh_node node = gather_node(scene->bounds, slots + i, count - i);
        uint32_t lanes = i4_bits(fc_bvh_gaps(&walk, &node) <= limit);
        for (lanes &= (1u << fc_minu(count - i, 4)) - 1; lanes; lanes &= lanes - 1) {
            uint32_t slot = slots[i + fc_lowest_bit(lanes)];
            if (scene->role[slot] >= FC_ROLE_LOOSE && passes(scene, filter, slot))
                limit = visit(context, slot);
        }
    }
}

void fc_index_free(fc_index *index) {
    for (uint32_t i = 0; i <= index->mask_count; i++) fc_layer_index_free(index->by_mask + i);
    fc_bvh_scratch_free(&index->scratch);
}

fc_path fc_path_of_aabb(const fc_aabb *box, fc_vec translation) {
    fc_vec center = fc_aabb_center(box);
    /* Never zero, so that the walk allows for the rounding of the centre. */
    fc_vec half = fc_max(fc_sub(box->max, center), fc_fill(FLT_MIN));
    return (fc_path){center, translation, half, 1};
}

bool fc_ignore_list_set(fc_ignore_list *list, const uint32_t *slots, uint32_t count,
                        uint32_t capacity) {
    if (!FC_RESERVE(list->is_ignored, capacity) ||
        !FC_RESERVE(list->slots, fc_minu(count, capacity)))
        return false;
    uint8_t *is_ignored = list->is_ignored.items;
    list->is_ignored.count = capacity;
    while (list->slots.count) is_ignored[list->slots.items[--list->slots.count]] = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] >= capacity || is_ignored[slots[i]]) continue;
        is_ignored[slots[i]] = 1;
        list->slots.items[list->slots.count++] = slots[i];
    }
    return true;
}
