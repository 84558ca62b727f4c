#include "shapes/level/scaled.h"

#include "shapes/level/heightfield.h"
#include "shapes/level/one_way.h"

/* Lengths within this share are equal, and axes within this cosine are at right angles. A scale or
 * a rotation that was read from a float32 matrix is no better, and it is a hundredth of the
 * tolerance. */
#define SAME 1e-5

/* Jacobi's method converges quadratically: three columns need four or five sweeps. */
#define JACOBI_SWEEPS 8

/* Where the map takes the child's own axes. */
static dmat mapped_axes(const fc_child *child, const dmat *map) {
    dmat axes = dmat_from(child->rotation);
    for (int k = 0; k < FC_DIM; k++) axes.column[k] = dmat_apply(map, axes.column[k]);
    return axes;
}

static bool is_square(const dmat *axes) {
    for (int k = 0; k < FC_DIM; k++) {
        dvec a = axes->column[k], b = axes->column[(k + 1) % FC_DIM];
        if (fabs(dvec_dot(a, b)) > SAME * dvec_length(a) * dvec_length(b)) return false;
    }
    return true;
}

static bool is_as_long(const dmat *axes, int k) {
    double first = dvec_length(axes->column[0]);
    return fabs(dvec_length(axes->column[k]) - first) <= SAME * first;
}

bool fc_child_can_map(const fc_child *child, const dmat *map) {
    fc_shape_type type = child->shape->type;
    if (type != FC_CAPSULE && type != FC_CYLINDER && type != FC_CONE) return true;
    dmat axes = mapped_axes(child, map);
    return is_square(&axes) && is_as_long(&axes, FC_DIM - 1) &&
           (type != FC_CAPSULE || is_as_long(&axes, 1));
}

/* An ellipsoid is the image of a ball, and turning the ball first changes nothing. One-sided Jacobi
 * rotations find the turn that leaves the columns at right angles: they are then the semi-axes. */
static void find_semi_axes(dmat *axes) {
    for (int turn = 0; turn < FC_DIM * JACOBI_SWEEPS; turn++) {
        dvec *a = axes->column + turn % FC_DIM, *b = axes->column + (turn + 1) % FC_DIM;
        double coupling = dvec_dot(*a, *b);
        if (fabs(coupling) <= SAME * SAME * dvec_length(*a) * dvec_length(*b)) continue;
        double ratio = (dvec_length2(*a) - dvec_length2(*b)) / (2 * coupling);
        double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1);
        dvec turned = dvec_scale(dvec_add_scaled(*a, *b, tangent), cosine);
        *b = dvec_scale(dvec_add_scaled(*b, *a, -tangent), cosine);
        *a = turned;
    }
}

/* The rotation onto axes at right angles. Every primitive is its own mirror image along each axis,
 * but for a cone along Y, so the axes' signs are chosen to turn it least. */
static fc_rot rotation_onto(dmat axes, bool is_cone) {
    for (int k = 1; k < FC_DIM; k++) {
        dvec_normalize(axes.column + k);
        if (axes.column[k].at[k] < 0 && !(is_cone && k == 1))
            axes.column[k] = dvec_negate(axes.column[k]);
    }
#if FC_DIM == 3
    axes.column[0] = dvec_cross(axes.column[1], axes.column[2]);
    fc_mat turn;
    for (int k = 0; k < 3; k++) turn.col[k] = dvec_round(axes.column[k]);
    fc_rot rotation = FC_ROT_IDENTITY;
    fc_rot_read(&rotation, glms_mat3_quat(turn).raw);
    return rotation;
#else
    return fc_plain_zeros(dvec_round(dvec_negate(dvec_perp(axes.column[1]))));
#endif
}

static fc_status hull_of(fc_shape **shape, const fc_vec *points, uint32_t count) {
    fc_shape_def def = {.type = FC_HULL, .points = (const float *)points, .point_count = count};
    uint32_t element;
    return fc_shape_create(shape, &def, &element);
}

fc_status fc_child_of_points(fc_child *child, fc_parts *owner, const fc_vec *points,
                             uint32_t count) {
    fc_shape *made = NULL;
    FC_TRY(hull_of(&made, points, count));
    *child = (fc_child){made, FC_VEC_ZERO, FC_ROT_IDENTITY};
    return fc_parts_own(owner, made) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* For a hull or a box. */
static fc_status map_corners(fc_shape **shape, const fc_shape *source, const dmat *axes) {
    uint32_t count = source->hull ? source->hull->vertex_count : 1u << FC_DIM;
    fc_vec *points = fc_alloc(count, sizeof *points);
    if (!points) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        fc_vec corner = source->half;
        FC_EACH_AXIS(k) corner.raw[k] *= i >> k & 1 ? 1 : -1;
        if (source->hull) corner = source->hull->vertices[i];
        points[i] = dvec_round(dmat_apply(axes, dvec_from(corner)));
    }
    fc_status status = hull_of(shape, points, count);
    fc_free(points);
    return status;
}

/* For a sphere or an ellipsoid. It leaves the semi-axes in `axes`. */
static fc_status map_ball(fc_shape **shape, const fc_shape *source, dmat *axes) {
    for (int k = 0; k < FC_DIM; k++)
        axes->column[k] = dvec_scale(axes->column[k], source->half.raw[k] + source->radius);
    find_semi_axes(axes);
    fc_shape_def def = {.type = FC_BOX};
    for (int k = 0; k < FC_DIM; k++) {
        def.half_extents[k] = (float)dvec_length(axes->column[k]);
        def.radius = fc_maxf(def.radius, def.half_extents[k]);
    }
    if (is_as_long(axes, 1) && is_as_long(axes, FC_DIM - 1)) def.type = FC_SPHERE;
    uint32_t element;
    FC_TRY(fc_shape_create(shape, &def, &element));
    /* An ellipsoid has the half extents, the bounds and the size of the box around it. */
    if (def.type == FC_BOX) (*shape)->type = FC_ELLIPSOID;
    (*shape)->reach = def.radius;
    return FC_OK;
}

static fc_status map_primitive(fc_shape **shape, const fc_shape *source, const dmat *axes) {
    fc_shape_def def = {.type = source->type};
    for (int k = 0; k < FC_DIM; k++)
        def.half_extents[k] = (float)(source->half.raw[k] * dvec_length(axes->column[k]));
    def.radius = def.half_extents[0] + (float)(source->radius * dvec_length(axes->column[0]));
    def.half_height = def.half_extents[1];
    uint32_t element;
    return fc_shape_create(shape, &def, &element);
}

static fc_status map_convex(fc_shape **shape, fc_rot *rotation, const fc_child *child,
                            const dmat *map) {
    const fc_shape *source = child->shape;
    dmat axes = mapped_axes(child, map);
    *rotation = FC_ROT_IDENTITY;
    if (source->hull || (source->type == FC_BOX && !is_square(&axes)))
        return map_corners(shape, source, &axes);
    bool is_ball = source->type == FC_SPHERE || source->type == FC_ELLIPSOID;
    FC_TRY(is_ball ? map_ball(shape, source, &axes) : map_primitive(shape, source, &axes));
    *rotation = rotation_onto(axes, source->type == FC_CONE);
    return FC_OK;
}

fc_status fc_child_map(fc_child *mapped, fc_parts *owner, const fc_child *child,
                       const fc_shape *whole, const dmat *map) {
    mapped->position = dvec_round(dmat_apply(map, dvec_from(child->position)));
    if (!fc_vec_is_coordinate(mapped->position)) return FC_INVALID_ARGUMENT;
    fc_shape *made = NULL;
    FC_TRY(map_convex(&made, &mapped->rotation, child, map));
    fc_map_one_way(made, mapped->rotation, child, whole, map);
    mapped->shape = made;
    return fc_parts_own(owner, made) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* Copies a block's facets, but for its spare lanes, and returns how many there are. */
static uint32_t copy_block(fc_vec *corners, uint32_t *names, const fc_facet_block *block,
                           fc_vec scale, bool reverses) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        bool is_needle = FC_DIM == 3 && (lane == 0 || block->index[lane] != block->index[lane - 1]);
        if (!(block->lanes >> lane & 1) && !is_needle) continue;
        FC_EACH_AXIS(j) {
            fc_vec corner = wvec_lane(block->corners + (reverses ? FC_DIM - 1 - j : j), lane);
            *corners++ = FC_GLM_VEC(mul)(corner, scale);
        }
        names[count++] = block->index[lane];
    }
    return count;
}

/* For a mesh, a chain or a polygon's outline. The facets keep their parts. */
static fc_status scale_facets(fc_shape **shape, const fc_parts *parts, fc_vec scale,
                              bool is_outline) {
    fc_vec *corners = fc_alloc(parts->count, sizeof(fc_vec[4 * FC_DIM]));
    uint32_t *names = fc_alloc(parts->count, 4 * sizeof *names);
    fc_status status = FC_OUT_OF_MEMORY;
    if (corners && names) {
        bool reverses = is_outline && (scale.x < 0) != (scale.y < 0);
        uint32_t count = 0, element;
        for (uint32_t i = 0; i < parts->count; i++) {
            count += copy_block(corners + (size_t)FC_DIM * count, names + count, parts->blocks + i,
                                scale, reverses);
        }
        fc_facet_source source = {
            (const float *)corners, FC_DIM * count, FC_DIM, NULL, count, names, is_outline};
        status = fc_facets_create(shape, &source, &element);
    }
    FC_FREE_ALL(corners, names);
    return status;
}

static fc_status scale_outline(fc_parts *polygon, const fc_shape *outline, fc_vec scale) {
    fc_shape *made = NULL;
    FC_TRY(scale_facets(&made, outline->parts, scale, true));
    polygon->outline = made;
    return fc_parts_own(polygon, made) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status scale_shape(fc_shape **shape, const fc_shape *source, fc_vec scale,
                             uint32_t *element) {
    dmat map = {0};
    for (int k = 0; k < FC_DIM; k++) {
        if (scale.raw[k] == 0 || !fc_is_coordinate(scale.raw[k])) return FC_INVALID_ARGUMENT;
        map.column[k].at[k] = scale.raw[k];
    }
    if (source->type == FC_FACETS) return scale_facets(shape, source->parts, scale, false);
#if FC_DIM == 3
    if (source->type == FC_HEIGHTFIELD) return fc_heightfield_scale(shape, source, scale);
#endif
    const fc_child whole = {source, FC_VEC_ZERO, FC_ROT_IDENTITY};
    bool is_compound = source->type == FC_COMPOUND;
    const fc_child *children = is_compound ? source->parts->children : &whole;
    uint32_t count = is_compound ? source->parts->count : 1;
    for (uint32_t i = 0; i < count; i++) {
        if (source->type != FC_TILEMAP && fc_child_can_map(children + i, &map)) continue;
        *element = i;
        return FC_INVALID_ARGUMENT;
    }
    /* A cone that points down has to be a turned child. */
    fc_rot unturned;
    if (!is_compound && !(source->type == FC_CONE && scale.y < 0))
        return map_convex(shape, &unturned, &whole, &map);

    fc_shape *made = fc_compound_start(count);
    if (!made) return FC_OUT_OF_MEMORY;
    fc_status status = FC_OK;
    for (uint32_t i = 0; i < count && status == FC_OK; i++)
        status = fc_child_map(made->parts->children + i, made->parts, children + i, NULL, &map);
    if (status == FC_OK && fc_is_region(source))
        status = scale_outline(made->parts, source->parts->outline, scale);
    return fc_compound_finish(shape, made, status);
}

fc_status fc_scaled_create(fc_shape **shape, const fc_shape *source, fc_vec scale,
                           uint32_t *element) {
    FC_TRY(scale_shape(shape, source, scale, element));
    dmat map = {0};
    FC_EACH_AXIS(k) map.column[k].at[k] = scale.raw[k];
    fc_map_one_way(*shape, FC_ROT_IDENTITY, NULL, source, &map);
    return FC_OK;
}
