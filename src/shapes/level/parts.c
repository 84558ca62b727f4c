#include "shapes/level/parts.h"

#include "base/bvh_walk.h"
#include "shapes/level/grid_search.h"

/* Visits a child, or those of a block's facets that `lanes` names. */
static bool visit_item(const fc_parts *parts, fc_part_search *search, uint32_t item,
                       uint32_t lanes) {
    if (!parts->blocks) return search->visit(search, &(fc_part){.index = item});
    const fc_facet_block *block = parts->blocks + item;
    for (lanes &= block->lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        fc_part part = {.index = block->index[lane]};
        FC_EACH_AXIS(j) part.corners[j] = wvec_lane(block->corners + j, lane);
        if (!search->visit(search, &part)) return false;
    }
    return true;
}

static bool search_tree(const fc_parts *parts, fc_part_search *search) {
    fc_bvh_box_walk walk;
    fc_bvh_box_start(&walk, &parts->tree, &search->box);
    for (uint32_t item, lanes = 0; fc_bvh_box_next(&walk, &item);) {
        if (parts->blocks) {
            fc_bvh_node boxes = fc_facet_boxes(parts->blocks + item);
            lanes = fc_bvh_overlapping(&boxes, walk.min, walk.max);
        }
        if (!visit_item(parts, search, item, lanes)) return false;
    }
    return true;
}

static bool sweep_tree(const fc_parts *parts, fc_part_search *search) {
    fc_bvh_ray_walk walk;
    fc_vec half = fc_aabb_half(&search->box);
    fc_bvh_ray_start(&walk, &parts->tree, fc_aabb_center(&search->box), search->travel, half);
    for (uint32_t item, lanes = 0; fc_bvh_ray_next(&walk, search->end, &item);) {
        if (parts->blocks) {
            fc_bvh_node boxes = fc_facet_boxes(parts->blocks + item);
            f4 entries;
            lanes = fc_bvh_ray_test(&walk, &boxes, f4_splat(search->end), &entries);
        }
        if (!visit_item(parts, search, item, lanes)) return false;
    }
    return true;
}

bool fc_search_parts(const fc_shape *shape, fc_part_search *search) {
    const fc_parts *parts = shape->parts;
#if FC_DIM == 2
    if (parts->map) return fc_search_tile_outline(shape, search);
    if (parts->tile_kinds) return fc_search_tile_pieces(shape, search);
#endif
    if (shape->type == FC_GRID) return fc_search_cells(shape, search);
    return fc_search_moves(search) ? sweep_tree(parts, search) : search_tree(parts, search);
}
