/* Convex shapes, and tests between two of them. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_SHAPES_H
#define FLATCOLLIDE_SHAPES_H

typedef enum fc_shape_type {
    FC_SPHERE = 0, /* a circle in 2D */
    FC_CAPSULE = 1,
    FC_BOX = 2,
    FC_HULL = 3,
    FC_CYLINDER = 4, /* 3D */
    FC_CONE = 5,     /* 3D */
    FC_COMPOUND = 6,
    FC_MESH = 7,        /* 3D */
    FC_HEIGHTFIELD = 8, /* 3D */
    FC_CHAIN = 9,       /* 2D */
    FC_TILEMAP = 10,    /* 2D */
    FC_ELLIPSOID = 11   /* an ellipse in 2D; made by create_scaled */
} fc_shape_type;

/* A convex shape. Round shapes stand along local Y, and a cone's apex is at +half_height. */
typedef struct fc_shape_def {
    uint32_t type;         /* an fc_shape_type, up to FC_CONE */
    float radius;          /* sphere, capsule, cylinder, cone */
    float half_height;     /* cylinder, cone, and a capsule's inner segment */
    float half_extents[3]; /* box; 2D reads two */
    const float *points;   /* hull: point_count * D floats, any cloud */
    uint32_t point_count;
    uint32_t max_vertices; /* hull: 0 keeps every corner */
} fc_shape_def;

/* A shape placed in the world without a body. 2D reads position[0..1] and rotation[0]. */
typedef struct fc_placement {
    uint32_t shape;
    float position[3];
    float rotation[4];
    float scale;
} fc_placement;

/* One manifold. Vectors take three floats here in both dimensions; 2D leaves the third 0. */
typedef struct fc_pair_contact {
    uint32_t point_count; /* 0 when the shapes do not touch */
    float normal[3];      /* unit, from A to B */
    float depth;
    float point[4][3];
    float point_depth[4];
} fc_pair_contact;

typedef struct fc_pair_distance {
    float distance; /* 0 when the shapes overlap; the two points are then one that lies in both */
    float point_a[3];
    float point_b[3];
} fc_pair_distance;

#endif

/* Copies the description and stores the shape's id, above 0 and never used before, in *shape. */
FC_EXPORT fc_status FC_API(create_shape)(FC_API(world) * world, const fc_shape_def *def,
                                         uint32_t *shape);

/* Refuses a shape that a body or a compound uses. */
FC_EXPORT fc_status FC_API(destroy_shape)(FC_API(world) * world, uint32_t shape);

/* The manifold of two placed shapes, with the world's margin and narrow phase. Where they have
 * several, it is the deepest. */
FC_EXPORT fc_status FC_API(contact)(FC_API(world) * world, const fc_placement *a,
                                    const fc_placement *b, fc_pair_contact *contact);

/* The gap between two placed shapes, and the closest point of each. */
FC_EXPORT fc_status FC_API(distance)(FC_API(world) * world, const fc_placement *a,
                                     const fc_placement *b, fc_pair_distance *distance);
