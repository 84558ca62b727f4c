#include "narrow/level/ghosts.h"

#include "narrow/level/solids.h"

/* The surface must rise at least this steeply along a normal to make it a ghost: well above what
 * rounding does to a normal, and too little to feel. */
#define LEAST_RISE 0.00004f

/* A normal within 0.08 degrees of a face's may be the face's, as the general path finds it. */
#define FACE_COSINE 0.999999f

/* How many tolerances toward the body a lid must still be under it. */
#define OVER_THE_LID 4.0f

/* Up to this many groups of gathered facets, reading them all is quicker than searching the level
 * again. */
#define MOST_SCANNED 256u

/* A search of the facets around the spot where one is touched. */
typedef struct spot_search {
    fc_part_search search;
    bool (*visit)(struct spot_search *around, const fc_facet *facet); /* false stops the search */
    const fc_level_pair *pair;
    const fc_facet *own;
    fc_vec spot, normal;
    float top; /* of the own facet, along the normal */
    fc_facet *found;
    uint32_t found_count, most_found;
    float lid_depth;
    bool seeks_lid;
    fc_vec line; /* from the spot toward the body, along which a lid is sought */
} spot_search;

FC_INLINE void start_search(spot_search *around, const fc_level_pair *pair, const fc_touch *touch) {
    around->pair = pair;
    around->own = touch->facet;
    around->spot = touch->point;
    around->normal = touch->normal;
    around->top = fc_top_of(touch->facet, touch->normal);
    around->found_count = 0;
    around->seeks_lid = false;
}

static bool visit_part(fc_part_search *search, const fc_part *part) {
    spot_search *around = (spot_search *)search;
    fc_facet facet = fc_view_facet(&around->pair->view, part);
    return around->visit(around, &facet);
}

/* The lanes that a visit might care for: they rise beyond the own facet, and reach into the box. */
FC_INLINE uint32_t likely_lanes(const spot_search *around, const fc_nearby_group *group, wvec low,
                                wvec high) {
    const fc_wide_facet *facets = &group->facets;
    float top = around->top + around->pair->view.rounding;
    i4 lanes = group->is_used & (fc_wide_top(facets, wvec_splat(around->normal)) > top);
    FC_EACH_AXIS(k) {
        f4 least = facets->corners[0].at[k], most = least;
        FC_UNROLL for (int i = 1; i < FC_DIM; i++) {
            least = f4_min(least, facets->corners[i].at[k]);
            most = f4_max(most, facets->corners[i].at[k]);
        }
        lanes &= (least <= high.at[k]) & (most >= low.at[k]);
    }
    if (!around->seeks_lid) return i4_bits(lanes);
    FC_EACH_AXIS(i) {
        wvec offset = wvec_sub(wvec_splat(around->own->corners[i]), facets->corners[0]);
        lanes &= wvec_dot(facets->normal, offset) <= 2 * around->pair->tolerance;
    }
    return i4_bits(lanes);
}

/* Visits at least the rising facets on the way from the spot to spot + travel. */
static void search_around(spot_search *around, fc_vec travel) {
    const fc_level_pair *pair = around->pair;
    fc_aabb box = fc_aabb_around(around->spot, fc_fill(pair->tolerance));
    fc_aabb path = fc_aabb_swept(&box, travel);
    /* A facet that holds the spot reaches into any box that the spot is in, rounding aside. */
    fc_aabb known = fc_aabb_grown(&pair->gathered, pair->tolerance + pair->view.rounding);
    if (fc_aabb_contains(&known, &path) &&
        pair->work->nearby.count + pair->work->culled.count <= MOST_SCANNED) {
        FC_EACH_GROUP(group, pair->work) {
            uint32_t lanes =
                likely_lanes(around, group, wvec_splat(path.min), wvec_splat(path.max));
            for (; lanes; lanes &= lanes - 1) {
                fc_facet facet = fc_facet_in(group, fc_lowest_bit(lanes));
                if (!around->visit(around, &facet)) return;
            }
        }
        /* A facet that is out of reach can rise at a spot, but cannot be a lid. */
        around->search.visit = visit_part;
        if (!around->seeks_lid) fc_visit_culled(pair, &path, &around->search);
        return;
    }
    around->search = (fc_part_search){fc_view_search_box(&pair->view, &box),
                                      fc_scale(travel, 1 / pair->view.scale), 1, visit_part};
    fc_search_parts(pair->view.shape, &around->search);
}

/* A region's facets share the index of the part behind them. */
FC_INLINE bool is_own(const spot_search *around, const fc_facet *facet) {
    return facet->index == around->own->index &&
           (FC_DIM == 3 || !around->pair->view.shape->parts->is_outline);
}

/* Whether another facet holds a point and rises beyond the touched one. */
static bool rises_from(const spot_search *around, const fc_facet *facet, fc_vec point) {
    const fc_level_pair *pair = around->pair;
    bool rises = false;
    FC_EACH_AXIS(i) {
        float height =
            fc_dot(facet->corners[i], around->normal) - around->top - pair->view.rounding;
        float run2 = fc_length2(fc_sub(facet->corners[i], point));
        rises |= (height > 0) & (height * height > LEAST_RISE * LEAST_RISE * run2);
    }
    if (!rises || is_own(around, facet)) return false;
    fc_vec closest = fc_facet_closest(&pair->view, facet, point);
    return fc_length2(fc_sub(closest, point)) <= pair->tolerance * pair->tolerance;
}

static bool stop_at_riser(spot_search *around, const fc_facet *facet) {
    around->found_count = rises_from(around, facet, around->spot);
    return !around->found_count;
}

/* Keeps the risers with the least hashes, in that order, and a doubled one once. */
static bool list_riser(spot_search *around, const fc_facet *facet) {
    if (!rises_from(around, facet, around->spot)) return true;
    uint32_t hash = fc_facet_hash(facet), at = 0;
    while (at < around->found_count && fc_facet_hash(around->found + at) < hash) at++;
    if (at == around->most_found ||
        (at < around->found_count && fc_facet_hash(around->found + at) == hash))
        return true;
    around->found_count = fc_minu(around->found_count + 1, around->most_found);
    memmove(around->found + at + 1, around->found + at,
            (around->found_count - 1 - at) * sizeof *facet);
    around->found[at] = *facet;
    return true;
}

/* A facet's plane, turned to the side that has more of the body. Returns the body's depth in it. */
static float facing_plane(fc_plane *plane, const fc_level_pair *pair, const fc_facet *facet) {
    fc_plane front = fc_plane_through(facet->corners[0], facet->normal);
    fc_plane back = {fc_negate(front.normal), -front.offset};
    float front_depth = fc_depth_below(pair, front), back_depth = fc_depth_below(pair, back);
    *plane = front_depth <= back_depth ? front : back;
    return fc_minf(front_depth, back_depth);
}

static void turn_to(fc_facet *facet, fc_vec direction) {
    if (fc_dot(facet->normal, direction) < 0) fc_turn_over(facet);
}

static bool try_lid(spot_search *around, const fc_facet *facet) {
    const fc_level_pair *pair = around->pair;
    if (is_own(around, facet)) return true;
    fc_vec line = around->line;
    float height = fc_dot(facet->normal, fc_sub(facet->corners[0], around->spot));
    float climb = fc_dot(facet->normal, line);
    if (fabsf(climb) <= fabsf(height)) return true;
    fc_vec crossing = fc_add_scaled(around->spot, line, fc_maxf(height / climb, 0));
    /* At its very rim a lid hides only the side that it hangs over. */
    bool is_across = fabsf(fc_dot(facet->normal, around->own->normal)) < FACE_COSINE &&
                     fc_facet_inset(facet, crossing) > pair->tolerance;
    if (!is_across && !rises_from(around, facet, crossing)) return true;
    /* Where a floor and a side meet in an edge, each lies behind the other. The lid is the one that
     * the body is over. */
    if (!is_across && fabsf(fc_dot(around->normal, around->own->normal)) < FACE_COSINE) {
        fc_vec toward =
            fc_add_scaled(crossing, line, OVER_THE_LID * pair->tolerance / fc_length(line));
        if (fc_facet_inset(facet, toward) < -pair->tolerance) return true;
    }
    fc_plane lid;
    float depth = facing_plane(&lid, pair, facet);
    /* The least, not the first: the order of a search depends on how the mesh was spelled. */
    bool is_least =
        depth < around->lid_depth ||
        (depth == around->lid_depth && fc_facet_hash(facet) < fc_facet_hash(around->found));
    if (is_least && fc_top_of(around->own, lid.normal) <= lid.offset + pair->tolerance) {
        *around->found = *facet;
        turn_to(around->found, lid.normal);
        around->lid_depth = depth;
    }
    return true;
}

bool fc_find_lid(fc_facet *lid, const fc_level_pair *pair, const fc_touch *touch) {
    if (fc_level_is_solid(pair)) return false;
    spot_search around;
    start_search(&around, pair, touch);
    around.spot = fc_facet_closest(&pair->view, touch->facet, touch->point);
    around.visit = try_lid;
    around.seeks_lid = true;
    around.found = lid;
    around.lid_depth = INFINITY;
    /* A lopsided body's middle may be behind the face. Its mirror image is in front. */
    around.line = fc_sub(pair->inner, around.spot);
    around.line = fc_add_scaled(around.line, touch->normal,
                                -2 * fc_minf(fc_dot(around.line, touch->normal), 0));
    search_around(&around, around.line);
    return around.lid_depth < INFINITY;
}

#if FC_DIM == 3
/* For a rough normal, an edge is touched along its length if it drops by less than this share of
 * the facet's own slope from the normal. */
#define LEVEL_EDGE 0.05f

/* A point within this many tolerances of an edge's end may only stand for the whole edge. */
#define END_OF_EDGE 16.0f

/* How far such a spot moves toward the middle of the stretch that the body faces. At the very foot
 * of a pillar the floor would make a ghost of the whole edge. */
#define OFF_THE_END 0.1f

/* If the edge from the spot to `next` lies across the normal, moves the spot onto it, and squares
 * the normal to it: what is left of the tilt would make the edge's own continuation rise. */
static void move_onto_edge(spot_search *around, fc_vec next, fc_vec point) {
    fc_vec along = fc_sub(next, around->spot);
    float length = fc_length(along);
    float slack = around->pair->has_rough_normals
                      ? LEVEL_EDGE * fc_length(fc_cross(around->own->normal, around->normal))
                      : around->pair->view.rounding / length;
    along = fc_scale(along, 1 / length);
    float drop = -fc_dot(along, around->normal), start = fc_dot(along, around->spot);
    if (!(drop <= slack + LEAST_RISE)) return;
    float at = fc_dot(along, point) - start, end = END_OF_EDGE * around->pair->tolerance;
    if (!(at > end && at < length - end)) {
        float from = fc_dot(along, fc_lowest_point(around->pair, along)) - start;
        float to = fc_dot(along, fc_lowest_point(around->pair, fc_negate(along))) - start;
        from = fc_clampf(from, 0, length);
        to = fc_clampf(to, 0, length);
        at = fc_clampf(at, from, to);
        at += OFF_THE_END * ((from + to) / 2 - at);
    }
    around->spot = fc_add_scaled(around->spot, along, at);
    around->normal = fc_add_scaled(around->normal, along, drop);
    around->top = fc_dot(around->normal, around->spot);
}
#endif

/* Puts the spot on the corner or edge that is touched. False if that is out of view, where a wide
 * facet has been cut: the normal is then the face's, but for noise. */
static bool find_spot(spot_search *around, const fc_level_pair *pair, const fc_touch *touch) {
    const fc_vec *corners = touch->facet->corners;
    start_search(around, pair, touch);
    int top = 0;
    float heights[FC_DIM];
    FC_EACH_AXIS(i) {
        heights[i] = fc_dot(corners[i], touch->normal);
        top = heights[i] > heights[top] ? i : top;
    }
    around->spot = corners[top];
#if FC_DIM == 3
    int next = heights[(top + 1) % 3] > heights[(top + 2) % 3] ? (top + 1) % 3 : (top + 2) % 3;
    move_onto_edge(around, corners[next], touch->point);
#endif
    fc_vec offset = around->spot;
    if (fc_level_is_solid(pair)) offset.y = 0; /* the ground is cut as seen from above */
    return fc_length(offset) <= FC_CUT_RADII * pair->view.radius - pair->tolerance;
}

bool fc_is_near_face(const fc_level_pair *pair, const fc_touch *touch) {
    if (fc_view_has_tiles(&pair->view)) return false;
    float cosine = fc_dot(touch->normal, touch->facet->normal);
    return (fc_level_is_solid(pair) ? cosine : fabsf(cosine)) >= FACE_COSINE;
}

bool fc_is_ghost(const fc_level_pair *pair, const fc_touch *touch) {
    if (fc_view_has_tiles(&pair->view)) return fc_leads_through_solid(pair, touch);
    if (fc_is_near_face(pair, touch)) {
        fc_facet lid;
        if (fc_find_lid(&lid, pair, touch)) return true;
        float side = copysignf(1, fc_dot(touch->normal, touch->facet->normal));
        fc_vec tilt = fc_add_scaled(touch->normal, touch->facet->normal, -side);
        if (fc_length2(tilt) <= LEAST_RISE * LEAST_RISE) return false;
    } else if (fc_level_is_solid(pair) && fc_leads_through_solid(pair, touch)) {
        return true;
    }
    spot_search around;
    if (!find_spot(&around, pair, touch)) return true;
    around.visit = stop_at_riser;
    search_around(&around, FC_VEC_ZERO);
    return around.found_count > 0;
}

bool fc_is_plain_ghost(const fc_level_pair *pair, uint32_t place) {
    const fc_concave *work = pair->work;
    if (work->nearby.count > MOST_SCANNED || fc_view_has_tiles(&pair->view)) return false;
    const fc_nearby_group *own = work->nearby.items + place / 4;
    wvec normal = wvec_splat(fc_vec_in(&own->normal, place % 4));
    f4 heights[FC_DIM], top = f4_splat(-INFINITY);
    FC_EACH_AXIS(i) {
        heights[i] = wvec_dot(wvec_splat(fc_vec_in(own->facets.corners + i, place % 4)), normal);
        top = f4_max(top, heights[i]);
    }
    /* What the widest facet must rise by. */
    float least_rise = pair->view.rounding + LEAST_RISE * 2 * FC_WIDEST_FACET * pair->view.radius;
    i4 found = i4_splat(0);
    FC_EACH_GROUP(group, work) {
        i4 rises = fc_wide_top(&group->facets, normal) > top + least_rise;
        FC_EACH_AXIS(i) {
            uint32_t name = FC_LANE(const uint32_t, own->corner_names[i], place % 4);
            i4 is_shared = heights[i] < top - least_rise; /* or need not be */
            FC_EACH_AXIS(j) is_shared |= (i4)(group->corner_names[j] == name);
            rises &= is_shared;
        }
        found |= rises;
    }
    return i4_any(found);
}

uint32_t fc_find_risers(fc_facet *risers, uint32_t most, const fc_level_pair *pair,
                        const fc_touch *touch) {
    spot_search around;
    if (!find_spot(&around, pair, touch)) return 0;
    around.visit = list_riser;
    around.found = risers;
    around.most_found = most;
    search_around(&around, FC_VEC_ZERO);
    for (uint32_t i = 0; i < around.found_count && !fc_level_is_solid(pair); i++) {
        turn_to(risers + i, fc_sub(pair->inner, risers[i].corners[0]));
    }
    return around.found_count;
}

fc_plane fc_exit_plane(const fc_level_pair *pair, const fc_touch *touch) {
    if (fc_level_is_solid(pair)) return fc_exit_from_solid(pair, touch->facet);
    fc_facet lid;
    fc_plane exit;
    facing_plane(&exit, pair, fc_find_lid(&lid, pair, touch) ? &lid : touch->facet);
    return exit;
}
