#include "shapes/shape.h"

static bool is_length(float x) { return x > 0 && fc_is_coordinate(x); }

void fc_shape_set_bounds(fc_shape *shape, fc_aabb bounds) {
    shape->bounds = bounds;
    shape->size = fc_aabb_size_with_origin(&bounds);
}

static bool describe_primitive(fc_shape *shape, const fc_shape_def *def) {
    bool valid = true;
    if (def->type == FC_BOX) {
        shape->half = fc_vec_load(def->half_extents);
        FC_EACH_AXIS(k) valid &= is_length(def->half_extents[k]);
    } else if (def->type == FC_SPHERE) {
        shape->radius = def->radius;
        valid = is_length(def->radius);
    } else {
        if (def->type == FC_CAPSULE) shape->radius = def->radius;
        if (def->type != FC_CAPSULE) shape->half = fc_fill(def->radius);
        shape->half.y = def->half_height;
        valid = is_length(def->radius) && is_length(def->half_height);
    }
    fc_vec extent = fc_add(shape->half, fc_fill(shape->radius));
    fc_shape_set_bounds(shape, fc_aabb_make(fc_negate(extent), extent));
    fc_vec farthest = shape->half;
    if (def->type > FC_HULL) farthest.x = 0; /* the rim of a cylinder or a cone */
    shape->reach = fc_length(farthest) + shape->radius;
    return valid;
}

/* A plane's rounding moves a sharp edge by that much times the hull's reach over its thickness. At
 * this share of the reach, that is still well within the tolerance. */
#define SLIVER_THICKNESS 3e-4f

static bool is_sliver(const fc_hull *hull, float reach) {
    fc_vec middle = FC_VEC_ZERO;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        middle = fc_add_scaled(middle, hull->vertices[i], 1 / (float)hull->vertex_count);
    }
    for (uint32_t i = 0; i < hull->face_count; i++) {
        const fc_plane *plane = hull->planes + i;
        if (plane->offset - fc_dot(plane->normal, middle) < SLIVER_THICKNESS * reach) return true;
    }
    return false;
}

static fc_status describe_hull(fc_shape *shape, const fc_shape_def *def, uint32_t *element) {
    if (!def->points || def->point_count == 0) return FC_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < def->point_count; i++) {
        if (fc_vec_is_coordinate(fc_vec_load(def->points + (size_t)FC_DIM * i))) continue;
        *element = i;
        return FC_INVALID_ARGUMENT;
    }
    FC_TRY(fc_hull_build(&shape->hull, def->points, def->point_count, def->max_vertices));
    fc_shape_set_bounds(shape, fc_hull_bounds(shape->hull, &FC_ROT_IDENTITY));
    for (uint32_t i = 0; i < shape->hull->vertex_count; i++) {
        /* In double, since the squares of a speck underflow. */
        shape->reach =
            fc_maxf(shape->reach, (float)dvec_length(dvec_from(shape->hull->vertices[i])));
    }
    shape->sliver = is_sliver(shape->hull, shape->reach);
    return FC_OK;
}

fc_status fc_shape_create(fc_shape **shape, const fc_shape_def *def, uint32_t *element) {
    if (def->type > (FC_DIM == 3 ? FC_CONE : FC_HULL)) return FC_INVALID_ARGUMENT;
    fc_shape made = {.type = (fc_shape_type)def->type};
    if (def->type == FC_HULL) {
        FC_TRY(describe_hull(&made, def, element));
    } else if (!describe_primitive(&made, def)) {
        return FC_INVALID_ARGUMENT;
    }
    *shape = fc_alloc(1, sizeof made);
    if (!*shape) {
        fc_free(made.hull);
        return FC_OUT_OF_MEMORY;
    }
    **shape = made;
    return FC_OK;
}
