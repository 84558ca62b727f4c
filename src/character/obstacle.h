/* One convex part of what is near a character, and a figure's distance from it.
 *
 * A character does not turn while it moves, so its gap from a convex part is a convex function of
 * its position. Any plane between the two bounds that gap from below, wherever the character goes.
 * Each obstacle keeps the plane that was last measured, and most casts end with a look at it. */
#pragma once

#include "character/figure.h"

/* With the character at x, the gap is at least dot(normal, x) - offset. */
typedef struct fc_bound {
    dvec normal; /* unit, out of the obstacle */
    double offset;
} fc_bound;

FC_INLINE double fc_bound_gap(const fc_bound *bound, dvec at) {
    return dvec_dot(bound->normal, at) - bound->offset;
}

typedef enum fc_obstacle_kind {
    FC_OBSTACLE_FACET,  /* a triangle or a segment, with two sides */
    FC_OBSTACLE_COLUMN, /* a heightfield's triangle and the ground below it */
    FC_OBSTACLE_SOLID   /* a convex body, a compound's child or a tile */
} fc_obstacle_kind;

typedef struct fc_obstacle {
    /* The figure's core is no nearer to it than the character's position is to this box. Most
     * obstacles are never near enough for more than that, and are never opened. */
    fc_aabb zone;
    float radius; /* the figure's */
    bool is_open; /* the bound is set, and the face */
    fc_bound bound;
    fc_obstacle_kind kind;
    uint32_t body, part;
    uint32_t figure; /* the character's figure that it is near */
    /* As a shape has them, on the world's axes. The others are set only if the first is above 0. */
    float least_facing;
    fc_vec one_way;
    bool is_fragment;
    union {
        struct {
            dvec corners[FC_DIM];
            dvec face;  /* unit, with the corners anticlockwise about it */
            dvec skirt; /* from a column's top to its bottom */
        };
        fc_core solid;
    };
} fc_obstacle;

FC_INLINE bool fc_is_one_way_obstacle(const fc_obstacle *obstacle) {
    return obstacle->least_facing > 0;
}

/* Whether the gap may be below `gap` anywhere in a box of positions. */
FC_INLINE bool fc_obstacle_is_near(const fc_obstacle *obstacle, const fc_aabb *box, float gap) {
    f4 apart = f4_max(f4_max(fc_aabb_low(&obstacle->zone) - fc_aabb_high(box),
                             fc_aabb_low(box) - fc_aabb_high(&obstacle->zone)),
                      f4_splat(0));
    apart *= apart;
    float distance2 = 0, reach = obstacle->radius + gap;
    FC_EACH_AXIS(k) distance2 += apart[k];
    return distance2 <= reach * reach;
}

/* Gives it its first bound, for a character at `at`. Everything below needs an open obstacle. */
void fc_obstacle_open(fc_obstacle *obstacle, const fc_figure *figure, dvec at);

/* The bound that a unit normal gives. */
fc_bound fc_obstacle_bound(const fc_obstacle *obstacle, const fc_figure *figure, dvec normal);

/* A figure, and how finely it is measured. */
typedef struct fc_gauge {
    const fc_figure *figure;
    double tolerance; /* a measured gap is at most this much too narrow */
    dvec onward;      /* the way that the character is about to go, or zero */
    dvec point;       /* as last measured: the obstacle's closest */
} fc_gauge;

/* The gap with the character at `at`, starting from `bound` and leaving the bound that proves it.
 * A gap wider than `enough` may be rough, with no point set: the search ends once the bound is
 * that wide all the way onward, or is most of the truth. If the cores overlap: minus infinity, and
 * the bound is as it was. */
double fc_obstacle_gap(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound, dvec at,
                       double enough);

/* The same, only if the figure's closest point lies over the facet's face. False if not. */
bool fc_obstacle_faces(const fc_obstacle *facet, fc_gauge *gauge, fc_bound *bound, dvec at);

/* A straight path of the character's position. */
typedef struct fc_course {
    dvec from, direction; /* unit */
    double length;
} fc_course;

/* How far along the course the gap first narrows to `level`, or infinity if it does not. After a
 * hit the bound's normal opposes the course. The cores must be apart at that level. */
double fc_obstacle_cast(const fc_obstacle *obstacle, fc_gauge *gauge, fc_bound *bound,
                        const fc_course *course, double level);
