/* The obstacles near a character, gathered once for all the casts of a move.
 *
 * Everything here is on the world's axes, about the position at which the move began. Numbers are
 * then small doubles, however far from the origin that is.
 *
 * A cast is stopped where it would first sink a slop deep into anything. That is where it meets the
 * whole of the geometry, not one part of it: the side of a triangle or a box that is flush with its
 * neighbour lies deeper than the neighbour's face, and is never reached. So there are no ghost
 * normals, within a level or between bodies, and a gap of the character's own size lets it through.
 * The character is then set back along its course, until it is just clear of the plane it met. */
#pragma once

#include <float.h>

#include "character/obstacle.h"
#include "narrow/level/judge.h"
#include "query/search.h"

/* Gaps, in slops. A character comes to rest at the first. It gets out of an overlap past the
 * second, so that its next casts have room above the third, at which they hit. A part past the
 * fourth is an intruder, which no move of its own can have led it into. */
#define FC_REST_GAP 0.25
#define FC_TOUCH_GAP (-0.75)
#define FC_HIT_GAP (-1.0)
#define FC_INTRUDER_GAP (-1.75)

#define FC_MAX_BARRIERS 8

/* Where the character touches something. */
typedef struct fc_touch {
    uint32_t body; /* FC_NONE for none */
    uint32_t part;
    uint32_t obstacle; /* its index until the next cast, or FC_NONE */
    dvec point;        /* on the body */
    dvec normal;       /* unit, out of the body */
} fc_touch;

/* Working memory, kept so that a move allocates nothing once warm. All zeros at first. */
typedef struct fc_surroundings_work {
    FC_LIST(fc_figure) figures;
    FC_LIST(fc_obstacle) obstacles;
    fc_sort_list slots, spare;
    fc_judge judge;
    fc_verdict_list verdicts;
} fc_surroundings_work;

void fc_surroundings_work_free(fc_surroundings_work *work);

typedef struct fc_surroundings {
    const fc_search *search;
    const fc_body *body;
    fc_surroundings_work *work;
    fc_status status; /* after a failure nothing is gathered, and the move is thrown away */

    double thickness; /* the radius of a ball that fits in each figure */
    double slop;      /* it grows if the move leads far from the origin */

    fc_aabb range;     /* where casts are expected to go, from the start of the first */
    fc_aabb region;    /* the obstacles are all there is for positions within this */
    uint32_t left_out; /* a body that is not gathered, or FC_NONE */
    uint32_t last_hit; /* the obstacle that the next cast tries first */

    /* Intruders stop only the character's inner points. These planes keep it from going deeper. */
    uint32_t barrier_count;
    fc_touch *barriers;

    bool has_one_way; /* some obstacle of this move has been */
    /* It drops through the one-way surfaces that pass within this reach of that position. */
    dvec drop_from;
    double drop_reach;
} fc_surroundings;

/* `barriers` has room for FC_MAX_BARRIERS. The caller sets `range`. */
void fc_surroundings_init(fc_surroundings *s, fc_surroundings_work *work, const fc_search *search,
                          const fc_body *body, fc_touch *barriers);

/* Makes sure that the obstacles are gathered for the positions from `from` to `to`. */
void fc_surroundings_cover(fc_surroundings *s, dvec from, dvec to);

/* Gathers for a long course alone, without filling the box around it. */
void fc_surroundings_follow(fc_surroundings *s, dvec from, dvec to);

void fc_surroundings_leave_out(fc_surroundings *s, uint32_t slot);

/* GJK's tolerance, in slops. A round surface's normal is then good to a few ten-thousandths. */
#define FC_GAUGE_TOLERANCE 1e-4

/* A gauge for the figure that the obstacle is near. */
FC_INLINE fc_gauge fc_surroundings_gauge(const fc_surroundings *s, const fc_obstacle *obstacle) {
    return (fc_gauge){.figure = s->work->figures.items + obstacle->figure,
                      .tolerance = FC_GAUGE_TOLERANCE * s->slop};
}

/* The positions between two points, with room for the rounding of that box and of a zone. */
FC_INLINE fc_aabb fc_surroundings_span(const fc_surroundings *s, dvec from, dvec to) {
    fc_vec start = dvec_round(from), end = dvec_round(to);
    fc_aabb box = fc_aabb_make(fc_min(start, end), fc_max(start, end));
    f4 low = fc_aabb_low(&box), high = fc_aabb_high(&box);
    f4 rounding = 2 * FLT_EPSILON * (f4_max(-low, high) + s->body->size);
    fc_aabb_store(&box, low - rounding, high + rounding);
    return box;
}

/* Whether the obstacle's gap may be below `gap` within the span. If so it is open. */
FC_INLINE bool fc_surroundings_reach(const fc_surroundings *s, fc_obstacle *obstacle,
                                     const fc_aabb *span, dvec at, double gap) {
    if (!fc_obstacle_is_near(obstacle, span, (float)gap)) return false;
    if (!obstacle->is_open)
        fc_obstacle_open(obstacle, s->work->figures.items + obstacle->figure, at);
    return true;
}
