/* A move rides the ground, gets out of any overlap, and then goes straight until it hits something.
 * What is left of it is taken apart: first up, then sideways, then down. Kept apart, gravity cannot
 * push a walker off its heading or down a slope, and walking cannot lift it up a cliff. */
#include <float.h>

#include "base/angle.h"
#include "character/move.h"

/* So that a slope of exactly the limit is walkable whatever the rounding, and a wall never is. */
#define COSINE_ROUNDING 1e-5
#define LEAST_COSINE 1e-3

/* A tilted `up` leaves a fall this much of a sideways part, by rounding alone. */
#define SIDEWAYS_ROUNDING (4 * FLT_EPSILON)

/* Rounding the position would take over a hundredth from a move of fewer float32 steps than this.
 * Such a move is given what the last one lost, so that a slow walker far away keeps its speed. */
#define SHORT_MOVE_STEPS 64

/* Slops. A character at rest does not make a shift this small, which rounding would turn into
 * creep.
 */
#define STILL 0.75

bool fc_characters_open(fc_characters *characters, uint32_t end, uint32_t count) {
    fc_character_states *states = &characters->states;
    if (!FC_RESERVE(characters->undo, count)) return false;
    if (end <= states->count) return true;
    if (!FC_RESERVE(*states, end) || !FC_RESERVE(characters->has_moved, end)) return false;
    memset(states->items + states->count, 0, (end - states->count) * sizeof *states->items);
    memset(characters->has_moved.items + states->count, 0, end - states->count);
    states->count = characters->has_moved.count = end;
    return true;
}

void fc_characters_free(fc_characters *characters) {
    FC_FREE_ALL(characters->states.items, characters->has_moved.items, characters->undo.items);
    fc_surroundings_work_free(&characters->work);
}

fc_character_rules fc_character_rules_of(const fc_character_options *options) {
    double cosine = fc_cos_sin(options->max_slope).cosine - COSINE_ROUNDING;
    fc_character_rules rules = {.rides = options->flags & FC_RIDE,
                                .drops = options->flags & FC_DROP_THROUGH,
                                .up = dvec_from(fc_vec_load(options->up)),
                                .least_cosine = cosine > LEAST_COSINE ? cosine : LEAST_COSINE,
                                .step_height = options->step_height,
                                .snap_distance = options->snap_distance,
                                .corner_correction = options->corner_correction,
                                .mass = options->mass,
                                .inverse_mass = options->inverse_mass};
    rules.has_up = dvec_normalize(&rules.up);
    return rules;
}

/* A translation, taken apart. */
typedef struct wish {
    dvec whole, level;
    double rise;
} wish;

static wish take_apart(const fc_moving *m, dvec translation) {
    double rise = fc_height_of(m, translation);
    dvec level = dvec_add_scaled(translation, m->rules->up, -rise);
    double rounding = SIDEWAYS_ROUNDING * rise;
    return (wish){translation, dvec_length2(level) > rounding * rounding ? level : DVEC_ZERO, rise};
}

FC_INLINE void sink(fc_moving *m, double distance) {
    m->at = dvec_add_scaled(m->at, m->rules->up, -distance);
}

/* The end of a move: it takes back what a slope `lifted`, falls, and snaps to ground within `snap`.
 * One that `is_pulled` down does not hover over ground that is underfoot. True if it is then on
 * m->ground. A walk that leaves the ground slides only from the next move on, so that no walk goes
 * farther than it was asked to. */
static bool settle(fc_moving *m, double lifted, double fall, double snap, bool is_pulled,
                   bool may_slide) {
    double underfoot = FC_GROUND_SLOPS * m->around.slop, drop = lifted + fall, distance;
    if (fc_find_ground(m, drop + snap + underfoot, &m->ground, &distance)) {
        sink(m, snap > 0 || is_pulled || distance < drop ? distance : drop);
        if (fall > 0 && distance <= drop + underfoot) fc_record_hit(m, &m->ground.touch, true);
        return true;
    }
    sink(m, distance < fall ? distance : fall);
    if (distance >= fall || !may_slide) return false;
    return fc_slide_down(m, fall - distance, &m->ground) ||
           fc_find_ground(m, underfoot, &m->ground, &distance);
}

/* The ground is looked for from the very spot that the next move starts at. From a float32 step
 * away, a foot might stand on an edge that it will then miss. */
static void round_sideways(fc_moving *m) {
    dvec exact = dvec_add(dvec_from(m->around.body->position), m->at);
    m->lost = dvec_without(dvec_sub(exact, dvec_from(dvec_round(exact))), m->rules->up);
    m->at = dvec_sub(m->at, m->lost);
}

/* True if it ends on m->ground. */
static bool move_upright(fc_moving *m, const wish *w) {
    fc_surroundings *s = &m->around;
    double underfoot = FC_GROUND_SLOPS * s->slop,
           reach = FC_FOOTING_REACH * s->thickness + underfoot;
    double height = 0, left = 1;
    bool has_footing = fc_stands_on_face(m) || fc_find_ground(m, reach, &m->ground, &height);
    if (!has_footing) m->ground.touch.body = FC_NONE;
    bool is_rising = w->rise > 0 && w->rise > FC_PARALLEL * dvec_length(w->whole);
    bool is_standing = has_footing && height <= underfoot && !is_rising;
    dvec start = m->at;
    m->stood_here &= is_standing && dvec_length2(w->level) == 0;

    if (!is_standing) {
        fc_touch touch;
        left -= fc_advance(s, &m->at, w->whole, &touch);
        if (touch.body != FC_NONE && fc_is_walkable(m, touch.normal)) {
            m->ground = (fc_ground){touch, touch.normal};
        } else if (is_rising && w->rise > reach) {
            m->ground.touch.body = FC_NONE; /* a jump and a step do not add up */
        }
    }
    double lifted = 0;
    /* In a move that is mostly level, a shift past a ceiling might well undo it. */
    if (is_rising && left > 0) fc_rise(m, left * w->rise, w->rise > dvec_length(w->level));
    if (left > 0 && dvec_length2(w->level) > 0)
        lifted = fc_walk(m, dvec_scale(w->level, left), is_standing);
    round_sideways(m);
    double snap = has_footing && !is_rising ? m->rules->snap_distance : 0;
    if (!settle(m, lifted, w->rise < 0 ? -left * w->rise : 0, snap, w->rise < 0, !is_standing))
        return false;

    /* However short the first move of a jump is, it leaves the ground. */
    double leaving = dvec_dot(w->whole, m->ground.surface);
    return !is_rising || leaving <= FC_PARALLEL * w->rise ||
           dvec_dot(dvec_sub(m->at, start), m->ground.surface) < leaving / 2;
}

static double lowest_point(const fc_moving *m) {
    const fc_surroundings_work *work = m->around.work;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < work->figures.count; i++) {
        const fc_figure *figure = work->figures.items + i;
        double height = fc_height_of(m, fc_figure_farthest(figure, dvec_negate(m->rules->up))) -
                        figure->core.radius;
        lowest = height < lowest ? height : lowest;
    }
    return lowest;
}

/* Where the casts of a move will go, unless it is a long one. Sliding keeps a walk within the ball
 * that has its wish for a diameter. */
static fc_aabb expected_range(const fc_moving *m, const wish *w) {
    const fc_surroundings *s = &m->around;
    double above = m->rules->step_height,
           below = m->rules->snap_distance + FC_FOOTING_REACH * s->thickness;
    float size = s->body->size, length = (float)dvec_length(w->level);
    float slope = fc_minf(length, (float)s->thickness) / 2, rise = (float)w->rise;
    fc_vec up = dvec_round(m->rules->up);
    fc_vec middle = fc_scale(dvec_round(w->level), length > size ? size / length / 2 : 0.5f);
    fc_vec high = fc_add_scaled(middle, up, fc_minf((float)above + fc_maxf(rise, 0), size) + slope);
    fc_vec low = fc_add_scaled(middle, up, -fc_minf((float)below - fc_minf(rise, 0), size));
    fc_aabb range = fc_aabb_make(fc_min(low, high), fc_max(low, high));
    float past_ends = (float)((FC_LOOK_AHEAD + 4 * FC_GROUND_SLOPS) * s->slop);
    return fc_aabb_grown(&range, fc_minf(length, size) / 2 + past_ends);
}

/* How far the point of the ground that was under the character's feet has gone since. */
static dvec carry_of(const fc_moving *m, const fc_character_state *state, const fc_body *ground) {
    dvec from = dvec_from(state->ground_position);
    dvec feet = dvec_add(dvec_from(state->position), dvec_from(state->remainder));
    dvec arm = dvec_sub(dvec_add_scaled(feet, m->rules->up, m->foot), from);
    dmat before = dmat_from(state->ground_rotation), now = dmat_from(ground->rotation);
    arm = dmat_unapply(&before, arm);
    dvec turn = dvec_sub(dmat_apply(&now, arm), dmat_apply(&before, arm));
    return dvec_add(dvec_sub(dvec_from(ground->position), from), turn);
}

/* The ground is where it is going already, so it is not in the way. False if it has not moved. */
static bool ride(fc_moving *m, const fc_character_state *state, uint32_t ground) {
    dvec carry = carry_of(m, state, m->around.search->scene->bodies + ground);
    if (dvec_length2(carry) == 0) return false;
    fc_surroundings_leave_out(&m->around, ground);
    fc_glide(m, dvec_add(carry, dvec_from(state->remainder)));
    fc_surroundings_leave_out(&m->around, FC_NONE);
    return true;
}

static void meet_one_way(fc_moving *m, fc_character_state *state, uint32_t ground,
                         dvec translation) {
    fc_surroundings *s = &m->around;
    fc_surroundings_cover(s, m->at, m->at);
    if (!s->has_one_way && state->drop_reach == 0) return;
    double travel = 0;
    if (ground != FC_NONE) {
        const fc_body *body = s->search->scene->bodies + ground;
        travel = dvec_length(carry_of(m, state, body));
        /* It may have tilted about the very feet. */
        bool has_turned = false;
        for (size_t k = 0; k < sizeof body->rotation / sizeof(float); k++)
            has_turned |= body->rotation.raw[k] != state->ground_rotation.raw[k];
        if (has_turned) travel += s->slop;
    }
    fc_begin_passage(m, state, ground, travel, translation);
}

static dvec with_remainder(fc_vec translation, const fc_character_state *state) {
    dvec sum = dvec_from(translation);
    FC_EACH_AXIS(k) {
        float length = fabsf(translation.raw[k]);
        if (length > 0 && length < SHORT_MOVE_STEPS * FLT_EPSILON * fabsf(state->position.raw[k]))
            sum.at[k] += state->remainder.raw[k];
    }
    return sum;
}

static void remember(fc_character_state *state, const fc_moving *m,
                     const fc_characters *characters) {
    dvec end = dvec_add(dvec_from(m->around.body->position), m->at);
    uint32_t slot = m->ground.touch.body;
    state->position = dvec_round(end);
    dvec lost = dvec_add(m->lost, dvec_sub(end, dvec_from(state->position)));
    state->remainder = dvec_round(slot == FC_NONE ? lost : dvec_without(lost, m->rules->up));
    state->ground = slot + 1;
    const fc_body *ground = slot == FC_NONE ? NULL : m->around.search->scene->bodies + slot;
    state->ground_generation = ground ? characters->states.items[slot].generation : 0;
    state->ground_position = ground ? ground->position : FC_VEC_ZERO;
    state->ground_rotation = ground ? ground->rotation : (fc_rot){{0}};
}

static void report(fc_character_result *result, const fc_moving *m, fc_vec position, dvec carried) {
    const fc_surroundings *s = &m->around;
    bool is_grounded = m->ground.touch.body != FC_NONE;
    *result = (fc_character_result){.ground_body = m->ground.touch.body,
                                    .ground_part = is_grounded ? m->ground.touch.part : 0,
                                    .flags = m->flags,
                                    .hit_count = s->search->queries->hits.count - m->first_hit};
    dvec moved = dvec_sub(dvec_from(position), dvec_from(s->body->position));
    fc_vec_store(result->position, position);
    fc_vec_store(result->translation, fc_plain_zeros(dvec_round(dvec_sub(moved, carried))));
    fc_vec_store(result->carried, fc_plain_zeros(dvec_round(carried)));
    if (is_grounded)
        fc_vec_store(result->ground_normal, fc_plain_zeros(dvec_round(m->ground.surface)));
}

fc_status fc_character_move(fc_character_result *result, fc_characters *characters,
                            const fc_search *search, const fc_body *body,
                            const fc_character_rules *rules, fc_vec translation) {
    uint32_t slot = search->filter.self;
    fc_character_state state = characters->states.items[slot];
    uint32_t ground = fc_character_ground(&characters->states, search->scene, slot);
    /* The game has put it somewhere else. */
    if (fc_length2(fc_sub(body->position, state.position)) > body->size * body->size) {
        state = (fc_character_state){.generation = state.generation};
        ground = FC_NONE;
    }

    fc_touch barriers[FC_MAX_BARRIERS];
    fc_moving m;
    fc_surroundings_init(&m.around, &characters->work, search, body, barriers);
    FC_TRY(m.around.status);
    m.rules = rules;
    m.at = m.lost = DVEC_ZERO;
    m.foot = lowest_point(&m);
    m.ground.touch.body = FC_NONE;
    m.ground.touch.normal = DVEC_ZERO;
    m.corner_room = 0;
    m.first_hit = search->queries->hits.count;
    m.has_reached = false;
    m.stood_here = state.ground != 0;
    m.flags = 0;
    wish w = take_apart(&m, with_remainder(translation, &state));
    m.around.range = expected_range(&m, &w);

    bool is_carried = rules->rides && ground != FC_NONE && ride(&m, &state, ground);
    if (is_carried) w = take_apart(&m, dvec_from(translation));
    dvec carried = m.at;
    meet_one_way(&m, &state, ground, w.whole);
    fc_recover(&m, &state);
    m.corner_room = rules->corner_correction;
    if (!rules->has_up) fc_glide(&m, w.whole);
    if (!rules->has_up || !move_upright(&m, &w)) {
        m.ground.touch.body = FC_NONE;
    } else if (!is_carried && dvec_length2(take_apart(&m, dvec_from(translation)).level) == 0 &&
               dvec_length(m.at) <= STILL * m.around.slop) {
        m.at = m.lost = DVEC_ZERO;
    }
    if (m.around.has_one_way || state.passing_count) fc_end_passage(&m, &state);
    FC_TRY(m.around.status);

    remember(&state, &m, characters);
    if (!fc_vec_is_coordinate(state.position)) return FC_LIMIT_EXCEEDED;
    characters->states.items[slot] = state;
    report(result, &m, state.position, carried);
    return FC_OK;
}
