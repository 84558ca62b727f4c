#include "character/planes.h"

#include "query/cast.h"

/* A move that enters a plane at a smaller angle does so only by the rounding of its normal. It is
 * far below the angle at which a cast would stop. */
#define ROUNDING (0.01 * FC_PARALLEL)

bool fc_planes_add(fc_planes *planes, dvec normal) {
    for (uint32_t i = 0; i < planes->count; i++) {
        if (dvec_length2(dvec_sub(planes->normals[i], normal)) > FC_PARALLEL) continue;
        planes->normals[i] = normal;
        return false;
    }
    if (planes->count == FC_MAX_PLANES) {
        planes->count--;
        for (uint32_t i = 0; i < planes->count; i++) planes->normals[i] = planes->normals[i + 1];
    }
    planes->normals[planes->count++] = normal;
    return true;
}

/* Of two moves that are each a projection of the wish, the longer is the nearer to it. */
static void consider(dvec *best, dvec move, const fc_planes *planes) {
    double length2 = dvec_length2(move), allowed = -ROUNDING * sqrt(length2);
    if (length2 <= dvec_length2(*best)) return;
    for (uint32_t i = 0; i < planes->count; i++)
        if (dvec_dot(move, planes->normals[i]) < allowed) return;
    *best = move;
}

dvec fc_planes_slide(const fc_planes *planes, dvec wish) {
    dvec best = DVEC_ZERO;
    consider(&best, wish, planes);
    for (uint32_t i = 0; i < planes->count; i++) {
        dvec normal = planes->normals[i];
        consider(&best, dvec_without(wish, normal), planes);
#if FC_DIM == 3
        for (uint32_t j = 0; j < i; j++) {
            dvec crease = dvec_cross(normal, planes->normals[j]);
            if (dvec_normalize(&crease))
                consider(&best, dvec_scale(crease, dvec_dot(wish, crease)), planes);
        }
#endif
    }
    /* What is left of a move straight at a wall is only the error of the wall's normal. */
    return dvec_length2(best) > FC_PARALLEL * FC_PARALLEL * dvec_length2(wish) ? best : DVEC_ZERO;
}

static void add_wall(fc_planes *walls, dvec normal) {
    if (dvec_length2(normal) > ROUNDING * ROUNDING && dvec_normalize(&normal))
        fc_planes_add(walls, normal);
}

/* The heading is found among upright walls: one where each steep plane meets the floor, and one
 * where a floor and a ceiling close in. The gentle planes then tilt it. */
dvec fc_planes_walk(const fc_planes *planes, dvec wish, dvec up, double least_cosine) {
    fc_planes walls;
    walls.count = 0;
    dvec floor = up; /* scaled to a height of 1 */
    for (uint32_t i = 0; i < planes->count; i++) {
        double rise = dvec_dot(planes->normals[i], up);
        if (rise >= least_cosine) floor = dvec_scale(planes->normals[i], 1 / rise);
    }
    for (uint32_t i = 0; i < planes->count; i++) {
        dvec normal = planes->normals[i];
        double rise = dvec_dot(normal, up);
        if (fabs(rise) < least_cosine)
            add_wall(&walls, dvec_add_scaled(normal, rise > 0 ? floor : up, -rise));
        for (uint32_t j = 0; j < planes->count; j++) {
            double drop = -dvec_dot(planes->normals[j], up);
            if (rise <= 0 || drop <= 0 || (rise < least_cosine && drop < least_cosine)) continue;
            add_wall(&walls, dvec_add_scaled(dvec_scale(normal, drop), planes->normals[j], rise));
        }
    }
    dvec heading = fc_planes_slide(&walls, wish);
    double lift = 0;
    for (uint32_t i = 0; i < planes->count; i++) {
        double rise = dvec_dot(planes->normals[i], up);
        double entering = -dvec_dot(planes->normals[i], heading) - rise * lift;
        if (fabs(rise) >= least_cosine && entering > 0) lift += entering / rise;
    }
    double length2 = dvec_length2(heading);
    if (length2 == 0) return heading;
    return dvec_scale(dvec_add_scaled(heading, up, lift), sqrt(length2 / (length2 + lift * lift)));
}

void fc_nook_meet(fc_nook *nook, dvec normal, bool has_moved) {
    if (has_moved) nook->met.count = 0;
    bool is_alone = fc_planes_add(&nook->met, normal) && nook->met.count <= 2;
    nook->in_use.count = is_alone ? 1 : nook->met.count;
    for (uint32_t i = 0; i < nook->in_use.count; i++)
        nook->in_use.normals[i] = is_alone ? normal : nook->met.normals[i];
}
