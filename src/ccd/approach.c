#include "ccd/approach.h"

#include "narrow/convex.h"

/* Against one plane. A straight move takes two, and each radian of turning near it about five. */
#define MOST_SLICES 64

/* Flat faces take one or two, and a glancing hit on a curved one halves its distance with each. */
#define MOST_PLANES 32

#define MOST_STEPS_BACK 8

/* The cosine below which a normal has flipped. */
#define OPPOSITE (-0.9f)

/* GJK's share of the tolerance. The error of a curved surface's normal is about its square root. */
#define GJK_SHARE 0.02

/* How far from the turn's axis through its position the points of the body's core are. */
static float turning_radius(const fc_body *body, fc_turn turn) {
    float radius = fc_maxf(0, body->shape->reach * body->scale - body->radius);
#if FC_DIM == 3
    if (body->shape->type == FC_CAPSULE && fc_normalize(&turn))
        return fc_length(fc_cross(turn, fc_rotate(body->rotation, body->half)));
#else
    (void)turn;
#endif
    return radius;
}

void fc_approach_prepare(fc_approach *approach) {
    double angle = fc_turn_angle(approach->turn), other_angle = fc_turn_angle(approach->other_turn);
    double arm = fc_length(approach->arm), travel = dvec_length(approach->travel);
    double radius = angle > 0 ? arm + turning_radius(&approach->body, approach->turn) : 0;
    approach->turns = radius > 0;
    if (approach->turns) approach->whole_turn = fc_turn_rotation(approach->turn);
    approach->other_turns = other_angle > 0;
    approach->speed = travel + angle * radius;
    approach->acceleration = angle * angle * radius;
    if (!approach->other_turns) return;
    double distance = dvec_length(dvec_sub(approach->center, approach->other_center)) + travel +
                      arm + approach->body.shape->reach * approach->body.scale;
    /* The centrifugal and the Coriolis terms. */
    approach->acceleration += other_angle * (other_angle * distance + 2 * approach->speed);
    approach->speed += other_angle * distance;
}

FC_INLINE fc_rot turn_by(const fc_approach *approach, double time) {
    if (time == 1) return approach->whole_turn;
    return fc_turn_rotation(fc_turn_scale(approach->turn, (float)time));
}

dvec fc_approach_pose(const fc_approach *approach, double time, fc_rot *rotation) {
    fc_vec arm = approach->arm;
    *rotation = approach->body.rotation;
    if (approach->turns && time > 0) {
        fc_rot turned = turn_by(approach, time);
        arm = fc_rotate(turned, arm);
        *rotation = fc_rot_mul(turned, *rotation);
    }
    dvec position =
        dvec_add(dvec_add_scaled(approach->center, approach->travel, time), dvec_from(arm));
    if (!approach->other_turns) return position;
    fc_rot back = fc_turn_rotation(fc_turn_scale(approach->other_turn, (float)-time));
    dmat matrix = dmat_from(back);
    *rotation = fc_rot_mul(back, *rotation);
    return dvec_add(approach->other_center,
                    dmat_apply(&matrix, dvec_sub(position, approach->other_center)));
}

/* How far the body reaches from its position along a unit vector. */
FC_INLINE double extent_along(const fc_body *body, fc_vec normal) {
    fc_shape_type type = body->shape->type;
    if (type == FC_SPHERE) return body->radius;
    if (type != FC_CAPSULE && type != FC_BOX && type != FC_CYLINDER)
        return fc_dot(fc_convex_support(body, normal), normal);
    fc_vec own = fc_unrotate(body->rotation, normal);
#if FC_DIM == 3
    if (type == FC_CYLINDER)
        return fabsf(own.y) * body->half.y + sqrtf(own.x * own.x + own.z * own.z) * body->half.x;
#endif
    float extent = body->radius;
    FC_EACH_AXIS(k) extent += fabsf(own.raw[k]) * body->half.raw[k];
    return extent;
}

/* The plane is turned back, which is less work than turning the mover. */
double fc_approach_gap(const fc_approach *approach, const fc_nearness *near, double time) {
    fc_vec normal = near->normal;
    dvec center = dvec_add_scaled(approach->center, approach->travel, time);
    if (approach->other_turns) {
        fc_body body = approach->body;
        dvec position = fc_approach_pose(approach, time, &body.rotation);
        return near->plane - dvec_dot(position, dvec_from(normal)) - extent_along(&body, normal);
    }
    double gap = near->plane - dvec_dot(center, dvec_from(normal));
    if (approach->turns && time > 0) normal = fc_unrotate(turn_by(approach, time), normal);
    return gap - fc_dot(approach->arm, normal) - extent_along(&approach->body, normal);
}

/* The offset is split over the two float positions, whose difference the narrow phase takes in
 * double: so nothing is lost to a floor's width, or to the distance from the origin. */
void fc_approach_measure(const fc_approach *approach, const fc_body *other, fc_nearness *near,
                         double tolerance) {
    fc_body a = approach->body, b = *other;
    dvec position = fc_approach_pose(approach, near->time, &a.rotation);
    dvec offset = dvec_sub(dvec_from(other->position), position);
    b.position = dvec_round(offset);
    a.position = dvec_round(dvec_sub(dvec_from(b.position), offset));
    fc_separation found = {.distance = INFINITY};
    fc_separate_convex(&found, &a, &b, INFINITY, (float)(GJK_SHARE * tolerance), &near->normal);
    near->gap = found.distance;
    near->point = fc_sub(found.point_a, a.position);
    near->plane =
        dvec_dot(position, dvec_from(near->normal)) + extent_along(&a, near->normal) + near->gap;
}

/* The least that a gap can be between two times, if no point strays from its chord by more than
 * `bulge`. */
static double least_between(double first, double last, double bulge) {
    double fall = first - last;
    if (fabs(fall) >= 4 * bulge) return fall > 0 ? last : first;
    return (first + last) / 2 - bulge - fall * fall / (16 * bulge);
}

bool fc_approach_plane(const fc_approach *approach, fc_nearness *near,
                       const fc_approach_goal *goal) {
    double least = goal->gap - goal->tolerance, end = goal->limit;
    for (int slice = 0; slice < MOST_SLICES && near->gap > goal->gap + goal->tolerance; slice++) {
        double span = end - near->time, gap = fc_approach_gap(approach, near, end);
        if (least_between(near->gap, gap, approach->acceleration * span * span / 8) >= least) {
            if (end >= goal->limit) return false;
            near->time = end;
            near->gap = gap;
            end = end + 2 * span < goal->limit ? end + 2 * span : goal->limit;
        } else {
            end = near->time +
                  span * (gap < least ? (near->gap - goal->gap) / (near->gap - gap) : 0.5);
        }
    }
    return true;
}

fc_approach_end fc_approach_body(const fc_approach *approach, const fc_body *other,
                                 fc_nearness *near, const fc_approach_goal *goal) {
    double reached = goal->gap + 2 * goal->tolerance;
    for (int plane = 0; plane < MOST_PLANES; plane++) {
        if (near->gap <= reached) return FC_ARRIVES;
        if (!fc_approach_plane(approach, near, goal)) return FC_STAYS_CLEAR;
        fc_nearness before = *near;
        fc_approach_measure(approach, other, near, goal->tolerance);
        /* Two flat things are never deep in each other: the normal just flips as they cross. */
        if (before.gap < 0 && before.gap <= reached &&
            fc_dot(before.normal, near->normal) < OPPOSITE) {
            *near = before;
        }
    }
    return FC_UNDECIDED;
}

void fc_approach_back_off(const fc_approach *approach, fc_nearness *near,
                          const fc_approach_goal *goal) {
    double instant = (goal->gap - near->gap) / approach->speed;
    for (int step = 0; step < MOST_STEPS_BACK && near->time > 0; step++) {
        double lacking = goal->gap - near->gap;
        if (lacking <= goal->tolerance) return;
        double earlier = near->time > instant ? near->time - instant : 0;
        double closing =
            (fc_approach_gap(approach, near, earlier) - near->gap) / (near->time - earlier);
        if (!(closing > 0)) return;
        double time = near->time > lacking / closing ? near->time - lacking / closing : 0;
        double gap = fc_approach_gap(approach, near, time);
        if (gap <= near->gap) return;
        near->time = time;
        near->gap = gap;
    }
}
