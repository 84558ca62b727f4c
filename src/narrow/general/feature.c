#include "narrow/general/feature.h"

FC_INLINE void add_corner(fc_feature *feature, const fc_core *core, dvec local, uint32_t name) {
    feature->corners[feature->count] = fc_core_to_pair(core, local);
    feature->names[feature->count++] = name;
}

/* A box's corner is named by a bit for each axis on which it is on the positive side. */
static void add_box_corner(fc_feature *feature, const fc_core *core, uint32_t name) {
    dvec corner;
    FC_EACH_AXIS(k) corner.at[k] = core->half.at[k] * ((int)(name >> k & 1) * 2 - 1);
    add_corner(feature, core, corner, name);
}

static void find_box_edge(fc_feature *edge, const fc_core *core, dvec direction) {
    uint32_t name = 0;
    int along = 0;
    FC_EACH_AXIS(k) {
        name |= (uint32_t)(direction.at[k] > 0) << k;
        if (fabs(direction.at[k]) < fabs(direction.at[along])) along = k;
    }
    add_box_corner(edge, core, name & ~(1u << along));
    add_box_corner(edge, core, name | 1u << along);
}

/* The corner at the other end of the flattest edge from `vertex`, which is the farthest one. */
static uint32_t flattest_neighbor(const fc_hull *hull, uint32_t vertex, dvec direction) {
    uint32_t best = (vertex + 1) % hull->vertex_count;
    if (hull->vertex_count <= 2) return best;
#if FC_DIM == 3
    const uint32_t *neighbors = hull->vertex_neighbors + hull->vertex_start[vertex];
    uint32_t count = hull->vertex_start[vertex + 1] - hull->vertex_start[vertex];
#else
    const uint32_t neighbors[] = {best, (vertex ? vertex : hull->vertex_count) - 1};
    uint32_t count = 2;
#endif
    dvec from = dvec_from(hull->vertices[vertex]);
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        dvec edge = dvec_sub(dvec_from(hull->vertices[neighbors[i]]), from);
        double drop = dvec_dot(edge, direction);
        double sine2 = drop * drop / dvec_length2(edge);
        best = sine2 < least ? neighbors[i] : best;
        least = sine2 < least ? sine2 : least;
    }
    return best;
}

static void find_hull_edge(fc_feature *edge, const fc_core *core, dvec direction) {
    uint32_t vertex = fc_hull_support(core->hull, dvec_round(direction));
    uint32_t other = flattest_neighbor(core->hull, vertex, direction);
    add_corner(edge, core, fc_core_hull_vertex(core, vertex), vertex);
    if (other != vertex) add_corner(edge, core, fc_core_hull_vertex(core, other), other);
}

void fc_find_edge(fc_feature *edge, const fc_core *core, dvec direction) {
    dvec local = dmat_unapply(&core->rotation, direction);
    edge->count = 0;
    if (core->type == FC_HULL) {
        find_hull_edge(edge, core, local);
    } else if (core->type == FC_BOX) {
        find_box_edge(edge, core, local);
    } else if (core->type == FC_SPHERE) {
        add_corner(edge, core, DVEC_ZERO, 0);
    } else {
        dvec bottom = DVEC_ZERO, top = DVEC_ZERO;
#if FC_DIM == 3
        if (core->type != FC_CAPSULE) bottom = fc_core_rim(core, local);
        if (core->type == FC_CYLINDER) top = bottom;
#endif
        bottom.at[1] = -core->half.at[1];
        top.at[1] = core->half.at[1];
        add_corner(edge, core, bottom, 0);
        add_corner(edge, core, top, 1);
    }
}

#if FC_DIM == 3
static bool find_box_face(fc_feature *face, const fc_core *core, dvec direction,
                          double least_cosine) {
    int axis = 0;
    FC_EACH_AXIS(k) if (fabs(direction.at[k]) > fabs(direction.at[axis])) axis = k;
    if (fabs(direction.at[axis]) <= least_cosine) return false;
    bool positive = direction.at[axis] > 0;
    uint32_t base = (uint32_t)positive << axis;
    uint32_t u = 1u << (axis + 2 - positive) % 3, v = 1u << (axis + 1 + positive) % 3;
    add_box_corner(face, core, base);
    add_box_corner(face, core, base | u);
    add_box_corner(face, core, base | u | v);
    add_box_corner(face, core, base | v);
    face->normal = dvec_scale(core->rotation.column[axis], positive ? 1 : -1);
    return true;
}

/* A corner this share of the hull's size below a face's plane still counts as on it: a little more
 * than the merging of coplanar faces allows. */
#define ON_FACE 2e-5f

/* On a wedge the face that best faces the direction may not hold the edge that lies flat. */
static bool find_hull_face(fc_feature *face, const fc_core *core, dvec direction,
                           double least_cosine) {
    const fc_hull *hull = core->hull;
    if (hull->face_count == 0) return false;
    fc_vec rounded = dvec_round(direction);
    uint32_t vertex = fc_hull_support(hull, rounded), best = FC_NONE;
    fc_vec edge =
        fc_sub(hull->vertices[flattest_neighbor(hull, vertex, direction)], hull->vertices[vertex]);
    float lowest = -ON_FACE * (float)(core->size / core->scale), best_cosine = (float)least_cosine;
    for (uint32_t i = hull->vertex_start[vertex]; i < hull->vertex_start[vertex + 1]; i++) {
        fc_vec normal = hull->planes[hull->vertex_faces[i]].normal;
        float cosine = fc_dot(normal, rounded);
        bool better = (cosine > best_cosine) & (fc_dot(normal, edge) >= lowest);
        best = better ? hull->vertex_faces[i] : best;
        best_cosine = better ? cosine : best_cosine;
    }
    if (best == FC_NONE) return false;

    const uint32_t *corners = hull->face_vertices + hull->face_start[best];
    uint32_t count = hull->face_start[best + 1] - hull->face_start[best];
    uint32_t stride = (count + FC_MAX_FEATURE - 1) / FC_MAX_FEATURE;
    for (uint32_t i = 0; i < count; i += stride) {
        add_corner(face, core, fc_core_hull_vertex(core, corners[i]), corners[i]);
    }
    face->normal = dmat_apply(&core->rotation, dvec_from(hull->planes[best].normal));
    return true;
}

/* A disc's corners on one side of the first, each as the tangent of half its angle, which needs no
 * trigonometry. Under a small shape most of them crowd together, to follow the rim along a stretch
 * as long as that shape's diagonal. */
#define MOST_ARC_CORNERS 7
#define ARC_STEP 0.22       /* four of these, doubled, are a cube's diagonal over its side */
#define WIDEST_ARC_STEP 0.1 /* four of these stay short of the far side's first corner */

static int arc_corners(double tangents[MOST_ARC_CORNERS], double radius, double covered) {
    static const double octagon[] = {0.41421356237309505, 1, 2.41421356237309505};
    static const double far_side[] = {0.6, 1.2, 3};
    if (covered >= radius) {
        memcpy(tangents, octagon, sizeof octagon);
        return 3;
    }
    double step = fmin(ARC_STEP * covered / radius, WIDEST_ARC_STEP);
    for (int i = 0; i < 4; i++) tangents[i] = step * (i + 1);
    memcpy(tangents + 4, far_side, sizeof far_side);
    return MOST_ARC_CORNERS;
}

static bool find_disc(fc_feature *face, const fc_core *core, dvec direction, double least_cosine,
                      const fc_counterpart *other) {
    double side = direction.at[1] > 0 ? 1 : -1, cosine = fabs(direction.at[1]);
    if (cosine <= least_cosine || (core->type == FC_CONE && side > 0)) return false;
    /* The side must not face the direction better than the disc does. */
    double rise = core->type == FC_CONE ? core->half.at[0] / (2 * core->half.at[1]) : 0;
    double across = sqrt(direction.at[0] * direction.at[0] + direction.at[2] * direction.at[2]);
    if (across - rise * cosine > cosine * sqrt(1 + rise * rise)) return false;

    /* Unless it must cover a smaller shape it stays fixed in its body, so its corners keep their
     * ids. */
    dvec start = {{1, 0, 0}};
    if (other->size < core->half.at[0])
        start = dmat_unapply(&core->rotation, dvec_sub(other->at, core->position));
    start = fc_core_rim(core, start);
    double tangents[MOST_ARC_CORNERS];
    int count = arc_corners(tangents, core->half.at[0], other->size);
    for (int i = -count; i <= count + 1; i++) {
        double cosine_i = -1, sine_i = 0;
        if (i <= count) {
            double t = i == 0 ? 0 : copysign(tangents[(i < 0 ? -i : i) - 1], i),
                   scale = 1 / (1 + t * t);
            cosine_i = (1 - t * t) * scale;
            sine_i = side * 2 * t * scale;
        }
        dvec corner = {{cosine_i * start.at[0] + sine_i * start.at[2], side * core->half.at[1],
                        cosine_i * start.at[2] - sine_i * start.at[0]}};
        add_corner(face, core, corner, (side > 0 ? 2 : 18) + face->count);
    }
    face->normal = dvec_scale(core->rotation.column[1], side);
    return true;
}

bool fc_find_face(fc_feature *face, const fc_core *core, dvec direction, double least_cosine,
                  const fc_counterpart *other) {
    if (core->type < FC_BOX || core->type == FC_ELLIPSOID) return false;
    dvec local = dmat_unapply(&core->rotation, direction);
    face->count = 0;
    if (core->type == FC_BOX) return find_box_face(face, core, local, least_cosine);
    if (core->type == FC_HULL) return find_hull_face(face, core, local, least_cosine);
    return find_disc(face, core, local, least_cosine, other);
}
#endif
