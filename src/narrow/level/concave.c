#include "narrow/level/concave.h"

#include "narrow/level/children.h"
#include "narrow/level/floor.h"
#include "narrow/level/merge.h"
#include "narrow/level/region.h"
#include "shapes/level/one_way.h"

/* The share of the seam tolerance by which a gap may pass the margin and count as at it. */
#define TOUCH_SHARE 0.1f

/* One pair of bodies. Its manifolds gather in work->found. */
typedef struct pairing {
    fc_concave *work;
    const fc_block_list *blocks;
    float margin;
    uint32_t limit;
    bool general;
    fc_status status;

    /* Which parts are solid. The pairing's first body is the verdicts' B if `is_swapped`. */
    const fc_verdicts *verdicts;
    bool is_swapped;
    const fc_shape *shapes[2];
} pairing;

/* Whether the pairing's first or second body is one-way, in the convex piece that has this shape.
 */
static bool is_sided(const pairing *pairing, int body, const fc_shape *piece) {
    bool is_b = body != pairing->is_swapped;
    return pairing->verdicts && !(is_b && pairing->verdicts->b_is_two_way) &&
           (fc_is_one_way(pairing->shapes[body]) || fc_is_one_way(piece));
}

/* For the parts of the first body, against one piece of the second. */
static fc_part_filter filter_for(const pairing *pairing, const fc_shape *own, const fc_shape *other,
                                 uint32_t other_part) {
    return (fc_part_filter){pairing->verdicts, pairing->is_swapped,
                            is_sided(pairing, 0, own) || is_sided(pairing, 1, other), other_part};
}

static fc_status add_found(const pairing *pairing, const fc_manifold *manifold) {
    if (pairing->work->found.count >= pairing->limit) return FC_TOO_MANY_PAIRS;
    return FC_PUSH(pairing->work->found, *manifold) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_view view_about(const fc_body *concave, const fc_body *other, float margin) {
    return fc_view_make(concave, other->position,
                        fc_maxf(other->shape->reach * other->scale, FC_MIN_SIZE) + margin);
}

static fc_status collide_in_view(fc_level_pair *pair, uint32_t limit) {
#if FC_DIM == 2
    pair->is_on_floor = false;
    if (pair->view.shape->type == FC_TILEMAP && !pair->filter.covers_all)
        FC_TRY(fc_collide_tile_floor(pair));
    if (pair->is_on_floor) return FC_OK;
    if (fc_is_region(pair->view.shape)) return fc_collide_region(pair, limit);
#endif
    FC_TRY(fc_gather_facets(pair, limit));
    return pair->work->nearby.count || pair->is_buried ? fc_collide_gathered(pair) : FC_OK;
}

static fc_status collide_level(const pairing *pairing, const fc_body *level, const fc_body *convex,
                               uint32_t convex_part) {
    fc_concave *work = pairing->work;
    fc_level_pair pair;
    pair.work = work;
    pair.blocks = pairing->blocks;
    pair.has_rough_normals = false;
    pair.filter = filter_for(pairing, level->shape, convex->shape, convex_part);
    pair.margin = pairing->margin;
    pair.view = view_about(level, convex, pair.margin);
    pair.body = fc_view_body(&pair.view, convex);
    fc_level_pair_init(&pair);
    pair.least_depth = -pair.margin - TOUCH_SHARE * pair.tolerance;
    pair.gathered = fc_body_bounds(&pair.body, pair.margin);
    uint32_t first = work->found.count;
    FC_TRY(collide_in_view(&pair, pairing->limit));
    for (uint32_t i = first; i < work->found.count; i++) {
        fc_manifold *manifold = work->found.items + i;
        manifold->part_b = convex_part;
        manifold->normal = fc_rotate(pair.view.rotation, manifold->normal);
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            fc_point *point = manifold->points + k;
            point->position = fc_view_to_world(&pair.view, point->position);
            point->id += convex_part * FC_HASH_FACTOR;
        }
    }
    return work->found.count > pairing->limit ? FC_TOO_MANY_PAIRS : FC_OK;
}

static fc_status collide_children(const pairing *pairing, const fc_body *a, const fc_body *b,
                                  uint32_t part_a, uint32_t part_b) {
    fc_manifold manifold;
    fc_part_filter filter = filter_for(pairing, a->shape, b->shape, part_b);
    if (!fc_part_is_solid(&filter, part_a) ||
        !fc_collide_children(&manifold, a, b, pairing->margin, pairing->general))
        return FC_OK;
    manifold.part_a = part_a;
    manifold.part_b = part_b;
    for (uint32_t k = 0; k < manifold.point_count; k++) {
        manifold.points[k].id += fc_mix_id(fc_mix_id(0, part_a), part_b);
    }
    return add_found(pairing, &manifold);
}

/* The children of one compound against the other body of the pair. */
typedef struct child_search {
    fc_part_search search;
    pairing *pairing;
    const fc_body *a, *b;
    uint32_t part_b;
} child_search;

static void collide_bodies(pairing *pairing, const fc_body *a, const fc_body *b, uint32_t part_b);

/* NOLINTNEXTLINE(misc-no-recursion): a child is convex, so this goes two deep at most */
static bool visit_child(fc_part_search *search, const fc_part *part) {
    const child_search *of = (const child_search *)search;
    bool splits_b = of->b->shape->type == FC_COMPOUND;
    fc_body child = fc_child_body(splits_b ? of->b : of->a, part->index);
    if (splits_b) {
        collide_bodies(of->pairing, of->a, &child, part->index);
    } else {
        of->pairing->status = collide_children(of->pairing, &child, of->b, part->index, of->part_b);
    }
    return of->pairing->status == FC_OK;
}

/* Whether `a` meets the other body with its facets, and not piece by piece. */
static bool acts_as_level(const fc_body *a, const fc_body *other) {
    return fc_is_level(a->shape) ||
           (fc_is_region(a->shape) && !fc_is_level(other->shape) && a->size > other->size);
}

/* `a` is not convex and `b` is no level. A compound `b` is taken apart first. */
static void collide_bodies(pairing *pairing, const fc_body *a, const fc_body *b, uint32_t part_b) {
    bool splits_b = b->shape->type == FC_COMPOUND;
    if (!splits_b && acts_as_level(a, b)) {
        pairing->status = collide_level(pairing, a, b, part_b);
        return;
    }
    const fc_body *compound = splits_b ? b : a, *other = splits_b ? a : b;
    fc_view view = view_about(compound, other, pairing->margin);
    fc_body seen = fc_view_body(&view, other);
    fc_aabb reach = fc_body_bounds(&seen, pairing->margin);
    child_search children = {
        {.box = fc_view_search_box(&view, &reach), .visit = visit_child}, pairing, a, b, part_b};
#if FC_DIM == 2
    uint32_t first = pairing->work->found.count;
#endif
    fc_search_parts(compound->shape, &children.search);
#if FC_DIM == 2
    if (fc_is_region(compound->shape)) {
        float tolerance = FC_TOLERANCE_OF_SMALLER * fc_minf(a->size, b->size);
        fc_mending mending = {compound, other, splits_b ? -1 : 1, tolerance, pairing->margin};
        fc_mend_seams(pairing->work, first, &mending);
    }
#endif
}

static void swap_sides(fc_manifold *manifold) {
    uint32_t part = manifold->part_a;
    manifold->part_a = manifold->part_b;
    manifold->part_b = part;
    manifold->normal = fc_sub(FC_VEC_ZERO, manifold->normal);
}

fc_status fc_collide_concave(fc_concave *work, const fc_body *a, const fc_body *b,
                             const fc_concave_options *options, fc_manifold_list *manifolds) {
    if (fc_is_level(a->shape) && fc_is_level(b->shape)) return FC_OK;
    /* The work is done about the smaller body, so that children keep their precision far out. */
    bool swap = fc_is_convex(a->shape) || acts_as_level(b, a);
    fc_body first = swap ? *b : *a, second = swap ? *a : *b;
    fc_vec origin =
        fc_is_level(first.shape) || second.size <= first.size ? second.position : first.position;
    first.position = fc_sub(first.position, origin);
    second.position = fc_sub(second.position, origin);

    pairing pairing = {work,
                       options->blocks,
                       options->margin,
                       fc_part_limit(options->max_pairs),
                       options->general,
                       FC_OK,
                       options->verdicts,
                       swap,
                       {first.shape, second.shape}};
    work->found.count = 0;
    work->with_details = options->with_details;
    collide_bodies(&pairing, &first, &second, 0);
    if (pairing.status != FC_OK || work->found.count == 0) return pairing.status;
    for (uint32_t i = 0; swap && i < work->found.count; i++) swap_sides(work->found.items + i);
    uint32_t start = manifolds->count;
    FC_TRY(fc_merge_found(work, FC_TOLERANCE_OF_SMALLER * fc_minf(a->size, b->size), manifolds));
    for (uint32_t i = start; i < manifolds->count; i++) {
        fc_manifold *manifold = manifolds->items + i;
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            manifold->points[k].position = fc_add(manifold->points[k].position, origin);
        }
    }
    return FC_OK;
}

void fc_concave_free(fc_concave *work) {
    FC_FREE_ALL(work->nearby.items, work->culled.items, work->hits.items, work->listed.items,
                work->points.items, work->found.items, work->order.items, work->next_merged.items,
                work->spare.items, work->point_blocks.items);
}
