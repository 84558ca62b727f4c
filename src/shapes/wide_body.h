/* Four bodies at once, one in each lane. */
#pragma once

#include "base/wide.h"
#include "shapes/body.h"

typedef struct wbody {
    wvec position;
    wrot rotation;
    wvec half;
    f4 radius, size;
} wbody;

/* Loads every field; the compiler drops those that a kernel leaves unused. */
FC_INLINE wbody wbody_gather(const fc_body *const lane[4]) {
    wbody w;
    f4 first[4], second[4];
    f4_gather(first, lane[0], lane[1], lane[2], lane[3]);
    f4_gather(second, &lane[0]->half, &lane[1]->half, &lane[2]->half, &lane[3]->half);
    FC_EACH_AXIS(k) {
        w.position.at[k] = first[k];
        w.half.at[k] = second[k];
    }
#if FC_DIM == 3
    w.radius = first[3];
    f4_gather(w.rotation.at, &lane[0]->rotation, &lane[1]->rotation, &lane[2]->rotation,
              &lane[3]->rotation);
#else
    w.radius = second[2];
    w.rotation = (wrot){{first[2], first[3]}};
#endif
    w.size = second[3];
    return w;
}

/* fc_tolerance, for four pairs. */
FC_INLINE f4 wbody_tolerance(const wbody *a, const wbody *b) {
    return FC_TOLERANCE_OF_SMALLER * f4_min(a->size, b->size) +
           FC_TOLERANCE_OF_LARGER * f4_max(a->size, b->size);
}
