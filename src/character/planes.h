/* What a move becomes among the planes that a body has run into. */
#pragma once

#include "base/dvec.h"

#define FC_MAX_PLANES 8

/* Unit normals, each leading out of an obstacle. When it is full, the oldest makes way. */
typedef struct fc_planes {
    uint32_t count;
    dvec normals[FC_MAX_PLANES];
} fc_planes;

/* False if it has that plane already; this one then takes its place. */
bool fc_planes_add(fc_planes *planes, dvec normal);

/* The move nearest to `wish` that enters none of the planes. */
dvec fc_planes_slide(const fc_planes *planes, dvec wish);

/* The same for a walk, whose `wish` is at right angles to `up`. It keeps its heading and its speed
 * over planes whose normal is within `least_cosine` of up or down, and is never lifted by others.
 */
dvec fc_planes_walk(const fc_planes *planes, dvec wish, dvec up, double least_cosine);

/* The planes met at one spot. Only `met.count` needs to be set at first. */
typedef struct fc_nook {
    fc_planes met, in_use;
} fc_nook;

/* Adds a plane; `has_moved` leaves the earlier ones behind. A new one is first tried alone: where
 * two surfaces curve away from each other that is the way on, and if not the other is met again. */
void fc_nook_meet(fc_nook *nook, dvec normal, bool has_moved);
