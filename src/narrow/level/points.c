/* Seen along the plane's normal, the body's footprint and a facet are two convex figures. The
 * points are the corners of what they share: feet that are over the facet, the facet's corners that
 * are under the footprint, and crossings of their edges. Four feet are tested at once. */
#include "narrow/level/points.h"

#include "narrow/level/footprint.h"
#include "narrow/level/lanes.h"

#define MOST_GROUPS (FC_MAX_FEATURE / 4 + 1)

/* A facet whose normal has a smaller cosine with the plane's is seen edge on, and bears no foot. */
#define LEAST_BEARING_COSINE 0.02f

/* Two facets within a quarter of a degree may lie in one plane. */
#define COPLANAR_COSINE 0.99999f

/* An edge or a corner that is lower than the plane by more than this share of the body's size, and
 * its overlap, lends no point. Within a wide margin, far ones would crowd out those that touch. */
#define LOWEST_OUTLINE 0.05f

/* Four feet, and for each the next one around the footprint. */
typedef struct foot_group {
    wvec foot, next;
    f4 depth, next_depth; /* below the plane */
    i4 has_edge;          /* whether the edge to the next is one of the footprint's */
    i4 is_low;            /* whether the foot is within the margin of the plane */

    /* The lender that each stands on, and how deep it is in that. */
    f4 score, depth_in_lender;
    i4 part;
} foot_group;

typedef struct clipping {
    fc_part_search culled; /* for the lenders that are out of reach */
    fc_point_search *search;
    fc_footprint print;
    float depth;        /* of the lowest foot */
    float least_height; /* above the plane, of a point on the level's edges */
    uint32_t group_count;
    foot_group groups[MOST_GROUPS];
} clipping;

void fc_start_points(fc_point_search *search, const fc_level_pair *pair, fc_plane plane) {
    fc_nearby *first = pair->work->nearby.items;
    *search = (fc_point_search){pair,  plane, first,     first + pair->work->nearby.count,
                                false, false, -INFINITY, FC_NONE};
    pair->work->points.count = 0;
}

fc_status fc_add_point(fc_point_search *search, fc_point point, uint32_t part) {
    point.depth = fc_maxf(point.depth, 0 - search->pair->margin);
    if (point.depth > search->depth || (point.depth == search->depth && part < search->part)) {
        search->depth = point.depth;
        search->part = part;
    }
    return FC_PUSH(search->pair->work->points, point) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* A point of the body's surface that is `depth` inside the level. */
FC_INLINE fc_status add_body_point(fc_point_search *search, fc_vec on_body, float depth,
                                   uint32_t id, uint32_t part) {
    if (!(depth >= search->pair->least_depth)) return FC_OK;
    fc_vec middle = fc_add_scaled(on_body, search->plane.normal, depth / 2);
    return fc_add_point(search, (fc_point){middle, depth, id}, part);
}

fc_status fc_clip_against_plane(fc_point_search *search, uint32_t part) {
    fc_footprint print;
    fc_find_footprint(&print, search->pair, search->plane.normal);
    for (uint32_t i = 0; i < print.foot_count; i++) {
        float depth = search->plane.offset - fc_dot(search->plane.normal, print.feet[i]);
        FC_TRY(add_body_point(search, print.feet[i], depth, print.ids[i], part));
    }
    return FC_OK;
}

FC_INLINE wvec four_feet(const fc_footprint *print, i4 index) {
    f4 rows[4];
    f4_gather(rows, print->feet + index[0], print->feet + index[1], print->feet + index[2],
              print->feet + index[3]);
    wvec feet;
    FC_EACH_AXIS(k) feet.at[k] = rows[k];
    return feet;
}

static void group_feet(clipping *clip) {
    const fc_footprint *print = &clip->print;
    fc_plane plane = clip->search->plane;
    wvec normal = wvec_splat(plane.normal);
    int32_t feet = (int32_t)print->foot_count, corners = (int32_t)print->count;
    int32_t edges = corners > 2 ? corners : corners - 1;
    f4 deepest = f4_splat(-INFINITY);
    clip->group_count = (print->foot_count + 3) / 4;
    for (uint32_t g = 0; g < clip->group_count; g++) {
        foot_group *group = clip->groups + g;
        i4 index = (i4){0, 1, 2, 3} + 4 * (int32_t)g;
        group->foot = four_feet(print, index & (index < feet));
        group->next = four_feet(print, (index + 1) & (index + 1 < corners));
        group->depth = plane.offset - wvec_dot(normal, group->foot);
        group->next_depth = plane.offset - wvec_dot(normal, group->next);
        group->has_edge = index < edges;
        group->is_low = (index < feet) & (group->depth >= clip->search->pair->least_depth);
        group->score = group->depth_in_lender = f4_splat(-INFINITY);
        group->part = i4_splat(-1);
        deepest = f4_max(deepest, group->depth);
    }
    const fc_level_pair *pair = clip->search->pair;
    clip->depth = f4_greatest(deepest)[0];
    clip->least_height = fc_maxf(pair->least_depth - clip->depth,
                                 -LOWEST_OUTLINE * pair->body.size - fc_maxf(clip->depth, 0));
}

/* The height of a lender's top above the plane; minus infinity if the facet lends nothing. */
FC_INLINE float lender_height(const clipping *clip, const fc_facet *facet) {
    const fc_point_search *search = clip->search;
    const fc_level_pair *pair = search->pair;
    if (search->only_coplanar && fc_dot(facet->normal, search->plane.normal) < COPLANAR_COSINE)
        return -INFINITY;
    float height = fc_top_of(facet, search->plane.normal) - search->plane.offset;
    bool lends = (height <= pair->tolerance) & (height + clip->depth >= pair->least_depth);
    return lends ? height : -INFINITY;
}

/* How far the feet are inside a facet, as seen along the normal, if `facing` has the sign of its
 * cosine with that; negative outside. */
FC_INLINE f4 inset_of(wvec feet, const fc_facet *facet, fc_vec normal, float facing) {
    f4 inset = f4_splat(INFINITY);
    FC_EACH_AXIS(i) {
#if FC_DIM == 3
        fc_vec inward = fc_cross(normal, fc_sub(facet->corners[(i + 1) % 3], facet->corners[i]));
        inward = fc_scale(inward, copysignf(1 / fc_length(inward), facing));
#else
        fc_vec inward =
            fc_scale((fc_vec){{-normal.y, normal.x}}, copysignf(1, i ? -facing : facing));
#endif
        f4 distance = wvec_dot(wvec_splat(inward), wvec_sub(feet, wvec_splat(facet->corners[i])));
        inset = f4_min(inset, distance);
    }
    return inset;
}

FC_INLINE void stand_feet_on(clipping *clip, const fc_facet *facet, float height) {
    fc_vec normal = clip->search->plane.normal;
    float facing = fc_dot(facet->normal, normal);
    if (!(fabsf(facing) >= LEAST_BEARING_COSINE)) return;
    wvec per_depth = wvec_splat(fc_scale(facet->normal, 1 / facing));
    i4 part = i4_splat((int32_t)facet->index);
    for (foot_group *group = clip->groups; group < clip->groups + clip->group_count; group++) {
        f4 inset = inset_of(group->foot, facet, normal, facing);
        f4 depth = wvec_dot(per_depth, wvec_sub(wvec_splat(facet->corners[0]), group->foot));
        depth = f4_min(depth, group->depth + height);
        /* Near a seam, the facet that the foot is truly over wins. */
        f4 score = depth + f4_min(inset, f4_splat(0));
        i4 better = (score > group->score) | ((score == group->score) & (part < group->part));
        better &= inset >= -clip->search->pair->tolerance;
        group->score = f4_select(better, score, group->score);
        group->depth_in_lender = f4_select(better, depth, group->depth_in_lender);
        group->part = i4_select(better, part, group->part);
    }
}

static bool stand_on_culled(fc_part_search *search, const fc_part *part) {
    clipping *clip = (clipping *)search;
    fc_facet facet = fc_view_facet(&clip->search->pair->view, part);
    if (fc_dot(facet.normal, clip->search->plane.normal) < 0) fc_turn_over(&facet);
    float height = lender_height(clip, &facet);
    if (height > -INFINITY) stand_feet_on(clip, &facet, height);
    return true;
}

/* A foot that has sunk in at a slant may be under a facet that the body does not touch. */
static void stand_sunk_feet(clipping *clip) {
    const fc_level_pair *pair = clip->search->pair;
    for (uint32_t g = 0; g < clip->group_count && pair->work->culled.count; g++) {
        const foot_group *group = clip->groups + g;
        i4 is_loose = group->is_low & group->part & (group->depth > pair->tolerance);
        for (uint32_t lanes = i4_bits(is_loose); lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes);
            fc_aabb box = fc_aabb_around(clip->print.feet[4 * g + lane], fc_fill(pair->tolerance));
            box = fc_aabb_swept(&box, fc_scale(clip->search->plane.normal, group->depth[lane]));
            clip->culled.visit = stand_on_culled;
            fc_visit_culled(pair, &box, &clip->culled);
        }
    }
}

/* If every low foot stands on the level, in the plane itself, they are the whole manifold. */
static fc_status add_feet(clipping *clip, bool *complete) {
    fc_point_search *search = clip->search;
    *complete = true;
    for (uint32_t g = 0; g < clip->group_count; g++) {
        const foot_group *group = clip->groups + g;
        i4 sinks_short = group->depth_in_lender < group->depth - search->pair->tolerance;
        *complete &= !i4_any(group->is_low & sinks_short);
        for (uint32_t lanes = i4_bits(group->is_low & ~group->part); lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes), foot = 4 * g + lane;
            FC_TRY(add_body_point(search, clip->print.feet[foot], group->depth_in_lender[lane],
                                  clip->print.ids[foot], (uint32_t)group->part[lane]));
        }
    }
    return FC_OK;
}

/* The body's point under or over a corner of the level, if the footprint covers that. */
static bool point_across(fc_vec *on_body, const clipping *clip, fc_vec corner) {
    const fc_footprint *print = &clip->print;
    fc_vec normal = clip->search->plane.normal, offset = fc_sub(corner, print->feet[0]);
    float slack = clip->search->pair->tolerance;
#if FC_DIM == 3
    if (print->count > 2) {
        for (uint32_t g = 0; g < clip->group_count; g++) {
            const foot_group *group = clip->groups + g;
            wvec outward = wvec_cross(wvec_splat(normal), wvec_sub(group->next, group->foot));
            f4 outside = wvec_dot(outward, wvec_sub(wvec_splat(corner), group->foot));
            if (i4_any(group->has_edge & (outside > 0))) return false;
        }
        float height = fc_dot(print->face_normal, offset) / fc_dot(print->face_normal, normal);
        *on_body = fc_add_scaled(corner, normal, -height);
        return true;
    }
#endif
    fc_vec edge = fc_sub(print->feet[1], print->feet[0]);
    fc_vec flat = fc_add_scaled(edge, normal, -fc_dot(edge, normal));
    float share = fc_dot(flat, offset) / fc_length2(flat);
    *on_body = fc_add_scaled(print->feet[0], edge, share);
    fc_vec stray = fc_sub(corner, *on_body);
    stray = fc_add_scaled(stray, normal, -fc_dot(stray, normal));
    return share >= 0 && share <= 1 && fc_length2(stray) <= slack * slack;
}

#if FC_DIM == 3
static fc_status add_crossings(const clipping *clip, const fc_nearby *lender, int side) {
    fc_point_search *search = clip->search;
    const fc_footprint *print = &clip->print;
    int other = side < 2 ? side + 1 : 0;
    fc_vec normal = search->plane.normal, from = lender->facet.corners[side];
    fc_vec edge = fc_sub(lender->facet.corners[other], from), across = fc_cross(normal, edge);
    float length2 = fc_length2(across), slack = search->pair->tolerance / sqrtf(length2);
    if (!(slack < 1)) return FC_OK; /* the edge is seen end on */
    fc_vec per_share = fc_scale(fc_cross(across, normal), 1 / length2);
    uint32_t name = lender->corner_names[side] + lender->corner_names[other];
    for (uint32_t g = 0; g < clip->group_count; g++) {
        const foot_group *group = clip->groups + g;
        wvec start = wvec_sub(group->foot, wvec_splat(from));
        wvec run = wvec_sub(group->next, group->foot);
        f4 before = wvec_dot(wvec_splat(across), start);
        f4 change = wvec_dot(wvec_splat(across), run), t = -before / change;
        wvec crossing = wvec_add_scaled(start, run, t);
        f4 share = wvec_dot(wvec_splat(per_share), crossing);
        i4 crosses = group->has_edge & (t > 0) & (t < 1) & (share >= -slack) & (share <= 1 + slack);
        f4 rise = f4_clamp(share, f4_splat(0), f4_splat(1)) * fc_dot(normal, edge);
        crosses &= rise >= clip->least_height + search->plane.offset - fc_dot(normal, from);
        f4 depth = rise - wvec_dot(wvec_splat(normal), crossing);
        for (uint32_t lanes = i4_bits(crosses); lanes; lanes &= lanes - 1) {
            uint32_t lane = fc_lowest_bit(lanes), foot = 4 * g + lane;
            uint32_t next = foot + 1 < print->count ? foot + 1 : 0;
            uint32_t body_edge = fc_mix_id(print->ids[foot], 1) + fc_mix_id(print->ids[next], 1);
            FC_TRY(add_body_point(search, fc_add(from, wvec_lane(&crossing, lane)), depth[lane],
                                  fc_mix_id(name, body_edge) | FC_PART_ID_BIT,
                                  lender->facet.index));
        }
    }
    return FC_OK;
}
#endif

static fc_status add_outline(const clipping *clip, const fc_nearby *lender) {
    fc_point_search *search = clip->search;
    for (int i = 0; i < FC_DIM; i++) {
        fc_vec corner = lender->facet.corners[i], on_body;
        float height = fc_dot(search->plane.normal, corner) - search->plane.offset;
        if (height >= clip->least_height && point_across(&on_body, clip, corner)) {
            float depth = fc_dot(search->plane.normal, fc_sub(corner, on_body));
            FC_TRY(add_body_point(search, on_body, depth, lender->corner_names[i] | FC_PART_ID_BIT,
                                  lender->facet.index));
        }
#if FC_DIM == 3
        FC_TRY(add_crossings(clip, lender, i));
#endif
    }
    return FC_OK;
}

fc_status fc_clip_against_facets(fc_point_search *search) {
    fc_concave *work = search->pair->work;
    if (!FC_RESERVE(work->lenders, search->end - search->first)) return FC_OUT_OF_MEMORY;
    clipping clip;
    clip.search = search;
    fc_find_footprint(&clip.print, search->pair, search->plane.normal);
    group_feet(&clip);
    uint32_t lender_count = 0;
    for (fc_nearby *nearby = search->first; nearby < search->end; nearby++) {
        float height = lender_height(&clip, &nearby->facet);
        if (height == -INFINITY) continue;
        work->lenders.items[lender_count++] = (uint32_t)(nearby - search->first);
        stand_feet_on(&clip, &nearby->facet, height);
        if (search->only_coplanar) nearby->state = FC_NEARBY_DONE;
    }
    if (!search->only_coplanar) stand_sunk_feet(&clip);
    bool complete;
    FC_TRY(add_feet(&clip, &complete));
    if (complete || search->only_feet || clip.print.count < 2) return FC_OK;
    for (uint32_t i = 0; i < lender_count; i++) {
        FC_TRY(add_outline(&clip, search->first + work->lenders.items[i]));
    }
    return FC_OK;
}
