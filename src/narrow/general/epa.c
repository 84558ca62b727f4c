#include "narrow/general/epa.h"

#include "narrow/general/gjk.h"
#include "narrow/general/polytope.h"

/* The first is enough unless round or finely cut shapes are all but concentric, so that every way
 * out is about as long. Those get a second try, with room for a whole ring of ways at the tightest
 * tolerance. */
#define STACK_VERTICES 256u
#define HEAP_VERTICES 8192u

/* Past this many vertices, stop as soon as any way seen is good enough, rather than wait for the
 * nearest face itself to be. */
#define PATIENCE 32u

typedef struct search {
    const fc_difference *difference;
    double tolerance;
    fc_penetration best; /* the shortest way out so far */
} search;

typedef enum outcome {
    FOUND,      /* `best` is complete */
    UNPLACED,   /* `best` is as good as it will get, but has no point */
    OUT_OF_ROOM /* likewise, for a polytope of this size */
} outcome;

/* The overlap along a unit direction. */
FC_INLINE double probe(search *s, fc_vertex *vertex, dvec direction) {
    fc_difference_support(vertex, s->difference, direction);
    double overlap = dvec_dot(direction, vertex->point);
    if (overlap < s->best.depth) {
        s->best.depth = overlap;
        s->best.normal = direction;
    }
    return overlap;
}

/* A cylinder's or a cone's ways out through its side form a ridge, which the normals of flat faces
 * only ever come near. Trying the ridge itself ends the search long before they do. */
static void probe_side(search *s, const fc_core *core, dvec direction, double sign) {
#if FC_DIM == 3
    if (core->type != FC_CYLINDER && core->type != FC_CONE) return;
    dvec side = fc_core_rim(core, dvec_scale(dmat_unapply(&core->rotation, direction), sign));
    if (core->type == FC_CONE)
        side.at[1] = core->half.at[0] * core->half.at[0] / (2 * core->half.at[1]);
    fc_vertex unused;
    if (dvec_normalize(&side))
        probe(s, &unused, dvec_scale(dmat_apply(&core->rotation, side), sign));
#else
    (void)s, (void)core, (void)direction, (void)sign;
#endif
}

/* A unit direction at right angles to a simplex that is not full. */
static dvec away_from(const fc_simplex *simplex, dvec fallback) {
    const fc_vertex *v = simplex->vertices;
    if (simplex->count == 1) return fallback;
    dvec edge = dvec_sub(v[1].point, v[0].point);
    dvec direction = dvec_perp(edge);
#if FC_DIM == 3
    if (simplex->count == 3) direction = dvec_cross(edge, dvec_sub(v[2].point, v[0].point));
#endif
    return dvec_normalize(&direction) ? direction : fallback;
}

/* Aligned shapes leave GJK with the origin on a point, an edge or a triangle. Supports across it
 * make the simplex full; or else one finds no room there, and that is the way out: returns false.
 */
static bool fill_simplex(search *s, fc_simplex *simplex) {
    while (simplex->count <= FC_DIM) {
        dvec direction = away_from(simplex, s->best.normal);
        if (probe(s, simplex->vertices + simplex->count, direction) <= s->tolerance) return false;
        simplex->count++;
    }
    return true;
}

/* The origin's foot on a face. Among coplanar faces it may lie on another: then returns false. */
static bool place_on_face(search *s, const fc_polytope *polytope, const fc_face *face) {
    fc_simplex corners;
    corners.count = FC_DIM;
    FC_EACH_AXIS(k) fc_vertex_copy(corners.vertices + k, polytope->vertices + face->vertex[k]);
    dvec miss = dvec_add_scaled(fc_simplex_reduce(&corners), face->normal, -face->distance);
    s->best = (fc_penetration){face->normal, face->distance, fc_simplex_point_on_a(&corners)};
    return dvec_length2(miss) <= s->tolerance * s->tolerance;
}

static outcome expand(search *s, fc_polytope *polytope, const fc_simplex *simplex) {
    /* A tenth, so that a sliver this high still has a sound normal, but a face left standing for
     * being this near is not out of line with its new neighbour. */
    polytope->rounding = s->difference->rounding / 10;
    if (!fc_polytope_init(polytope, simplex)) return UNPLACED;
    while (polytope->vertex_count < polytope->max_vertices) {
        uint32_t nearest = fc_polytope_nearest(polytope);
        const fc_face *face = polytope->faces + nearest;
        double overlap = probe(s, polytope->vertices + polytope->vertex_count, face->normal);
        if (overlap - face->distance <= s->tolerance) {
            return place_on_face(s, polytope, face) ? FOUND : UNPLACED;
        }
        if (polytope->vertex_count > PATIENCE) {
            probe_side(s, &s->difference->a, face->normal, 1);
            probe_side(s, &s->difference->b, face->normal, -1);
            if (s->best.depth - face->distance <= 2 * s->tolerance) return UNPLACED;
        }
        if (!fc_polytope_expand(polytope, nearest)) return UNPLACED;
    }
    return OUT_OF_ROOM;
}

typedef struct big_polytope {
    fc_vertex vertices[HEAP_VERTICES];
    fc_face faces[FC_POLYTOPE_FACES(HEAP_VERTICES)];
    float keys[FC_POLYTOPE_FACES(HEAP_VERTICES)];
} big_polytope;

static outcome expand_on_heap(search *s, const fc_simplex *simplex) {
    big_polytope *room = fc_alloc(1, sizeof *room);
    if (!room) return OUT_OF_ROOM;
    fc_polytope polytope = {room->vertices, room->faces, room->keys, 0, 0, HEAP_VERTICES, 0};
    outcome result = expand(s, &polytope, simplex);
    fc_free(room);
    return result;
}

/* Moves B out along the best way, and asks GJK where the two then touch. */
static void place_by_gjk(search *s) {
    fc_difference moved = *s->difference;
    moved.b.position = dvec_add_scaled(moved.b.position, s->best.normal, s->best.depth);
    fc_penetration touch = s->best;
    fc_simplex simplex;
    fc_gjk(&touch, &simplex, &moved, INFINITY, s->tolerance);
    s->best.on_a = touch.on_a;
}

void fc_epa(fc_penetration *found, fc_simplex *simplex, const fc_difference *difference,
            double tolerance) {
    search s = {difference, tolerance, {found->normal, INFINITY, found->on_a}};
    if (fill_simplex(&s, simplex)) {
        fc_vertex vertices[STACK_VERTICES];
        fc_face faces[FC_POLYTOPE_FACES(STACK_VERTICES)];
        float keys[FC_POLYTOPE_FACES(STACK_VERTICES)];
        fc_polytope polytope = {vertices, faces, keys, 0, 0, STACK_VERTICES, 0};
        outcome result = expand(&s, &polytope, simplex);
        if (result == OUT_OF_ROOM) result = expand_on_heap(&s, simplex);
        if (s.best.depth == INFINITY) probe(&s, vertices, s.best.normal);
        if (result != FOUND) place_by_gjk(&s);
    }
    *found = s.best;
}
