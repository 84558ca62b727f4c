#include "shapes/level/piece.h"

#include <float.h>

/* Cutting pays only for a facet that is this many radii long. */
#define WIDE_RADII 16.0f

/* A corner is rounded where it was made, and again in the view. */
#define ROUNDING_STEPS 2

fc_view fc_view_make(const fc_body *concave, fc_vec origin, float radius) {
    dmat turn = dmat_from(concave->rotation);
    dvec focus = dmat_unapply(&turn, dvec_sub(dvec_from(origin), dvec_from(concave->position)));
    float farthest = 0;
    FC_EACH_AXIS(k) farthest = fc_maxf(farthest, fabsf((float)focus.at[k]));
    return (fc_view){concave->shape,
                     concave->scale,
                     concave->rotation,
                     origin,
                     focus,
                     radius,
                     ROUNDING_STEPS * FLT_EPSILON * (farthest + radius)};
}

fc_body fc_view_body(const fc_view *view, const fc_body *body) {
    fc_body seen = *body;
    seen.position = fc_unrotate(view->rotation, fc_sub(body->position, view->origin));
    seen.rotation = fc_rot_mul(fc_rot_inverse(view->rotation), body->rotation);
    return seen;
}

fc_aabb fc_view_search_box(const fc_view *view, const fc_aabb *box) {
    fc_aabb padded = fc_aabb_grown(box, view->rounding);
    double per_length = 1.0 / view->scale;
    /* A tiny scale could carry a corner past the range of float. */
    fc_vec limit = fc_fill(FLT_MAX / 4);
    fc_vec low = dvec_round(dvec_scale(dvec_add(view->focus, dvec_from(padded.min)), per_length));
    fc_vec high = dvec_round(dvec_scale(dvec_add(view->focus, dvec_from(padded.max)), per_length));
    return fc_aabb_make(fc_max(low, fc_negate(limit)), fc_min(high, limit));
}

fc_body fc_child_body(const fc_body *compound, uint32_t index) {
    const fc_child *child = compound->shape->parts->children + index;
    fc_vec offset = fc_rotate(compound->rotation, fc_scale(child->position, compound->scale));
    return fc_body_make(child->shape, fc_add(compound->position, offset),
                        fc_rot_mul(compound->rotation, child->rotation), compound->scale);
}

fc_vec fc_inner_point(const fc_body *body) {
    const fc_hull *hull = body->shape->hull;
    if (!hull) return body->position;
    return fc_add(body->position, fc_rotate(body->rotation, fc_scale(hull->center, body->scale)));
}

FC_INLINE dvec in_view(const fc_view *view, fc_vec point) {
    return dvec_sub(dvec_scale(dvec_from(point), view->scale), view->focus);
}

/* Slides each side of a facet inward until it is `reach` from the origin, as seen along `axis`.
 * In terms of the corners' weights, each gets a least value; what is left over scales the facet. */
static void cut_down(dvec corners[FC_DIM], dvec axis, double reach) {
    dvec shift = DVEC_ZERO;
    double share = 1, least_share = INFINITY;
    for (int i = 0; i < FC_DIM; i++) {
        dvec opposite = corners[(i + 1) % FC_DIM];
#if FC_DIM == 3
        dvec inward = dvec_cross(axis, dvec_sub(corners[(i + 2) % 3], opposite));
#else
        dvec inward = dvec_sub(corners[i], opposite);
        (void)axis;
#endif
        if (!dvec_normalize(&inward)) return;
        double height = dvec_dot(inward, dvec_sub(corners[i], opposite));
        if (!(height > 0)) return;
        double weight = (-dvec_dot(inward, opposite) - reach) / height;
        if (reach / height < least_share) least_share = reach / height;
        if (weight <= 0) continue;
        shift = dvec_add_scaled(shift, corners[i], weight);
        share -= weight;
    }
    if (share < least_share / 4) return; /* the facet is out of view */
    FC_EACH_AXIS(i) corners[i] = dvec_add_scaled(shift, corners[i], share);
}

fc_facet fc_view_flat_facet(const fc_view *view, const fc_part *part) {
    dvec corners[FC_DIM];
    FC_EACH_AXIS(i) corners[i] = in_view(view, part->corners[i]);
    dvec first = dvec_from(part->corners[0]);
    dvec edge = dvec_sub(dvec_from(part->corners[1]), first);
    dvec last = dvec_sub(dvec_from(part->corners[FC_DIM - 1]), first);
#if FC_DIM == 3
    dvec normal = dvec_cross(edge, last);
#else
    dvec normal = dvec_negate(dvec_perp(edge));
#endif
    const dvec up = {{0, 1}};
    if (!dvec_normalize(&normal)) normal = up;
    double wide = (double)WIDE_RADII * view->radius / view->scale;
    if (dvec_length2(edge) + dvec_length2(last) > wide * wide) {
        cut_down(corners, view->shape->type == FC_GRID ? up : normal, FC_CUT_RADII * view->radius);
    }
    fc_facet facet = {.normal = dvec_round(normal), .index = part->index};
    FC_EACH_AXIS(i) facet.corners[i] = dvec_round(corners[i]);
    return facet;
}

fc_facet fc_view_facet(const fc_view *view, const fc_part *part) {
    if (FC_DIM == 3 || view->shape->type != FC_TILEMAP) return fc_view_flat_facet(view, part);
    fc_facet tile = {.index = part->index};
    FC_EACH_AXIS(i) tile.corners[i] = dvec_round(in_view(view, part->corners[i]));
    return tile;
}

/* Makes a body of the piece's first `count` vertices; the hull's faces are set already. */
static const fc_body *finish_hull(fc_piece *piece, uint32_t count) {
    fc_aabb bounds = fc_aabb_empty();
    for (uint32_t i = 0; i < (count + 3) / 4 * 4; i++) {
        fc_vec vertex = piece->vertices[fc_minu(i, count - 1)];
        wvec_set_lane(&piece->blocks[i / 4], i % 4, vertex);
        bounds = fc_aabb_make(fc_min(bounds.min, vertex), fc_max(bounds.max, vertex));
    }
    piece->hull.vertex_count = count;
    piece->hull.vertices = piece->vertices;
    piece->hull.center = fc_mean_of(piece->vertices, count);
    piece->hull.blocks = piece->blocks;
    piece->hull.planes = piece->planes;
    piece->shape = (fc_shape){.type = FC_HULL, .hull = &piece->hull};
    piece->shape.reach = fc_length(fc_max(fc_negate(bounds.min), bounds.max));
    fc_shape_set_bounds(&piece->shape, bounds);
    piece->body = fc_body_make(&piece->shape, FC_VEC_ZERO, FC_ROT_IDENTITY, 1);
    return &piece->body;
}

const fc_body *fc_piece_flat(fc_piece *piece, const fc_facet *facet) {
    FC_EACH_AXIS(i) piece->vertices[i] = facet->corners[i];
    piece->planes[0] = fc_plane_through(facet->corners[0], facet->normal);
    piece->planes[1] = fc_plane_through(facet->corners[0], fc_negate(facet->normal));
    piece->hull = (fc_hull){.face_count = 2};
#if FC_DIM == 3
    static const uint32_t face_start[] = {0, 3, 6}, face_vertices[] = {0, 1, 2, 0, 2, 1};
    static const uint32_t vertex_start[] = {0, 2, 4, 6}, vertex_faces[] = {0, 1, 0, 1, 0, 1};
    static const uint32_t vertex_neighbors[] = {1, 2, 2, 0, 0, 1};
    piece->hull.face_start = (uint32_t *)face_start;
    piece->hull.face_vertices = (uint32_t *)face_vertices;
    piece->hull.vertex_start = (uint32_t *)vertex_start;
    piece->hull.vertex_faces = (uint32_t *)vertex_faces;
    piece->hull.vertex_neighbors = (uint32_t *)vertex_neighbors;
#endif
    return finish_hull(piece, FC_DIM);
}

#if FC_DIM == 3
/* Vertex i + 3 is below corner i. Faces: the top, the bottom, then the side after each corner. */
static const fc_body *solid_piece(fc_piece *piece, const fc_view *view, const fc_facet *facet) {
    static const uint32_t face_start[] = {0, 3, 6, 10, 14, 18};
    static const uint32_t face_vertices[] = {0, 1, 2, 3, 5, 4, 1, 0, 3, 4, 2, 1, 4, 5, 0, 2, 5, 3};
    static const uint32_t vertex_start[] = {0, 3, 6, 9, 12, 15, 18};
    static const uint32_t vertex_faces[] = {0, 2, 4, 0, 2, 3, 0, 3, 4, 1, 2, 4, 1, 2, 3, 1, 3, 4};
    static const uint32_t neighbors[] = {1, 2, 3, 0, 2, 4, 0, 1, 5, 0, 4, 5, 1, 3, 5, 2, 3, 4};
    const fc_vec up = {{0, 1, 0}}, *corners = facet->corners;
    float lowest = fc_minf(fc_minf(corners[0].y, corners[1].y), fc_minf(corners[2].y, 0));
    float bottom = 2 * lowest - FC_CUT_RADII * fc_maxf(view->radius, FC_MIN_SIZE);
    for (int i = 0; i < 3; i++) {
        piece->vertices[i] = piece->vertices[i + 3] = corners[i];
        piece->vertices[i + 3].y = bottom;
        fc_vec outward = fc_cross(fc_sub(corners[(i + 1) % 3], corners[i]), up);
        fc_normalize(&outward);
        piece->planes[i + 2] = fc_plane_through(corners[i], outward);
    }
    piece->planes[0] = fc_plane_through(corners[0], facet->normal);
    piece->planes[1] = (fc_plane){fc_negate(up), -bottom};
    piece->hull = (fc_hull){.face_count = 5,
                            .face_start = (uint32_t *)face_start,
                            .face_vertices = (uint32_t *)face_vertices,
                            .vertex_start = (uint32_t *)vertex_start,
                            .vertex_faces = (uint32_t *)vertex_faces,
                            .vertex_neighbors = (uint32_t *)neighbors};
    return finish_hull(piece, 6);
}
#else
static const fc_body *solid_piece(fc_piece *piece, const fc_view *view, const fc_facet *facet) {
    (void)view;
    fc_vec half = fc_scale(fc_sub(facet->corners[1], facet->corners[0]), 0.5f);
    piece->shape = (fc_shape){.type = FC_BOX, .half = half, .reach = fc_length(half)};
    fc_shape_set_bounds(&piece->shape, fc_aabb_make(fc_negate(half), half));
    piece->body = fc_body_make(&piece->shape, fc_add(facet->corners[0], half), FC_ROT_IDENTITY, 1);
    return &piece->body;
}
#endif

const fc_body *fc_piece_of_facet(fc_piece *piece, const fc_view *view, const fc_facet *facet) {
    return view->shape->type == FC_GRID ? solid_piece(piece, view, facet)
                                        : fc_piece_flat(piece, facet);
}

const fc_body *fc_piece_of_part(fc_piece *piece, const fc_view *view, const fc_part *part) {
    const fc_child *child = fc_child_of(view->shape, part);
    if (!child) {
        fc_facet facet = fc_view_facet(view, part);
        return fc_piece_of_facet(piece, view, &facet);
    }
    dvec position = dvec_sub(dvec_scale(fc_child_position(child, part), view->scale), view->focus);
    piece->body = fc_body_make(child->shape, dvec_round(position), child->rotation, view->scale);
    return &piece->body;
}
