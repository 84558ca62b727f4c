#include "narrow/level/concave.h"

#include "narrow/level/level.h"
#include "narrow/level/seams.h"

/* Manifolds within 3.6 degrees of a deeper one join it. */
#define MERGE_COSINE 0.998f

/* However low max_pairs is, one pair may have this many parts in reach: they are not results. */
#define LEAST_PART_LIMIT 65536u

/* The share of the seam tolerance by which a gap may pass the margin and count as at it. */
#define TOUCH_SHARE 0.1f

/* One pair of bodies. Its manifolds gather in work->found. */
typedef struct pairing {
    fc_concave *work;
    float margin;
    uint32_t limit;
    fc_status status;
} pairing;

static fc_status add_found(const pairing *pairing, const fc_manifold *manifold) {
    if (pairing->work->found.count >= pairing->limit) return FC_TOO_MANY_PAIRS;
    return FC_PUSH(pairing->work->found, *manifold) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_view view_about(const fc_body *concave, const fc_body *other, float margin) {
    return fc_view_make(concave, other->position,
                        fc_maxf(other->shape->reach * other->scale, FC_MIN_SIZE) + margin);
}

static fc_status collide_level(const pairing *pairing, const fc_body *level, const fc_body *convex,
                               uint32_t convex_part) {
    fc_level_pair pair = {.work = pairing->work, .margin = pairing->margin};
    pair.view = view_about(level, convex, pair.margin);
    pair.body = fc_view_body(&pair.view, convex);
    pair.axes = fc_rot_matrix(pair.body.rotation);
    pair.inner = fc_inner_point(&pair.body);
    pair.tolerance = fc_seam_tolerance(&pair.view, convex);
    pair.least_depth = -pair.margin - TOUCH_SHARE * pair.tolerance;
    FC_TRY(fc_gather_nearby(&pair, pairing->limit));
    if (pair.work->nearby.count == 0) return FC_OK;
    FC_TRY(fc_choose_supports(&pair));
    for (uint32_t i = 0; i < pair.work->supports.count; i++) {
        fc_manifold manifold = {.part_b = convex_part};
        FC_TRY(fc_support_manifold(&manifold, &pair, i));
        if (manifold.point_count == 0) continue;
        manifold.normal = fc_rotate(pair.view.rotation, manifold.normal);
        for (uint32_t k = 0; k < manifold.point_count; k++) {
            fc_point *point = manifold.points + k;
            point->position = fc_view_to_world(&pair.view, point->position);
            point->id += convex_part * FC_HASH_FACTOR;
        }
        FC_TRY(add_found(pairing, &manifold));
    }
    return FC_OK;
}

static fc_status collide_children(const pairing *pairing, const fc_body *a, const fc_body *b,
                                  uint32_t part_a, uint32_t part_b) {
    fc_manifold manifold = {.part_a = part_a, .part_b = part_b};
    fc_vec axis = FC_VEC_ZERO;
    if (!fc_collide_convex(&manifold, a, b, pairing->margin, &axis)) return FC_OK;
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

/* `a` is not convex and `b` is no level. A compound `b` is taken apart first. */
static void collide_bodies(pairing *pairing, const fc_body *a, const fc_body *b, uint32_t part_b) {
    bool splits_b = b->shape->type == FC_COMPOUND;
    if (!splits_b && fc_is_level(a->shape)) {
        pairing->status = collide_level(pairing, a, b, part_b);
        return;
    }
    const fc_body *compound = splits_b ? b : a, *other = splits_b ? a : b;
    fc_view view = view_about(compound, other, pairing->margin);
    fc_body seen = fc_view_body(&view, other);
    fc_aabb reach = fc_body_bounds(&seen, pairing->margin);
    child_search children = {
        {.box = fc_view_search_box(&view, &reach), .visit = visit_child}, pairing, a, b, part_b};
    fc_search_parts(compound->shape, &children.search);
}

static void make_ids_distinct(fc_manifold *manifold) {
    for (uint32_t i = 1; i < manifold->point_count; i++) {
        for (uint32_t round = 0; round < i; round++) {
            for (uint32_t k = 0; k < i; k++)
                manifold->points[i].id += manifold->points[i].id == manifold->points[k].id;
        }
    }
}

/* Gives the first manifold of the order from `first` on the points of all later ones that are
 * nearly parallel to it, and takes those out of the order. */
static fc_status absorb_parallel(fc_concave *work, uint32_t first, float tolerance) {
    fc_manifold *leader = work->found.items + work->order.items[first].value;
    uint32_t kept = first + 1;
    work->points.count = 0;
    for (uint32_t i = first; i < work->order.count; i++) {
        const fc_manifold *other = work->found.items + work->order.items[i].value;
        if (i > first && fc_dot(other->normal, leader->normal) < MERGE_COSINE) {
            work->order.items[kept++] = work->order.items[i];
            continue;
        }
        for (uint32_t k = 0; k < other->point_count; k++) {
            if (!FC_PUSH(work->points, other->points[k])) return FC_OUT_OF_MEMORY;
        }
    }
    if (kept < work->order.count)
        fc_manifold_reduce(leader, work->points.items, work->points.count, tolerance);
    work->order.count = kept;
    return FC_OK;
}

/* Leaves work->order naming the manifolds to report, sorted by part. */
static fc_status merge_found(fc_concave *work, float tolerance) {
    uint32_t count = work->found.count;
    if (!FC_RESERVE(work->order, count)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        work->order.items[i] = (fc_sort_item){fc_depth_key(work->found.items[i].depth), i};
    }
    work->order.count = count;
    if (count < 2) return FC_OK;
    if (!fc_sort(&work->order, &work->spare, 64)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < work->order.count; i++) {
        FC_TRY(absorb_parallel(work, i, tolerance));
        const fc_manifold *manifold = work->found.items + work->order.items[i].value;
        work->order.items[i].key = (uint64_t)manifold->part_a << 32 | manifold->part_b;
    }
    return fc_sort(&work->order, &work->spare, 64) ? FC_OK : FC_OUT_OF_MEMORY;
}

static void swap_sides(fc_manifold *manifold) {
    uint32_t part = manifold->part_a;
    manifold->part_a = manifold->part_b;
    manifold->part_b = part;
    manifold->normal = fc_sub(FC_VEC_ZERO, manifold->normal);
}

fc_status fc_collide_concave(fc_concave *work, const fc_body *a, const fc_body *b, float margin,
                             uint32_t max_pairs, fc_manifold_list *manifolds) {
    if (fc_is_level(a->shape) && fc_is_level(b->shape)) return FC_OK;
    /* The work is done about the smaller body, so that children keep their precision far out. */
    bool swap = fc_is_convex(a->shape) || fc_is_level(b->shape);
    fc_body first = swap ? *b : *a, second = swap ? *a : *b;
    fc_vec origin =
        fc_is_level(first.shape) || second.size <= first.size ? second.position : first.position;
    first.position = fc_sub(first.position, origin);
    second.position = fc_sub(second.position, origin);

    pairing pairing = {work, margin, fc_maxu(max_pairs, LEAST_PART_LIMIT), FC_OK};
    work->found.count = 0;
    collide_bodies(&pairing, &first, &second, 0);
    if (pairing.status != FC_OK || work->found.count == 0) return pairing.status;
    for (uint32_t i = 0; swap && i < work->found.count; i++) swap_sides(work->found.items + i);
    FC_TRY(merge_found(work, FC_TOLERANCE_OF_SMALLER * fc_minf(a->size, b->size)));

    if (!FC_RESERVE(*manifolds, manifolds->count + work->order.count)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < work->order.count; i++) {
        fc_manifold *manifold = manifolds->items + manifolds->count++;
        *manifold = work->found.items[work->order.items[i].value];
        make_ids_distinct(manifold);
        for (uint32_t k = 0; k < manifold->point_count; k++) {
            manifold->points[k].position = fc_add(manifold->points[k].position, origin);
        }
    }
    return FC_OK;
}

void fc_concave_free(fc_concave *work) {
    FC_FREE_ALL(work->nearby.items, work->supports.items, work->points.items, work->found.items,
                work->order.items, work->spare.items);
}
