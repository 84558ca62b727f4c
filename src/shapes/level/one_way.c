#include "shapes/level/one_way.h"

/* A corner is solid to within 45 degrees of the direction, and a hair more. */
#define CORNER_FACING 0.7f

/* A ridge's normals lie between those of its faces. This leaves room for their error. */
#define RIDGE_SLACK 0.9f

static float with_face(float least, float cosine) {
    return cosine > FC_LEAST_FACING ? fc_minf(least, RIDGE_SLACK * cosine) : least;
}

static float facing_of_convex(const fc_shape *shape, fc_vec direction) {
    bool is_disc = shape->type == FC_CYLINDER && fabsf(direction.y) > 1 - FC_LEAST_FACING;
    uint32_t count = fc_face_count(shape->type, shape->hull);
    float least = count || is_disc ? CORNER_FACING : 0;
    for (uint32_t i = 0; i < count; i++)
        least = with_face(least, fc_dot(fc_face_normal(shape->hull, i), direction));
    return least;
}

static float facing_of_children(const fc_child *children, uint32_t count, fc_vec direction) {
    float least = CORNER_FACING;
    for (const fc_child *child = children; count--; child++) {
        fc_vec own = fc_unrotate(child->rotation, direction);
        least = fc_minf(least, facing_of_convex(child->shape, own));
    }
    return least;
}

static float facing_of_facets(const fc_parts *parts, fc_vec direction) {
    float least = CORNER_FACING;
    for (uint32_t i = 0; i < 4 * parts->count; i++) {
        const fc_facet_block *block = parts->blocks + i / 4;
        if (!(block->lanes >> i % 4 & 1)) continue;
        dvec edges[FC_DIM];
        FC_EACH_AXIS(j) edges[j] = dvec_from(wvec_lane(block->corners + j, i % 4));
#if FC_DIM == 3
        dvec normal = dvec_cross(dvec_sub(edges[1], edges[0]), dvec_sub(edges[2], edges[0]));
#else
        dvec normal = dvec_perp(dvec_sub(edges[1], edges[0]));
#endif
        if (dvec_normalize(&normal))
            least = with_face(least, fabsf(fc_dot(dvec_round(normal), direction)));
    }
    return least;
}

/* So that a round body slips past the end of a platform, but never through a steep ridge. */
static float least_facing_of(const fc_shape *shape, fc_vec direction) {
    const fc_parts *parts = shape->parts;
    if (!parts) return facing_of_convex(shape, direction);
    if (shape->type == FC_FACETS) return facing_of_facets(parts, direction);
    if (shape->type == FC_COMPOUND)
        return facing_of_children(parts->children, parts->count, direction);
    if (shape->type == FC_HEIGHTFIELD) return 0; /* an edit may make it as steep as it likes */
    float least =
        facing_of_children(parts->tileset.pieces.items, parts->tileset.pieces.count, direction);
    FC_EACH_AXIS(k) least = with_face(least, fabsf(direction.raw[k]));
    return least;
}

void fc_shape_set_one_way(fc_shape *shape, fc_vec direction) {
    shape->one_way = fc_plain_zeros(direction);
    shape->least_facing = fc_maxf(least_facing_of(shape, direction), FC_LEAST_FACING);
    shape->has_one_way = true;
}

/* A direction goes as any vector does, so the faces that faced it still do. */
void fc_map_one_way(fc_shape *mapped, fc_rot rotation, const fc_child *child, const fc_shape *whole,
                    const dmat *map) {
    bool is_own = child && fc_is_one_way(child->shape);
    if (!is_own && !(whole && fc_is_one_way(whole))) return;
    fc_vec side = is_own ? fc_rotate(child->rotation, child->shape->one_way) : whole->one_way;
    dvec image = dmat_apply(map, dvec_from(side));
    dvec_normalize(&image);
    fc_shape_set_one_way(mapped, fc_unrotate(rotation, dvec_round(image)));
    mapped->is_fragment = !is_own && !mapped->parts && fc_has_fragments(whole);
}
