/* Chooses the planes that the body rests on, and makes a manifold of each.
 *
 * Real normals come first, deepest first. A facet whose own normal is a ghost then has its face
 * stand in, so that a body which lies across it is held there too. If a ghost is still deeper than
 * all that was found, the way out is sought in a patch around it. */
#include "narrow/level/merge.h"
#include "narrow/level/order.h"
#include "narrow/level/patch.h"
#include "narrow/level/points.h"
#include "narrow/level/separate.h"
#include "narrow/level/solids.h"

/* Only the deepest planes speak for other facets, which keeps the work linear in the facets. */
#define MOST_COVERS 32u

/* A corner that sinks in right on a seam finds a ghost of about its own depth. A stand-in this many
 * times deeper than its ghost is another matter: the body hangs past the facet's edge. */
#define MOST_DEEPENING 4.0f

/* A stand-in's plane may cut this share of the body's size deeper than its facet does, and still
 * hold the body at the facet's edges: it is then within a degree or two of a true normal there. */
#define MOST_OVERHANG 0.02f

/* Ground whose facets are all within 25 degrees of one another has no edge that would offer a much
 * shorter way out than a face. */
#define SMOOTH_COSINE 0.9f

/* A face that is within this many tolerances of the body is touched, and nothing can cover it but a
 * lid. */
#define TOUCHING 4.0f

typedef struct choice {
    fc_level_pair *pair;
    float deepest;       /* of the manifolds so far */
    uint32_t clip_count; /* how many planes have been clipped against */
    uint32_t cover_count;
} choice;

FC_INLINE fc_touch touch_of(const fc_nearby *nearby) {
    return (fc_touch){&nearby->facet, nearby->point, nearby->normal};
}

FC_INLINE uint32_t *state_at(const fc_concave *work, uint32_t place) {
    return &FC_LANE(uint32_t, work->nearby.items[place / 4].state, place % 4);
}

FC_INLINE void start_points(fc_point_search *search, choice *chosen, const fc_nearby *own,
                            fc_plane plane) {
    fc_start_points(search, chosen->pair, plane);
    if (chosen->clip_count++ < MOST_COVERS) return;
    search->first += own->place / 4;
    search->end = search->first + 1;
    search->lanes = (i4){0, 1, 2, 3} == (int32_t)(own->place % 4);
}

/* Is done with the facets that lie behind the plane. */
FC_INLINE void add_cover(choice *chosen, fc_plane plane) {
    if (chosen->cover_count++ >= MOST_COVERS) return;
    wvec normal = wvec_splat(plane.normal);
    FC_EACH_GROUP(group, chosen->pair->work) {
        i4 is_behind =
            fc_wide_top(&group->facets, normal) <= plane.offset + chosen->pair->tolerance;
        group->state = i4_select(is_behind, i4_splat(FC_NEARBY_DONE), group->state);
    }
}

static fc_status add_manifold(choice *chosen, const fc_point_search *search, fc_vec normal) {
    if (chosen->pair->work->points.count == 0) return FC_OK;
    chosen->deepest = fc_maxf(chosen->deepest, search->depth);
    return fc_add_found(chosen->pair->work, normal, search->part, chosen->pair->tolerance);
}

static fc_status add_witness(fc_point_search *search, const fc_nearby *own) {
    bool is_ball = search->pair->body.shape->type == FC_SPHERE;
    fc_point witness = {fc_add_scaled(own->point, own->normal, -own->depth / 2), own->depth,
                        is_ball ? 0 : own->name | FC_PART_ID_BIT};
    return fc_add_point(search, witness, own->facet.index);
}

/* `offset` is that of the plane which has the facet's normal, and the level behind it. */
static fc_status add_real_at(choice *chosen, fc_nearby *own, float offset) {
    const fc_level_pair *pair = chosen->pair;
    fc_plane plane = {own->normal, offset};
    fc_point_search search;
    start_points(&search, chosen, own, plane);
    add_cover(chosen, plane);
    /* A ball has one point, which is known. */
    if (pair->body.shape->type != FC_SPHERE || own->certainty != FC_WITNESSED)
        FC_TRY(fc_clip_against_facets(&search));
#if FC_DIM == 3
    if (pair->is_at_rim) FC_TRY(fc_clip_against_walls(&search));
#endif
    if (search.depth < own->depth - pair->tolerance) {
        if (own->certainty != FC_WITNESSED) fc_separate_exactly(pair, own);
        if (own->state != FC_NEARBY_DONE) FC_TRY(add_witness(&search, own));
    }
    return add_manifold(chosen, &search, plane.normal);
}

static fc_status add_real(choice *chosen, fc_nearby *own) {
    *state_at(chosen->pair->work, own->place) = FC_NEARBY_DONE;
    return add_real_at(chosen, own, fc_top_of(&own->facet, own->normal));
}

/* Only such a one could hide the face. */
FC_INLINE bool has_facet_above(const fc_level_pair *pair, const fc_nearby *face) {
    float top = fc_dot(face->normal, face->facet.corners[0]) + pair->view.rounding;
    i4 is_above = i4_splat(0);
    FC_EACH_GROUP(group, pair->work)
    is_above |= fc_wide_top(&group->facets, wvec_splat(face->normal)) > top;
    return i4_any(is_above);
}

/* Takes the deepest facet that the body's lowest point is over, if its face is the way out of it.
 * On a floor that covers all the others, and spares them their kernels. */
static fc_status take_likely_face(choice *chosen) {
    const fc_level_pair *pair = chosen->pair;
    float greatest_bound;
    uint32_t place = fc_find_likely_face(pair->work, &greatest_bound);
    if (place == FC_NONE) return FC_OK;
    if (*state_at(pair->work, place) == FC_NEARBY_UNKNOWN)
        fc_separate_group(pair, pair->work->nearby.items + place / 4, 1u << place % 4);
    if (*state_at(pair->work, place) != FC_NEARBY_FACE) return FC_OK;
    fc_nearby face;
    fc_read_nearby(&face, pair->work, place);
    bool may_be_covered = face.depth < fc_minf(greatest_bound, 0) - TOUCHING * pair->tolerance;
    if (face.certainty == FC_SOME_WAY_OUT || may_be_covered) return FC_OK;
    fc_facet lid;
    fc_touch touch = touch_of(&face);
    bool is_hidden = has_facet_above(pair, &face) && fc_find_lid(&lid, pair, &touch);
    return is_hidden ? FC_OK : add_real(chosen, &face);
}

/* False if every facet is done. */
static bool separate_the_rest(const fc_level_pair *pair) {
    i4 is_open = i4_splat(0);
    FC_EACH_GROUP(group, pair->work) {
        if (i4_any(group->state == FC_NEARBY_UNKNOWN)) fc_separate_group(pair, group, FC_ALL_LANES);
        is_open |= group->state != FC_NEARBY_DONE;
    }
    return i4_any(is_open);
}

static void judge(const fc_level_pair *pair, fc_nearby *nearby) {
    if (nearby->state != FC_NEARBY_FACE && nearby->state != FC_NEARBY_EDGE) return;
    fc_touch touch = touch_of(nearby);
    if (fc_is_ghost(pair, &touch)) nearby->state = FC_NEARBY_GHOST;
}

/* Leaves only ghosts open. Gives the place of the deepest if it is deeper than every manifold, and
 * else FC_NONE. */
static fc_status take_real_normals(choice *chosen, uint32_t *deepest_ghost) {
    const fc_level_pair *pair = chosen->pair;
    fc_concave *work = pair->work;
    float ghost_depth = -INFINITY;
    *deepest_ghost = FC_NONE;
    for (const fc_sort_item *item = work->order.items; item < work->order.items + work->order.count;
         item++) {
        uint32_t place = item->value, *state = state_at(work, place);
        if (*state == FC_NEARBY_DONE) continue;
        float to_matter = fc_maxf(chosen->deepest + pair->tolerance, ghost_depth);
        if (*state == FC_NEARBY_EDGE && fc_is_plain_ghost(pair, place)) *state = FC_NEARBY_GHOST;
        float depth = FC_LANE(const float, work->nearby.items[place / 4].depth, place % 4);
        if (*state == FC_NEARBY_GHOST && depth <= to_matter) continue;

        fc_nearby nearby;
        fc_read_nearby(&nearby, work, place);
        judge(pair, &nearby);
        bool matters = nearby.state != FC_NEARBY_GHOST || nearby.depth > to_matter;
        /* A body slips off one side of a tile more easily than out of the tile. */
        bool is_in_tile = fc_view_has_tiles(&pair->view) && nearby.state == FC_NEARBY_GHOST &&
                          nearby.depth > pair->tolerance;
        if (is_in_tile || (matters && nearby.certainty == FC_SOME_WAY_OUT)) {
            fc_separate_exactly(pair, &nearby);
            judge(pair, &nearby);
            fc_write_nearby(work, &nearby);
        }
        *state = nearby.state;
        if (nearby.state == FC_NEARBY_GHOST) {
            if (nearby.depth <= to_matter) continue;
            *deepest_ghost = place;
            ghost_depth = nearby.depth;
        } else if (nearby.state != FC_NEARBY_DONE) {
            FC_TRY(add_real(chosen, &nearby));
        }
    }
    return FC_OK;
}

FC_INLINE bool is_unanswered(const choice *chosen, const fc_nearby *ghost) {
    return ghost->depth > chosen->deepest + chosen->pair->tolerance;
}

static bool is_smooth_around(const fc_level_pair *pair, const fc_nearby *own) {
    i4 is_sharp = i4_splat(0);
    FC_EACH_GROUP(group, pair->work) {
        is_sharp |= (group->plane_depth >= pair->least_depth) &
                    (wvec_dot(group->facets.normal, wvec_splat(own->facet.normal)) < SMOOTH_COSINE);
    }
    return !i4_any(is_sharp) && !pair->is_buried && !pair->is_at_rim;
}

static fc_status clip_stand_in(fc_point_search *search, choice *chosen, const fc_nearby *ghost,
                               bool only_feet) {
    start_points(search, chosen, ghost,
                 fc_plane_through(ghost->facet.corners[0], ghost->facet.normal));
    search->only_coplanar = true;
    search->only_feet = only_feet;
    return fc_clip_against_facets(search);
}

/* The face holds the body's corners that are over it. `depth` bounds how far they may have sunk. */
static fc_status add_stand_in(choice *chosen, fc_nearby *ghost, float depth) {
    const fc_level_pair *pair = chosen->pair;
    bool overhangs = ghost->plane_depth - ghost->depth > MOST_OVERHANG * pair->body.size;
    fc_point_search search;
    FC_TRY(clip_stand_in(&search, chosen, ghost, overhangs));
    /* Where a real normal has answered, the facet's rim must not make the overlap seem deeper. */
    float answered = fc_maxf(chosen->deepest, 0) + pair->tolerance;
    if (!overhangs && depth <= chosen->deepest + pair->tolerance && search.depth > answered)
        FC_TRY(clip_stand_in(&search, chosen, ghost, true));
    const fc_plane plane = search.plane;
    if (pair->work->points.count == 0 ||
        search.depth > MOST_DEEPENING * fc_maxf(depth, 0) + pair->tolerance)
        return FC_OK;
    fc_facet lid;
    fc_touch touch = {&ghost->facet, pair->work->points.items[0].position, plane.normal};
    if (fc_find_lid(&lid, pair, &touch)) return FC_OK;
    if (!search.only_feet) add_cover(chosen, plane);
    return add_manifold(chosen, &search, plane.normal);
}

static fc_status add_stand_ins(choice *chosen, float deepest_ghost) {
    const fc_level_pair *pair = chosen->pair;
    const fc_concave *work = pair->work;
    if (pair->body.shape->type == FC_SPHERE) return FC_OK; /* it has no other corner */
    i4 any = i4_splat(0);
    FC_EACH_GROUP(group, work) {
        i4 overhangs = group->plane_depth - group->depth > MOST_OVERHANG * pair->body.size;
        group->state =
            i4_select(overhangs & ~group->is_over_face, i4_splat(FC_NEARBY_DONE), group->state);
        any |= group->state != FC_NEARBY_DONE;
    }
    for (uint32_t i = 0; i < work->order.count && i4_any(any); i++) {
        uint32_t place = work->order.items[i].value;
        if (*state_at(work, place) == FC_NEARBY_DONE) continue;
        fc_nearby ghost;
        fc_read_nearby(&ghost, work, place);
        FC_TRY(add_stand_in(chosen, &ghost, fc_maxf(ghost.depth, deepest_ghost)));
    }
    return FC_OK;
}

/* The deepest point along a stand-in's normal, where clipping has missed it. A side that lies
 * almost flat on the level may be lowest far from where they touch, but the ghost then knows where
 * it touches. */
static fc_status add_exit_witness(fc_point_search *search, const fc_nearby *ghost, float depth) {
    fc_vec normal = search->plane.normal;
    fc_vec on_level = fc_add_scaled(fc_lowest_point(search->pair, normal), normal, depth);
    float stray = fc_length(fc_sub(on_level, ghost->point));
    if (stray > MOST_DEEPENING * (fabsf(depth) + search->pair->tolerance)) on_level = ghost->point;
    fc_point witness = {fc_add_scaled(on_level, normal, -depth / 2), depth,
                        ghost->name | FC_PART_ID_BIT};
    return fc_add_point(search, witness, ghost->facet.index);
}

/* Reports the overlap that a ghost has found, by a real normal if there is any. */
static fc_status answer_ghost(choice *chosen, fc_nearby *ghost) {
    const fc_level_pair *pair = chosen->pair;
    fc_touch touch = touch_of(ghost);
    fc_plane exit = fc_exit_plane(pair, &touch);
    float exit_depth = fc_depth_below(pair, exit);
    fc_separation found;
    uint32_t part;
    fc_patch_outcome outcome = FC_PATCH_NO_SHORTER;
    if (exit_depth > ghost->depth + pair->tolerance) {
        outcome =
            fc_view_has_tiles(&pair->view)
                ? FC_PATCH_NOT_FOUND
                : fc_separate_from_patch(&found, &part, pair, &touch, exit_depth - pair->tolerance);
    }
    if (outcome == FC_PATCH_FOUND) {
        fc_nearby patch = *ghost;
        patch.facet.index = part;
        patch.normal = found.normal;
        patch.point = found.point_a;
        patch.depth = -found.distance;
        patch.certainty = FC_WITNESSED;
        return add_real_at(chosen, &patch, fc_dot(found.normal, found.point_a));
    }
    if (ghost->depth < -pair->tolerance && exit_depth > pair->tolerance)
        return add_real(chosen, ghost); /* a gap must not turn into an overlap */

    fc_point_search search;
    fc_start_points(&search, pair, exit);
    add_cover(chosen, exit);
    FC_TRY(fc_clip_against_facets(&search));
    if (outcome == FC_PATCH_NO_SHORTER && search.depth < exit_depth - 2 * pair->tolerance)
        FC_TRY(add_exit_witness(&search, ghost, exit_depth));
    if (search.depth >= ghost->depth - pair->tolerance ||
        ghost->depth <= pair->tolerance - pair->margin)
        return add_manifold(chosen, &search, exit.normal);

    /* A stand-in that loses the overlap is worse than the ghost. */
    if (ghost->certainty != FC_WITNESSED) fc_separate_exactly(pair, ghost);
    fc_start_points(&search, pair, exit);
    if (ghost->state != FC_NEARBY_DONE) FC_TRY(add_witness(&search, ghost));
    return add_manifold(chosen, &search, ghost->normal);
}

/* The way out for a body whose middle is in the solid. It counts all over the body. */
static fc_status lead_out_of_solid(choice *chosen) {
    const fc_level_pair *pair = chosen->pair;
    fc_nearby own = {.facet = fc_view_facet(&pair->view, &pair->burying_part)};
#if FC_DIM == 2
    /* A thin body may lie across a tile's corner. */
    own.plane_depth = INFINITY;
    fc_separate_exactly(pair, &own);
    judge(pair, &own);
    if (own.state == FC_NEARBY_EDGE)
        return add_real_at(chosen, &own, fc_dot(own.normal, own.point));
#endif
    fc_plane exit = fc_exit_from_solid(pair, &own.facet);
    fc_point_search search;
    fc_start_points(&search, pair, exit);
    add_cover(chosen, exit);
    FC_TRY(fc_clip_against_plane(&search, own.facet.index));
    return add_manifold(chosen, &search, exit.normal);
}

fc_status fc_collide_gathered(fc_level_pair *pair) {
    choice chosen;
    chosen.pair = pair;
    chosen.deepest = -INFINITY;
    chosen.clip_count = chosen.cover_count = 0;
    /* A buried body may have no facet in reach, and the searches still point into the list. */
    if (!FC_RESERVE(pair->work->nearby, 1)) return FC_OUT_OF_MEMORY;
    if (pair->is_buried) FC_TRY(lead_out_of_solid(&chosen));
    FC_TRY(take_likely_face(&chosen));
    if (!separate_the_rest(pair)) return FC_OK;

    uint32_t place;
    FC_TRY(fc_order_open_facets(pair));
    FC_TRY(take_real_normals(&chosen, &place));
    if (place == FC_NONE) return add_stand_ins(&chosen, -INFINITY);
    fc_nearby ghost;
    fc_read_nearby(&ghost, pair->work, place);
    ghost.state = FC_NEARBY_GHOST;
    bool is_smooth = is_unanswered(&chosen, &ghost) && is_smooth_around(pair, &ghost);
    if (!is_smooth && is_unanswered(&chosen, &ghost)) FC_TRY(answer_ghost(&chosen, &ghost));
    FC_TRY(add_stand_ins(&chosen, is_smooth ? ghost.depth : -INFINITY));
    return is_smooth && is_unanswered(&chosen, &ghost) ? answer_ghost(&chosen, &ghost) : FC_OK;
}
