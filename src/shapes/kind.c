#include "shapes/kind.h"

#include "shapes/hull/hull.h"

/* The kernels multiply up to four lengths in float32. Past these sizes that could overflow, or
 * leave a hull's edges with no direction. */
#define MIN_KERNEL_HULL_SIZE 1e-8f
#define MAX_KERNEL_SIZE 1e7f

fc_kind fc_kind_of(const fc_body *body) {
    fc_shape_type type = body->shape->type;
    if (!fc_is_convex(body->shape)) return FC_KIND_CONCAVE;
    if (body->size > MAX_KERNEL_SIZE) return FC_KIND_CONVEX;
    if (type <= FC_BOX) return (fc_kind)type;
    if (type == FC_HULL && body->shape->hull->small &&
        body->shape->size * body->scale >= MIN_KERNEL_HULL_SIZE)
        return FC_KIND_HULL;
    if (type == FC_CONE) return FC_KIND_CONE;
    return type == FC_CYLINDER ? FC_KIND_CYLINDER : FC_KIND_CONVEX;
}
