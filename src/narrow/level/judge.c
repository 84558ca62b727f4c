#include "narrow/level/judge.h"

#include "narrow/level/concave.h"
#include "narrow/level/one_way.h"
#include "shapes/level/sided_piece.h"

/* An overlap within this share of the tolerance is a touch, and ends a passage. */
#define TOUCH_SHARE 0.25f

/* Parts that a body is this many times as far below are separate surfaces, one over the other. */
#define STOREY 2.0f

/* What the geometry says of two parts. */
typedef struct fc_evidence {
    uint32_t part_a, part_b, piece;
    uint32_t before; /* the last verdict's kind, or FC_NONE */
    float depth;     /* negative for a gap */
    float sinking, lip;
    bool is_solid;
    bool is_settled; /* by what was before, or by where the body has come from */
    bool leads_out;  /* the shortest way out is on the solid side */
    bool is_fragment;
    fc_aabb bounds; /* of a fragment, on the axes of its shape */
    double bottom;  /* the height of a compound's child along the solid side; or else 0 */
} fc_evidence;

/* Two bodies or their parts, in whichever frame the search has got to. */
typedef struct hearing {
    fc_part_search search;
    fc_judge *judge;
    const fc_one_way_pair *pair;
    fc_status *status;
    const fc_body *bodies[2];
    uint32_t parts[2], piece;
    fc_vec travel;
    int split; /* the body whose parts are being searched */
    const fc_view *view;
} hearing;

/* For parts that are seen in a deep overlap for the first time. */
static void trace_entry(fc_evidence *e, fc_sinking sinking, fc_vec travel) {
    float rise = fc_dot(travel, sinking.normal);
    bool may_be_from_side = fc_length2(travel) - rise * rise > e->depth * e->depth;
    if (e->sinking + rise <= e->lip && !may_be_from_side) {
        e->is_solid = true;
    } else if (e->before != FC_SOLID && e->sinking + rise > e->lip &&
               e->sinking <= e->depth + e->lip && fc_length2(travel) > e->depth * e->depth) {
        e->is_solid = false;
        e->is_settled = true;
    }
}

/* False if the parts are out of reach. */
static bool weigh(fc_evidence *e, const hearing *h, const fc_body *a, const fc_body *b) {
    fc_sinking sinking = fc_sinking_of(a, b);
    float touch = TOUCH_SHARE * fc_tolerance(a->size, b->size), reach = h->pair->margin + e->lip;
    e->depth = e->sinking = sinking.depth;
    e->is_solid = e->leads_out = true;
    bool is_emerging = e->before == FC_PASSING ||
                       (e->before == FC_NONE && fc_dot(h->travel, sinking.normal) > e->lip);
    bool is_on_top = !h->pair->is_impact && e->sinking <= e->lip;
    float out = h->pair->has_sensor && is_emerging ? -touch : touch;
    if (is_on_top && (!is_emerging || e->sinking <= out)) return e->sinking >= -reach;

    fc_separation found;
    fc_vec axis = FC_VEC_ZERO;
    if (!fc_separate_convex(&found, a, b, reach, touch / 2, &axis)) return false;
    e->depth = -found.distance;
    e->leads_out = fc_meet_on_solid_sides(a, b, found.normal, fc_is_solid_kind(e->before));
    e->is_solid = e->leads_out || is_on_top;
    if (e->depth <= out) return true;
    if (is_emerging || e->before == FC_SUNK || (h->pair->is_impact && e->depth > e->lip)) {
        e->is_solid = e->before == FC_SUNK;
        e->is_settled = true;
    } else if (e->depth > e->lip) {
        trace_entry(e, sinking, h->travel);
    }
    return true;
}

static fc_status hear_convex(const hearing *h) {
    const fc_body *a = h->bodies[0], *b = h->bodies[1];
    fc_shape plain;
    fc_body two_way;
    if (h->pair->before.b_is_two_way) {
        plain = *b->shape;
        plain.least_facing = 0;
        two_way = *b;
        two_way.shape = &plain;
        b = &two_way;
    }
    if (!fc_is_one_way(a->shape) && !fc_is_one_way(b->shape)) return FC_OK;
    fc_judge *judge = h->judge;
    if (judge->evidence.count >= fc_part_limit(h->pair->max_pairs)) return FC_TOO_MANY_PAIRS;
    if (!FC_RESERVE(judge->evidence, judge->evidence.count + 1)) return FC_OUT_OF_MEMORY;
    fc_evidence *e = judge->evidence.items + judge->evidence.count;
    e->part_a = h->parts[0];
    e->part_b = h->parts[1];
    e->piece = h->piece;
    e->before = fc_verdict_kind_of(&h->pair->before, e->part_a, e->part_b, e->piece);
    e->lip = fc_one_way_lip(a, b) + (h->view ? h->view->rounding : 0);
    e->is_settled = false;
    bool is_a_side = fc_is_one_way(a->shape);
    bool is_child = h->pair->bodies[is_a_side ? h->pair->b : h->pair->a].shape->type == FC_COMPOUND;
    if (is_child && e->before == FC_NONE &&
        fc_is_being_passed(&h->pair->before, !is_a_side, h->parts[!is_a_side], e->piece))
        e->before = FC_PASSING;
    if (!weigh(e, h, a, b)) return FC_OK;
    judge->evidence.count++;
    e->bottom = 0;
    if (is_child) {
        fc_vec side = fc_solid_side(is_a_side ? a : b);
        e->bottom = dvec_dot(dvec_from(side), h->view->focus) -
                    fc_top_along(is_a_side ? b : a, fc_negate(side));
    }
    e->is_fragment = h->view && h->bodies[h->split]->shape->is_fragment;
    if (e->is_fragment) {
        fc_body placed = *h->bodies[h->split];
        placed.position = dvec_round(dvec_add(dvec_from(placed.position), h->view->focus));
        e->bounds = fc_body_bounds(&placed, e->lip);
    }
    return FC_OK;
}

static fc_status hear(const hearing *whole);

/* NOLINTBEGIN(misc-no-recursion): a piece is convex, so this goes two deep at most */
static bool hear_part(fc_part_search *search, const fc_part *part) {
    hearing *h = (hearing *)search;
    const fc_shape *shape = h->view->shape;
    const fc_child *child = fc_child_of(shape, part);
    if (!fc_is_one_way(shape) && !(child && fc_is_one_way(child->shape)) &&
        !h->bodies[!h->split]->shape->has_one_way)
        return true;
    fc_piece piece;
    h->bodies[h->split] = fc_sided_part(&piece, h->view, part);
    h->parts[h->split] = part->index;
    h->piece = fc_piece_number(shape, part);
    *h->status = hear(h);
    h->bodies[h->split] = NULL;
    return *h->status == FC_OK;
}

/* A level, or else a shape that is one-way as a whole, is taken apart last: its view is then about
 * one child of the other. */
static int body_to_split(const fc_shape *a, const fc_shape *b) {
    if (fc_is_convex(a) || fc_is_convex(b)) return fc_is_convex(a);
    return fc_is_level(a) || (!fc_is_level(b) && fc_is_one_way(a));
}

static fc_status hear(const hearing *whole) {
    const fc_shape *a = whole->bodies[0]->shape, *b = whole->bodies[1]->shape;
    if (fc_is_convex(a) && fc_is_convex(b)) return hear_convex(whole);
    hearing h = *whole;
    h.split = body_to_split(a, b);
    const fc_body *concave = h.bodies[h.split], *other = h.bodies[!h.split];
    float reach = h.pair->margin + fc_tolerance(concave->size, other->size);
    const fc_body *focus = fc_is_convex(other->shape) ? other : concave;
    fc_view view = fc_view_make(concave, focus->position,
                                fc_maxf(focus->shape->reach * focus->scale, FC_MIN_SIZE) + reach);
    fc_body seen = fc_view_body(&view, other);
    h.view = &view;
    h.bodies[!h.split] = &seen;
    h.travel = fc_unrotate(view.rotation, h.travel);
    fc_aabb box = fc_body_bounds(&seen, reach);
    h.search = (fc_part_search){.box = fc_view_search_box(&view, &box), .visit = hear_part};
    fc_search_parts(concave->shape, &h.search);
    return *h.status;
}
/* NOLINTEND(misc-no-recursion) */

/* A body that is passing through a surface passes the next part of it too, and a compound does not
 * hang from it by a higher child. */
static void spread_passage(fc_evidence *first, const fc_evidence *end) {
    float emerging = INFINITY;
    double lowest = INFINITY;
    fc_aabb within = fc_aabb_empty();
    for (const fc_evidence *e = first; e < end; e++) {
        if (e->is_solid || !e->is_settled) continue;
        emerging = fc_minf(emerging, e->sinking);
        lowest = fmin(lowest, e->bottom);
        if (e->is_fragment) within = fc_aabb_union(&within, &e->bounds);
    }
    for (fc_evidence *e = first; e < end && emerging < INFINITY; e++) {
        if (e->is_settled) continue;
        bool is_new = e->before != FC_SOLID;
        if ((is_new && e->sinking > 0 && STOREY * e->sinking >= emerging) ||
            e->bottom > lowest + e->lip ||
            (e->is_fragment && fc_aabb_overlaps(&e->bounds, &within))) {
            e->is_solid = false;
            e->is_settled = e->depth > 0;
        }
    }
}

/* A body that has sunk into a surface from above is on the next part of it too. */
static void spread_support(fc_evidence *first, const fc_evidence *end) {
    float sunk = 0;
    for (const fc_evidence *e = first; e < end; e++) {
        if (e->is_solid && e->leads_out && e->depth > e->lip) sunk = fc_maxf(sunk, e->depth);
    }
    for (fc_evidence *e = first; e < end && sunk > 0; e++)
        e->is_solid |= e->sinking > 0 && e->sinking <= sunk + e->lip;
}

static uint32_t kind_of(const fc_evidence *e) {
    bool is_deep = e->is_settled || e->depth > e->lip;
    if (e->is_solid) return is_deep && e->depth > 0 ? FC_SUNK : FC_SOLID;
    return is_deep ? FC_PASSING : FC_NONE;
}

static bool write_verdicts(fc_judge *judge, const fc_one_way_pair *pair,
                           fc_verdict_list *verdicts) {
    const fc_evidence *evidence = judge->evidence.items;
    uint32_t count = judge->evidence.count, last_a = 0, last_b = 0;
    if (!FC_RESERVE(judge->order, count) || !FC_RESERVE(*verdicts, verdicts->count + count))
        return false;
    for (const fc_evidence *e = evidence; e < evidence + count; e++) {
        last_a = fc_maxu(last_a, e->part_a);
        last_b = fc_maxu(last_b, e->part_b);
    }
    uint32_t bits = fc_bits_below(last_b + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = fc_short_pair_key(evidence[i].part_a, evidence[i].part_b, bits);
        judge->order.items[i] = (fc_sort_item){key, i};
    }
    judge->order.count = count;
    if (!fc_sort(&judge->order, &judge->spare, bits + fc_bits_below(last_a + 1))) return false;
    for (uint32_t i = 0; i < count; i++) {
        const fc_evidence *e = evidence + judge->order.items[i].value;
        fc_verdict verdict = {pair->a, pair->b, e->part_a, e->part_b, e->piece, kind_of(e)};
        if (verdict.kind != FC_NONE) verdicts->items[verdicts->count++] = verdict;
    }
    return true;
}

fc_status fc_judge_pair(fc_judge *judge, const fc_one_way_pair *pair, fc_verdict_list *verdicts) {
    fc_body a = pair->bodies[pair->a], b = pair->bodies[pair->b];
    if (fc_is_level(a.shape) && fc_is_level(b.shape)) return FC_OK;
    /* The work is done about the smaller body, so that it keeps its precision far out. */
    fc_vec origin = b.size < a.size ? b.position : a.position;
    a.position = fc_sub(a.position, origin);
    b.position = fc_sub(b.position, origin);
    fc_status status = FC_OK;
    judge->evidence.count = 0;
    FC_TRY(hear(&(hearing){.judge = judge,
                           .pair = pair,
                           .status = &status,
                           .bodies = {&a, &b},
                           .travel = pair->travel}));
    if (judge->evidence.count == 0) return FC_OK;
    fc_evidence *first = judge->evidence.items, *end = first + judge->evidence.count;
    spread_passage(first, end);
    spread_support(first, end);
    return write_verdicts(judge, pair, verdicts) ? FC_OK : FC_OUT_OF_MEMORY;
}

void fc_judge_free(fc_judge *judge) {
    FC_FREE_ALL(judge->evidence.items, judge->order.items, judge->spare.items);
}
