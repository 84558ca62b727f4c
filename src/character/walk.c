/* The level part of a move. Walkable planes tilt it and steep ones turn it, so it keeps its heading
 * up a slope and is never lifted by a cliff. */
#include "character/move.h"
#include "character/planes.h"

/* A slope may end, and the character must not go on rising past it. So it follows one for this many
 * times its thickness, and then comes down again. */
#define SLOPE_STRIDE 1.0

/* Bounds the work of a walk, on slopes and stairs. */
#define MAX_STRIDES 1024

typedef struct walk {
    dvec wish;        /* what is left, as it was asked for */
    dvec translation; /* the same, among the planes of this spot */
    fc_nook nook;
    bool has_floor;
    bool has_left_spot; /* where it last touched that */
    dvec floor;         /* the normal of the ground that it is following */
    double lifted;      /* by that, in this stride */
    int slides;
} walk;

static void begin_stride(walk *w, double share_gone) {
    w->translation = w->wish = dvec_scale(w->wish, 1 - share_gone);
    w->nook.met.count = 0;
    w->has_floor = w->has_left_spot = false;
    w->lifted = 0;
    w->slides = 0;
}

/* A ramp and a leaning wall lift the character together. Past the ramp's end they must not, or it
 * would tack up a gully. */
static bool keeps_floor(walk *w, fc_moving *m, dvec wall) {
    bool may_lift =
        fc_height_of(m, wall) > FC_PARALLEL && fc_height_of(m, w->floor) < 1 - FC_PARALLEL;
    if (!w->has_left_spot || !may_lift) return true;
    fc_ground ground;
    w->has_left_spot = false;
    w->has_floor = fc_is_beside_ground(m, m->at, FC_GROUND_SLOPS * m->around.slop, &ground);
    if (w->has_floor) w->floor = ground.surface;
    return w->has_floor;
}

static void deflect(walk *w, fc_moving *m, dvec normal, bool has_moved) {
    fc_nook_meet(&w->nook, normal, has_moved);
    if (fc_is_walkable(m, normal)) {
        w->has_floor = true;
        w->floor = normal;
        w->has_left_spot = false;
    } else if (w->has_floor && fc_height_of(m, normal) >= 0 && keeps_floor(w, m, normal)) {
        fc_planes_add(&w->nook.in_use, w->floor); /* so that it follows the wall's foot */
    }
    w->translation = fc_planes_walk(&w->nook.in_use, w->wish, m->rules->up, m->rules->least_cosine);
    w->slides++;
}

static double share_of_stride(const walk *w, const fc_moving *m) {
    double length2 = dvec_length2(w->translation), stride = SLOPE_STRIDE * m->around.thickness;
    bool is_level = fabs(fc_height_of(m, w->translation)) <= m->around.slop;
    return is_level || length2 <= stride * stride ? 1 : stride / sqrt(length2);
}

static bool come_down(fc_moving *m, double height) {
    fc_ground ground;
    double distance;
    if (height <= m->around.slop || !fc_find_ground(m, height + m->around.slop, &ground, &distance))
        return false;
    m->at = dvec_add_scaled(m->at, m->rules->up, -distance);
    m->ground = ground;
    return true;
}

static void follow_ground(walk *w, const fc_moving *m) {
    w->floor = m->ground.touch.normal;
    w->has_floor = fc_is_walkable(m, w->floor);
}

static bool is_same_plane(dvec a, dvec b) { return dvec_length2(dvec_sub(a, b)) <= FC_PARALLEL; }

static bool has_met(const walk *w, dvec normal) {
    for (uint32_t i = 0; i < w->nook.met.count; i++)
        if (is_same_plane(w->nook.met.normals[i], normal)) return true;
    return false;
}

/* Steps over a steep touch, or goes around its corner, or else turns along it. True for a step. */
static bool meet_steep(walk *w, fc_moving *m, const fc_touch *touch, dvec left, bool has_moved) {
    dvec heading = dvec_without(left, m->rules->up);
    fc_touch wall;
    double share = fc_step_up(m, heading, touch, &wall);
    if (share > 0) {
        begin_stride(w, share);
        return true;
    }
    if (has_moved) w->nook.met.count = 0;
    if (FC_DIM == 3 && fc_correct_corner(m, w->wish, touch)) {
        w->translation = w->wish;
        w->nook.met.count = 0;
        w->slides++;
        return false;
    }
    /* On stairs beside a wall, the step can be taken once the heading runs along the wall. */
    if (wall.body != FC_NONE && !is_same_plane(wall.normal, touch->normal) &&
        !has_met(w, wall.normal))
        touch = &wall;
    fc_record_hit(m, touch, false);
    deflect(w, m, touch->normal, false);
    return false;
}

double fc_walk(fc_moving *m, dvec wish, bool is_standing) {
    walk w;
    w.wish = wish;
    m->walk_start = m->at;
    begin_stride(&w, 0);
    if (is_standing) follow_ground(&w, m);
    if (w.has_floor && dvec_dot(w.floor, wish) < 0) deflect(&w, m, w.floor, false);

    for (int strides = 0; strides < MAX_STRIDES && w.slides < FC_MAX_SLIDES;) {
        fc_touch touch;
        double share = share_of_stride(&w, m);
        share *= fc_advance(&m->around, &m->at, dvec_scale(w.translation, share), &touch);
        w.lifted += share * fc_height_of(m, w.translation);
        if (touch.body == FC_NONE) {
            if (share == 1) break;
            bool is_down = come_down(m, w.lifted);
            begin_stride(&w, share);
            if (is_down) follow_ground(&w, m);
            strides++;
            continue;
        }
        double distance = share * dvec_length(w.translation);
        bool has_moved = distance > m->around.slop;
        w.has_floor &= distance <= SLOPE_STRIDE * m->around.thickness;
        w.has_left_spot |= has_moved;
        w.wish = dvec_scale(w.wish, 1 - share);
        if (fc_is_walkable(m, touch.normal)) {
            m->ground = (fc_ground){touch, touch.normal};
            fc_record_hit(m, &touch, true);
            deflect(&w, m, touch.normal, has_moved);
        } else {
            strides += meet_steep(&w, m, &touch, dvec_scale(w.translation, 1 - share), has_moved);
        }
    }
    return w.lifted > 0 ? w.lifted : 0;
}
