#include "narrow/level/level.h"
#include "narrow/level/seams.h"

/* A normal within a quarter of a degree of a face's, and as deep, is the face's. */
#define FACE_COSINE 0.99999f

/* The share of the seam tolerance that GJK and EPA may spend. */
#define SEARCH_SHARE 0.25f

/* A corner that sinks in right on a seam finds a ghost of about its own depth. A stand-in this many
 * times deeper than its ghost is another matter: the body hangs past the part's edge. */
#define MAX_DEEPENING 4.0f

/* A normal is squared to an edge by this many radians at most. */
#define MAX_SQUARING 0.05f

typedef struct choice {
    fc_level_pair *pair;
    float deepest; /* of the parts that have a plane so far */
} choice;

static bool separate(fc_separation *found, const fc_level_pair *pair, const fc_body *piece,
                     fc_vec guess) {
    float tolerance = SEARCH_SHARE * (pair->tolerance - pair->view.rounding);
    return fc_separate_convex(found, piece, &pair->body, -pair->least_depth, tolerance, &guess);
}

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

#if FC_DIM == 3
/* On a round body a normal is found only to a degree or so, which would tilt it along an edge. One
 * at right angles to the edge is taken if it is as short a way out. */
static void square_to_edge(const fc_level_pair *pair, fc_nearby *nearby) {
    const fc_vec *corners = nearby->facet.corners;
    for (int i = 0; i < 3; i++) {
        fc_vec along = fc_sub(corners[(i + 1) % 3], corners[i]);
        float tilt = fc_dot(along, nearby->normal), length2 = fc_length2(along);
        if (tilt * tilt >= MAX_SQUARING * MAX_SQUARING * length2) continue;
        fc_plane plane = {fc_add_scaled(nearby->normal, along, -tilt / length2), 0};
        fc_normalize(&plane.normal);
        plane.offset = fc_facet_top(&pair->view, &nearby->facet, plane.normal);
        if (plane.offset <= fc_dot(plane.normal, corners[i]) + pair->tolerance &&
            fc_depth_below(pair, plane) <= nearby->depth + SEARCH_SHARE * pair->tolerance) {
            nearby->normal = plane.normal;
        }
    }
}

/* Where a seam meets a real edge, a sharp body can slip off the end of each triangle more easily
 * than off the edge, so that none finds the edge's normal. A triangle stretched along that edge
 * does. */
static bool settle_on_edge(const fc_level_pair *pair, fc_nearby *nearby, float depth_to_beat) {
    const fc_vec *corners = nearby->facet.corners;
    fc_nearby best = {.depth = depth_to_beat - pair->tolerance};
    for (int i = 0; i < 3; i++) {
        fc_vec along = fc_sub(corners[(i + 1) % 3], corners[i]);
        if (!fc_normalize(&along)) continue;
        fc_facet stretched = nearby->facet;
        stretched.corners[i] = fc_add_scaled(corners[i], along, -pair->view.radius);
        stretched.corners[(i + 1) % 3] =
            fc_add_scaled(corners[(i + 1) % 3], along, pair->view.radius);
        fc_piece piece;
        fc_separation found;
        if (!separate(&found, pair, fc_piece_flat(&piece, &stretched), nearby->normal)) continue;
        bool is_on_edge = fabsf(fc_dot(found.normal, along)) < MAX_SQUARING &&
                          fabsf(fc_dot(found.normal, stretched.normal)) < FACE_COSINE;
        float top = fc_facet_top(&pair->view, &nearby->facet, found.normal);
        if (is_on_edge && -found.distance < best.depth &&
            fc_dot(found.normal, found.point_a) <= top + pair->tolerance &&
            !fc_is_ghost_normal(&pair->view, &nearby->facet, &pair->body, found.point_a,
                                found.normal)) {
            best = (fc_nearby){nearby->facet,   nearby->name, FC_NEARBY_EDGE,
                               -found.distance, found.normal, found.point_a};
        }
    }
    if (best.state != FC_NEARBY_EDGE) return false;
    *nearby = best;
    square_to_edge(pair, nearby);
    return true;
}
#endif

static fc_status add_ghost(choice *chosen, fc_nearby *nearby) {
    const fc_level_pair *pair = chosen->pair;
    fc_plane exit =
        fc_exit_plane(&pair->view, &nearby->facet, &pair->body, nearby->point, nearby->normal);
    if (nearby->facet.index == pair->buried_in)
        return add_support(chosen, nearby, exit, FC_SUPPORT_BURIED);
    bool needed = nearby->depth > chosen->deepest + pair->tolerance;
    float exit_depth = fc_depth_below(pair, exit);
    float deepest_allowed = MAX_DEEPENING * fc_maxf(nearby->depth, 0) + pair->tolerance;
    if (!needed)
        return exit_depth > deepest_allowed
                   ? FC_OK
                   : add_support(chosen, nearby, exit, FC_SUPPORT_OPTIONAL);
    if (nearby->depth < -pair->tolerance && exit_depth > deepest_allowed)
        return add_real(chosen, nearby); /* a gap must not turn into an overlap */
#if FC_DIM == 3
    if (settle_on_edge(pair, nearby, exit_depth)) return add_real(chosen, nearby);
#endif
    return add_support(chosen, nearby, exit, FC_SUPPORT_NEEDED);
}

/* The general path, for a part that the quick tests left open. */
static void settle(const fc_level_pair *pair, fc_nearby *nearby) {
    fc_piece piece;
    fc_separation found;
    if (!separate(&found, pair, fc_piece_of_facet(&piece, &pair->view, &nearby->facet),
                  nearby->normal)) {
        nearby->state = FC_NEARBY_DONE;
        return;
    }
    fc_plane face = {nearby->normal, fc_facet_top(&pair->view, &nearby->facet, nearby->normal)};
    float excess = fc_depth_below(pair, face) + found.distance;
    float allowed =
        fc_dot(found.normal, face.normal) >= FACE_COSINE ? pair->tolerance : -pair->tolerance;
    bool is_face = !fc_view_has_tiles(&pair->view) && excess <= allowed;
    nearby->state = is_face ? FC_NEARBY_FACE : FC_NEARBY_EDGE;
    if (!is_face) nearby->normal = found.normal;
    nearby->depth = fc_minf(excess, 0) - found.distance;
    nearby->point = found.point_a;
#if FC_DIM == 3
    if (!is_face) square_to_edge(pair, nearby);
#endif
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

static bool is_ghost(const fc_level_pair *pair, const fc_nearby *nearby) {
    return fc_is_ghost_normal(&pair->view, &nearby->facet, &pair->body, nearby->point,
                              nearby->normal);
}

/* Whatever hides a face is met by the body too, and has come up already or meets it at its rim. */
static bool is_hidden(const fc_level_pair *pair, const fc_nearby *face, bool any_waiting) {
    return pair->view.shape->type == FC_FACETS &&
           (any_waiting || fc_facet_inset(&face->facet, face->point) <= pair->tolerance) &&
           is_ghost(pair, face);
}

/* Settles the parts in the order of their bounds. A face is taken at once unless something deeper
 * waits, which might cover it. */
static fc_status take_faces(choice *chosen, bool *any_waiting) {
    fc_level_pair *pair = chosen->pair;
    float deepest_waiting = -INFINITY;
    uint32_t cursor = 0;
    for (fc_nearby *nearby; (nearby = next_open(pair, &cursor));) {
        if (nearby->state == FC_NEARBY_UNKNOWN) settle(pair, nearby);
        if (nearby->state == FC_NEARBY_FACE && nearby->depth >= deepest_waiting - pair->tolerance &&
            !is_hidden(pair, nearby, *any_waiting)) {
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
        if (nearby->state == FC_NEARBY_GHOST || is_ghost(pair, nearby)) continue;
        FC_TRY(add_real(&chosen, nearby));
    }
    /* Ghosts come last, since a real plane covers most of them. */
    cursor = 0;
    for (fc_nearby *nearby; (nearby = next_open(pair, &cursor));)
        FC_TRY(add_ghost(&chosen, nearby));
    return FC_OK;
}
