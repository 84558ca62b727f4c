/* The classes of bodies that the narrow phase tells apart. */
#pragma once

#include "shapes/body.h"

/* What decides a body's kernel. Up to FC_KIND_HULL these follow fc_shape_type. */
typedef enum fc_kind {
    FC_KIND_SPHERE,
    FC_KIND_CAPSULE,
    FC_KIND_BOX,
    FC_KIND_HULL,     /* one that the hull kernels take */
    FC_KIND_CYLINDER, /* 3D */
    FC_KIND_CONE,     /* 3D */
    FC_KIND_CONVEX,   /* any other convex body */
    FC_KIND_CONCAVE,
    FC_KIND_COUNT
} fc_kind;

_Static_assert((int)FC_KIND_SPHERE == FC_SPHERE && (int)FC_KIND_CAPSULE == FC_CAPSULE &&
                   (int)FC_KIND_BOX == FC_BOX,
               "fc_kind_of casts these types");

fc_kind fc_kind_of(const fc_body *body);
