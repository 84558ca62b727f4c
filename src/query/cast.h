/* One body moving in a straight line, without turning, against another. */
#pragma once

#include "base/dvec.h"
#include "shapes/body.h"

/* What becomes of two bodies that are together at the start. */
typedef enum fc_cast_start {
    FC_OVERLAP_HITS, /* deeper than the slop, they hit at once */
    FC_TOUCH_HITS,   /* they hit at once however shallow, so a cast that stays put tests overlap */
    FC_MAY_LEAVE,    /* they hit only if the move takes them deeper */
    FC_MAY_SINK      /* likewise, and no hit counts unless the move ends deeper than the slop */
} fc_cast_start;

typedef struct fc_cast {
    const fc_body *body;
    dvec shift; /* from the body's position to the start, which may lie between two floats */
    dvec translation;
    /* An overlap no deeper than this is only a touch, so the body slides on over seams. */
    float slop;
    fc_cast_start start;
} fc_cast;

typedef struct fc_cast_hit {
    double time;       /* the fraction of the translation */
    dvec point;        /* on the other body */
    fc_vec normal;     /* unit, out of the other body */
    uint32_t part;     /* the other body's */
    uint32_t own_part; /* the moving one's */
    /* They were together at the start. The parts and the normal are then those of any two parts
     * that were, unless the cast may leave. */
    bool at_start;
} fc_cast_hit;

/* The radius of a ball that fits in the body, or in each child of a compound. */
float fc_inner_radius(const fc_body *body);

/* Rounding never takes the slop past this share of the thickness: the body could pass through. */
#define FC_MOST_SLOP 0.125f

/* The slop for a body of that thickness against `other`, well within the pair's tolerance. */
float fc_cast_slop(float thickness, const fc_body *other);

/* The first hit, and of those at the same time as floats the lowest part. False if there is none
 * whose time, as a float, is at most `limit`. One-way parts are hit only on their solid side,
 * but by a test for overlap. */
bool fc_cast_body(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit);

/* The same for two convex bodies. It leaves the hit's parts alone. */
bool fc_cast_convex(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit);

/* A move that closes on a surface at a smaller angle, in radians, may be meant to run along it. */
#define FC_PARALLEL 1e-4

/* Up to this speed of closing, a surface stops the cast only if it would end deeper than the slop.
 */
FC_INLINE double fc_parallel_closing(const fc_cast *cast) {
    return cast->start == FC_MAY_SINK ? INFINITY : FC_PARALLEL * dvec_length(cast->translation);
}
