#include "narrow/level/separate.h"

#include "narrow/level/facet_kernels.h"

/* The kernels multiply up to four lengths in float32, which these sizes keep in range. */
#define LEAST_KERNEL_SIZE 1e-5f
#define GREATEST_KERNEL_SIZE 1e6f

/* Normals that are within this many radians differ by rounding. */
#define NORMAL_ROUNDING 2e-5f

/* A normal that EPA finds within a quarter of a degree of a face's, and as deep, is the face's. A
 * sphere or a capsule needs no such help. */
#define FACE_COSINE 0.99999f

/* The share of the tolerance that GJK and EPA may spend. */
#define SEARCH_SHARE 0.25f

/* A normal is squared to an edge by this many radians at most. */
#define MAX_SQUARING 0.05f

FC_INLINE bool is_same_normal(fc_vec a, fc_vec b) {
    return fc_length2(fc_sub(a, b)) < NORMAL_ROUNDING * NORMAL_ROUNDING;
}

bool fc_separate_piece(fc_separation *found, const fc_level_pair *pair, const fc_body *piece,
                       fc_vec guess) {
    float tolerance = SEARCH_SHARE * (pair->tolerance - pair->view.rounding);
    return fc_separate_convex(found, piece, &pair->body, -pair->least_depth, tolerance, &guess);
}

#if FC_DIM == 3
fc_vec fc_square_to_edge(const fc_level_pair *pair, const fc_facet *facet, fc_vec normal,
                         float depth) {
    const fc_vec *corners = facet->corners;
    for (int i = 0; i < 3 && pair->body.shape->type > FC_HULL; i++) {
        fc_vec along = fc_sub(corners[(i + 1) % 3], corners[i]);
        float tilt = fc_dot(along, normal), length2 = fc_length2(along);
        if (tilt * tilt >= MAX_SQUARING * MAX_SQUARING * length2) continue;
        fc_plane plane = {fc_add_scaled(normal, along, -tilt / length2), 0};
        fc_normalize(&plane.normal);
        plane.offset = fc_top_of(facet, plane.normal);
        if (plane.offset <= fc_dot(plane.normal, corners[i]) + pair->tolerance &&
            fc_depth_below(pair, plane) <= depth + SEARCH_SHARE * pair->tolerance) {
            normal = plane.normal;
        }
    }
    return normal;
}
#endif

static const fc_body *piece_of(fc_piece *piece, const fc_view *view, const fc_facet *facet) {
#if FC_DIM == 2
    if (fc_view_has_tiles(view)) {
        fc_part tile = fc_tile_at(view->shape->parts, facet->index);
        return fc_piece_of_part(piece, view, &tile);
    }
#endif
    return fc_piece_of_facet(piece, view, facet);
}

void fc_separate_exactly(const fc_level_pair *pair, fc_nearby *nearby) {
    const fc_facet *facet = &nearby->facet;
    fc_piece piece;
    fc_separation found;
    nearby->certainty = FC_WITNESSED;
    if (!fc_separate_piece(&found, pair, piece_of(&piece, &pair->view, facet), nearby->normal)) {
        nearby->state = FC_NEARBY_DONE;
        return;
    }
#if FC_DIM == 3
    /* An outer wall goes on far below the piece that stands for it, so it leans by nothing at all.
     */
    if (fc_level_is_solid(pair) && found.normal.y < 0 && found.normal.y > -MAX_SQUARING) {
        found.normal.y = 0;
        fc_normalize(&found.normal);
    }
#endif
    float excess = nearby->plane_depth + found.distance;
    bool is_near = pair->body.radius > 0 ? is_same_normal(found.normal, facet->normal)
                                         : fc_dot(found.normal, facet->normal) >= FACE_COSINE;
    bool is_face = excess <= (is_near ? pair->tolerance : -pair->tolerance);
    nearby->state = is_face ? FC_NEARBY_FACE : FC_NEARBY_EDGE;
    nearby->normal = is_face ? facet->normal : found.normal;
    nearby->depth = fc_minf(excess, 0) - found.distance;
    nearby->point = found.point_a;
#if FC_DIM == 3
    if (!is_face) nearby->normal = fc_square_to_edge(pair, facet, nearby->normal, nearby->depth);
#endif
}

typedef void facet_kernel(fc_facet_batch *batch);

static facet_kernel *kernel_for(const fc_level_pair *pair) {
    const fc_shape *shape = pair->body.shape;
    bool in_range = fc_minf(shape->size, shape->size * pair->body.scale) > LEAST_KERNEL_SIZE &&
                    pair->view.radius < GREATEST_KERNEL_SIZE * fc_minf(1, pair->body.scale);
    if (!in_range || (FC_DIM == 3 && pair->is_buried)) return NULL;
    if (shape->type < FC_BOX) return fc_round_against_facets;
    if (shape->type == FC_BOX || (shape->hull && shape->hull->small))
        return fc_polytope_against_facets;
#if FC_DIM == 3
    if (shape->type == FC_CYLINDER) return fc_cylinder_against_facets;
#endif
    return NULL;
}

FC_INLINE void load_batch(fc_facet_batch *batch, const fc_level_pair *pair,
                          fc_nearby *const *facets, uint32_t count) {
    const f4 *rows[4];
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        rows[lane] = (const f4 *)facets[fc_minu(lane, count - 1)];
    }
    fc_wide_nearby wide;
    FC_UNROLL for (size_t k = 0; k < sizeof(fc_nearby) / sizeof(f4); k++) {
        f4_gather((f4 *)&wide + 4 * k, rows[0] + k, rows[1] + k, rows[2] + k, rows[3] + k);
    }
    wmat axes = wmat_splat(&pair->axes);
    FC_EACH_AXIS(i) batch->facets.corners[i] = wmat_unapply(axes, wide.facet.corners[i]);
    batch->facets.normal = wmat_unapply(axes, wide.facet.normal);
    batch->body = &pair->body;
    batch->tolerance = pair->tolerance;
    batch->least_depth = pair->least_depth;
    batch->is_over_face = wide.is_over_face;
    batch->axis = wvec_negate(batch->facets.normal);
    batch->depth = wide.plane_depth;
    batch->point = wmat_unapply(axes, wide.point);
    batch->certainty = i4_splat(FC_SOME_WAY_OUT);
}

/* A kernel knows nothing of the solid behind a facet, and may find a way out through it. */
FC_INLINE bool leads_into_solid(const fc_level_pair *pair, const fc_nearby *nearby, fc_vec normal) {
    if (!fc_level_is_solid(pair)) return false;
    return FC_DIM == 3 ? normal.y < 0 : fc_dot(normal, nearby->facet.normal) < 0;
}

FC_INLINE void store_lane(fc_nearby *nearby, const fc_level_pair *pair, const fc_facet_batch *batch,
                          uint32_t lane) {
    float depth = batch->depth[lane];
    fc_vec normal = wvec_lane(&batch->axis, lane);
    bool leads_into = leads_into_solid(pair, nearby, normal);
    if (leads_into && pair->is_at_rim) {
        fc_separate_exactly(pair, nearby);
    } else if (leads_into) {
        bool is_inside = depth > 0 || (FC_DIM == 3 && nearby->is_over_face);
        nearby->state = is_inside ? FC_NEARBY_GHOST : FC_NEARBY_DONE;
    } else if (depth >= pair->least_depth) {
        bool is_face = is_same_normal(normal, nearby->facet.normal);
        nearby->state = is_face ? FC_NEARBY_FACE : FC_NEARBY_EDGE;
        nearby->certainty = (uint32_t)batch->certainty[lane];
        nearby->depth = depth;
        nearby->point = wvec_lane(&batch->point, lane);
        if (!is_face) nearby->normal = normal;
    } else {
        nearby->state = FC_NEARBY_DONE;
    }
}

void fc_separate_facets(const fc_level_pair *pair, fc_nearby *const *facets, uint32_t count) {
    facet_kernel *kernel = kernel_for(pair);
    if (!kernel) {
        fc_separate_exactly(pair, facets[0]); /* its plane may spare the others their search */
        return;
    }
    fc_facet_batch batch;
    load_batch(&batch, pair, facets, count);
    kernel(&batch);
    wmat axes = wmat_splat(&pair->axes);
    batch.axis = wvec_negate(wmat_apply(axes, batch.axis));
    batch.point = wmat_apply(axes, batch.point);
    for (uint32_t lane = 0; lane < count; lane++) store_lane(facets[lane], pair, &batch, lane);
}
