#include "narrow/level/level.h"
#include "narrow/seams.h"

/* A normal within a quarter of a degree of a face's, and as deep, is the face's. */
#define FACE_COSINE 0.99999f

/* The share of the seam tolerance that GJK and EPA may spend. */
#define SEARCH_SHARE 0.25f

/* A corner that sinks in right on a seam finds a ghost of about its own depth. A stand-in this many
 * times deeper than its ghost is another matter: the body hangs past the part's edge. */
#define MAX_DEEPENING 4.0f

typedef struct choice {
    fc_level_pair *pair;
    float deepest; /* of the parts that have a plane so far */
} choice;

static bool is_covered(const fc_level_pair *pair, const fc_nearby *nearby) {
    const fc_concave *work = pair->work;
    for (uint32_t i = 0; i < fc_minu(work->supports.count, FC_COVERING_SUPPORTS); i++) {
        fc_plane plane = work->supports.items[i].plane;
        float top = fc_facet_top(&pair->view, &nearby->facet, plane.normal);
        if (top <= plane.offset + pair->tolerance) return true;
    }
    return false;
}

static fc_status add_support(choice *chosen, fc_nearby *nearby, fc_plane plane,
                             fc_support_kind kind) {
    fc_concave *work = chosen->pair->work;
    fc_support support = {plane, (uint32_t)(nearby - work->nearby.items), kind};
    nearby->state = FC_NEARBY_DONE;
    if (kind != FC_SUPPORT_OPTIONAL) chosen->deepest = fc_maxf(chosen->deepest, nearby->depth);
    return FC_PUSH(work->supports, support) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status add_real(choice *chosen, fc_nearby *nearby) {
    fc_plane plane = {nearby->normal,
                      fc_facet_top(&chosen->pair->view, &nearby->facet, nearby->normal)};
    return add_support(chosen, nearby, plane, FC_SUPPORT_REAL);
}

static fc_status add_ghost(choice *chosen, fc_nearby *nearby) {
    const fc_level_pair *pair = chosen->pair;
    fc_plane exit = fc_exit_plane(&pair->view, &nearby->facet, &pair->body);
    if (nearby->facet.index == pair->buried_in)
        return add_support(chosen, nearby, exit, FC_SUPPORT_BURIED);
    bool needed = nearby->depth > chosen->deepest + pair->tolerance;
    if (fc_depth_below(pair, exit) <= MAX_DEEPENING * fc_maxf(nearby->depth, 0) + pair->tolerance) {
        return add_support(chosen, nearby, exit, needed ? FC_SUPPORT_NEEDED : FC_SUPPORT_OPTIONAL);
    }
    if (!needed) return FC_OK;
    /* A gap must not turn into an overlap. */
    return nearby->depth < 0 ? add_real(chosen, nearby)
                             : add_support(chosen, nearby, exit, FC_SUPPORT_NEEDED);
}

/* The general path, for a part that the quick tests left open. */
static void settle(const fc_level_pair *pair, fc_nearby *nearby) {
    fc_piece piece;
    fc_separation found;
    fc_vec axis = nearby->normal;
    if (!fc_separate_convex(&found, fc_piece_of_facet(&piece, &pair->view, &nearby->facet),
                            &pair->body, -pair->least_depth,
                            SEARCH_SHARE * (pair->tolerance - pair->view.rounding), &axis)) {
        nearby->state = FC_NEARBY_DONE;
        return;
    }
    bool is_face =
        !fc_view_has_tiles(&pair->view) && fc_dot(found.normal, nearby->normal) >= FACE_COSINE &&
        fc_depth_below(
            pair, (fc_plane){nearby->normal, fc_dot(nearby->normal, nearby->facet.corners[0])}) <=
            pair->tolerance - found.distance;
    nearby->state = is_face ? FC_NEARBY_FACE : FC_NEARBY_EDGE;
    if (!is_face) nearby->normal = found.normal;
    nearby->depth = -found.distance;
    nearby->point = found.point_a;
}

/* Lists the parts that are not done, deepest first; the order follows from geometry alone. A face
 * goes before its equals, whose GJK it saves, and so does the part that buries the body. */
static fc_status sort_open_parts(const fc_level_pair *pair) {
    fc_concave *work = pair->work;
    if (!FC_RESERVE(work->order, work->nearby.count)) return FC_OUT_OF_MEMORY;
    work->order.count = 0;
    for (uint32_t i = 0; i < work->nearby.count; i++) {
        const fc_nearby *nearby = work->nearby.items + i;
        if (nearby->state == FC_NEARBY_DONE) continue;
        float depth = nearby->depth + (nearby->state == FC_NEARBY_FACE ? pair->tolerance : 0);
        if (nearby->facet.index == pair->buried_in) depth = INFINITY;
        work->order.items[work->order.count++] =
            (fc_sort_item){fc_depth_key(depth) | nearby->name, i};
    }
    return work->order.count < 2 || fc_sort(&work->order, &work->spare, 64) ? FC_OK
                                                                            : FC_OUT_OF_MEMORY;
}

/* The next part in that order that still needs a plane; null after the last. */
static fc_nearby *next_open(const fc_level_pair *pair, uint32_t *cursor) {
    const fc_concave *work = pair->work;
    while (*cursor < work->order.count) {
        fc_nearby *nearby = work->nearby.items + work->order.items[(*cursor)++].value;
        if (nearby->state != FC_NEARBY_DONE && !is_covered(pair, nearby)) return nearby;
        nearby->state = FC_NEARBY_DONE;
    }
    return NULL;
}

/* Settles the parts in the order of their bounds. A face is taken at once unless something deeper
 * waits, which might cover it. */
static fc_status take_faces(choice *chosen, bool *any_waiting) {
    fc_level_pair *pair = chosen->pair;
    float deepest_waiting = -INFINITY;
    uint32_t cursor = 0;
    for (fc_nearby *nearby; (nearby = next_open(pair, &cursor));) {
        if (nearby->state == FC_NEARBY_UNKNOWN) settle(pair, nearby);
        if (nearby->state == FC_NEARBY_FACE && nearby->depth >= deepest_waiting - pair->tolerance) {
            FC_TRY(add_real(chosen, nearby));
        } else if (nearby->state != FC_NEARBY_DONE) {
            deepest_waiting = fc_maxf(deepest_waiting, nearby->depth);
            *any_waiting = true;
        }
    }
    return FC_OK;
}

fc_status fc_choose_supports(fc_level_pair *pair) {
    choice chosen = {pair, -INFINITY};
    bool any_waiting = false;
    pair->work->supports.count = 0;
    FC_TRY(sort_open_parts(pair));
    FC_TRY(take_faces(&chosen, &any_waiting));
    if (!any_waiting) return FC_OK;

    FC_TRY(sort_open_parts(pair));
    uint32_t cursor = 0;
    for (fc_nearby *nearby; (nearby = next_open(pair, &cursor));) {
        if (nearby->state == FC_NEARBY_EDGE &&
            fc_is_ghost_normal(&pair->view, &nearby->facet, &pair->body, nearby->point,
                               nearby->normal)) {
            nearby->state = FC_NEARBY_GHOST;
        }
        if (nearby->state != FC_NEARBY_GHOST) FC_TRY(add_real(&chosen, nearby));
    }
    /* Ghosts come last, since a real plane covers most of them. */
    cursor = 0;
    for (fc_nearby *nearby; (nearby = next_open(pair, &cursor));)
        FC_TRY(add_ghost(&chosen, nearby));
    return FC_OK;
}
