/* Overlaps and shape casts through a scene. */
#include "query/search.h"

#include <float.h>

#include "query/ray.h"

/* Bounds are searched this share of a body's size wider, since so small a gap may count as touch.
 */
#define TOUCH_PADDING 0.0001f

typedef struct overlap_search {
    const fc_search *search;
    bool (*test)(const void *subject, const fc_body *body);
    const void *subject;
    bool out_of_memory;
} overlap_search;

static float keep_overlap(void *context, uint32_t slot) {
    overlap_search *o = context;
    if (o->test(o->subject, o->search->scene->bodies + slot))
        o->out_of_memory |= !FC_PUSH(o->search->queries->order, (fc_sort_item){slot, slot});
    return 1;
}

static fc_status list_overlaps(overlap_search *o, const fc_aabb *box) {
    const fc_search *search = o->search;
    fc_queries *q = search->queries;
    q->order.count = 0;
    fc_path path = fc_path_of_aabb(box, FC_VEC_ZERO);
    fc_index_walk(&q->index, search->scene, &path, &search->filter, keep_overlap, o);
    if (o->out_of_memory || !FC_RESERVE(q->slots, q->order.count) ||
        !fc_sort(&q->order, &q->spare, fc_bits_below(search->scene->end)))
        return FC_OUT_OF_MEMORY;
    q->slots.count = q->order.count;
    for (uint32_t i = 0; i < q->order.count; i++) q->slots.items[i] = q->order.items[i].value;
    return FC_OK;
}

/* A point is a ray of no length. Its direction is in no plane that a level is likely to have. */
static bool holds_point(const void *point, const fc_body *body) {
    fc_line ray = {dvec_from(*(const fc_vec *)point), {{0.28, 0.96}}};
    return fc_body_holds(body, &ray);
}

fc_status fc_search_point(const fc_search *search, fc_vec point) {
    fc_aabb box = fc_aabb_make(point, point);
    return list_overlaps(&(overlap_search){search, holds_point, &point, false}, &box);
}

/* The scene's own bounds carry the margin. */
static bool meets_box(const void *box, const fc_body *body) {
    fc_aabb bounds = fc_body_bounds(body, 0);
    return fc_aabb_overlaps(box, &bounds);
}

fc_status fc_search_bounds(const fc_search *search, const fc_aabb *box) {
    return list_overlaps(&(overlap_search){search, meets_box, box, false}, box);
}

static bool touches_body(const void *body, const fc_body *other) {
    fc_cast_hit hit;
    return fc_cast_body(&hit, &(fc_cast){.body = body, .start = FC_TOUCH_HITS}, other, 0);
}

fc_status fc_search_overlaps(const fc_search *search, const fc_body *body) {
    fc_aabb box = fc_body_bounds(body, TOUCH_PADDING * body->size);
    return list_overlaps(&(overlap_search){search, touches_body, body, false}, &box);
}

typedef struct cast_search {
    const fc_search *search;
    fc_cast cast;
    float thickness, limit;
    uint32_t slot; /* of the first hit so far */
    fc_cast_hit first;
    fc_status status;
} cast_search;

static bool cast_at(fc_cast_hit *hit, cast_search *c, uint32_t slot) {
    const fc_body *other = c->search->scene->bodies + slot;
    c->cast.slop = fc_cast_slop(c->thickness, other);
    return fc_cast_body(hit, &c->cast, other, c->limit);
}

/* A cast that starts in overlap has the normal that leads out. */
static fc_status describe(fc_hit *hit, const cast_search *c, uint32_t slot,
                          const fc_cast_hit *found) {
    fc_overlap out = {.depth = -1};
    const fc_body *other = c->search->scene->bodies + slot;
    if (found->at_start && !c->cast.body->shape->has_one_way)
        FC_TRY(fc_deepest_overlap(&out, c->search->queries, c->cast.body, other));
    if (out.depth < 0) out = (fc_overlap){0, found->normal, dvec_round(found->point), found->part};
    *hit = fc_hit_make(slot, out.part, (float)found->time, out.point, out.normal);
    return FC_OK;
}

/* At time 0 an overlap comes before a mere touch. */
static float keep_first(void *context, uint32_t slot) {
    cast_search *c = context;
    fc_cast_hit hit;
    if (!cast_at(&hit, c, slot)) return c->limit;
    if (c->slot != FC_NONE && (float)hit.time == c->limit &&
        (hit.at_start == c->first.at_start ? slot > c->slot : c->first.at_start))
        return c->limit;
    c->first = hit;
    c->slot = slot;
    return c->limit = (float)hit.time;
}

static float keep_each(void *context, uint32_t slot) {
    cast_search *c = context;
    fc_cast_hit found;
    fc_hit hit;
    if (c->status != FC_OK || !cast_at(&found, c, slot)) return 1;
    c->status = describe(&hit, c, slot, &found);
    if (c->status == FC_OK && !FC_PUSH(c->search->queries->spare_hits, hit))
        c->status = FC_OUT_OF_MEMORY;
    return 1;
}

static cast_search walk_cast(const fc_search *search, const fc_body *body, fc_vec translation,
                             fc_index_visit *visit) {
    cast_search c = {search,
                     {.body = body, .translation = dvec_from(translation)},
                     fc_inner_radius(body),
                     .limit = 1,
                     .slot = FC_NONE};
    fc_aabb box = fc_body_bounds(body, TOUCH_PADDING * body->size);
    fc_path path = fc_path_of_aabb(&box, translation);
    fc_index_walk(&search->queries->index, search->scene, &path, &search->filter, visit, &c);
    return c;
}

fc_status fc_search_cast(fc_hit *hit, const fc_search *search, const fc_body *body,
                         fc_vec translation) {
    cast_search c = walk_cast(search, body, translation, keep_first);
    if (c.slot != FC_NONE) return describe(hit, &c, c.slot, &c.first);
    *hit = FC_MISS;
    return FC_OK;
}

fc_status fc_search_cast_all(const fc_search *search, const fc_body *body, fc_vec translation) {
    search->queries->spare_hits.count = 0;
    FC_TRY(walk_cast(search, body, translation, keep_each).status);
    return fc_sort_hits(search->queries, search->scene->end);
}

/* Leaves in queries->order the nearest hit on each part, by slot and part. */
static bool order_by_part(fc_queries *q, uint32_t slot_end) {
    const fc_hit *hits = q->spare_hits.items;
    uint32_t count = q->spare_hits.count, last_part = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++) last_part = fc_maxu(last_part, hits[i].part);
    uint32_t part_bits = fc_bits_below(last_part + 1);
    for (uint32_t i = 0; i < count; i++)
        q->order.items[i] = (fc_sort_item){(uint64_t)hits[i].body << part_bits | hits[i].part, i};
    q->order.count = count;
    if (!fc_sort(&q->order, &q->spare, fc_bits_below(slot_end) + part_bits)) return false;
    fc_sort_item *items = q->order.items;
    for (uint32_t i = 0; i < count; i++) {
        if (kept == 0 || items[i].key != items[kept - 1].key) {
            items[kept++] = items[i];
        } else if (hits[items[i].value].distance < hits[items[kept - 1].value].distance) {
            items[kept - 1] = items[i];
        }
    }
    q->order.count = kept;
    return true;
}

fc_status fc_sort_hits(fc_queries *q, uint32_t slot_end) {
    const fc_hit *hits = q->spare_hits.items;
    if (!FC_RESERVE(q->order, q->spare_hits.count) || !FC_RESERVE(q->hits, q->spare_hits.count) ||
        !order_by_part(q, slot_end))
        return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < q->order.count; i++)
        q->order.items[i].key = fc_bits_of_float(fabsf(hits[q->order.items[i].value].distance));
    if (!fc_sort(&q->order, &q->spare, 31)) return FC_OUT_OF_MEMORY;
    q->hits.count = q->order.count;
    for (uint32_t i = 0; i < q->order.count; i++) q->hits.items[i] = hits[q->order.items[i].value];
    return FC_OK;
}

fc_status fc_deepest_overlap(fc_overlap *overlap, fc_queries *queries, const fc_body *body,
                             const fc_body *other) {
    overlap->depth = -1;
    if (fc_is_convex(body->shape) && fc_is_convex(other->shape)) {
        fc_separation found;
        fc_vec axis = FC_VEC_ZERO;
        if (!other->shape->has_one_way && fc_separate_convex(&found, other, body, 0, 0, &axis))
            *overlap = (fc_overlap){-found.distance, found.normal, found.point_a, 0};
        return FC_OK;
    }
    fc_manifold_list *manifolds = &queries->manifolds;
    manifolds->count = 0;
    const fc_verdicts none = {.b_is_two_way = true};
    FC_TRY(fc_collide_concave(&queries->concave, other, body,
                              &(fc_concave_options){.max_pairs = FC_MAX_PAIRS, .verdicts = &none},
                              manifolds));
    for (uint32_t i = 0; i < manifolds->count; i++) {
        const fc_manifold *m = manifolds->items + i;
        for (const fc_point *point = m->points; point < m->points + m->point_count; point++) {
            if (point->depth <= overlap->depth) continue;
            fc_vec on_other = fc_add_scaled(point->position, m->normal, point->depth / 2);
            *overlap = (fc_overlap){point->depth, m->normal, on_other, m->part_a};
        }
    }
    return FC_OK;
}

void fc_queries_free(fc_queries *queries) {
    fc_index_free(&queries->index);
    fc_concave_free(&queries->concave);
    FC_FREE_ALL(queries->ignored.slots.items, queries->ignored.is_ignored.items,
                queries->hits.items, queries->spare_hits.items, queries->slots.items,
                queries->order.items, queries->spare.items, queries->manifolds.items);
}
