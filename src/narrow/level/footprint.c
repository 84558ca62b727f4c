#include "narrow/level/footprint.h"

/* The id of a round body's lowest point, where that is no corner. */
#define LOWEST_ID 0x7fffffffu

/* Below a tilted capsule's upper end, the point a radius along the normal is inside the capsule. It
 * counts while it strays from the surface by under this many tolerances. */
#define MOST_STRAY 16.0f

/* A face that is steeper than about 70 degrees adds nothing to its own lowest edge. */
#define LEAST_FACE_COSINE 0.3

FC_INLINE void add_foot(fc_footprint *print, fc_vec point, uint32_t id) {
    print->feet[print->foot_count] = point;
    print->ids[print->foot_count++] = id;
}

static void of_round_body(fc_footprint *print, const fc_level_pair *pair, fc_vec normal) {
    const fc_body *body = &pair->body;
    fc_vec below = fc_scale(normal, -body->radius), end = fc_scale(pair->axes.col[1], body->half.y);
    float tilt = fc_dot(pair->axes.col[1], normal);
    bool lies_flat = body->half.y > 0 && body->radius * tilt * tilt <= MOST_STRAY * pair->tolerance;
    bool stands_on_top = body->half.y > 0 && tilt < 0;
    if (lies_flat || !stands_on_top) add_foot(print, fc_sub(below, end), 0);
    if (lies_flat || stands_on_top) add_foot(print, fc_add(below, end), 2);
}

/* A bit of a corner's id is set for each axis on whose positive side it lies. */
static void of_box(fc_footprint *print, const fc_level_pair *pair, fc_vec normal) {
    const fc_vec *axes = pair->axes.col, *half = &pair->body.half;
    int facing = 0;
    float tilt = fc_dot(axes[0], normal);
    FC_UNROLL for (int k = 1; k < FC_DIM; k++) {
        float along = fc_dot(axes[k], normal);
        facing = fabsf(along) > fabsf(tilt) ? k : facing;
        tilt = fabsf(along) > fabsf(tilt) ? along : tilt;
    }
    uint32_t positive = tilt < 0, base = positive << facing;
    print->face_normal = fc_scale(axes[facing], positive ? 1 : -1);
    fc_vec center = fc_scale(print->face_normal, half->raw[facing]);
#if FC_DIM == 3
    int u = (facing + 2 - (int)positive) % 3, v = (facing + 1 + (int)positive) % 3;
    fc_vec along_u = fc_scale(axes[u], half->raw[u]), along_v = fc_scale(axes[v], half->raw[v]);
    fc_vec back = fc_sub(center, along_v), front = fc_add(center, along_v);
    add_foot(print, fc_sub(back, along_u), base);
    add_foot(print, fc_add(back, along_u), base | 1u << u);
    add_foot(print, fc_add(front, along_u), base | 1u << u | 1u << v);
    add_foot(print, fc_sub(front, along_u), base | 1u << v);
#else
    fc_vec along = fc_scale(axes[!facing], half->raw[!facing]);
    add_foot(print, fc_sub(center, along), base);
    add_foot(print, fc_add(center, along), base | 1u << !facing);
#endif
}

static void of_any_body(fc_footprint *print, const fc_level_pair *pair, fc_vec normal) {
    fc_core core;
    fc_core_init(&core, &pair->body, FC_VEC_ZERO);
    dvec down = dvec_negate(dvec_from(normal));
    fc_feature feature;
#if FC_DIM == 3
    const fc_counterpart wide = {DVEC_ZERO, INFINITY};
    if (fc_find_face(&feature, &core, down, LEAST_FACE_COSINE, &wide)) {
        print->face_normal = dvec_round(feature.normal);
    } else {
        fc_find_edge(&feature, &core, down);
    }
#else
    fc_find_edge(&feature, &core, down);
#endif
    for (uint32_t i = 0; i < feature.count; i++) {
        add_foot(print, dvec_round(feature.corners[i]), feature.names[i] & INT32_MAX);
    }
}

void fc_find_footprint(fc_footprint *print, const fc_level_pair *pair, fc_vec normal) {
    fc_shape_type type = pair->body.shape->type;
    print->foot_count = 0;
    if (type < FC_BOX) {
        of_round_body(print, pair, normal);
    } else if (type == FC_ELLIPSOID) {
        add_foot(print, fc_lowest_point(pair, normal), LOWEST_ID);
    } else if (type == FC_BOX) {
        of_box(print, pair, normal);
    } else {
        of_any_body(print, pair, normal);
    }
    print->count = print->foot_count;
    if (type <= FC_BOX || print->count < 3) return;

    /* A disc, or a face with very many corners, is only an inscribed polygon. */
    fc_vec lowest = fc_lowest_point(pair, normal);
    float least = INFINITY;
    for (uint32_t i = 0; i < print->count; i++)
        least = fc_minf(least, fc_dot(normal, print->feet[i]));
    if (fc_dot(normal, lowest) < least - pair->tolerance) add_foot(print, lowest, LOWEST_ID);
}
