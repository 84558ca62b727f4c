#include "ccd/time_of_impact.h"

#include <float.h>

#include "ccd/facet_planes.h"
#include "ccd/one_way.h"
#include "query/cast.h"
#include "shapes/level/piece.h"
#include "shapes/level/sided_piece.h"

/* The core's radius, as a share of the inner one. It may sink in by the second share of that, and
 * if it starts deeper by the third share of what is left. */
#define CORE 0.25f
#define CORE_SLOP 0.5
#define CORE_CREEP 0.05

/* A plate or a rod counts as this share of its size thick, and any body as so many steps of
 * float32 at its position. */
#define LEAST_RADIUS_OF_SIZE 0.004f
#define LEAST_RADIUS_STEPS 16

/* Across a gap of less than this share of the larger size, GJK has no sound normal. */
#define LEAST_GAP_OF_SIZE 1e-7

/* The share of a view's radius by which rounding may misplace a plane in it. */
#define BALL_ROUNDING (8 * FLT_EPSILON)

/* A gap or a depth is reached to within this share of it. */
#define GOAL_SHARE 0.125

static float inner_radius(const fc_body *body) {
    const fc_mass *mass = &body->shape->mass;
    return mass->is_measured_for_step ? mass->inner_radius * body->scale : fc_inner_radius(body);
}

float fc_sweep_radius(const fc_sweep *move) {
    const fc_body *body = move->body;
    float radius = inner_radius(body);
    float rounding = LEAST_RADIUS_STEPS * FLT_EPSILON * (float)dvec_length(move->center);
    return fc_maxf(radius, fc_maxf(LEAST_RADIUS_OF_SIZE * body->size, rounding));
}

/* One convex piece of the mover against the other body, in a view of that one if it has parts. */
typedef struct sweep {
    fc_part_search search;
    fc_view view;
    fc_approach approach;
    fc_vec core_arm;
    fc_sweep_mode mode;
    float radius;
    bool is_flat; /* thinner than `radius` says */
    uint32_t own_part;
    fc_sided_sweep sided; /* of the piece at hand */

    /* The first hit so far. Its point and normal are in the frame until the end. */
    bool found;
    double limit;
    fc_sweep_hit hit;
} sweep;

static double stop_gap(const sweep *s, float other_size) {
    double gap = FC_STOP_GAP * s->radius, least = LEAST_GAP_OF_SIZE * other_size;
    return gap > least ? gap : least;
}

static bool starts_with_touch(const sweep *s) { return s->mode <= FC_SWEEP_TOUCH; }

/* A part that is sunk into only after the first hit so far may have been touched before it. */
static fc_approach_goal goal_of(const sweep *s, double gap, double scale) {
    bool backs_off = gap < 0 && s->mode != FC_SWEEP_SINK;
    return (fc_approach_goal){gap, GOAL_SHARE * scale, backs_off ? 1 : s->limit};
}

/* Every hit is accepted here. `part` is the other body's. */
static void take_hit(sweep *s, const fc_approach *approach, const fc_nearness *near, uint32_t part,
                     bool was_touching) {
    if (s->found && near->time >= s->limit) return;
    fc_vec normal = fc_negate(near->normal);
    bool is_core = approach != &s->approach;
    if (s->sided.piece && !fc_sided_sweep_stops(&s->sided, &s->approach, near, is_core, &normal))
        return;
    fc_rot rotation;
    dvec position = fc_approach_pose(approach, near->time, &rotation);
    s->hit = (fc_sweep_hit){.time = near->time,
                            .point = dvec_add(position, dvec_from(near->point)),
                            .normal = normal,
                            .part = part,
                            .own_part = s->own_part,
                            .was_touching = was_touching,
                            .is_core = is_core};
    s->found = true;
    s->limit = near->time;
    s->search.end = (float)near->time;
}

static void sweep_core(sweep *s, const fc_body *piece, uint32_t part) {
    float radius = CORE * s->radius;
    fc_shape ball = {.type = FC_SPHERE, .radius = radius, .size = 2 * radius, .reach = radius};
    fc_approach core = s->approach;
    core.body = fc_body_make(&ball, FC_VEC_ZERO, FC_ROT_IDENTITY, 1);
    core.arm = s->core_arm;
    fc_approach_prepare(&core);
    fc_nearness near = {0};
    double gap = stop_gap(s, piece->size);
    fc_approach_measure(&core, piece, &near, gap);
    double clearance = near.gap + radius, deepest = near.gap - CORE_CREEP * clearance;
    if (!(clearance > 0)) return; /* it was put inside, and the solver is bringing it out */
    fc_approach_goal deep =
        goal_of(s, fmin(-CORE_SLOP * radius, deepest), CORE_CREEP * fmin(clearance, radius));
    if (fc_approach_body(&core, piece, &near, &deep) == FC_STAYS_CLEAR) return;
    fc_approach_goal touch = goal_of(s, 0, gap);
    fc_approach_back_off(&core, &near, &touch);
    take_hit(s, &core, &near, part, true);
}

/* `near` has a time before which the two are clear of each other. */
static void sweep_piece(sweep *s, const fc_body *piece, uint32_t part, fc_nearness near,
                        bool is_near_core) {
    s->sided.piece = NULL;
    bool has_side = piece->shape->has_one_way || s->approach.body.shape->has_one_way;
    if (has_side && !fc_sided_sweep_begin(&s->sided, &s->approach, piece, part)) return;
    if (s->mode == FC_SWEEP_CORE) {
        sweep_core(s, piece, part);
        return;
    }
    const fc_approach *approach = &s->approach;
    double gap = stop_gap(s, piece->size), slop = FC_SWEEP_SLOP * s->radius;
    fc_approach_goal touch = goal_of(s, gap, gap), deep = goal_of(s, -slop, slop);
    fc_approach_measure(approach, piece, &near, starts_with_touch(s) ? gap : slop);
    bool was_touching = near.time == 0 && near.gap <= 2 * gap;
    bool slides = s->mode == FC_SWEEP_TOUCH ? was_touching : !starts_with_touch(s);
    bool starts_deep = slides && near.time == 0 && near.gap < -slop / 2;
    if (starts_deep) deep.gap = near.gap - slop / 2;

    fc_approach_end end = fc_approach_body(approach, piece, &near, slides ? &deep : &touch);
    if (end == FC_ARRIVES) {
        if (slides && s->mode != FC_SWEEP_SINK) fc_approach_back_off(approach, &near, &touch);
        take_hit(s, approach, &near, part, was_touching);
    }
    if (is_near_core && (end == FC_UNDECIDED || starts_deep || (slides && s->is_flat)))
        sweep_core(s, piece, part);
}

static void sweep_facet(sweep *s, const fc_facet *facet, uint32_t part) {
    const fc_approach *approach = &s->approach;
    dvec core = dvec_add(approach->center, dvec_from(s->core_arm));
    fc_facet_planes planes = fc_facet_planes_of(facet, s->view.shape->type == FC_GRID, core);
    double gap = stop_gap(s, s->view.radius), slop = FC_SWEEP_SLOP * s->radius;
    float padding = 2 * (float)gap + BALL_ROUNDING * s->view.radius;
    float core_reach = fc_length(s->core_arm) + CORE * s->radius + padding;
    float reach = fc_length(approach->arm) + approach->body.shape->reach * approach->body.scale;
    if (!fc_ball_may_reach(&planes, approach, fc_maxf(reach + padding, core_reach), s->limit))
        return;
    bool is_near_core = fc_ball_may_reach(&planes, approach, core_reach, s->limit);

    fc_nearness near = {0};
    fc_approach_goal touch = goal_of(s, gap, gap), deep = goal_of(s, -slop, slop);
    if (s->mode == FC_SWEEP_CORE || (s->is_flat && !starts_with_touch(s) && is_near_core)) {
        if (!is_near_core) return;
    } else if (!fc_approach_facet(&planes, approach, &near, &touch) ||
               (!starts_with_touch(s) && near.gap >= -slop / 2 &&
                !fc_approach_plane(approach, &near, &deep))) {
        return;
    }
    fc_piece piece;
    fc_piece_of_facet(&piece, &s->view, facet);
    if (fc_is_one_way(s->view.shape)) fc_inherit_one_way(&piece, s->view.shape, FC_ROT_IDENTITY);
    sweep_piece(s, &piece.body, part, near, is_near_core);
}

static bool visit_part(fc_part_search *search, const fc_part *part) {
    sweep *s = (sweep *)search;
    fc_shape_type type = s->view.shape->type;
    if (type == FC_FACETS || (FC_DIM == 3 && type == FC_GRID)) {
        fc_facet facet = fc_view_facet(&s->view, part);
        sweep_facet(s, &facet, part->index);
    } else {
        fc_piece piece;
        s->sided.piece_number = fc_piece_number(s->view.shape, part);
        sweep_piece(s, fc_sided_part(&piece, &s->view, part), part->index, (fc_nearness){0}, true);
    }
    return s->limit > 0;
}

/* Searches along the chord of the piece's path, with a box that takes in how far it strays. */
static void sweep_parts(sweep *s, const fc_body *other, fc_vec origin) {
    const fc_approach *approach = &s->approach;
    fc_body body = approach->body;
    fc_rot last;
    dvec end = fc_approach_pose(approach, 1, &last);
    body.position = dvec_round(dvec_add(approach->center, dvec_from(approach->arm)));
    fc_vec travel = fc_sub(dvec_round(end), body.position);
    float angle = fc_turn_angle(approach->turn), other_angle = fc_turn_angle(approach->other_turn);
    float reach = body.shape->reach * body.scale;
    float stray = fc_minf(angle * angle / 8, FC_LONGEST_CHORD) * fc_length(approach->arm);
    if (approach->other_turns) stray = (float)fmin(approach->acceleration / 8, FC_MAX_COORDINATE);
    stray += 2 * FC_STOP_GAP * s->radius;

    fc_aabb ball = fc_aabb_around(body.position, fc_fill(reach + stray));
    fc_aabb box = fc_body_bounds(&body, stray + (angle + other_angle) * (reach - body.radius));
    box = fc_aabb_make(fc_max(box.min, ball.min), fc_min(box.max, ball.max));
    float across = fc_length(fc_sub(other->position, origin)) + 2 * other->size;
    float way = fc_minf(fc_length(travel) + stray, across);
    s->view = fc_view_make(other, origin, fc_length(body.position) + way + 2 * body.size);
    s->search.box = fc_view_search_box(&s->view, &box);
    s->search.travel = fc_scale(travel, 1 / other->scale);
    s->search.end = (float)s->limit;
    fc_search_parts(other->shape, &s->search);
}

/* The mover is no level. */
static bool find_impact(fc_sweep_hit *hit, const fc_sweep *move, const fc_sweep *other,
                        fc_sweep_mode mode) {
    fc_body target = fc_sweep_body(other, DVEC_ZERO);
    bool has_parts = !fc_is_convex(target.shape);
    fc_vec origin = has_parts ? dvec_round(move->center) : FC_VEC_ZERO;
    fc_rot axes = has_parts ? target.rotation : FC_ROT_IDENTITY;
    dmat matrix = dmat_from(axes);

    sweep s;
    s.search.visit = visit_part;
    s.mode = mode;
    s.radius = fc_sweep_radius(move);
    s.is_flat = s.radius > inner_radius(move->body);
    s.found = false;
    s.limit = 1;
    fc_sided_sweep_open(&s.sided, move, other, has_parts ? &s.view : NULL);
    fc_piece child;
    fc_approach *approach = &s.approach;
    approach->center = dmat_unapply(&matrix, dvec_sub(move->center, dvec_from(origin)));
    approach->other_center = dmat_unapply(&matrix, dvec_sub(other->center, dvec_from(origin)));
    approach->travel = dmat_unapply(&matrix, dvec_sub(move->travel, other->travel));
    approach->turn = fc_turn_unrotate(axes, move->turn);
    approach->other_turn = other->reach > 0 ? fc_turn_unrotate(axes, other->turn) : FC_NO_TURN;

    fc_body whole = *move->body; /* about its pivot */
    whole.rotation = fc_rot_mul(fc_rot_inverse(axes), move->rotation);
    whole.position = fc_negate(fc_rotate(whole.rotation, move->pivot));
    bool is_convex = fc_is_convex(whole.shape);
    uint32_t count = is_convex ? 1 : whole.shape->parts->count;
    for (s.own_part = 0; s.own_part < count && s.limit > 0; s.own_part++) {
        approach->body = is_convex ? whole : *fc_sided_child(&child, &whole, s.own_part);
        s.sided.filter.other_part = s.own_part;
        approach->arm = approach->body.position;
        bool turns_about_mass = is_convex && fc_length2(move->pivot) > 0;
        s.core_arm = turns_about_mass ? FC_VEC_ZERO : fc_inner_point(&approach->body);
        fc_approach_prepare(approach);
        if (has_parts) {
            sweep_parts(&s, &target, origin);
        } else {
            sweep_piece(&s, &target, 0, (fc_nearness){0}, true);
        }
    }
    if (!s.found) return false;

    *hit = s.hit;
    fc_rot turned = fc_turn_rotation(fc_turn_scale(approach->other_turn, (float)hit->time));
    dvec point = hit->point;
    if (approach->other_turns) {
        dmat by = dmat_from(turned);
        point = dvec_add(approach->other_center,
                         dmat_apply(&by, dvec_sub(point, approach->other_center)));
    }
    point = dvec_add(dvec_from(origin), dmat_apply(&matrix, point));
    hit->point = dvec_add_scaled(point, other->travel, hit->time);
    hit->normal = fc_rotate(axes, fc_rotate(turned, hit->normal));
    return true;
}

bool fc_time_of_impact(fc_sweep_hit *hit, const fc_sweep *move, const fc_sweep *other,
                       fc_sweep_mode mode) {
    if (!fc_is_level(move->body->shape)) return find_impact(hit, move, other, mode);
    /* NOLINTNEXTLINE(readability-suspicious-call-argument): a moving level is hit by the other */
    if (fc_is_level(other->body->shape) || !find_impact(hit, other, move, mode)) return false;
    uint32_t part = hit->part;
    hit->part = hit->own_part;
    hit->own_part = part;
    hit->normal = fc_negate(hit->normal);
    return true;
}
