/* The cast of one convex body against another, by conservative advancement.
 *
 * The gap between the two is a convex function of time, so a Newton step never passes the first
 * touch. The same steps, aimed a little below the surface, then tell a hit from a graze. */
#include "narrow/convex.h"
#include "query/cast.h"

/* Flat faces take two steps, and a glancing hit on a curved one halves its distance with each. */
#define MAX_STEPS 48

/* The approach ends at a gap of these shares of the smaller and the larger size, where GJK still
 * has a sound normal, and the rest of the way is taken along that normal's plane. */
#define NEAR_OF_SMALLER 1e-5f
#define NEAR_OF_LARGER 8e-9f

/* GJK's share of that gap. The error of a curved surface's normal is about its square root. */
#define GJK_SHARE 0.001f

/* Gaps and normals come as floats. A step falls short by this share, to allow for their rounding.
 */
#define STEP_ROUNDING 3e-7

/* A step aims two slops deep. If it ends shallower than this many, the surface fell away on the
 * way, as it does past the lip of a seam. */
#define LIP_SLOPS 1.5

typedef struct approach {
    fc_body a, b;
    dvec offset; /* from A's start to B */
    dvec translation;
    double length, parallel;
    float near;
    fc_vec axis;

    /* As last measured. */
    double time, gap;
    double closing; /* how fast the gap narrows, for each unit of time */
    fc_separation found;
} approach;

/* B's offset is split over the two float positions, whose difference the narrow phase takes in
 * double: so nothing is lost to a floor's width, or to the distance from the origin. */
static bool measure(approach *p, double time, float margin) {
    dvec offset = dvec_add_scaled(p->offset, p->translation, -time);
    p->b.position = dvec_round(offset);
    p->a.position = dvec_round(dvec_sub(dvec_from(p->b.position), offset));
    if (!fc_separate_convex(&p->found, &p->a, &p->b, margin, GJK_SHARE * p->near, &p->axis))
        return false;
    p->time = time;
    p->gap = p->found.distance;
    p->closing = dvec_dot(dvec_from(p->found.normal), p->translation);
    return true;
}

static bool advance_to_touch(approach *p, float limit) {
    for (int step = 0; step < MAX_STEPS && p->gap > p->near; step++) {
        if (p->closing <= 0) return false;
        double way = p->gap * (1 - STEP_ROUNDING) - p->near / 2;
        double time = p->time + way / (p->closing + STEP_ROUNDING * p->length);
        if ((float)time > limit) return false;
        measure(p, time, INFINITY);
    }
    return true;
}

/* Whether the rest of the move sinks no more than `room` farther, and is not meant to. */
static bool runs_along(const approach *p, double room) {
    return p->closing <= 0 || (p->closing <= p->parallel && p->closing * (1 - p->time) <= room);
}

/* Follows the line on from the touch, past the end of the move if need be, until it is deeper than
 * the slop. Where the first touch was only with the lip of a seam, the normal is the later one.
 * A body too thin for its slop to be measured cannot sink: it hits if it gets to the surface. */
static bool sinks_in(approach *p, double slop, fc_vec *normal) {
    bool is_thin = slop < GJK_SHARE * p->near;
    for (int step = 0; step < MAX_STEPS; step++) {
        if (runs_along(p, p->gap + slop)) return false;
        if (is_thin && p->gap <= p->closing * p->near / p->length) return true;
        measure(p, p->time + (p->gap + 2 * slop) / p->closing, INFINITY);
        if (is_thin) return p->gap <= p->near;
        if (p->gap >= -slop) continue;
        if (step > 0 || p->gap > -LIP_SLOPS * slop) *normal = fc_negate(p->found.normal);
        return true;
    }
    return false;
}

bool fc_cast_convex(fc_cast_hit *hit, const fc_cast *cast, const fc_body *other, float limit) {
    const fc_body *body = cast->body;
    dvec start = dvec_add(dvec_from(body->position), cast->shift);
    approach p = {.a = *body,
                  .b = *other,
                  .offset = dvec_sub(dvec_from(other->position), start),
                  .translation = cast->translation,
                  .length = dvec_length(cast->translation),
                  .parallel = fc_parallel_closing(cast),
                  .near = NEAR_OF_SMALLER * fc_minf(body->size, other->size) +
                          NEAR_OF_LARGER * fc_maxf(body->size, other->size)};
    float reach = (float)(p.length * limit * (1 + STEP_ROUNDING)) + p.near;
    if (!measure(&p, 0, reach)) return false;
    bool overlaps = p.gap < (cast->start == FC_TOUCH_HITS ? p.near : -fc_maxf(cast->slop, p.near));
    if (overlaps && cast->start >= FC_MAY_LEAVE && runs_along(&p, cast->slop)) return false;
    if (!overlaps && !advance_to_touch(&p, limit)) return false;

    double time = p.time + (!overlaps && p.gap > 0 && p.closing > 0 ? p.gap / p.closing : 0);
    if ((float)time > limit) return false;
    dvec along = dvec_scale(p.translation, time);
    dvec on_a =
        dvec_sub(dvec_from(overlaps ? p.found.point_b : p.found.point_a), dvec_from(p.a.position));
    fc_vec normal = fc_negate(p.found.normal);
    if (!overlaps && !sinks_in(&p, cast->slop, &normal)) return false;
    hit->time = time;
    hit->point = dvec_add(dvec_add(start, along), on_a);
    hit->normal = normal;
    hit->at_start = overlaps;
    return true;
}
