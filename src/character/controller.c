/* A move gets out of any overlap and then goes straight until it hits something. What is left of it
 * is taken apart: first up, then sideways, then down. Kept apart, gravity cannot push a walker off
 * its heading or down a slope, and walking cannot lift it up a cliff. */
#include "character/controller.h"

#include <float.h>

#include "base/angle.h"
#include "character/planes.h"
#include "shapes/level/piece.h"

/* The slop takes this many float32 steps of the position, to which the result is rounded. The
 * character stops half its slop short of what it hits, so it still enters a gap of its own height.
 */
#define POSITION_STEPS 2

/* Ground within this many slops counts as underfoot. */
#define GROUND_SLOPS 4

/* Shares of the thickness. Steps and snapping need ground this near at the start, */
#define FOOTING_REACH 0.125
/* one step goes forward by at most this, so that it cannot pass over what it should land on, */
#define STRIDE 0.5
/* a slope is followed for this far at a time, */
#define SLOPE_STRIDE 1.0
/* and the top of a ledge is looked for this far in from its edge. */
#define LEDGE_INSET 0.02

/* A flat hull is given this share of its size as a thickness. */
#define LEAST_THICKNESS 0.01f

/* So that a slope of exactly the limit is walkable whatever the rounding, and a wall never is. */
#define COSINE_ROUNDING 1e-5
#define LEAST_COSINE 1e-3

/* A tilted `up` leaves a fall this much of a sideways part, by rounding alone. */
#define SIDEWAYS_ROUNDING (4 * FLT_EPSILON)

/* Bounds on the work of one move. */
#define MAX_PUSHES 16
#define PUSH_PASSES 32
#define MAX_SLIDES 24
#define MAX_STRIDES 1024
#define STRIDE_TRIES 3

typedef struct contact {
    uint32_t body; /* FC_NONE for none */
    uint32_t part;
    dvec point, normal;
} contact;

#define NO_CONTACT ((contact){.body = FC_NONE})

typedef struct controller {
    const fc_search *search;
    const fc_body *body;
    const fc_move *move;
    dvec up;
    double least_cosine; /* of a walkable normal with `up` */
    double thickness, slop;
    double foot; /* the height of the lowest point above the position */

    dvec shift;     /* from the body's position to where it is by now */
    contact ground; /* what it last stood on */
    uint32_t strides;
    fc_status status;
} controller;

static void record(controller *m, const contact *c) {
    fc_queries *q = m->search->queries;
    fc_vec normal = dvec_round(c->normal);
    for (uint32_t i = 0; i < q->hits.count; i++) {
        const fc_hit *seen = q->hits.items + i;
        if (seen->body == c->body &&
            fc_length2(fc_sub(fc_vec_load(seen->normal), normal)) < FC_PARALLEL)
            return;
    }
    if (!FC_PUSH(q->hits, fc_hit_make(c->body, c->part, 0, dvec_round(c->point), normal)))
        m->status = FC_OUT_OF_MEMORY;
}

/* Moves *shift along `translation` to just short of the first hit. Returns the share it went. */
static double advance(const controller *m, dvec *shift, dvec translation, contact *c) {
    *c = NO_CONTACT;
    if (dvec_length2(translation) == 0) return 1;
    fc_cast cast = {m->body, *shift, translation, (float)m->slop, FC_MAY_LEAVE};
    fc_cast_hit hit;
    uint32_t slot = fc_search_cast(&hit, m->search, &cast, 0);
    double time = 1;
    if (slot != FC_NONE) {
        *c = (contact){slot, hit.part, hit.point, dvec_from(hit.normal)};
        dvec_normalize(&c->normal);
        double closing = -dvec_dot(c->normal, translation), skin = m->slop / 2;
        time = closing * hit.time > skin ? hit.time - skin / closing : 0;
    }
    *shift = dvec_add_scaled(*shift, translation, time);
    return time;
}

static bool is_walkable(const controller *m, dvec normal) {
    return dvec_dot(normal, m->up) >= m->least_cosine;
}

static double foot_height(const controller *m, dvec shift) {
    return dvec_dot(dvec_add(dvec_from(m->body->position), shift), m->up) + m->foot;
}

/* Whether the character can stand on a contact. A round foot on the edge of a stair has a steep
 * normal, so there a ray looks for a walkable top, whose normal the contact then takes. */
static bool find_support(const controller *m, dvec shift, contact *c) {
    if (c->body == FC_NONE) return false;
    if (is_walkable(m, c->normal)) return true;
    double rise = dvec_dot(c->normal, m->up);
    double height = dvec_dot(c->point, m->up) - foot_height(m, shift);
    double highest = fc_maxf(m->move->step_height, m->move->snap_distance);
    dvec inward = dvec_add_scaled(dvec_negate(c->normal), m->up, rise);
    if (rise < LEAST_COSINE || height > highest + m->slop || !dvec_normalize(&inward)) return false;

    double inset = LEDGE_INSET * m->thickness + 2 * m->slop, above = 2 * inset;
    dvec origin = dvec_add_scaled(dvec_add_scaled(c->point, inward, inset), m->up, above);
    fc_hit top = fc_search_ray(m->search, dvec_round(origin), dvec_round(dvec_negate(m->up)),
                               (float)(2 * above));
    dvec normal = dvec_from(fc_vec_load(top.normal));
    if (top.body == FC_NONE || top.distance == 0 || !is_walkable(m, normal)) return false;
    /* The floor at the foot of a steep slope is walkable too, but the contact is not on it. */
    if (fabs(dvec_dot(normal, dvec_sub(c->point, dvec_from(fc_vec_load(top.point))))) > 2 * m->slop)
        return false;
    c->normal = normal;
    return true;
}

/* The planes met at one spot. A new one is first tried alone: if the others were only the ends of
 * a seam that is the way on, and if not they are met again. */
typedef struct corner {
    fc_planes met, in_use;
} corner;

static void meet(corner *at, const controller *m, dvec normal, double went) {
    if (went > m->slop) at->met.count = 0;
    bool is_new = fc_planes_add(&at->met, normal);
    if (is_new && at->met.count <= 2) {
        at->in_use = (fc_planes){1, {normal}};
    } else {
        at->in_use = at->met;
    }
}

/* Slides along whatever it meets. A fall ends on the first support, which is returned; a notch
 * between steep planes is one too, or a character that fell into it could never jump out. */
static contact slide(controller *m, dvec *shift, dvec wish, bool is_recorded) {
    bool is_falling = dvec_dot(wish, m->up) < 0;
    corner at = {0};
    dvec translation = wish;
    for (int i = 0; i < MAX_SLIDES; i++) {
        contact c;
        double time = advance(m, shift, translation, &c);
        if (c.body == FC_NONE) break;
        if (is_recorded) record(m, &c);
        if (is_falling && find_support(m, *shift, &c)) return c;
        meet(&at, m, c.normal, time * dvec_length(translation));
        wish = dvec_scale(wish, 1 - time);
        translation = fc_planes_slide(&at.in_use, wish);
        if (!is_falling || dvec_length2(translation) > 0) continue;
        c.normal = m->up;
        return c;
    }
    return NO_CONTACT;
}

/* Looks for support within `reach` below *shift, and moves that only if there is some. */
static contact find_ground(controller *m, dvec *shift, double reach) {
    dvec lowered = *shift;
    contact c = slide(m, &lowered, dvec_scale(m->up, -reach), false);
    if (c.body != FC_NONE) *shift = lowered;
    return c;
}

/* Tries to get over what stopped a level `heading`: up, forward and down again. Returns the share
 * of it that was gone, or 0 if there is no step to take. */
static double step_up(controller *m, dvec heading) {
    double length = dvec_length(heading), height = m->move->step_height;
    if (height == 0 || m->ground.body == FC_NONE || m->strides == MAX_STRIDES) return 0;
    double base = fmax(foot_height(m, m->shift), dvec_dot(m->ground.point, m->up));
    contact c;
    dvec raised = m->shift;
    double lift = (height + m->slop) * advance(m, &raised, dvec_scale(m->up, height + m->slop), &c);
    double stride = STRIDE * m->thickness, share = stride < length ? stride / length : 1;
    for (int i = 0; i < STRIDE_TRIES; i++, share /= 4) {
        dvec shift = raised;
        share *= advance(m, &shift, dvec_scale(heading, share), &c);
        if (share * length <= m->slop) return 0;
        advance(m, &shift, dvec_scale(m->up, -lift - GROUND_SLOPS * m->slop), &c);
        if (!find_support(m, shift, &c)) continue;
        if (dvec_dot(c.point, m->up) - base > height + 2 * m->slop) continue;
        m->shift = shift;
        m->ground = c;
        m->strides++;
        return share;
    }
    return 0;
}

/* The share of a move that may be taken at once. A slope may end, and the character must not go on
 * rising past it: so it follows one by strides. */
static double share_of_slope(const controller *m, dvec translation) {
    double length = dvec_length(translation), stride = SLOPE_STRIDE * m->thickness;
    bool is_level = fabs(dvec_dot(translation, m->up)) <= m->slop;
    return is_level || length <= stride || m->strides == MAX_STRIDES ? 1 : stride / length;
}

static void walk(controller *m, dvec wish) {
    corner at = {0};
    dvec translation = wish;
    for (int slides = 0; slides < MAX_SLIDES;) {
        contact c;
        double time = share_of_slope(m, translation);
        time *= advance(m, &m->shift, dvec_scale(translation, time), &c);
        wish = dvec_scale(wish, 1 - time);
        if (c.body == FC_NONE) {
            double rise = time * dvec_dot(translation, m->up);
            if (rise > m->slop) find_ground(m, &m->shift, rise + m->slop); /* over a crest */
            if (time == 1) return;
            translation = wish;
            at.met.count = slides = 0;
            m->strides++;
            continue;
        }
        dvec left = dvec_scale(translation, 1 - time);
        if (is_walkable(m, c.normal)) {
            m->ground = c;
        } else {
            double share = step_up(m, dvec_without(left, m->up));
            if (share > 0) {
                translation = wish = dvec_scale(wish, 1 - share);
                at.met.count = 0;
                continue;
            }
        }
        record(m, &c);
        meet(&at, m, c.normal, time * dvec_length(translation));
        translation = fc_planes_walk(&at.in_use, wish, m->up, m->least_cosine);
        slides++;
    }
}

typedef struct overlap_search {
    controller *m;
    fc_body body;
    fc_overlap deepest;
    uint32_t slot;
} overlap_search;

static float keep_deepest(void *context, uint32_t slot) {
    overlap_search *o = context;
    const fc_search *search = o->m->search;
    fc_overlap overlap;
    fc_status status =
        fc_deepest_overlap(&overlap, search->queries, &o->body, search->scene->bodies + slot);
    if (status != FC_OK) {
        o->m->status = status;
    } else if (overlap.depth > o->deepest.depth ||
               (overlap.depth == o->deepest.depth && slot < o->slot)) {
        o->deepest = overlap;
        o->slot = slot;
    }
    return 1;
}

/* Takes the deepest overlap first and looks again, since the shallow ones may be mere seams. The
 * shift is the least that clears every plane so far (Hildreth's method). */
static void leave_overlaps(controller *m) {
    const fc_search *search = m->search;
    dvec normals[MAX_PUSHES], position = dvec_from(m->body->position);
    double needed[MAX_PUSHES], pushed[MAX_PUSHES];
    for (int count = 0; count < MAX_PUSHES; count++) {
        overlap_search o = {m, *m->body, {.depth = (float)m->slop / 2}, FC_NONE};
        o.body.position = dvec_round(dvec_add(position, m->shift));
        fc_aabb box = fc_body_bounds(&o.body, 0);
        fc_path path = fc_path_of_aabb(&box, FC_VEC_ZERO);
        fc_index_walk(&search->queries->index, search->scene, &path, &search->filter, keep_deepest,
                      &o);
        if (o.slot == FC_NONE) return;

        dvec normal = normals[count] = dvec_from(o.deepest.normal);
        record(m, &(contact){o.slot, o.deepest.part, dvec_from(o.deepest.point), normal});
        dvec tested = dvec_sub(dvec_from(o.body.position), position);
        needed[count] = dvec_dot(normal, tested) + o.deepest.depth + m->slop / 4;
        pushed[count] = 0;
        for (int pass = 0; pass < PUSH_PASSES; pass++) {
            for (int i = 0; i <= count; i++) {
                double push = fmax(needed[i] - dvec_dot(normals[i], m->shift), -pushed[i]);
                pushed[i] += push;
                m->shift = dvec_add_scaled(m->shift, normals[i], push);
            }
        }
    }
}

/* Returns what it stands on at the end. */
static contact move_upright(controller *m, dvec translation) {
    const fc_move *move = m->move;
    double touch = GROUND_SLOPS * m->slop;
    bool is_rising = dvec_dot(translation, m->up) > FC_PARALLEL * dvec_length(translation);
    if (move->step_height > 0 || move->snap_distance > 0) {
        dvec probe = m->shift;
        m->ground = find_ground(m, &probe, FOOTING_REACH * m->thickness + touch);
    }
    bool may_snap = m->ground.body != FC_NONE && !is_rising && move->snap_distance > 0;

    contact c;
    double time = advance(m, &m->shift, translation, &c);
    if (c.body != FC_NONE) {
        if (is_walkable(m, c.normal)) m->ground = c;
        dvec left = dvec_scale(translation, 1 - time);
        double rise = dvec_dot(left, m->up);
        if (rise > 0) slide(m, &m->shift, dvec_scale(m->up, rise), true);
        dvec level = dvec_add_scaled(left, m->up, -rise);
        if (dvec_length(level) > SIDEWAYS_ROUNDING * fabs(rise)) walk(m, level);
        c = rise < 0 ? slide(m, &m->shift, dvec_scale(m->up, rise), true) : NO_CONTACT;
        if (c.body != FC_NONE) return c;
    }
    if (may_snap) return find_ground(m, &m->shift, move->snap_distance + touch);
    dvec probe = m->shift;
    return find_ground(m, &probe, touch);
}

static double lowest_point(const fc_body *body, dvec up) {
    fc_body whole = *body;
    whole.position = FC_VEC_ZERO;
    bool is_convex = fc_is_convex(body->shape);
    double lowest = INFINITY;
    for (uint32_t i = 0; i < (is_convex ? 1 : body->shape->parts->count); i++) {
        fc_body part = is_convex ? whole : fc_child_body(&whole, i);
        fc_vec point = fc_add(part.position, fc_convex_support(&part, dvec_round(dvec_negate(up))));
        lowest = fmin(lowest, dvec_dot(dvec_from(point), up));
    }
    return lowest;
}

static double slop_of(const fc_body *body, float thickness, fc_vec translation) {
    float farthest = 0;
    FC_EACH_AXIS(k) {
        float from = body->position.raw[k];
        farthest = fc_maxf(farthest, fc_maxf(fabsf(from), fabsf(from + translation.raw[k])));
    }
    float slop = fc_cast_slop(thickness, body) + POSITION_STEPS * FLT_EPSILON * farthest;
    return fc_minf(slop, FC_MOST_SLOP * thickness);
}

fc_status fc_character_move(fc_move_result *result, const fc_search *search, const fc_body *body,
                            const fc_move *move) {
    fc_vec translation = fc_vec_load(move->translation);
    float thickness = fc_maxf(fc_inner_radius(body), LEAST_THICKNESS * body->size);
    controller m = {.search = search,
                    .body = body,
                    .move = move,
                    .up = dvec_from(fc_vec_load(move->up)),
                    .least_cosine =
                        fmax(fc_cos_sin(move->max_slope).cosine - COSINE_ROUNDING, LEAST_COSINE),
                    .thickness = thickness,
                    .slop = slop_of(body, thickness, translation),
                    .ground = NO_CONTACT};
    search->queries->hits.count = 0;
    leave_overlaps(&m);
    contact ground = NO_CONTACT;
    if (dvec_normalize(&m.up)) {
        m.foot = lowest_point(body, m.up);
        ground = move_upright(&m, dvec_from(translation));
    } else {
        slide(&m, &m.shift, dvec_from(translation), true);
    }

    const fc_queries *q = search->queries;
    *result = (fc_move_result){.ground_body = ground.body, .hits = {q->hits.count, q->hits.items}};
    fc_vec_store(result->position, dvec_round(dvec_add(dvec_from(body->position), m.shift)));
    fc_vec_store(result->ground_normal, fc_plain_zeros(dvec_round(ground.normal)));
    return m.status;
}
