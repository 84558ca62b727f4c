/* The search of a level for the facets in a body's bounding box. */
#include "narrow/level/floor.h"
#include "narrow/level/gather_grid.h"

/* The tree is walked this many nodes at a time. One by one, each test would wait for the last. */
#define NODES_AT_ONCE 8u

/* Blocks are listed until there are so many, and then read together for the same reason. */
#define BLOCKS_AT_ONCE 32u

static bool add_blocks(fc_gathering *gather, const uint32_t *items, uint32_t count, wvec low,
                       wvec high) {
    const fc_facet_block *blocks = gather->pair->view.shape->parts->blocks;
    uint32_t near[BLOCKS_AT_ONCE + 4 * NODES_AT_ONCE], lanes[BLOCKS_AT_ONCE + 4 * NODES_AT_ONCE];
    uint32_t kept = 0, facet_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fc_bvh_node boxes = fc_facet_boxes(blocks + items[i]);
        uint32_t in_box = blocks[items[i]].lanes & fc_bvh_overlapping(&boxes, low, high);
        near[kept] = items[i];
        lanes[kept] = in_box;
        kept += in_box != 0;
        facet_count += fc_count_bits(in_box);
    }
    if (!fc_count_parts(gather, facet_count)) return false;
    for (uint32_t i = 0; i < kept; i++) {
        if (!fc_add_block(gather, blocks + near[i], lanes[i])) return false;
    }
    return true;
}

static void gather_from_list(fc_gathering *gather, const fc_block_list *list) {
    const wvec low = wvec_splat(gather->box.min), high = wvec_splat(gather->box.max);
    for (uint32_t first = 0; first < list->count; first += BLOCKS_AT_ONCE) {
        uint32_t count = fc_minu(list->count - first, BLOCKS_AT_ONCE);
        if (!add_blocks(gather, list->items + first, count, low, high)) return;
    }
}

static void gather_from_tree(fc_gathering *gather) {
    const fc_bvh_node *nodes = gather->pair->view.shape->parts->tree.nodes.items;
    const wvec low = wvec_splat(gather->box.min), high = wvec_splat(gather->box.max);
    uint32_t stack[NODES_AT_ONCE * FC_BVH_STACK], items[BLOCKS_AT_ONCE + 4 * NODES_AT_ONCE];
    uint32_t waiting = 1, count = 0;
    stack[0] = 0;
    while (waiting) {
        uint32_t taken = fc_minu(waiting, NODES_AT_ONCE), batch[NODES_AT_ONCE];
        waiting -= taken;
        FC_UNROLL for (uint32_t i = 0; i < NODES_AT_ONCE; i++) batch[i] =
            stack[waiting + fc_minu(i, taken - 1)];
        for (uint32_t i = 0; i < taken; i++) {
            const fc_bvh_node *node = nodes + batch[i];
            i4 children = i4_load(node->child);
            uint32_t hits = fc_bvh_overlapping(node, low, high), leaves = hits & i4_bits(children);
            i4_store(stack + waiting, i4_compress(children, hits ^ leaves));
            waiting += fc_count_bits(hits ^ leaves);
            i4_store(items + count, i4_compress(children & INT32_MAX, leaves));
            count += fc_count_bits(leaves);
        }
        if (waiting && count < BLOCKS_AT_ONCE) continue;
        if (!add_blocks(gather, items, count, low, high)) return;
        count = 0;
    }
}

fc_status fc_gather_facets(fc_level_pair *pair, uint32_t limit) {
    const fc_view *view = &pair->view;
    pair->work->nearby.count = pair->work->culled.count = 0;
    pair->is_buried = pair->is_at_rim = false;

    fc_gathering gather;
    gather.pair = pair;
    gather.box = fc_view_search_box(view, &pair->gathered);
    gather.limit = limit;
    gather.count = gather.pending_count = 0;
    gather.status = FC_OK;
    dvec origin = dvec_scale(view->focus, 1.0 / view->scale);
    gather.origin = wvec_splat(dvec_round(origin));
    gather.origin_rest = wvec_splat(dvec_round(dvec_sub(origin, dvec_from(dvec_round(origin)))));
    FC_EACH_AXIS(j) FC_EACH_AXIS(k) f4_store(gather.pending[j][k] + 4, f4_splat(0));
    i4_store(gather.pending_index + 4, i4_splat(0));
    if (!view->shape->parts->blocks) {
        fc_gather_from_grid(&gather);
    } else if (pair->blocks && fc_aabb_contains(&pair->blocks->box, &gather.box)) {
        gather_from_list(&gather, pair->blocks);
    } else {
        gather_from_tree(&gather);
    }
#if FC_DIM == 2
    if (view->shape->parts->map && gather.status == FC_OK) fc_gather_one_way_tiles(&gather);
#endif
    if (pair->is_buried)
        pair->is_buried = fc_part_is_solid(&pair->filter, pair->burying_part.index);
    if (gather.status != FC_OK || gather.pending_count == 0) return gather.status;
#if FC_DIM == 2
    if (view->shape->type == FC_CHAIN && pair->work->nearby.count == 0)
        FC_TRY(fc_collide_pending_floor(&gather));
    if (pair->is_on_floor) return FC_OK;
#endif
    fc_flush_pending(&gather);
    return gather.status;
}
