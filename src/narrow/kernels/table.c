#include "narrow/kernels/table.h"

#include "narrow/kernels/cylinder.h"
#include "narrow/kernels/frustum.h"
#include "narrow/kernels/hulls.h"
#include "narrow/kernels/primitives.h"

static fc_kernel *const kernels[FC_KIND_COUNT][FC_KIND_COUNT] = {
    [FC_KIND_SPHERE][FC_KIND_SPHERE] = fc_collide_spheres,
    [FC_KIND_SPHERE][FC_KIND_CAPSULE] = fc_collide_sphere_primitive,
    [FC_KIND_SPHERE][FC_KIND_BOX] = fc_collide_sphere_primitive,
#if FC_DIM == 3
    [FC_KIND_SPHERE][FC_KIND_CYLINDER] = fc_collide_sphere_primitive,
    [FC_KIND_CAPSULE][FC_KIND_CAPSULE] = fc_collide_capsules,
    [FC_KIND_CAPSULE][FC_KIND_BOX] = fc_collide_capsule_box,
    [FC_KIND_BOX][FC_KIND_BOX] = fc_collide_boxes,
    [FC_KIND_SPHERE][FC_KIND_HULL] = fc_collide_round_hull,
    [FC_KIND_CAPSULE][FC_KIND_HULL] = fc_collide_round_hull,
    [FC_KIND_BOX][FC_KIND_HULL] = fc_collide_hulls,
    [FC_KIND_HULL][FC_KIND_HULL] = fc_collide_hulls,
    [FC_KIND_CAPSULE][FC_KIND_CYLINDER] = fc_collide_capsule_cylinder,
    [FC_KIND_BOX][FC_KIND_CYLINDER] = fc_collide_hull_cylinder,
    [FC_KIND_HULL][FC_KIND_CYLINDER] = fc_collide_hull_cylinder,
    [FC_KIND_CYLINDER][FC_KIND_CYLINDER] = fc_collide_frustums,
    [FC_KIND_CYLINDER][FC_KIND_CONE] = fc_collide_frustums,
    [FC_KIND_CONE][FC_KIND_CONE] = fc_collide_frustums,
#else
    [FC_KIND_SPHERE][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_CAPSULE] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_BOX] = fc_collide_polygons,
    [FC_KIND_CAPSULE][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_BOX][FC_KIND_BOX] = fc_collide_polygons,
    [FC_KIND_BOX][FC_KIND_HULL] = fc_collide_polygons,
    [FC_KIND_HULL][FC_KIND_HULL] = fc_collide_polygons,
#endif
};

fc_kernel *fc_kernel_for(fc_kind lower, fc_kind higher) { return kernels[lower][higher]; }
