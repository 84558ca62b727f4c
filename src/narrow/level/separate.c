#include "narrow/level/separate.h"

#include "narrow/level/facet_kernels.h"
#include "shapes/hull/small.h"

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
    const fc_small_hull *tables = shape->hull ? shape->hull->small : NULL;
#if FC_DIM == 3
    if (tables && fc_is_warped(tables, pair->body.scale, FC_TOLERANCE_OF_SMALLER * pair->body.size))
        return NULL;
#endif
    if (shape->type == FC_BOX || tables) return fc_polytope_against_facets;
#if FC_DIM == 3
    if (shape->type == FC_CYLINDER) return fc_cylinder_against_facets;
#endif
    return NULL;
}

FC_INLINE void load_batch(fc_facet_batch *batch, const fc_level_pair *pair,
                          const fc_nearby_group *group) {
    wmat axes = wmat_splat(&pair->axes);
    FC_EACH_AXIS(i) batch->facets.corners[i] = wmat_unapply(axes, group->facets.corners[i]);
    batch->facets.normal = wmat_unapply(axes, group->facets.normal);
    batch->body = &pair->body;
    batch->tolerance = pair->tolerance;
    batch->least_depth = pair->least_depth;
    batch->is_over_face = group->is_over_face;
    batch->axis = wvec_negate(batch->facets.normal);
    /* A lane that is settled already counts as out of reach, so that no work is done for it. */
    batch->depth =
        f4_select(group->state == FC_NEARBY_UNKNOWN, group->plane_depth, f4_splat(-FLT_MAX));
    batch->point = wmat_unapply(axes, group->point);
    batch->certainty = i4_splat(FC_SOME_WAY_OUT);
}

/* A kernel knows nothing of the solid behind a facet, and may find a way out through it. */
FC_INLINE i4 leads_into_solid(const fc_level_pair *pair, const fc_nearby_group *group,
                              wvec normal) {
    if (!fc_level_is_solid(pair)) return i4_splat(0);
    return (FC_DIM == 3 ? normal.at[1] : wvec_dot(normal, group->facets.normal)) < 0;
}

FC_INLINE void store_batch(fc_nearby_group *group, const fc_level_pair *pair,
                           const fc_facet_batch *batch) {
    wmat axes = wmat_splat(&pair->axes);
    wvec normal = wvec_negate(wmat_apply(axes, batch->axis));
    wvec tilt = wvec_sub(normal, group->facets.normal);
    i4 is_face = wvec_dot(tilt, tilt) < NORMAL_ROUNDING * NORMAL_ROUNDING;
    i4 is_open = group->state == FC_NEARBY_UNKNOWN,
       is_through = leads_into_solid(pair, group, normal);
    i4 in_reach = is_open & ~is_through & (batch->depth >= pair->least_depth);
    group->certainty = i4_select(in_reach, batch->certainty, group->certainty);
    group->depth = f4_select(in_reach, batch->depth, group->depth);
    group->point = wvec_select(in_reach, wmat_apply(axes, batch->point), group->point);
    group->normal = wvec_select(in_reach & ~is_face, normal, group->normal);

    i4 state = i4_select(is_face, i4_splat(FC_NEARBY_FACE), i4_splat(FC_NEARBY_EDGE));
    state = i4_select(in_reach, state, i4_splat(FC_NEARBY_DONE));
    i4 is_inside = (batch->depth > 0) | (group->is_over_face & -(FC_DIM == 3));
    state = i4_select(is_through & is_inside, i4_splat(FC_NEARBY_GHOST), state);
    if (pair->is_at_rim) state = i4_select(is_through, i4_splat(FC_NEARBY_UNKNOWN), state);
    group->state = i4_select(is_open, state, group->state);
}

void fc_separate_group(const fc_level_pair *pair, fc_nearby_group *group, uint32_t wanted) {
    facet_kernel *kernel = kernel_for(pair);
    if (kernel) {
        fc_facet_batch batch;
        load_batch(&batch, pair, group);
        kernel(&batch);
        store_batch(group, pair, &batch);
    }
    uint32_t first = 4 * (uint32_t)(group - pair->work->nearby.items);
    for (wanted &= i4_bits(group->state == FC_NEARBY_UNKNOWN); wanted; wanted &= wanted - 1) {
        fc_nearby nearby;
        fc_read_nearby(&nearby, pair->work, first + fc_lowest_bit(wanted));
        fc_separate_exactly(pair, &nearby);
        fc_write_nearby(pair->work, &nearby);
    }
}
