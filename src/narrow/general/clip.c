#include "narrow/general/clip.h"

/* A share of the tolerance. Equal faces have sides that coincide: the slack keeps their corners
 * from turning into crossings, with other ids, at the whim of rounding. */
#define SIDE_SLACK 0.25

/* Ids come from the names of corners and edges, salted by their shape. They do not depend on which
 * shape holds the reference face. */
FC_INLINE uint32_t corner_id(uint32_t name, bool of_b) {
    uint32_t x = (2 * name + 1 + of_b) * FC_HASH_FACTOR;
    return (x ^ x >> 15) | 1;
}

static void add_point(fc_patch *patch, dvec on_a, double depth, uint32_t id) {
    patch->points[patch->count++] = (fc_patch_point){on_a, depth, id};
}

/* A capsule's surface lies a radius along the normal from its core only if the two are at right
 * angles. Otherwise that point is inside, by the radius times one less the cosine of the tilt. */
static bool lies_flat(const fc_core *core, dvec normal, double tolerance) {
    double sine = dvec_dot(core->rotation.column[1], normal);
    return core->radius * sine * sine <= FC_MAX_STRAY * tolerance;
}

/* An edge as a function of the distance along a tangent. */
typedef struct span {
    double at[2];
    int low; /* the corner with the lower `at` */
} span;

static span span_of(const fc_feature *edge, dvec tangent) {
    span s = {{dvec_dot(edge->corners[0], tangent), dvec_dot(edge->corners[1], tangent)}, 0};
    s.low = s.at[1] < s.at[0];
    return s;
}

static dvec point_at(const fc_feature *edge, const span *s, double at) {
    double t = (at - s->at[0]) / (s->at[1] - s->at[0]);
    if (t < 0) t = 0;
    return dvec_lerp(edge->corners[0], edge->corners[1], t < 1 ? t : 1);
}

/* The two ends of the stretch along which two edges lie side by side. */
static void clip_edges(fc_patch *patch, dvec normal, double tolerance) {
    const fc_feature *a = &patch->a, *b = &patch->b;
    if (a->count < 2 || b->count < 2) return;
    dvec tangent = dvec_sub(a->corners[1], a->corners[0]);
    tangent = dvec_without(tangent, normal);
    if (!dvec_normalize(&tangent)) return;
    span sa = span_of(a, tangent), sb = span_of(b, tangent);
    double slack = SIDE_SLACK * tolerance;
    if (fabs(sa.at[1] - sa.at[0]) <= slack || fabs(sb.at[1] - sb.at[0]) <= slack) return;
    if (sa.at[sa.low] > sb.at[!sb.low] + slack || sb.at[sb.low] > sa.at[!sa.low] + slack) return;

    for (int end = 0; end < 2; end++) {
        int corner_a = sa.low ^ end, corner_b = sb.low ^ end;
        double b_beyond_a = (sb.at[corner_b] - sa.at[corner_a]) * (end ? 1 : -1);
        bool of_b = b_beyond_a <= slack;
        double at = of_b ? sb.at[corner_b] : sa.at[corner_a];
        dvec on_a = point_at(a, &sa, at);
        dvec between = dvec_sub(on_a, point_at(b, &sb, at));
        double depth = dvec_dot(between, normal);
        dvec stray = dvec_scale(dvec_add_scaled(between, normal, -depth), 0.5);
        if (dvec_length2(stray) > FC_MAX_STRAY * FC_MAX_STRAY * tolerance * tolerance) {
            patch->count = 0; /* they cross */
            return;
        }
        uint32_t name = of_b ? b->names[corner_b] : a->names[corner_a];
        add_point(patch, dvec_sub(on_a, stray), depth, corner_id(name, of_b));
    }
}

#if FC_DIM == 3
/* A face within 5 degrees of the normal is a reference face; farther off, edges meet. An incident
 * face steeper than about 70 degrees adds nothing to its own lowest edge. */
#define REFERENCE_COSINE 0.996
#define INCIDENT_COSINE 0.3

typedef struct outline_point {
    dvec point;
    uint32_t id;
    uint32_t edge; /* that leaves it: the id of an incident edge, which is odd, or 2 * a side */
} outline_point;

typedef struct side_plane {
    dvec normal; /* outward */
    double offset;
    uint32_t index, id;
} side_plane;

static uint32_t edge_id(const fc_feature *feature, uint32_t from, bool of_b) {
    uint32_t to = from + 1 < feature->count ? from + 1 : 0;
    return corner_id(feature->names[from], of_b) * corner_id(feature->names[to], of_b);
}

/* Where an outline's edge crosses a side: a corner of the reference face, or a true crossing. */
static uint32_t crossing_id(uint32_t edge, const side_plane *side, const fc_feature *reference,
                            bool reference_is_b) {
    if (edge & 1) return (edge + side->id) | 1;
    uint32_t corner = edge / 2 + 1 == side->index ? side->index : edge / 2;
    return corner_id(reference->names[corner], reference_is_b);
}

/* One step of Sutherland and Hodgman. Two points are a segment, which is not closed. */
static uint32_t clip_by_side(outline_point *out, const outline_point *in, uint32_t count,
                             bool closed, const side_plane *side, const fc_feature *reference,
                             bool reference_is_b) {
    uint32_t kept = 0;
    const outline_point *from = closed ? in + count - 1 : in;
    double from_height = dvec_dot(side->normal, from->point) - side->offset;
    for (uint32_t i = 0; i < count && kept + 2 <= FC_MAX_PATCH; i++) {
        double height = dvec_dot(side->normal, in[i].point) - side->offset;
        if ((height > 0) != (from_height > 0)) {
            double t = from_height / (from_height - height);
            out[kept++] = (outline_point){dvec_lerp(from->point, in[i].point, t),
                                          crossing_id(from->edge, side, reference, reference_is_b),
                                          height > 0 ? 2 * side->index : from->edge};
        }
        out[kept] = in[i];
        kept += height <= 0;
        from = in + i;
        from_height = height;
    }
    return kept;
}

/* Whether any point is outside a side by more than the slack. Past the side's ends there is no
 * slack: beyond a sharp corner a point can be near both sides' lines and far from the face. */
static bool cuts(const side_plane *side, dvec from, dvec to, const outline_point *outline,
                 uint32_t count, double slack) {
    dvec edge = dvec_sub(to, from);
    double length2 = dvec_length2(edge), reach = slack * sqrt(length2);
    for (uint32_t k = 0; k < count; k++) {
        double height = dvec_dot(side->normal, outline[k].point) - side->offset;
        if (height <= 0) continue;
        double along = dvec_dot(edge, dvec_sub(outline[k].point, from));
        if (height > reach || along < -reach || along > length2 + reach) return true;
    }
    return false;
}

/* Turns a face into one of its sides. */
static void keep_side(fc_feature *face, uint32_t side) {
    uint32_t next = side + 1 < face->count ? side + 1 : 0;
    uint32_t names[2] = {face->names[side], face->names[next]};
    dvec corners[2] = {face->corners[side], face->corners[next]};
    memcpy(face->names, names, sizeof names);
    memcpy(face->corners, corners, sizeof corners);
    face->count = 2;
}

/* The side planes stand along the contact normal, not the face's own. So each point that is left
 * lies on the incident feature and straight across from a point of the reference face. */
static void clip_to_face(fc_patch *patch, bool reference_is_b, dvec normal, double tolerance) {
    fc_feature *reference = reference_is_b ? &patch->b : &patch->a;
    const fc_feature *incident = reference_is_b ? &patch->a : &patch->b;
    dvec outward = reference_is_b ? dvec_negate(normal) : normal;
    outline_point outlines[2][FC_MAX_PATCH];
    outline_point *outline = outlines[0];
    uint32_t count = incident->count;
    for (uint32_t i = 0; i < count; i++) {
        outline[i] =
            (outline_point){incident->corners[i], corner_id(incident->names[i], !reference_is_b),
                            edge_id(incident, i, !reference_is_b)};
    }
    for (uint32_t i = 0; i < reference->count && count > 0; i++) {
        dvec from = reference->corners[i];
        dvec to = reference->corners[i + 1 < reference->count ? i + 1 : 0];
        side_plane side = {dvec_cross(dvec_sub(to, from), outward), 0, i,
                           edge_id(reference, i, reference_is_b)};
        side.offset = dvec_dot(side.normal, from);
        if (!cuts(&side, from, to, outline, count, SIDE_SLACK * tolerance)) continue;
        outline_point *clipped = outlines[outline == outlines[0]];
        count = clip_by_side(clipped, outline, count, incident->count > 2, &side, reference,
                             reference_is_b);
        outline = clipped;
        if (count > 0 || incident->count != 2) continue;
        /* A round side may lie along the face's edge, just past it. */
        keep_side(reference, i);
        clip_edges(patch, normal, tolerance);
        return;
    }

    double per_height = 1 / dvec_dot(reference->normal, outward);
    for (uint32_t i = 0; i < count; i++) {
        dvec point = outline[i].point;
        double depth =
            dvec_dot(reference->normal, dvec_sub(reference->corners[0], point)) * per_height;
        dvec on_a = reference_is_b ? point : dvec_add_scaled(point, normal, depth);
        add_point(patch, on_a, depth, outline[i].id);
    }
}

/* A disc's sides only stand in for its rim. So a point where an edge of the other shape crosses any
 * of them is named by that edge, and by the end of it that lies that way from the disc's center. */
static void name_rim_crossings(fc_patch *patch, const fc_difference *d, dvec normal, bool of_b) {
    const fc_feature *other = of_b ? &patch->b : &patch->a;
    dvec center = of_b ? d->a.position : d->b.position;
    double slack = 2 * SIDE_SLACK * d->tolerance;
    for (fc_patch_point *point = patch->points; point < patch->points + patch->count; point++) {
        uint32_t id = point->id;
        for (uint32_t from = 0; from < other->count; from++) {
            if (point->id == corner_id(other->names[from], of_b)) {
                id = point->id;
                break;
            }
            uint32_t to = from + 1 < other->count ? from + 1 : 0;
            dvec edge = dvec_without(dvec_sub(other->corners[to], other->corners[from]), normal);
            double across =
                dvec_dot(dvec_cross(edge, normal), dvec_sub(point->on_a, other->corners[from]));
            if (across * across >= slack * slack * dvec_length2(edge) || id != point->id) continue;
            uint32_t end = dvec_dot(edge, dvec_sub(point->on_a, center)) > 0 ? to : from;
            id = (edge_id(other, from, of_b) + corner_id(other->names[end], !of_b)) | 1;
        }
        point->id = id;
    }
}

/* Any point that stays put in the core. */
FC_INLINE dvec fixed_point(const fc_core *core) {
    return core->hull ? fc_core_to_pair(core, fc_core_hull_vertex(core, 0)) : core->position;
}

static bool clip_faces(fc_patch *patch, const fc_difference *d, const fc_penetration *found) {
    const fc_core *cores[2] = {&d->a, &d->b};
    fc_feature *features[2] = {&patch->a, &patch->b};
    dvec toward[2] = {found->normal, dvec_negate(found->normal)};
    fc_counterpart other[2] = {{fixed_point(&d->b), d->b.size}, {fixed_point(&d->a), d->a.size}};
    for (int r = 0, i = 1; r < 2; r++, i--) {
        if (!fc_find_face(features[r], cores[r], toward[r], REFERENCE_COSINE, other + r)) continue;
        if (!fc_find_face(features[i], cores[i], toward[i], INCIDENT_COSINE, other + i)) {
            fc_find_edge(features[i], cores[i], toward[i]);
        }
        clip_to_face(patch, r == 1, found->normal, d->tolerance);
        bool a_is_disc = d->a.type > FC_HULL && patch->a.count > 2;
        bool b_is_disc = d->b.type > FC_HULL && patch->b.count > 2;
        if (a_is_disc != b_is_disc) name_rim_crossings(patch, d, found->normal, a_is_disc);
        return true;
    }
    return false;
}
#endif

FC_INLINE bool touches_at_one_point(const fc_core *core) {
    return core->type == FC_SPHERE || core->type == FC_ELLIPSOID;
}

void fc_clip(fc_patch *patch, const fc_difference *difference, const fc_penetration *penetration) {
    const fc_core *a = &difference->a, *b = &difference->b;
    dvec normal = penetration->normal;
    patch->count = patch->a.count = patch->b.count = 0;
    if (touches_at_one_point(a) || touches_at_one_point(b)) return;
    double tolerance = difference->tolerance;
    if (!lies_flat(a, normal, tolerance) || !lies_flat(b, normal, tolerance)) return;
#if FC_DIM == 3
    if (clip_faces(patch, difference, penetration)) return;
#endif
    fc_find_edge(&patch->a, a, normal);
    fc_find_edge(&patch->b, b, dvec_negate(normal));
    clip_edges(patch, normal, tolerance);
}
