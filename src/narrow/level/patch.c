/* A sharp body that sinks in where a seam meets a real edge can slip off the end of each facet more
 * easily than off the edge, so that none finds the edge's normal. The convex hull of several does.
 *
 * The patch starts as one facet, and takes in those that make a ghost of its way out, until that is
 * real. On a convex solid the hull stays within the solid, and a real normal's plane has the whole
 * solid behind it, so the result is the solid's own shortest way out. A facet that folds toward the
 * body is left out: the hull would roof the valley over. */
#include "narrow/level/patch.h"

#include "narrow/level/separate.h"
#include "narrow/level/solids.h"

/* A patch that needs more than this is on finely cut ground, where a face's normal serves. */
#define MOST_MEMBERS 48u
#define MOST_RISERS 16u

/* Each corner, and under a heightfield another below it. */
#define MOST_POINTS (2 * FC_DIM * MOST_MEMBERS)

typedef struct patch {
    const fc_level_pair *pair;
    uint32_t member_count;
    fc_facet members[MOST_MEMBERS];
    fc_hull hull; /* only its points, which is all that GJK and EPA read */
    fc_shape shape;
    fc_vec points[MOST_POINTS];
    wvec blocks[MOST_POINTS / 4];
} patch;

static void add_point(patch *p, fc_vec point) {
    uint32_t count = p->hull.vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        if (fc_length2(fc_sub(p->points[i], point)) == 0) return;
    }
    for (uint32_t lane = count % 4; lane < 4; lane++) {
        p->points[count / 4 * 4 + lane] = point;
        wvec_set_lane(p->blocks + count / 4, lane, point);
    }
    p->hull.vertex_count++;
    fc_aabb box = fc_aabb_make(point, point);
    fc_shape_set_bounds(&p->shape, count ? fc_aabb_union(&p->shape.bounds, &box) : box);
}

static bool is_member(const patch *p, const fc_facet *facet) {
    for (uint32_t i = 0; i < p->member_count; i++) {
        if (fc_facet_hash(p->members + i) == fc_facet_hash(facet)) return true;
    }
    return false;
}

/* False if there is no room. */
static bool add_member(patch *p, const fc_facet *facet) {
    if (p->member_count == MOST_MEMBERS) return false;
    p->members[p->member_count++] = *facet;
    FC_EACH_AXIS(i) {
        fc_vec corner = facet->corners[i];
        add_point(p, corner);
        corner.y = fc_minf(corner.y, 0) - FC_CUT_RADII * p->pair->view.radius;
        if (fc_level_is_solid(p->pair)) add_point(p, corner);
    }
    return true;
}

static bool is_in_front(const fc_facet *facet, const fc_facet *of, float tolerance) {
    return fc_top_of(facet, of->normal) > fc_dot(of->normal, of->corners[0]) + tolerance;
}

/* Of the members that reach the patch's plane, the one that is nearest to the touch. */
static const fc_facet *touched_member(const patch *p, const fc_separation *found) {
    float top = -INFINITY, least = INFINITY;
    for (uint32_t i = 0; i < p->member_count; i++) {
        top = fc_maxf(top, fc_top_of(p->members + i, found->normal));
    }
    const fc_facet *touched = p->members;
    for (const fc_facet *member = p->members; member < p->members + p->member_count; member++) {
        if (fc_top_of(member, found->normal) < top - p->pair->tolerance) continue;
        fc_vec closest = fc_facet_closest(&p->pair->view, member, found->point_a);
        float distance2 = fc_length2(fc_sub(closest, found->point_a));
        if (distance2 < least) touched = member;
        least = fc_minf(least, distance2);
    }
    return touched;
}

typedef enum growth { GREW, IS_WHOLE, IS_STUCK } growth;

/* Takes in what rises at the touch. If all of that is in the patch already, it rises only by the
 * error of the normal. */
static growth grow(patch *p, const fc_touch *touch) {
    fc_facet risers[MOST_RISERS];
    uint32_t count = fc_find_risers(risers, MOST_RISERS, p->pair, touch), before = p->member_count;
    bool is_stuck = count == 0;
    for (const fc_facet *riser = risers; riser < risers + count; riser++) {
        if (is_member(p, riser)) continue;
        bool is_valley = is_in_front(riser, touch->facet, p->pair->tolerance) &&
                         is_in_front(touch->facet, riser, p->pair->tolerance);
        is_stuck |= is_valley || !add_member(p, riser);
    }
    return p->member_count > before ? GREW : is_stuck ? IS_STUCK : IS_WHOLE;
}

fc_patch_outcome fc_separate_from_patch(fc_separation *found, uint32_t *part,
                                        const fc_level_pair *pair, const fc_touch *ghost,
                                        float depth_to_beat) {
    patch p;
    p.pair = pair;
    p.member_count = 0;
    p.hull = (fc_hull){.vertices = p.points, .blocks = p.blocks};
    p.shape = (fc_shape){.type = FC_HULL, .hull = &p.hull};
    fc_facet lid;
    if (fc_find_lid(&lid, pair, ghost)) add_member(&p, &lid);
    add_member(&p, ghost->facet);
    grow(&p, ghost);
    found->normal = p.members[0].normal;
    for (uint32_t round = 0; round < MOST_MEMBERS; round++) {
        fc_body body = fc_body_make(&p.shape, FC_VEC_ZERO, FC_ROT_IDENTITY, 1);
        if (!fc_separate_piece(found, pair, &body, found->normal)) break;
        if (-found->distance >= depth_to_beat) return FC_PATCH_NO_SHORTER;
        const fc_facet *touched = touched_member(&p, found);
#if FC_DIM == 3
        found->normal = fc_square_to_edge(pair, touched, found->normal, -found->distance);
#endif
        fc_touch touch = {touched, found->point_a, found->normal};
        *part = touched->index;
        if (!fc_is_ghost(pair, &touch)) return FC_PATCH_FOUND;
        growth grown = grow(&p, &touch);
        if (grown == IS_STUCK) break;
        if (grown == GREW) continue;
        return fc_level_is_solid(pair) && fc_leads_through_solid(pair, &touch) ? FC_PATCH_NOT_FOUND
                                                                               : FC_PATCH_FOUND;
    }
    return FC_PATCH_NOT_FOUND;
}
