#include "ccd/sweep.h"

#include <float.h>

#include "base/pair.h"
#include "narrow/convex.h"
#include "shapes/level/piece.h"

/* Shares of a body's inner radius. It is stopped this far short of a hit: near enough for the next
 * step to find the contact, but with a gap, which the solver holds rigidly. */
#define STOP_GAP 0.001
/* What the solver already holds stops only a ball of this radius at the body's centre. */
#define CORE 0.5f

typedef struct sweep {
    fc_sweeps *sweeps;
    const fc_scene *scene;
    fc_end_of *end_of;
    const void *context;
    uint32_t max_pairs, fast_pairs;
    const fc_swept_body *current; /* the one that walks the index */
    fc_status status;
} sweep;

bool fc_sweeps_add(fc_sweeps *sweeps, const fc_scene *scene, fc_swept_body body) {
    body.radius = fc_inner_radius(scene->bodies + body.slot);
    body.stop_time = body.share = 1;
    if (!FC_RESERVE(sweeps->body_index, scene->capacity) || !FC_PUSH(sweeps->bodies, body))
        return false;
    sweeps->body_index.items[body.slot] = sweeps->bodies.count - 1;
    return true;
}

static bool are_solid(const fc_scene *scene, uint32_t a, uint32_t b) {
    return !((scene->columns.flags[a] | scene->columns.flags[b]) & FC_SENSOR);
}

static fc_body body_at(const fc_scene *scene, const fc_swept_body *s, double time) {
    fc_body body = scene->bodies[s->slot];
    dvec shift = dvec_add_scaled(s->from, s->travel, time);
    body.position = dvec_round(dvec_add(dvec_from(body.position), shift));
    return body;
}

static bool cast_core(fc_cast_hit *hit, fc_cast cast, float radius, const fc_body *other) {
    fc_shape ball = {.type = FC_SPHERE, .radius = CORE * radius, .reach = CORE * radius};
    fc_shape_set_bounds(&ball, fc_aabb_make(fc_fill(-ball.radius), fc_fill(ball.radius)));
    fc_body part = fc_is_convex(cast.body->shape) ? *cast.body : fc_child_body(cast.body, 0);
    fc_body core = fc_body_make(&ball, fc_inner_point(&part), FC_ROT_IDENTITY, 1);
    cast.body = &core;
    cast.slop *= CORE;
    return fc_cast_body(hit, &cast, other, 1);
}

/* A body that leans on something is stopped only by what it would sink well into. Where the hit
 * comes at once the solver knew of it, and may have let the body turn past it. */
static bool find_hit(fc_cast_hit *hit, const sweep *s, const fc_swept_body *a,
                     const fc_swept_body *b) {
    const fc_body *other = s->scene->bodies + b->slot;
    fc_cast cast = {s->scene->bodies + a->slot, dvec_sub(a->from, b->from),
                    dvec_sub(a->travel, b->travel), fc_cast_slop(a->radius, other), FC_TOUCH_HITS};
    if (!a->can_stop || !are_solid(s->scene, a->slot, b->slot))
        return fc_cast_body(hit, &cast, other, 1) && !hit->at_start;

    bool is_lenient = a->in_contact && a->radius > 0;
    cast.start = is_lenient ? FC_MAY_SINK : FC_MAY_LEAVE;
    if (is_lenient) cast.slop = FC_MOST_SLOP * a->radius;
    if (!fc_cast_body(hit, &cast, other, 1)) return false;
    double gap = -hit->time * dvec_dot(dvec_from(hit->normal), cast.translation);
    return !is_lenient || gap > cast.slop || cast_core(hit, cast, a->radius, other);
}

/* The bodies are rounded to float32 for the clipping, which a margin makes up for. */
static fc_impact describe_hit(const fc_scene *scene, const fc_swept_body *a, const fc_swept_body *b,
                              const fc_cast_hit *hit) {
    fc_manifold m = {0};
    if (are_solid(scene, a->slot, b->slot)) {
        fc_body first = body_at(scene, a, hit->time), second = body_at(scene, b, hit->time);
        fc_vec normal = fc_negate(hit->normal);
        float margin = fc_tolerance(first.size, second.size) +
                       FLT_EPSILON * (fc_length(first.position) + fc_length(second.position));
        if (!fc_is_convex(first.shape) || !fc_is_convex(second.shape) ||
            !fc_clip_convex(&m, &first, &second, normal, margin)) {
            dvec point = dvec_add(hit->point, dvec_add_scaled(b->from, b->travel, hit->time));
            m.points[0].position = dvec_round(point);
            m.point_count = 1;
        }
        m.normal = normal;
        m.depth = 0;
        for (uint32_t i = 0; i < m.point_count; i++) m.points[i].depth = 0;
    }
    fc_manifold_name(&m, a->slot, b->slot);
    m.normal = fc_plain_zeros(m.normal);
    m.part_a = m.a == a->slot ? hit->own_part : hit->part;
    m.part_b = m.a == a->slot ? hit->part : hit->own_part;
    return (fc_impact){m, (float)hit->time};
}

static void sweep_pair(sweep *s, const fc_swept_body *a, const fc_swept_body *b) {
    fc_cast_hit hit;
    if (!fc_may_pair(s->scene, a->slot, b->slot) || !find_hit(&hit, s, a, b)) return;
    if (s->sweeps->hits.count >= s->max_pairs) {
        s->status = FC_TOO_MANY_PAIRS;
    } else if (!FC_PUSH(s->sweeps->hits, describe_hit(s->scene, a, b, &hit))) {
        s->status = FC_OUT_OF_MEMORY;
    }
}

static float visit_body(void *context, uint32_t slot) {
    sweep *s = context;
    fc_swept_body still = {.slot = slot};
    if (s->status != FC_OK) return 0;
    if (fc_swept_body_of(s->sweeps, slot) ||
        (s->end_of && !s->end_of(s->context, slot, &still.from)))
        return 1;
    sweep_pair(s, s->current, &still);
    return 1;
}

static bool visit_fast_pairs(void *context, const uint32_t *firsts, const uint32_t *seconds,
                             uint32_t count) {
    sweep *s = context;
    s->fast_pairs += count;
    if (s->fast_pairs > s->max_pairs) s->status = FC_TOO_MANY_PAIRS;
    for (uint32_t i = 0; i < count && s->status == FC_OK; i++) {
        fc_swept_body a = s->sweeps->bodies.items[firsts[i]];
        fc_swept_body b = s->sweeps->bodies.items[seconds[i]];
        if (a.can_stop == b.can_stop ? b.slot < a.slot : b.can_stop) {
            fc_swept_body other = a;
            a = b;
            b = other;
        }
        /* One that nothing stops will go all the way, and the other must stay clear of that. */
        if (a.can_stop && !b.can_stop && are_solid(s->scene, a.slot, b.slot))
            b = (fc_swept_body){.slot = b.slot, .from = dvec_add(b.from, b.travel)};
        sweep_pair(s, &a, &b);
    }
    return s->status == FC_OK;
}

static void find_hits(sweep *s, fc_index *index) {
    fc_sweeps *sweeps = s->sweeps;
    uint32_t count = sweeps->bodies.count;
    for (uint32_t i = 0; i < count && s->status == FC_OK; i++) {
        s->current = sweeps->bodies.items + i;
        fc_body start = body_at(s->scene, s->current, 0);
        fc_aabb box = fc_body_bounds(&start, FLT_EPSILON * fc_length(start.position));
        fc_vec travel = dvec_round(s->current->travel);
        fc_path path = fc_path_of_aabb(&box, travel);
        fc_query_filter filter = {s->scene->columns.mask[s->current->slot], FC_NONE, 1,
                                  .self = FC_NONE};
        fc_index_walk(index, s->scene, &path, &filter, visit_body, s);
        sweeps->aabbs.items[i] = fc_aabb_swept(&box, travel);
    }
    if (count < 2 || s->status != FC_OK) return;
    if (fc_bvh_build(&sweeps->tree, sweeps->aabbs.items, NULL, count, &sweeps->tree_scratch)) {
        fc_bvh_self_pairs(&sweeps->tree, visit_fast_pairs, s);
    } else {
        s->status = FC_OUT_OF_MEMORY;
    }
}

static void stop_at(fc_swept_body *body, const fc_impact *hit) {
    if (!body || !body->can_stop) return;
    double closing = fabs(dvec_dot(dvec_from(hit->manifold.normal), body->travel));
    double gap = STOP_GAP * body->radius;
    double share = closing * hit->time > gap ? hit->time - gap / closing : 0;
    body->stop_time = hit->time;
    body->share = fc_minf(body->share, closing > gap ? (float)share : hit->time);
}

/* Goes through the hits in order of time, and keeps those that both bodies get to. */
static bool choose_hits(fc_sweeps *sweeps, const fc_scene *scene) {
    fc_sort_list *order = &sweeps->order;
    uint32_t count = sweeps->hits.count, bits = fc_bits_below(scene->end);
    if (!FC_RESERVE(*order, count)) return false;
    for (uint32_t i = 0; i < count; i++)
        order->items[i] = (fc_sort_item){fc_bits_of_float(sweeps->hits.items[i].time), i};
    order->count = count;
    if (!fc_sort(order, &sweeps->spare, 31)) return false;
    order->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order->items[i].value;
        const fc_impact *hit = sweeps->hits.items + index;
        const fc_manifold *m = &hit->manifold;
        fc_swept_body *a = fc_swept_body_of(sweeps, m->a), *b = fc_swept_body_of(sweeps, m->b);
        if ((a && a->stop_time < hit->time) || (b && b->stop_time < hit->time)) continue;
        if (m->point_count > 0) {
            stop_at(a, hit);
            stop_at(b, hit);
        }
        order->items[order->count++] = (fc_sort_item){fc_short_pair_key(m->a, m->b, bits), index};
    }
    return fc_sort(order, &sweeps->spare, 2 * bits);
}

fc_status fc_sweeps_run(fc_sweeps *sweeps, fc_index *index, fc_scene *scene, uint32_t max_pairs,
                        fc_end_of *end_of, const void *context) {
    sweeps->hits.count = sweeps->order.count = 0;
    if (sweeps->bodies.count == 0) return FC_OK;
    if (!FC_RESERVE(sweeps->aabbs, sweeps->bodies.count)) return FC_OUT_OF_MEMORY;
    fc_index_prepare(index, scene, sweeps->bodies.count);
    sweep s = {sweeps, scene, end_of, context, .max_pairs = max_pairs};
    find_hits(&s, index);
    FC_TRY(s.status);
    return choose_hits(sweeps, scene) ? FC_OK : FC_OUT_OF_MEMORY;
}

void fc_sweeps_free(fc_sweeps *sweeps) {
    FC_FREE_ALL(sweeps->bodies.items, sweeps->body_index.items, sweeps->aabbs.items,
                sweeps->tree.nodes.items, sweeps->hits.items, sweeps->order.items,
                sweeps->spare.items);
    fc_bvh_scratch_free(&sweeps->tree_scratch);
}
