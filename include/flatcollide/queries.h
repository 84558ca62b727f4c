/* Rays, shape casts, overlaps and a character's plain move. Part of flatcollide.h.
 *
 * Queries see the bodies as last written, but for disabled and invalid ones, and change no event
 * or later result. Ties go to the lowest slot, then the lowest part. Vectors in structs take three
 * floats in both dimensions; 2D reads two, and leaves the third of a result 0. */
#ifndef FLATCOLLIDE_QUERIES_H
#define FLATCOLLIDE_QUERIES_H

/* Which bodies a query sees. A null filter sees all but sensors. */
typedef struct fc_filter {
    uint32_t mask;    /* those whose layer has one of these bits */
    uint32_t ignore;  /* but not this slot; FC_NONE for none, and see FC_IGNORE_LIST */
    uint32_t sensors; /* 1: sensors too */
} fc_filter;

typedef struct fc_ray {
    float origin[3];
    float direction[3]; /* of any length but zero */
    float max_distance; /* 0 or more, and may be infinite */
} fc_ray;

typedef struct fc_hit {
    uint32_t body; /* FC_NONE for a miss */
    uint32_t part;
    float distance;  /* along a ray; for a shape cast, the fraction of its translation */
    float point[3];  /* on the body */
    float normal[3]; /* unit, out of the body */
} fc_hit;

/* These two lists belong to the world, and hold until its next query. */
typedef struct fc_hits {
    uint32_t count;
    const fc_hit *hits;
} fc_hits;

typedef struct fc_slots {
    uint32_t count;
    const uint32_t *slots; /* ascending */
} fc_slots;

/* Many rays and room for their results, all packed and the caller's. */
typedef struct fc_ray_batch {
    uint32_t count;
    const float *origins;    /* D a ray */
    const float *directions; /* D a ray */
    float max_distance;
    uint32_t *body;  /* FC_NONE for a miss */
    uint32_t *part;  /* 0 for a miss */
    float *distance; /* infinite for a miss */
    float *normal;   /* D a ray; zero for a miss */
} fc_ray_batch;

typedef struct fc_move {
    float translation[3];
    float up[3];         /* of any length; zero for a view from above, where all is wall */
    float max_slope;     /* the steepest ground, in radians, from 0 to pi / 2 */
    float step_height;   /* the highest step that it climbs */
    float snap_distance; /* the deepest drop that it follows without leaving the ground */
} fc_move;

typedef struct fc_move_result {
    float position[3];
    uint32_t ground_body;   /* what it stands on; FC_NONE in the air */
    float ground_normal[3]; /* zero in the air */
    fc_hits hits;           /* what it ran into, in order; their `distance` is 0 */
} fc_move_result;

#endif

/* The nearest hit. A ray that starts inside a solid hits it at distance 0, with a normal that
 * points back along the ray. */
FC_EXPORT fc_status FC_API(raycast)(FC_API(world) * world, const fc_ray *ray,
                                    const fc_filter *filter, fc_hit *hit);

/* Each body's nearest hit, nearest first. */
FC_EXPORT fc_status FC_API(raycast_all)(FC_API(world) * world, const fc_ray *ray,
                                        const fc_filter *filter, fc_hits *hits);

/* A hit for each triangle, segment, child or tile that the ray crosses, nearest first. */
FC_EXPORT fc_status FC_API(raycast_parts)(FC_API(world) * world, const fc_ray *ray,
                                          const fc_filter *filter, fc_hits *hits);

/* Each ray's nearest hit. An invalid ray is the error record's element, and nothing is written. */
FC_EXPORT fc_status FC_API(raycast_many)(FC_API(world) * world, const fc_ray_batch *batch,
                                         const fc_filter *filter);

/* The first body that a shape runs into on its way along `translation` (D floats). One that it
 * overlaps at the start is hit at fraction 0, with the normal that leads out. One that it only
 * slides along, or leaves, is not hit. */
FC_EXPORT fc_status FC_API(shape_cast)(FC_API(world) * world, const fc_placement *shape,
                                       const float *translation, const fc_filter *filter,
                                       fc_hit *hit);

/* Each body's first hit, nearest first. */
FC_EXPORT fc_status FC_API(shape_cast_all)(FC_API(world) * world, const fc_placement *shape,
                                           const float *translation, const fc_filter *filter,
                                           fc_hits *hits);

/* The closest point to `point` (D floats) of any body within `max_distance`, which may be infinite.
 * The normal leads from there to `point`. Inside a solid, the distance and the normal are 0. */
FC_EXPORT fc_status FC_API(nearest)(FC_API(world) * world, const float *point, float max_distance,
                                    const fc_filter *filter, fc_hit *hit);

/* The bodies that hold a point, whose bounding boxes meet a box, and that touch a shape. */
FC_EXPORT fc_status FC_API(overlap_point)(FC_API(world) * world, const float *point,
                                          const fc_filter *filter, fc_slots *found);
FC_EXPORT fc_status FC_API(overlap_bounds)(FC_API(world) * world, const float *min,
                                           const float *max, const fc_filter *filter,
                                           fc_slots *found);
FC_EXPORT fc_status FC_API(overlap_shape)(FC_API(world) * world, const fc_placement *shape,
                                          const fc_filter *filter, fc_slots *found);

/* Moves a convex or compound body as far as it can go, sliding along what its layer and mask pair
 * it with. `row` holds its present columns, as for write_bodies, and may be null. The world's copy
 * takes the row and the new position; the caller stores that position in its own column. */
FC_EXPORT fc_status FC_API(move_and_slide)(FC_API(world) * world, uint32_t slot,
                                           const fc_bodies *row, const fc_move *move,
                                           const fc_filter *filter, fc_move_result *result);

/* Cancels a fast body's next sweep and a character's next ride, so that it can be put somewhere
 * else. */
FC_EXPORT fc_status FC_API(teleport)(FC_API(world) * world, uint32_t slot);
