/* By signed volumes, after Montanari, Petrinic and Barbieri: where the origin's weight for a vertex
 * is negative, the nearest point may lie on the side opposite that vertex. */
#include "narrow/general/simplex.h"

typedef struct nearest {
    dvec point;
    double distance2;
    double weights[FC_DIM + 1];
} nearest;

/* Each of these replaces `best` if its part of the simplex has a nearer point. */

static void try_segment(nearest *best, const fc_vertex *v, int i, int j) {
    dvec edge = dvec_sub(v[j].point, v[i].point);
    double along = -dvec_dot(v[i].point, edge), length2 = dvec_length2(edge);
    double t = along <= 0 ? 0 : 1;
    if (along > 0 && along < length2) t = along / length2;
    dvec point = dvec_add_scaled(v[i].point, edge, t);
    double distance2 = dvec_length2(point);
    if (distance2 >= best->distance2) return;
    *best = (nearest){point, distance2, {0}};
    best->weights[i] = 1 - t;
    best->weights[j] = t;
}

/* A triangle or a tetrahedron whose measure is below this share of the product of its edges is
 * flat: its weights would be rounding noise, and its sides give the answer. */
#define FLAT 1e-13

static void try_triangle(nearest *best, const fc_vertex *v, int i, int j, int k) {
    dvec a = v[i].point, ab = dvec_sub(v[j].point, a), ac = dvec_sub(v[k].point, a);
#if FC_DIM == 3
    dvec normal = dvec_cross(ab, ac);
    dvec turned = dvec_cross(normal, a);
    double total = dvec_length2(normal);
    double weight_j = -dvec_dot(turned, ac), weight_k = dvec_dot(turned, ab);
#else
    double area = dvec_cross(ab, ac);
    double total = area * area;
    double weight_j = -area * dvec_cross(a, ac), weight_k = area * dvec_cross(a, ab);
#endif
    double weight_i = total - weight_j - weight_k;
    bool flat = total <= FLAT * FLAT * dvec_length2(ab) * dvec_length2(ac);
    if (flat || weight_i < 0 || weight_j < 0 || weight_k < 0) {
        if (flat || weight_i < 0) try_segment(best, v, j, k);
        if (flat || weight_j < 0) try_segment(best, v, i, k);
        if (flat || weight_k < 0) try_segment(best, v, i, j);
        return;
    }
    double inverse = 1 / total;
#if FC_DIM == 3
    /* Along the normal: a weighted sum would lose its direction as it nears the origin. */
    dvec point = dvec_scale(normal, dvec_dot(normal, a) * inverse);
#else
    dvec point = DVEC_ZERO;
#endif
    double distance2 = dvec_length2(point);
    if (distance2 >= best->distance2) return;
    *best = (nearest){point, distance2, {0}};
    best->weights[i] = weight_i * inverse;
    best->weights[j] = weight_j * inverse;
    best->weights[k] = weight_k * inverse;
}

#if FC_DIM == 3
static void try_tetrahedron(nearest *best, const fc_vertex *v) {
    dvec d = v[3].point;
    dvec da = dvec_sub(v[0].point, d), db = dvec_sub(v[1].point, d), dc = dvec_sub(v[2].point, d);
    dvec across_a = dvec_cross(db, dc);
    double volume = dvec_dot(da, across_a);
    bool flat =
        volume * volume <= FLAT * FLAT * dvec_length2(da) * dvec_length2(db) * dvec_length2(dc);
    double inverse = flat ? 0 : -1 / volume;
    double a = dvec_dot(d, across_a) * inverse;
    double b = dvec_dot(d, dvec_cross(dc, da)) * inverse;
    double c = dvec_dot(d, dvec_cross(da, db)) * inverse;
    double rest = 1 - a - b - c;
    if (!flat && a >= 0 && b >= 0 && c >= 0 && rest >= 0) {
        *best = (nearest){DVEC_ZERO, 0, {a, b, c, rest}};
        return;
    }
    if (flat || a < 0) try_triangle(best, v, 1, 2, 3);
    if (flat || b < 0) try_triangle(best, v, 0, 2, 3);
    if (flat || c < 0) try_triangle(best, v, 0, 1, 3);
    if (flat || rest < 0) try_triangle(best, v, 0, 1, 2);
}
#endif

dvec fc_simplex_reduce(fc_simplex *simplex) {
    fc_vertex *v = simplex->vertices;
    nearest best = {v[0].point, INFINITY, {1}};
    if (simplex->count == 2) try_segment(&best, v, 0, 1);
    if (simplex->count == 3) try_triangle(&best, v, 0, 1, 2);
#if FC_DIM == 3
    if (simplex->count == 4) try_tetrahedron(&best, v);
#endif
    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        fc_vertex_copy(v + kept, v + i);
        simplex->weights[kept] = best.weights[i];
        kept += best.weights[i] > 0;
    }
    simplex->count = kept;
    return best.point;
}

dvec fc_simplex_point_on_a(const fc_simplex *simplex) {
    dvec point = DVEC_ZERO;
    for (int i = 0; i < simplex->count; i++) {
        point = dvec_add_scaled(point, simplex->vertices[i].on_a, simplex->weights[i]);
    }
    return point;
}
