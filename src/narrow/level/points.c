/* Seen along the plane's normal, the body's footprint and a facet are two convex figures. The
 * points are the corners of what they share: feet that are over the facet, the facet's corners that
 * are under the footprint, and crossings of their edges. Four facets are clipped at once. */
#include "narrow/level/points.h"

#include "narrow/level/footprint.h"
#include "narrow/level/lanes.h"

/* A facet whose normal has a smaller cosine with the plane's is seen edge on, and bears no foot. */
#define LEAST_BEARING_COSINE 0.02f

/* Two facets within a quarter of a degree may lie in one plane. */
#define COPLANAR_COSINE 0.99999f

/* An edge or a corner that is lower than the plane by more than this share of the body's size, and
 * its overlap, lends no point. Within a wide margin, far ones would crowd out those that touch. */
#define LOWEST_OUTLINE 0.05f

/* A foot that is within the margin of the plane. Each lane has the best lender that it has seen. */
typedef struct low_foot {
    f4 score, depth_in_lender;
    i4 part;
    float depth; /* below the plane */
    uint32_t foot;
} low_foot;

typedef struct clipping {
    fc_part_search culled; /* for the lenders that are out of reach */
    fc_point_search *search;
    wvec normal;
    fc_footprint print;
    float depth;        /* of the lowest foot */
    float least_height; /* above the plane, of a point on the level's edges */
    uint64_t low_edges; /* bit i: the footprint's edge that ends at foot i has a low end */
    f4 edge_depth;      /* the greatest in each lane, of the points on the level's edges */
    i4 edge_part;       /* where that is */
#if FC_DIM == 3
    fc_vec outward[FC_MAX_FEATURE]; /* from each of those edges, if they are a polygon's */
#endif
    uint32_t low_count;
    low_foot low[FC_MAX_FEATURE + 1];
} clipping;

_Static_assert(FC_MAX_FEATURE < 64, "`low_edges` has a bit for each foot");

/* Four facets, of which `lanes` lend points. */
typedef struct lenders {
    const fc_nearby_group *wide;
    f4 heights[FC_DIM], top; /* of their corners, above the plane */
    i4 lanes;
} lenders;

/* A point of the body's surface that is `depth` inside the level. */
FC_INLINE fc_status add_body_point(fc_point_search *search, fc_vec on_body, float depth,
                                   uint32_t id, uint32_t part) {
    fc_vec middle = fc_add_scaled(on_body, search->plane.normal, depth / 2);
    return fc_add_point(search, (fc_point){middle, depth, id}, part);
}

fc_status fc_clip_against_plane(fc_point_search *search, uint32_t part) {
    fc_footprint print;
    fc_find_footprint(&print, search->pair, search->plane.normal);
    for (uint32_t i = 0; i < print.foot_count; i++) {
        float depth = search->plane.offset - fc_dot(search->plane.normal, print.feet[i]);
        if (depth >= search->pair->least_depth)
            FC_TRY(add_body_point(search, print.feet[i], depth, print.ids[i], part));
    }
    return FC_OK;
}

FC_INLINE void find_low_feet(clipping *clip) {
    const fc_level_pair *pair = clip->search->pair;
    fc_plane plane = clip->search->plane;
    float deepest = -INFINITY;
    uint64_t is_low = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->print.foot_count; i++) {
        low_foot *low = clip->low + count;
        low->score = low->depth_in_lender = f4_splat(-INFINITY);
        low->part = i4_splat(INT32_MAX);
        low->depth = plane.offset - fc_dot(plane.normal, clip->print.feet[i]);
        low->foot = i;
        deepest = fc_maxf(deepest, low->depth);
        is_low |= (uint64_t)(low->depth >= pair->least_depth) << i;
        count += low->depth >= pair->least_depth;
    }
    clip->depth = deepest;
    const uint32_t last = clip->print.count - 1;
    clip->low_edges = is_low | is_low << 1 | (is_low >> last & 1);
    if (last == 1) clip->low_edges &= 2; /* a segment is one edge */
    clip->low_count = count;
    clip->least_height = fc_maxf(pair->least_depth - deepest,
                                 -LOWEST_OUTLINE * pair->body.size - fc_maxf(deepest, 0));
}

/* Finds which of the facets lend points. False if none does. */
FC_INLINE bool choose_lenders(lenders *group, const clipping *clip, const fc_nearby_group *wide) {
    group->wide = wide;
    const fc_point_search *search = clip->search;
    const fc_wide_facet *facets = &group->wide->facets;
    FC_EACH_AXIS(i) {
        group->heights[i] = wvec_dot(facets->corners[i], clip->normal) - search->plane.offset;
        group->top = i ? f4_max(group->top, group->heights[i]) : group->heights[i];
    }
    group->lanes = wide->is_used & search->lanes & (group->top <= search->pair->tolerance) &
                   (group->top + clip->depth >= search->pair->least_depth);
    if (search->only_coplanar)
        group->lanes &= wvec_dot(facets->normal, clip->normal) >= COPLANAR_COSINE;
    return i4_any(group->lanes);
}

#if FC_DIM == 3
/* Seen along the normal. Past a sharp corner, a point can be near every edge's line and yet far
 * from the facet. */
FC_STEP i4 is_near_an_edge(const clipping *clip, const fc_wide_facet *facets, fc_vec foot) {
    wvec corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = wvec_cross(clip->normal, wvec_sub(facets->corners[i], wvec_splat(foot)));
    wvec nearest = fc_nearest_on_edges(corners);
    float tolerance = clip->search->pair->tolerance;
    return wvec_dot(nearest, nearest) <= 2 * tolerance * tolerance;
}
#endif

FC_INLINE void stand_feet_on(clipping *clip, const lenders *group) {
    const fc_wide_facet *facets = &group->wide->facets;
    f4 facing = wvec_dot(facets->normal, clip->normal);
    i4 bears = group->lanes & (f4_abs(facing) >= LEAST_BEARING_COSINE);
    wvec per_depth = wvec_scale(facets->normal, 1 / facing), inward[FC_DIM];
    FC_EACH_AXIS(i) {
#if FC_DIM == 3
        wvec edge = wvec_sub(facets->corners[(i + 1) % 3], facets->corners[i]);
        inward[i] = wvec_flip(wvec_unit(wvec_cross(clip->normal, edge)), f4_sign(facing));
#else
        inward[i] = wvec_flip(wvec_perp(clip->normal), f4_sign(i ? -facing : facing));
#endif
    }
    for (low_foot *low = clip->low; low < clip->low + clip->low_count; low++) {
        wvec foot = wvec_splat(clip->print.feet[low->foot]);
        f4 inset = f4_splat(0);
        FC_EACH_AXIS(i)
        inset = f4_min(inset, wvec_dot(inward[i], wvec_sub(foot, facets->corners[i])));
        f4 depth = wvec_dot(per_depth, wvec_sub(facets->corners[0], foot));
        depth = f4_min(depth, low->depth + group->top);
        /* Near a seam, the facet that the foot is truly over wins. */
        f4 score = depth + inset;
        i4 better =
            (score > low->score) | ((score == low->score) & (group->wide->index < low->part));
        better &= bears & (inset >= -clip->search->pair->tolerance);
#if FC_DIM == 3
        if (i4_any(better & (inset < 0)))
            better &= (inset >= 0) | is_near_an_edge(clip, facets, clip->print.feet[low->foot]);
#endif
        low->score = f4_select(better, score, low->score);
        low->depth_in_lender = f4_select(better, depth, low->depth_in_lender);
        low->part = i4_select(better, group->wide->index, low->part);
    }
}

static bool stand_on_culled(fc_part_search *search, const fc_part *part) {
    clipping *clip = (clipping *)search;
    fc_facet facet = fc_view_facet(&clip->search->pair->view, part);
    fc_nearby_group wide;
    FC_EACH_AXIS(i) wide.facets.corners[i] = wvec_splat(facet.corners[i]);
    wide.facets.normal = wvec_splat(facet.normal);
    wide.index = i4_splat((int32_t)facet.index);
    wide.is_used = i4_splat(-1);
    lenders group;
    if (choose_lenders(&group, clip, &wide)) stand_feet_on(clip, &group);
    return true;
}

/* A foot that has sunk in at a slant may be under a facet that the body does not touch, or in the
 * tile behind an inner corner, which has no open side. */
FC_STEP void stand_sunk_foot(clipping *clip, low_foot *low) {
    const fc_level_pair *pair = clip->search->pair;
#if FC_DIM == 2
    uint32_t tile = fc_tile_holding(&pair->view, clip->print.feet[low->foot]);
    if (tile != FC_NONE) {
        low->score = low->depth_in_lender = f4_splat(low->depth);
        low->part = i4_splat((int32_t)tile);
    }
#endif
    fc_aabb box = fc_aabb_around(clip->print.feet[low->foot], fc_fill(pair->tolerance));
    box = fc_aabb_swept(&box, fc_scale(clip->search->plane.normal, low->depth));
    clip->culled.visit = stand_on_culled;
    fc_visit_culled(pair, &box, &clip->culled);
}

/* If every low foot stands on the level, in the plane itself, they are the whole manifold. */
FC_INLINE fc_status add_feet(clipping *clip, bool *complete) {
    fc_point_search *search = clip->search;
    const fc_level_pair *pair = search->pair;
    *complete = true;
    for (low_foot *low = clip->low; low < clip->low + clip->low_count; low++) {
        if (!i4_any(low->score > -INFINITY) && low->depth > pair->tolerance &&
            !search->only_coplanar)
            stand_sunk_foot(clip, low);
        i4 is_best = low->score == f4_greatest(low->score);
        float depth = f4_greatest(f4_select(is_best, low->depth_in_lender, f4_splat(-INFINITY)))[0];
        i4 parts = i4_least(i4_select(is_best, low->part, i4_splat(INT32_MAX)));
        *complete &= depth >= low->depth - pair->tolerance;
        if (depth >= pair->least_depth) {
            FC_TRY(add_body_point(search, clip->print.feet[low->foot], depth,
                                  clip->print.ids[low->foot], (uint32_t)parts[0]));
        }
    }
    return FC_OK;
}

/* Points of the level, and how deep each is in the body. */
FC_INLINE fc_status add_level_points(clipping *clip, const lenders *group, i4 lanes, wvec points,
                                     f4 depth, u4 ids) {
    const fc_point_search *search = clip->search;
    lanes &= depth >= search->pair->least_depth;
    fc_concave *work = search->pair->work;
    if (!FC_RESERVE(work->points, work->points.count + 4)) return FC_OUT_OF_MEMORY;
    wvec middle = wvec_add_scaled(points, wvec_splat(search->plane.normal), -0.5f * depth);
    depth = f4_max(depth, f4_splat(0 - search->pair->margin));
    ids |= FC_PART_ID_BIT;
    f4 rows[4] = {[3] = (f4)ids};
    FC_EACH_AXIS(k) rows[k] = middle.at[k];
    rows[FC_DIM] = depth;
    f4_transpose(rows);
    /* Every lane is written, and those that miss are overwritten, so there is no branch. */
    const uint32_t kept = i4_bits(lanes);
    fc_point *next = work->points.items + work->points.count;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        f4_store(next, rows[lane]);
        if (FC_DIM == 3) next->id = ids[lane];
        next += kept >> lane & 1;
    }
    work->points.count += fc_count_bits(kept);

    const i4 parts = group->wide->index;
    lanes &= (depth > clip->edge_depth) | ((depth == clip->edge_depth) & (parts < clip->edge_part));
    clip->edge_depth = f4_select(lanes, depth, clip->edge_depth);
    clip->edge_part = i4_select(lanes, parts, clip->edge_part);
    return FC_OK;
}

/* How deep points of the level are in the footprint, and in `lanes` whether it covers them. */
FC_INLINE f4 depth_in_footprint(i4 *lanes, const clipping *clip, wvec points) {
    const fc_footprint *print = &clip->print;
    fc_vec normal = clip->search->plane.normal;
    wvec offset = wvec_sub(points, wvec_splat(print->feet[0]));
#if FC_DIM == 3
    if (print->count > 2) {
        for (uint32_t i = 0; i < print->count; i++) {
            wvec outward = wvec_splat(clip->outward[i]);
            *lanes &= wvec_dot(outward, wvec_sub(points, wvec_splat(print->feet[i]))) <= 0;
        }
        return wvec_dot(wvec_splat(print->face_normal), offset) /
               fc_dot(print->face_normal, normal);
    }
#endif
    fc_vec edge = fc_sub(print->feet[1], print->feet[0]);
    fc_vec flat = fc_add_scaled(edge, normal, -fc_dot(edge, normal));
    f4 share = wvec_dot(wvec_splat(flat), offset) / fc_length2(flat);
    wvec stray = wvec_add_scaled(offset, wvec_splat(edge), -share);
    f4 depth = wvec_dot(stray, clip->normal);
    stray = wvec_add_scaled(stray, clip->normal, -depth);
    float slack = clip->search->pair->tolerance;
    *lanes &= (share >= 0) & (share <= 1) & (wvec_dot(stray, stray) <= slack * slack);
    return depth;
}

FC_STEP fc_status add_corners(clipping *clip, const lenders *group) {
    for (int i = 0; i < FC_DIM; i++) {
        i4 lanes = group->lanes & (group->heights[i] >= clip->least_height);
        f4 depth = depth_in_footprint(&lanes, clip, group->wide->facets.corners[i]);
        if (!i4_any(lanes)) continue;
        FC_TRY(add_level_points(clip, group, lanes, group->wide->facets.corners[i], depth,
                                group->wide->corner_names[i]));
    }
    return FC_OK;
}

#if FC_DIM == 3
FC_STEP fc_status add_crossings(clipping *clip, const lenders *group, int side) {
    const fc_footprint *print = &clip->print;
    int other = side < 2 ? side + 1 : 0;
    f4 low = group->heights[side], rise = group->heights[other] - low;
    i4 lanes = group->lanes & (f4_max(low, group->heights[other]) >= clip->least_height);
    wvec from = group->wide->facets.corners[side];
    wvec edge = wvec_sub(group->wide->facets.corners[other], from);
    wvec across = wvec_cross(clip->normal, edge);
    f4 length2 = wvec_dot(across, across), slack = clip->search->pair->tolerance / f4_sqrt(length2);
    lanes &= slack < 1; /* else the edge is seen end on */

    /* Listing the footprint's edges that pass over these lines spares branches that cannot be
     * foreseen. */
    f4 beside[FC_MAX_FEATURE];
    uint64_t passing = 0;
    const uint32_t last = print->count - 1;
    f4 before = beside[last] = wvec_dot(across, wvec_sub(wvec_splat(print->feet[last]), from));
    for (uint32_t i = 0; i <= last; before = beside[i++]) {
        beside[i] = wvec_dot(across, wvec_sub(wvec_splat(print->feet[i]), from));
        passing |= (uint64_t)i4_any(lanes & ((before < 0) != (beside[i] < 0))) << i;
    }
    passing &= clip->low_edges;

    wvec along = wvec_scale(wvec_cross(across, clip->normal), 1 / length2);
    u4 name = group->wide->corner_names[side] + group->wide->corner_names[other];
    for (; passing; passing &= passing - 1) {
        uint32_t to = (uint32_t)__builtin_ctzll(passing), start = to ? to - 1 : last;
        f4 t = beside[start] / (beside[start] - beside[to]);
        wvec foot = wvec_splat(print->feet[start]);
        wvec on_body =
            wvec_add_scaled(wvec_sub(foot, from), wvec_sub(wvec_splat(print->feet[to]), foot), t);
        f4 share = wvec_dot(along, on_body);
        i4 crosses = lanes & (t > 0) & (t < 1) & (share >= -slack) & (share <= 1 + slack);
        f4 height = f4_clamp(share, f4_splat(0), f4_splat(1)) * rise;
        crosses &= low + height >= clip->least_height;
        f4 depth = height - wvec_dot(clip->normal, on_body);
        u4 ids = (name ^ (fc_mix_id(print->ids[to], 1) + fc_mix_id(print->ids[start], 1))) *
                 FC_HASH_FACTOR;
        wvec points = wvec_add_scaled(wvec_add(from, on_body), clip->normal, depth);
        FC_TRY(add_level_points(clip, group, crosses, points, depth, ids));
    }
    return FC_OK;
}
#endif

static fc_status add_edge_points(clipping *clip) {
    fc_point_search *search = clip->search;
    clip->edge_depth = f4_splat(search->depth);
    clip->edge_part = i4_splat((int32_t)fc_minu(search->part, INT32_MAX));
#if FC_DIM == 3
    const fc_vec *feet = clip->print.feet;
    for (uint32_t i = 0, last = clip->print.count - 1; i < clip->print.count; last = i++)
        clip->outward[i] = fc_cross(search->plane.normal, fc_sub(feet[i], feet[last]));
#endif
    lenders group;
    for (const fc_nearby_group *wide = search->first; wide < search->end; wide++) {
        if (!choose_lenders(&group, clip, wide)) continue;
        FC_TRY(add_corners(clip, &group));
#if FC_DIM == 3
        for (int side = 0; side < 3; side++) FC_TRY(add_crossings(clip, &group, side));
#endif
    }
    f4 depth = f4_greatest(clip->edge_depth);
    i4 parts = i4_select(clip->edge_depth == depth, clip->edge_part, i4_splat(INT32_MAX));
    search->depth = depth[0];
    search->part = (uint32_t)i4_least(parts)[0];
    return FC_OK;
}

fc_status fc_clip_against_facets(fc_point_search *search) {
    clipping clip;
    clip.search = search;
    clip.normal = wvec_splat(search->plane.normal);
    fc_find_footprint(&clip.print, search->pair, search->plane.normal);
    find_low_feet(&clip);
    lenders group;
    for (fc_nearby_group *wide = search->first; wide < search->end; wide++) {
        if (!choose_lenders(&group, &clip, wide)) continue;
        stand_feet_on(&clip, &group);
        if (search->only_coplanar)
            wide->state = i4_select(group.lanes, i4_splat(FC_NEARBY_DONE), wide->state);
    }
    bool complete;
    FC_TRY(add_feet(&clip, &complete));
    return complete || search->only_feet || clip.print.count < 2 ? FC_OK : add_edge_points(&clip);
}
