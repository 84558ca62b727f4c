#include "narrow/convex.h"

#include "narrow/general/clip.h"
#include "narrow/general/epa.h"
#include "narrow/general/gjk.h"
#include "narrow/trace.h"

/* How the tolerance is spent. GJK converges fast enough to be given little. A clipped point that
 * falls short of the depth by more than its share calls for the witness point beside it. */
#define GJK_SHARE 0.03
#define EPA_SHARE 0.25
#define CLIP_SHARE 0.25

/* A point that misses the margin by only this share is kept, at the margin: faces that touch
 * exactly then have all their corners, whatever the rounding. */
#define MARGIN_SHARE 0.03

#define WITNESS_ID 0u

static dvec first_direction(const fc_difference *difference, fc_vec axis) {
    dvec direction = dvec_from(axis);
    if (dvec_normalize(&direction)) return direction;
    direction = difference->b.position;
    return dvec_normalize(&direction) ? direction : (dvec){{0, 1}};
}

/* GJK, and EPA if the cores overlap. False if the bodies' gap is wider than `margin`. */
static bool penetrate(fc_penetration *found, const fc_difference *difference, double margin,
                      double gjk_tolerance, double epa_tolerance, fc_vec *axis, fc_trace *trace) {
    double limit = margin + difference->a.radius + difference->b.radius;
    fc_simplex simplex;
    found->normal = first_direction(difference, *axis);
    fc_gjk_outcome outcome =
        fc_gjk(found, &simplex, difference, limit + difference->rounding, gjk_tolerance);
    if (trace) {
        trace->simplex = simplex;
        trace->ran_epa = outcome == FC_GJK_OVERLAP;
    }
    if (outcome == FC_GJK_OVERLAP) fc_epa(found, &simplex, difference, epa_tolerance);
    if (trace) trace->found = *found;
    *axis = dvec_round(found->normal);
    return outcome != FC_GJK_FAR;
}

static fc_vec in_world(const fc_body *a, dvec point) {
    return dvec_round(dvec_add(dvec_from(a->position), point));
}

/* Adds the radii. The position is taken from `origin`, a point near the contact, so that the
 * reduction sees it at full precision. */
static fc_point finish_point(const fc_difference *difference, dvec normal, dvec origin,
                             fc_patch_point point, float margin) {
    double depth = point.depth + difference->a.radius + difference->b.radius;
    dvec middle = dvec_add_scaled(point.on_a, normal, difference->a.radius - depth / 2);
    return (fc_point){dvec_round(dvec_sub(middle, origin)), fc_maxf((float)depth, 0 - margin),
                      point.id};
}

/* Keeps the clipped points within the margin, and the witness point if it is asked for and none
 * of them is as deep. */
static bool build_manifold(fc_manifold *manifold, const fc_body *a, const fc_difference *difference,
                           const fc_penetration *found, bool has_witness, float margin,
                           fc_trace *trace) {
    fc_patch patch;
    fc_clip(&patch, difference, found);
    if (trace) trace->patch = patch;
    double tolerance = difference->tolerance;
    double radii = difference->a.radius + difference->b.radius;
    double shallowest = -margin - radii - MARGIN_SHARE * tolerance, deepest = -INFINITY;
    dvec origin = patch.count ? patch.points[0].on_a : found->on_a;
    fc_point points[FC_MAX_PATCH + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch.count; i++) {
        fc_patch_point point = patch.points[i];
        if (point.depth < shallowest) continue;
        if (point.depth > found->depth) point.depth = found->depth;
        if (point.depth > deepest) deepest = point.depth;
        points[count++] = finish_point(difference, found->normal, origin, point, margin);
    }
    if (has_witness && deepest < found->depth - CLIP_SHARE * tolerance) {
        fc_patch_point witness = {found->on_a, found->depth, WITNESS_ID};
        points[count++] = finish_point(difference, found->normal, origin, witness, margin);
    }
    if (count == 0) return false;

    manifold->normal = dvec_round(found->normal);
    fc_manifold_reduce(manifold, points, count, (float)tolerance);
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        fc_vec *position = &manifold->points[i].position;
        *position = in_world(a, dvec_add(origin, dvec_from(*position)));
    }
    return true;
}

static bool collide_in_order(fc_manifold *manifold, const fc_body *a, const fc_body *b,
                             float margin, fc_vec *axis, fc_trace *trace) {
    fc_difference difference;
    fc_difference_init(&difference, a, b);
    fc_penetration found;
    double tolerance = difference.tolerance;
    return penetrate(&found, &difference, margin, GJK_SHARE * tolerance, EPA_SHARE * tolerance,
                     axis, trace) &&
           build_manifold(manifold, a, &difference, &found, true, margin, trace);
}

/* The larger body goes first, so that swapping the two changes only the normal's sign, and the
 * larger face is the reference. */
FC_INLINE bool goes_second(const fc_body *a, const fc_body *b) {
    return b->size != a->size ? b->size > a->size : b->shape->type > a->shape->type;
}

bool fc_trace_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                     fc_vec *axis, fc_trace *trace) {
    bool swap = goes_second(a, b);
    if (trace) trace->swapped = swap;
    float sign = swap ? -1 : 1;
    *axis = fc_scale(*axis, sign);
    bool touching = collide_in_order(manifold, swap ? b : a, swap ? a : b, margin, axis, trace);
    *axis = fc_scale(*axis, sign);
    if (touching) manifold->normal = *axis;
    return touching;
}

bool fc_collide_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, float margin,
                       fc_vec *axis) {
    return fc_trace_convex(manifold, a, b, margin, axis, NULL);
}

/* Clipping needs only a rough place for the contact, so a point of the smaller core stands in. */
static dvec guess_contact(const fc_difference *d, dvec normal) {
    fc_vertex farthest;
    fc_difference_support(&farthest, d, normal);
    return d->a.size < d->b.size ? farthest.on_a : dvec_sub(farthest.on_a, farthest.point);
}

#if FC_DIM == 3
bool fc_collide_along(fc_manifold *manifold, const fc_body *a, const fc_body *b,
                      const fc_known_axis *axis, float margin) {
    bool swap = goes_second(a, b);
    fc_difference difference;
    fc_difference_init(&difference, swap ? b : a, swap ? a : b);
    fc_penetration found = {first_direction(&difference, axis->normal), axis->depth,
                            dvec_from(axis->on_a)};
    fc_vec normal = dvec_round(found.normal);
    if (swap) {
        found.normal = dvec_negate(found.normal);
        found.on_a =
            dvec_add_scaled(dvec_add(found.on_a, difference.b.position), found.normal, found.depth);
    }
    if (!axis->is_witness) found.on_a = guess_contact(&difference, found.normal);
    if (!build_manifold(manifold, swap ? b : a, &difference, &found, axis->is_witness, margin,
                        NULL))
        return false;
    manifold->normal = normal;
    return manifold->depth >=
           found.depth + a->radius + b->radius - CLIP_SHARE * difference.tolerance;
}
#endif

bool fc_separate_convex(fc_separation *separation, const fc_body *a, const fc_body *b, float margin,
                        float tolerance, fc_vec *axis) {
    fc_difference difference;
    fc_difference_init(&difference, a, b);
    fc_penetration found;
    /* On a curved surface EPA never reaches rounding: it would only run out of room. */
    double for_gjk = fmax(tolerance, difference.rounding);
    double for_epa = fmax(tolerance, GJK_SHARE * difference.tolerance);
    if (!penetrate(&found, &difference, margin, for_gjk, for_epa, axis, NULL)) return false;
    double depth = found.depth + difference.a.radius + difference.b.radius;
    dvec on_a = dvec_add_scaled(found.on_a, found.normal, difference.a.radius);
    *separation = (fc_separation){*axis, (float)-depth, in_world(a, on_a),
                                  in_world(a, dvec_add_scaled(on_a, found.normal, -depth))};
    return true;
}

float fc_convex_distance(const fc_body *a, const fc_body *b, fc_vec *point_a, fc_vec *point_b) {
    fc_difference difference;
    fc_difference_init(&difference, a, b);
    fc_penetration found = {.normal = first_direction(&difference, FC_VEC_ZERO)};
    fc_simplex simplex;
    fc_gjk(&found, &simplex, &difference, INFINITY, difference.rounding);
    double core_gap = -found.depth,
           gap = fmax(0, core_gap - difference.a.radius - difference.b.radius);
    dvec on_a = dvec_add_scaled(found.on_a, found.normal, fmin(difference.a.radius, core_gap));
    *point_a = in_world(a, on_a);
    *point_b = in_world(a, dvec_add_scaled(on_a, found.normal, gap));
    return (float)gap;
}

bool fc_clip_convex(fc_manifold *manifold, const fc_body *a, const fc_body *b, fc_vec normal,
                    float margin) {
    fc_difference difference;
    fc_difference_init(&difference, a, b);
    fc_penetration along = {first_direction(&difference, normal), INFINITY, DVEC_ZERO};
    along.on_a = guess_contact(&difference, along.normal);
    return build_manifold(manifold, a, &difference, &along, false, margin, NULL);
}

fc_vec fc_convex_support(const fc_body *body, fc_vec direction) {
    fc_core core;
    fc_core_init(&core, body, body->position);
    dvec unit = dvec_from(direction);
    return dvec_round(dvec_add_scaled(fc_core_support(&core, unit), unit, core.radius));
}
