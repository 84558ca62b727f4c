#include "character/surroundings.h"

#include <float.h>

#include "shapes/level/one_way.h"

/* The slop takes this many float32 steps of the position, so that a character whose position has
 * been rounded still enters a gap of its own size whose sides have been rounded too. */
#define POSITION_STEPS 1.5

/* The figures are made anew once the slop should be this many times what it is. */
#define SLOP_GROWTH 1.25

/* A figure's least radius, in slops: its core is clear of anything but an intruder. */
#define FIGURE_RADIUS 2.0

/* A flat hull is given this share of its size as a thickness. */
#define LEAST_THICKNESS 0.01f

void fc_surroundings_work_free(fc_surroundings_work *work) {
    FC_FREE_ALL(work->figures.items, work->obstacles.items, work->slots.items, work->spare.items,
                work->verdicts.items);
    fc_judge_free(&work->judge);
}

static void fit_slop(fc_surroundings *s, dvec at) {
    double farthest = 0;
    FC_EACH_AXIS(k) {
        double coordinate = fabs(s->body->position.raw[k] + at.at[k]);
        farthest = coordinate > farthest ? coordinate : farthest;
    }
    float thickness = (float)s->thickness,
          rounding = (float)(POSITION_STEPS * FLT_EPSILON * farthest);
    double slop = fc_minf(fc_cast_slop(thickness, s->body) + rounding, FC_MOST_SLOP * thickness);
    if (slop <= SLOP_GROWTH * s->slop) return;
    s->slop = slop;
    for (uint32_t i = 0; i < s->work->figures.count; i++)
        fc_figure_init(s->work->figures.items + i, s->body, i, FIGURE_RADIUS * slop);
}

void fc_surroundings_init(fc_surroundings *s, fc_surroundings_work *work, const fc_search *search,
                          const fc_body *body, fc_touch *barriers) {
    s->search = search;
    s->body = body;
    s->work = work;
    s->thickness = fc_maxf(fc_inner_radius(body), LEAST_THICKNESS * body->size);
    s->slop = 0;
    s->region = fc_aabb_empty();
    s->left_out = FC_NONE;
    s->barrier_count = 0;
    s->barriers = barriers;
    s->has_one_way = false;
    s->drop_from = DVEC_ZERO;
    s->drop_reach = -INFINITY;
    uint32_t count = fc_figure_count(body);
    s->status = FC_RESERVE(work->figures, count) ? FC_OK : FC_OUT_OF_MEMORY;
    work->figures.count = s->status == FC_OK ? count : 0;
    fit_slop(s, DVEC_ZERO);
}

/* One figure's search of one body. */
typedef struct gathering {
    fc_part_search search;
    fc_surroundings *s;
    const fc_body *other;
    uint32_t slot, figure;
    dmat turn; /* from the body's own frame: its rotation and scale, and then its position */
    dvec position;
    double bottom; /* in that frame, a height below all that the search covers */
    bool (*add)(fc_part_search *search, const fc_part *part); /* for a body with one-way parts */
} gathering;

FC_INLINE dvec placed(const gathering *g, fc_vec point) {
    return dvec_add(g->position, dmat_apply(&g->turn, dvec_from(point)));
}

FC_INLINE fc_obstacle *next_obstacle(gathering *g, fc_obstacle_kind kind, uint32_t part) {
    fc_surroundings_work *work = g->s->work;
    if (!FC_RESERVE(work->obstacles, work->obstacles.count + 1)) {
        g->s->status = FC_OUT_OF_MEMORY;
        return NULL;
    }
    fc_obstacle *obstacle = work->obstacles.items + work->obstacles.count++;
    obstacle->radius = (float)work->figures.items[g->figure].core.radius;
    obstacle->is_open = false;
    obstacle->kind = kind;
    obstacle->body = g->slot;
    obstacle->part = part;
    obstacle->figure = g->figure;
    obstacle->least_facing = 0;
    return obstacle;
}

/* `solid` has its shape, scale and rotation in the world. */
static bool add_solid(gathering *g, uint32_t part, const fc_body *solid, dvec position) {
    fc_obstacle *obstacle = next_obstacle(g, FC_OBSTACLE_SOLID, part);
    if (!obstacle) return false;
    fc_core_init(&obstacle->solid, solid, FC_VEC_ZERO);
    obstacle->solid.position = position;
    obstacle->zone = fc_aabb_make(fc_fill(-INFINITY), fc_fill(INFINITY));
    return true;
}

static bool add_child(fc_part_search *search, const fc_part *part) {
    gathering *g = (gathering *)search;
    const fc_child *child = fc_child_of(g->other->shape, part);
    fc_body solid = fc_body_make(child->shape, FC_VEC_ZERO,
                                 fc_rot_mul(g->other->rotation, child->rotation), g->other->scale);
    return add_solid(g, part->index, &solid,
                     dvec_add(g->position, dmat_apply(&g->turn, fc_child_position(child, part))));
}

static bool add_tile(fc_part_search *search, const fc_part *part) {
    static const fc_shape BOX = {.type = FC_BOX};
    if (part->tile_piece) return add_child(search, part);
    gathering *g = (gathering *)search;
    fc_vec low = part->corners[0], high = part->corners[1];
    fc_body solid = fc_body_make(&BOX, FC_VEC_ZERO, g->other->rotation, 1);
    solid.half = fc_scale(fc_sub(high, low), g->other->scale / 2);
    return add_solid(g, part->index, &solid, dvec_lerp(placed(g, low), placed(g, high), 0.5));
}

FC_INLINE f4 lanes_of(dvec v) {
    f4 lanes = f4_splat(0);
    FC_EACH_AXIS(k) lanes[k] = (float)v.at[k];
    return lanes;
}

static bool add_facet(fc_part_search *search, const fc_part *part) {
    gathering *g = (gathering *)search;
    bool is_ground = g->other->shape->type == FC_GRID;
    fc_obstacle *facet =
        next_obstacle(g, is_ground ? FC_OBSTACLE_COLUMN : FC_OBSTACLE_FACET, part->index);
    if (!facet) return false;
    f4 low = f4_splat(INFINITY), high = -low;
    FC_EACH_AXIS(i) {
        facet->corners[i] = placed(g, part->corners[i]);
        low = f4_min(low, lanes_of(facet->corners[i]));
        high = f4_max(high, lanes_of(facet->corners[i]));
    }
    if (is_ground) {
        float top = part->corners[0].y;
        FC_EACH_AXIS(i) top = fc_maxf(top, part->corners[i].y);
        facet->skirt = dvec_scale(g->turn.column[1], g->bottom - top);
        low += f4_min(lanes_of(facet->skirt), f4_splat(0));
        high += f4_max(lanes_of(facet->skirt), f4_splat(0));
    }
    const fc_aabb *own = &g->s->work->figures.items[g->figure].bounds;
    fc_aabb_store(&facet->zone, low - fc_aabb_high(own), high - fc_aabb_low(own));
    return true;
}

/* Gives the last obstacle the solid side of a shape that is turned so in the world. */
static void give_side(gathering *g, const fc_shape *shape, fc_rot rotation) {
    fc_obstacle *obstacle = g->s->work->obstacles.items + g->s->work->obstacles.count - 1;
    obstacle->least_facing = shape->least_facing;
    obstacle->one_way = fc_rotate(rotation, shape->one_way);
    obstacle->is_fragment = shape->is_fragment || fc_has_fragments(shape);
    g->s->has_one_way = true;
}

static bool add_sided(fc_part_search *search, const fc_part *part) {
    gathering *g = (gathering *)search;
    const fc_body *other = g->other;
    const fc_child *child = fc_child_of(other->shape, part);
    if (!g->add(search, part)) return false;
    if (child && fc_is_one_way(child->shape)) {
        give_side(g, child->shape, fc_rot_mul(other->rotation, child->rotation));
    } else if (fc_is_one_way(other->shape)) {
        give_side(g, other->shape, other->rotation);
    }
    return true;
}

/* `box` moves by `travel`. */
static void gather_body(gathering *g, const fc_aabb *box, dvec travel) {
    const fc_body *other = g->other;
    g->position = dvec_sub(dvec_from(other->position), dvec_from(g->s->body->position));
    if (fc_is_convex(other->shape)) {
        if (add_solid(g, 0, other, g->position) && other->shape->has_one_way)
            give_side(g, other->shape, other->rotation);
        return;
    }
    dmat turn = dmat_from(other->rotation);
    double per_length = 1.0 / other->scale;
    dvec center = dmat_unapply(&turn, dvec_sub(dvec_from(fc_aabb_center(box)), g->position));
    fc_vec half = fc_aabb_half(box);
    FC_EACH_AXIS(k) {
        double extent = FLT_EPSILON * fabs(center.at[k]);
        FC_EACH_AXIS(j) extent += fabs(turn.column[k].at[j]) * half.raw[j];
        /* A tiny scale could carry a corner past the range of float. */
        g->search.box.min.raw[k] =
            fc_maxf((float)((center.at[k] - extent) * per_length), -FLT_MAX / 4);
        g->search.box.max.raw[k] =
            fc_minf((float)((center.at[k] + extent) * per_length), FLT_MAX / 4);
        g->turn.column[k] = dvec_scale(turn.column[k], other->scale);
    }
    g->search.travel = dvec_round(dvec_scale(dmat_unapply(&turn, travel), per_length));
    g->bottom =
        (double)g->search.box.min.y - fabsf(g->search.travel.y) - g->s->body->size * per_length;
    fc_shape_type type = other->shape->type;
    g->search.visit = type == FC_COMPOUND                 ? add_child
                      : FC_DIM == 2 && type == FC_TILEMAP ? add_tile
                                                          : add_facet;
    g->add = g->search.visit;
    if (other->shape->has_one_way) g->search.visit = add_sided;
    fc_search_parts(other->shape, &g->search);
}

static float note_slot(void *context, uint32_t slot) {
    fc_surroundings *s = context;
    if (slot != s->left_out && !FC_PUSH(s->work->slots, (fc_sort_item){slot, slot}))
        s->status = FC_OUT_OF_MEMORY;
    return 1;
}

/* All that a figure covers from the positions in `box`, with a slop to spare for rounding. */
static fc_aabb covered_by(const fc_surroundings *s, uint32_t index, const fc_aabb *box) {
    const fc_figure *figure = s->work->figures.items + index;
    fc_aabb sum =
        fc_aabb_make(fc_add(figure->bounds.min, box->min), fc_add(figure->bounds.max, box->max));
    return fc_aabb_grown(&sum, (float)(figure->core.radius + s->slop));
}

/* Lists what the character may touch from the positions in `box`, as that moves by `travel`. */
static void gather(fc_surroundings *s, const fc_aabb *box, dvec travel) {
    fc_surroundings_work *work = s->work;
    const fc_search *search = s->search;
    work->obstacles.count = work->slots.count = s->last_hit = 0;
    fit_slop(s, dvec_add(dvec_from(fc_aabb_center(box)), travel));

    fc_aabb whole = fc_aabb_empty();
    for (uint32_t i = 0; i < work->figures.count; i++) {
        fc_aabb covered = covered_by(s, i, box);
        whole = fc_aabb_union(&whole, &covered);
    }
    whole =
        fc_aabb_make(fc_add(whole.min, s->body->position), fc_add(whole.max, s->body->position));
    if (s->status != FC_OK) return;
    fc_path path = fc_path_of_aabb(&whole, dvec_round(travel));
    fc_index_walk(&search->queries->index, search->scene, &path, &search->filter, note_slot, s);
    /* The index's order depends on what was asked of it before, and no result may. */
    if (work->slots.count > 1 &&
        !fc_sort(&work->slots, &work->spare, fc_bits_below(search->scene->end)))
        s->status = FC_OUT_OF_MEMORY;

    gathering g;
    g.s = s;
    g.search.box = whole;
    g.search.end = 1;
    for (uint32_t i = 0; i < work->slots.count; i++) {
        g.slot = work->slots.items[i].value;
        g.other = search->scene->bodies + g.slot;
        for (g.figure = 0; g.figure < work->figures.count && s->status == FC_OK; g.figure++) {
            fc_aabb covered = covered_by(s, g.figure, box);
            gather_body(&g, &covered, travel);
        }
    }
}

void fc_surroundings_cover(fc_surroundings *s, dvec from, dvec to) {
    fc_vec start = dvec_round(from), end = dvec_round(to);
    fc_aabb needed = fc_aabb_make(fc_min(start, end), fc_max(start, end));
    if (fc_aabb_contains(&s->region, &needed)) return;
    fc_aabb expected = fc_aabb_make(fc_add(start, s->range.min), fc_add(start, s->range.max));
    s->region = fc_aabb_union(&needed, &expected);
    gather(s, &s->region, DVEC_ZERO);
}

void fc_surroundings_follow(fc_surroundings *s, dvec from, dvec to) {
    fc_aabb start = fc_aabb_make(dvec_round(from), dvec_round(from));
    s->region = fc_aabb_empty();
    gather(s, &start, dvec_sub(to, from));
}

void fc_surroundings_leave_out(fc_surroundings *s, uint32_t slot) {
    if (slot != s->left_out) s->region = fc_aabb_empty();
    s->left_out = slot;
}
