/* Chooses the planes that the body rests on, and makes a manifold of each.
 *
 * Real normals come first, deepest first. A facet whose own normal is a ghost then has its face
 * stand in, so that a body which lies across it is held there too. If a ghost is still deeper than
 * all that was found, the way out is sought in a patch around it. */
#include "narrow/level/merge.h"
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

/* A ghost within 2.6 degrees of a face comes from a side that lies all but flat on it. */
#define FLAT_COSINE 0.999f

typedef struct choice {
    fc_level_pair *pair;
    float deepest;       /* of the manifolds so far */
    uint32_t clip_count; /* how many planes have been clipped against */
    uint32_t cover_count;
    fc_plane covers[MOST_COVERS];
    uint32_t cursor; /* in work->order */
} choice;

FC_INLINE fc_touch touch_of(const fc_nearby *nearby) {
    return (fc_touch){&nearby->facet, nearby->point, nearby->normal};
}

FC_INLINE bool is_covered(const choice *chosen, const fc_nearby *nearby) {
    for (const fc_plane *cover = chosen->covers; cover < chosen->covers + chosen->cover_count;
         cover++) {
        if (fc_top_of(&nearby->facet, cover->normal) <= cover->offset + chosen->pair->tolerance)
            return true;
    }
    return false;
}

FC_INLINE void start_points(fc_point_search *search, choice *chosen, fc_nearby *own,
                            fc_plane plane) {
    fc_start_points(search, chosen->pair, plane);
    if (chosen->clip_count++ < MOST_COVERS) return;
    search->first = own;
    search->end = own + 1;
}

FC_INLINE void add_cover(choice *chosen, fc_plane plane) {
    if (chosen->cover_count < MOST_COVERS) chosen->covers[chosen->cover_count++] = plane;
}

static fc_status add_manifold(choice *chosen, const fc_point_search *search, fc_vec normal) {
    if (chosen->pair->work->points.count == 0) return FC_OK;
    chosen->deepest = fc_maxf(chosen->deepest, search->depth);
    return fc_add_found(chosen->pair->work, normal, search->part, chosen->pair->tolerance);
}

static fc_status add_witness(fc_point_search *search, const fc_nearby *own) {
    bool is_ball = search->pair->body.shape->type == FC_SPHERE;
    fc_point witness = {fc_add_scaled(own->point, own->normal, -own->depth / 2), own->depth,
                        is_ball ? 0 : fc_name_of(own) | FC_PART_ID_BIT};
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
    if (search.depth < own->depth - pair->tolerance) {
        if (own->certainty != FC_WITNESSED) fc_separate_exactly(pair, own);
        if (own->state != FC_NEARBY_DONE) FC_TRY(add_witness(&search, own));
    }
    own->state = FC_NEARBY_DONE;
    return add_manifold(chosen, &search, plane.normal);
}

static fc_status add_real(choice *chosen, fc_nearby *own) {
    return add_real_at(chosen, own, fc_top_of(&own->facet, own->normal));
}

/* Lists the facets that are not done, deepest first; the order follows from geometry alone. Among
 * equals those go first that are likely to cover the others. */
static fc_status sort_open_facets(choice *chosen) {
    const fc_level_pair *pair = chosen->pair;
    fc_concave *work = pair->work;
    if (!FC_RESERVE(work->order, work->nearby.count + 1)) return FC_OUT_OF_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->nearby.count; i++) {
        const fc_nearby *nearby = work->nearby.items + i;
        float bonus = nearby->state == FC_NEARBY_FACE ? 1 : nearby->is_over_face ? 0.5f : 0;
        uint64_t key = fc_depth_key(nearby->depth + bonus * pair->tolerance) | fc_name_of(nearby);
        work->order.items[count] = (fc_sort_item){key, i};
        count += nearby->state != FC_NEARBY_DONE;
    }
    work->order.count = count;
    chosen->cursor = 0;
    return count < 2 || fc_sort(&work->order, &work->spare, 64) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* The next facet in that order that still needs a plane; null after the last. */
FC_INLINE fc_nearby *next_open(const choice *chosen, uint32_t *cursor) {
    const fc_concave *work = chosen->pair->work;
    while (*cursor < work->order.count) {
        fc_nearby *nearby = work->nearby.items + work->order.items[(*cursor)++].value;
        if (nearby->state != FC_NEARBY_DONE && !is_covered(chosen, nearby)) return nearby;
        nearby->state = FC_NEARBY_DONE;
    }
    return NULL;
}

/* The search for facets to share a kernel's lanes looks no farther ahead than this. */
#define MOST_LOOKAHEAD 16

static void separate_from(const choice *chosen, fc_nearby *nearby) {
    fc_nearby *facets[4] = {nearby};
    uint32_t count = 1, cursor = chosen->cursor;
    for (int i = 0; count < 4 && i < MOST_LOOKAHEAD && (nearby = next_open(chosen, &cursor)); i++) {
        if (nearby->state == FC_NEARBY_UNKNOWN) facets[count++] = nearby;
    }
    fc_separate_facets(chosen->pair, facets, count);
}

/* Whatever hides a face is met by the body too, and has come up already or meets it at its rim. */
static bool is_hidden(const fc_level_pair *pair, const fc_nearby *face, bool any_waiting) {
    if (fc_level_is_solid(pair) || pair->work->nearby.count == 1) return false;
    fc_facet lid;
    fc_touch touch = touch_of(face);
    return (any_waiting || fc_facet_inset(&face->facet, face->point) <= pair->tolerance) &&
           fc_find_lid(&lid, pair, &touch);
}

/* Separates the facets in the order of their bounds. A face is taken at once unless something
 * deeper waits, which might cover it. */
static fc_status take_faces(choice *chosen, bool *any_waiting) {
    fc_level_pair *pair = chosen->pair;
    float deepest_waiting = -INFINITY;
    FC_TRY(sort_open_facets(chosen));
    for (fc_nearby *nearby; (nearby = next_open(chosen, &chosen->cursor));) {
        if (nearby->state == FC_NEARBY_UNKNOWN) separate_from(chosen, nearby);
        if (nearby->state == FC_NEARBY_FACE && nearby->certainty != FC_SOME_WAY_OUT &&
            nearby->depth >= deepest_waiting - pair->tolerance &&
            !is_hidden(pair, nearby, *any_waiting)) {
            FC_TRY(add_real(chosen, nearby));
        } else if (nearby->state != FC_NEARBY_DONE) {
            deepest_waiting = fc_maxf(deepest_waiting, nearby->depth);
            *any_waiting = true;
        }
    }
    return FC_OK;
}

static void judge(const fc_level_pair *pair, fc_nearby *nearby) {
    if (nearby->state != FC_NEARBY_FACE && nearby->state != FC_NEARBY_EDGE) return;
    fc_touch touch = touch_of(nearby);
    if (fc_is_ghost(pair, &touch)) nearby->state = FC_NEARBY_GHOST;
}

/* Leaves only ghosts open, and gives the deepest of them if it is deeper than every manifold. */
static fc_status take_real_edges(choice *chosen, fc_nearby **deepest_ghost) {
    const fc_level_pair *pair = chosen->pair;
    fc_nearby *ghost = NULL;
    FC_TRY(sort_open_facets(chosen));
    for (fc_nearby *nearby; (nearby = next_open(chosen, &chosen->cursor));) {
        float to_matter =
            fc_maxf(chosen->deepest + pair->tolerance, ghost ? ghost->depth : -INFINITY);
        judge(pair, nearby);
        bool matters = nearby->state != FC_NEARBY_GHOST || nearby->depth > to_matter;
        if (matters && nearby->certainty == FC_SOME_WAY_OUT) {
            fc_separate_exactly(pair, nearby);
            judge(pair, nearby);
        }
        if (nearby->state == FC_NEARBY_GHOST) {
            if (nearby->depth > to_matter) ghost = nearby;
        } else if (nearby->state != FC_NEARBY_DONE) {
            FC_TRY(add_real(chosen, nearby));
        }
    }
    *deepest_ghost = ghost;
    return FC_OK;
}

FC_INLINE bool is_unanswered(const choice *chosen, const fc_nearby *ghost) {
    return ghost && ghost->depth > chosen->deepest + chosen->pair->tolerance;
}

static bool is_smooth_around(const fc_level_pair *pair, const fc_nearby *own) {
    const fc_nearby *nearby = pair->work->nearby.items, *end = nearby + pair->work->nearby.count;
    for (; nearby < end; nearby++) {
        if (nearby->plane_depth >= pair->least_depth &&
            fc_dot(nearby->facet.normal, own->facet.normal) < SMOOTH_COSINE)
            return false;
    }
    return !pair->is_buried && !pair->is_at_rim;
}

/* The face holds the body's corners that are over it. `depth` bounds how far they may have sunk. */
static fc_status add_stand_in(choice *chosen, fc_nearby *ghost, float depth) {
    const fc_level_pair *pair = chosen->pair;
    fc_plane plane = fc_plane_through(ghost->facet.corners[0], ghost->facet.normal);
    bool overhangs = ghost->plane_depth - ghost->depth > MOST_OVERHANG * pair->body.size;
    if (overhangs && !ghost->is_over_face) return FC_OK;
    fc_point_search search;
    start_points(&search, chosen, ghost, plane);
    search.only_coplanar = true;
    search.only_feet = overhangs;
    FC_TRY(fc_clip_against_facets(&search));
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
    if (chosen->pair->body.shape->type == FC_SPHERE) return FC_OK; /* it has no other corner */
    uint32_t cursor = 0;
    for (fc_nearby *ghost; (ghost = next_open(chosen, &cursor));) {
        FC_TRY(add_stand_in(chosen, ghost, fc_maxf(ghost->depth, deepest_ghost)));
    }
    return FC_OK;
}

/* The deepest point along a stand-in's normal, where clipping has missed it. A flat side that lies
 * on the level has no one lowest point, but the ghost then knows where it touches. */
static fc_status add_exit_witness(fc_point_search *search, const fc_nearby *ghost, float depth) {
    fc_vec normal = search->plane.normal;
    fc_vec on_level = fc_dot(ghost->normal, normal) > FLAT_COSINE
                          ? ghost->point
                          : fc_add_scaled(fc_lowest_point(search->pair, normal), normal, depth);
    fc_point witness = {fc_add_scaled(on_level, normal, -depth / 2), depth,
                        fc_name_of(ghost) | FC_PART_ID_BIT};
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
    ghost->state = FC_NEARBY_GHOST;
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
    if (pair->is_buried) FC_TRY(lead_out_of_solid(&chosen));
    bool any_waiting = false;
    FC_TRY(take_faces(&chosen, &any_waiting));
    if (!any_waiting) return FC_OK;

    fc_nearby *ghost;
    FC_TRY(take_real_edges(&chosen, &ghost));
    bool is_smooth = is_unanswered(&chosen, ghost) && is_smooth_around(pair, ghost);
    if (!is_smooth && is_unanswered(&chosen, ghost)) FC_TRY(answer_ghost(&chosen, ghost));
    FC_TRY(add_stand_ins(&chosen, is_smooth ? ghost->depth : -INFINITY));
    return is_smooth && is_unanswered(&chosen, ghost) ? answer_ghost(&chosen, ghost) : FC_OK;
}
