/* Getting out of overlaps, which other bodies' moves and the game's own writes make.
 *
 * The way out is the shortest that clears a plane for each overlap, deepest first, since the
 * shallow ones may be mere seams. It is cast like any other move, so it never leads through
 * something that the character was clear of. Where there is no way out, the character stays. */
#include "character/move.h"
#include "character/one_way.h"

#define MAX_PLANES 12

/* The way out may be this many times as long as the overlap is deep. Past that the character is in
 * a wedge, and would be shot out of it. */
#define LONGEST_EXIT 8.0

/* Slops. Between two surfaces that leave no room for the rest gap, it may come this much nearer. */
#define TIGHT_FIT 0.75

/* Planes that meet at a smaller angle have no point in common that is worth having. */
#define LEAST_SINE2 1e-8

/* A press has passed the middle of what it squeezes once its way out has turned by 120 degrees. */
#define TURNED_BACK (-0.5)

typedef struct overlap {
    fc_touch touch;
    double gap;
    bool is_buried; /* an inner point of the character is inside that body */
} overlap;

static bool is_light(const fc_moving *m, uint32_t slot) {
    return m->rules->mass > 0 && !(m->around.search->scene->columns.flags[slot] & FC_STATIC) &&
           m->rules->inverse_mass[slot] * m->rules->mass > 1;
}

/* With the cores in overlap, the narrow phase knows the way out of the body as a whole. */
static void measure_deep(fc_moving *m, overlap *o) {
    fc_surroundings *s = &m->around;
    dvec origin = dvec_from(s->body->position);
    fc_body moved = *s->body;
    moved.position = dvec_round(dvec_add(origin, m->at));
    fc_overlap found;
    fc_status status = fc_deepest_overlap(&found, s->search->queries, &moved,
                                          s->search->scene->bodies + o->touch.body);
    if (status != FC_OK) s->status = status;
    o->gap = 0;
    if (status != FC_OK || found.depth < 0) return;
    o->touch.part = found.part;
    o->touch.point = dvec_sub(dvec_from(found.point), origin);
    o->touch.normal = dvec_from(found.normal);
    dvec_normalize(&o->touch.normal);
    dvec rounding = dvec_sub(dvec_add(origin, m->at), dvec_from(moved.position));
    o->gap = dvec_dot(o->touch.normal, rounding) - found.depth;
}

/* The deepest overlap with the body whose obstacles start at `first`. Returns where they end. */
static uint32_t measure_body(fc_moving *m, uint32_t first, overlap *o) {
    const fc_surroundings *s = &m->around;
    fc_obstacle *obstacles = s->work->obstacles.items;
    uint32_t slot = obstacles[first].body, end = first;
    double touching = FC_TOUCH_GAP * s->slop;
    o->gap = touching;
    o->is_buried = false;
    o->touch.body = slot;
    fc_aabb span = fc_surroundings_span(s, m->at, m->at);
    for (; end < s->work->obstacles.count && obstacles[end].body == slot; end++) {
        fc_obstacle *obstacle = obstacles + end;
        if (!fc_surroundings_reach(s, obstacle, &span, m->at, touching) ||
            fc_bound_gap(&obstacle->bound, m->at) >= touching)
            continue;
        fc_gauge gauge = fc_surroundings_gauge(s, obstacle);
        double gap = fc_obstacle_gap(obstacle, &gauge, &obstacle->bound, m->at, touching);
        if (fc_is_one_way_obstacle(obstacle) &&
            (gap < FC_INTRUDER_GAP * s->slop || gap >= o->gap ||
             !fc_one_way_blocks(s, obstacle, m->at, gauge.point)))
            continue;
        if (gap == -INFINITY) o->is_buried |= fc_inner_gap(s, obstacle, m->at) == 0;
        if (gap >= o->gap) continue;
        o->gap = gap;
        o->touch = (fc_touch){slot, obstacle->part, FC_NONE, gauge.point, obstacle->bound.normal};
    }
    if (o->gap == -INFINITY) measure_deep(m, o);
    return end;
}

static void add_barrier(fc_surroundings *s, const fc_touch *touch) {
    if (s->barrier_count < FC_MAX_BARRIERS) s->barriers[s->barrier_count++] = *touch;
}

/* False if nothing that may shove the character overlaps it. */
static bool find_deepest(fc_moving *m, overlap *deepest, bool *has_light) {
    fc_surroundings *s = &m->around;
    fc_surroundings_cover(s, m->at, m->at);
    double least = FC_TOUCH_GAP * s->slop;
    deepest->gap = least;
    for (uint32_t i = 0; i < s->work->obstacles.count;) {
        overlap o;
        i = measure_body(m, i, &o);
        if (o.gap >= least) continue;
        if (is_light(m, o.touch.body)) {
            *has_light = true;
        } else if (o.gap < deepest->gap) {
            *deepest = o;
        }
    }
    return deepest->gap < least;
}

/* A light body does not shove the character, but neither can the character walk on through it. */
static void bar_light_bodies(fc_moving *m) {
    fc_surroundings *s = &m->around;
    fc_surroundings_cover(s, m->at, m->at);
    for (uint32_t i = 0; i < s->work->obstacles.count;) {
        overlap o;
        i = measure_body(m, i, &o);
        if (o.gap < FC_INTRUDER_GAP * s->slop && is_light(m, o.touch.body))
            add_barrier(s, &o.touch);
    }
}

/* The search for the point nearest to `start` at which no plane's gap is below `-slack`. */
typedef struct exit_search {
    const fc_bound *planes;
    uint32_t count;
    dvec start;
    double slack, rounding;
    dvec best;
    double best_distance2;
} exit_search;

/* The nearest point lies on at most FC_DIM planes. `point` is the nearest on those chosen so far,
 * whose normals span `axes`; this tries it, and then each further plane from `first` on. */
static void try_planes(exit_search *e, dvec point, uint32_t first, dvec axes[FC_DIM], int chosen) {
    double distance2 = dvec_length2(dvec_sub(point, e->start));
    if (distance2 >= e->best_distance2) return;
    bool is_clear = true;
    for (uint32_t i = 0; i < e->count; i++)
        is_clear &= fc_bound_gap(e->planes + i, point) + e->slack >= -e->rounding;
    if (is_clear) {
        e->best = point;
        e->best_distance2 = distance2;
        return;
    }
    for (uint32_t i = first; i < e->count && chosen < FC_DIM; i++) {
        dvec axis = e->planes[i].normal;
        for (int k = 0; k < chosen; k++) axis = dvec_without(axis, axes[k]);
        double sine2 = dvec_length2(axis);
        if (sine2 < LEAST_SINE2) continue;
        double gap = fc_bound_gap(e->planes + i, point) + e->slack;
        axes[chosen] = dvec_scale(axis, 1 / sqrt(sine2));
        try_planes(e, dvec_add_scaled(point, axis, -gap / sine2), i + 1, axes, chosen + 1);
    }
}

static bool find_exit(exit_search *e, double longest, double slop) {
    dvec axes[FC_DIM];
    e->best_distance2 = longest * longest;
    e->rounding = FC_PARALLEL * slop;
    for (int is_tight = 0; is_tight < 2; is_tight++) {
        e->slack = is_tight * TIGHT_FIT * slop;
        try_planes(e, e->start, 0, axes, 0);
        if (e->best_distance2 < longest * longest) return true;
    }
    return false;
}

/* The overlaps that a recovery came upon, in order. */
typedef struct overlaps {
    uint32_t count;
    overlap items[MAX_PLANES];
    bool has_light;
} overlaps;

static bool has_passed(const fc_character_state *state, const fc_touch *touch) {
    return touch->body + 1 == state->press &&
           dvec_dot(touch->normal, dvec_from(state->press_normal)) < TURNED_BACK;
}

/* Starts from the first of `found`. False if there is no way out; m->at is then anywhere. */
static bool get_out(fc_moving *m, overlaps *found, const fc_character_state *state) {
    fc_surroundings *s = &m->around;
    fc_bound planes[MAX_PLANES];
    exit_search e = {.planes = planes, .start = m->at};
    double rest = FC_REST_GAP * s->slop, longest = LONGEST_EXIT * (rest - found->items[0].gap);
    fc_touch blocker = {.body = FC_NONE};
    while (e.count < MAX_PLANES) {
        overlap *o = found->items + found->count - 1;
        if (has_passed(state, &o->touch)) {
            o->touch.normal = dvec_from(state->press_normal);
            dvec_normalize(&o->touch.normal);
            return false;
        }
        bool is_blocked = blocker.body != FC_NONE;
        dvec normal = is_blocked ? blocker.normal : o->touch.normal;
        planes[e.count++] =
            (fc_bound){normal, dvec_dot(normal, m->at) + (is_blocked ? 0 : rest - o->gap)};
        if (!find_exit(&e, longest, s->slop)) return false;

        /* From inside a block of tiles or children, the way out leads through its other parts. */
        fc_surroundings_leave_out(s, o->is_buried ? o->touch.body : FC_NONE);
        fc_advance_tightly(s, &m->at, dvec_sub(e.best, m->at), &blocker);
        fc_surroundings_leave_out(s, FC_NONE);
        if (blocker.body != FC_NONE) continue;
        overlap next;
        if (!find_deepest(m, &next, &found->has_light)) return true;
        if (found->count < MAX_PLANES) found->items[found->count++] = next;
    }
    return false;
}

/* In a floor of separate blocks, the shortest way out of each leads into the next. So a character
 * whose feet are in static ground tries straight up, by at most its size. */
static bool rise_out(fc_moving *m) {
    fc_surroundings *s = &m->around;
    dvec up = m->rules->up, inner = s->work->figures.items[0].inner;
    double depth = fc_height_of(m, inner) - m->foot - FC_GROUND_SLOPS * s->slop;
    if (!m->rules->has_up || depth <= 0) return false;
    fc_vec origin = dvec_round(dvec_add(dvec_add(dvec_from(s->body->position), m->at), inner));
    uint32_t floor =
        fc_search_ray(s->search, origin, dvec_round(dvec_negate(up)), (float)depth).body;
    if (floor == FC_NONE || !(s->search->scene->columns.flags[floor] & FC_STATIC)) return false;

    /* A drop from above passes whatever it starts in, and lands on the floor's top. */
    fc_touch touch;
    dvec whole = dvec_scale(up, s->body->size), top = dvec_add(m->at, whole), at = m->at;
    fc_advance(s, &top, dvec_negate(whole), &touch);
    if (touch.body == FC_NONE) return false;
    fc_advance_tightly(s, &at, dvec_sub(top, at), &touch);
    if (touch.body != FC_NONE) return false;
    dvec start = m->at;
    overlap left;
    bool has_light;
    m->at = at;
    bool is_out = !find_deepest(m, &left, &has_light);
    if (!is_out) m->at = start;
    return is_out;
}

/* Gives way to the deepest overlap as far as there is room, and goes no deeper into the others. */
static void be_squeezed(fc_moving *m, const overlaps *found, fc_character_state *state) {
    fc_surroundings *s = &m->around;
    const fc_scene *scene = s->search->scene;
    m->flags |= FC_SQUEEZED;
    for (uint32_t i = 0; i < found->count; i++) {
        const fc_touch *touch = &found->items[i].touch;
        add_barrier(s, touch);
        /* A level that stays put may lie all around, and push one way as well as another. */
        bool may_pass = fc_is_convex(scene->bodies[touch->body].shape) ||
                        !(scene->columns.flags[touch->body] & FC_STATIC);
        if (state->press || !may_pass) continue;
        state->press = touch->body + 1;
        state->press_normal = dvec_round(touch->normal);
    }
    const overlap *deepest = found->items;
    fc_touch blocker;
    fc_advance(s, &m->at, dvec_scale(deepest->touch.normal, FC_REST_GAP * s->slop - deepest->gap),
               &blocker);
}

void fc_recover(fc_moving *m, fc_character_state *state) {
    overlaps found;
    found.has_light = false;
    found.count = find_deepest(m, found.items, &found.has_light);
    dvec start = m->at;
    bool is_out = found.count == 0 || get_out(m, &found, state);
    state->press = 0;
    state->press_normal = FC_VEC_ZERO;
    if (!is_out) m->at = start;

    /* Anything shallower is what its own moves, and rounding, have left. */
    if (found.count > 0 && found.items[0].gap < FC_INTRUDER_GAP * m->around.slop) {
        if (!is_out && !rise_out(m)) be_squeezed(m, &found, state);
        for (uint32_t i = 0; i < found.count; i++) {
            const fc_touch *touch = &found.items[i].touch;
            fc_record_hit(m, touch, fc_is_walkable(m, touch->normal));
        }
    }
    if (found.has_light) bar_light_bodies(m);
}
