/* Vectors in double, which cglm does not have.
 *
 * A small body on one a thousand times its size needs its normal to a millionth of a radian. GJK
 * and EPA take normals from slivers, where float32 cannot give that; in scalar wasm code double
 * costs the same. */
#pragma once

#include <math.h>

#include "base/vec.h"

typedef struct dvec {
    double at[FC_DIM];
} dvec;

typedef struct dmat {
    dvec column[FC_DIM];
} dmat;

#define DVEC_ZERO ((dvec){{0}})

FC_INLINE dvec dvec_from(fc_vec v) {
    dvec r;
    FC_EACH_AXIS(k) r.at[k] = v.raw[k];
    return r;
}
FC_INLINE fc_vec dvec_round(dvec v) {
    fc_vec r;
    FC_EACH_AXIS(k) r.raw[k] = (float)v.at[k];
    return r;
}
FC_INLINE dvec dvec_add(dvec a, dvec b) {
    FC_EACH_AXIS(k) a.at[k] += b.at[k];
    return a;
}
FC_INLINE dvec dvec_sub(dvec a, dvec b) {
    FC_EACH_AXIS(k) a.at[k] -= b.at[k];
    return a;
}
FC_INLINE dvec dvec_scale(dvec a, double s) {
    FC_EACH_AXIS(k) a.at[k] *= s;
    return a;
}
FC_INLINE dvec dvec_negate(dvec a) {
    FC_EACH_AXIS(k) a.at[k] = -a.at[k];
    return a;
}

/* a + s * b */
FC_INLINE dvec dvec_add_scaled(dvec a, dvec b, double s) { return dvec_add(a, dvec_scale(b, s)); }
FC_INLINE dvec dvec_lerp(dvec a, dvec b, double t) { return dvec_add_scaled(a, dvec_sub(b, a), t); }

FC_INLINE double dvec_dot(dvec a, dvec b) {
    double sum = a.at[0] * b.at[0];
    FC_UNROLL for (int k = 1; k < FC_DIM; k++) sum += a.at[k] * b.at[k];
    return sum;
}
FC_INLINE double dvec_length2(dvec a) { return dvec_dot(a, a); }
FC_INLINE double dvec_length(dvec a) { return sqrt(dvec_length2(a)); }

/* What is left of `v` without its part along the unit `axis`. */
FC_INLINE dvec dvec_without(dvec v, dvec axis) {
    return dvec_add_scaled(v, axis, -dvec_dot(v, axis));
}

/* A squared length below this is too near underflow to divide by. */
#define DVEC_LEAST_LENGTH2 1e-280

/* False, and no change, for a vector with no direction. */
FC_INLINE bool dvec_normalize(dvec *v) {
    double length2 = dvec_length2(*v);
    if (!(length2 > DVEC_LEAST_LENGTH2)) return false;
    *v = dvec_scale(*v, 1 / sqrt(length2));
    return true;
}

FC_INLINE dvec dmat_apply(const dmat *m, dvec v) {
    dvec r = dvec_scale(m->column[0], v.at[0]);
    FC_UNROLL for (int k = 1; k < FC_DIM; k++) r = dvec_add_scaled(r, m->column[k], v.at[k]);
    return r;
}

/* By the transpose, which for a rotation is its inverse. */
FC_INLINE dvec dmat_unapply(const dmat *m, dvec v) {
    dvec r;
    FC_EACH_AXIS(k) r.at[k] = dvec_dot(m->column[k], v);
    return r;
}

#if FC_DIM == 3
FC_INLINE dvec dvec_cross(dvec a, dvec b) {
    return (dvec){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

/* Some vector at right angles to `a`, and about as long. */
FC_INLINE dvec dvec_perp(dvec a) {
    return fabs(a.at[0]) > fabs(a.at[2]) ? (dvec){{-a.at[1], a.at[0], 0}}
                                         : (dvec){{0, -a.at[2], a.at[1]}};
}

/* Normalises again, so that the matrix is a rotation to double's precision. */
FC_INLINE dmat dmat_from(fc_rot q) {
    double x = q.x, y = q.y, z = q.z, w = q.w;
    double s = 2 / (x * x + y * y + z * z + w * w);
    return (dmat){{{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)}},
                   {{s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)}},
                   {{s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}}};
}
#else
FC_INLINE double dvec_cross(dvec a, dvec b) { return a.at[0] * b.at[1] - a.at[1] * b.at[0]; }
FC_INLINE dvec dvec_perp(dvec a) { return (dvec){{-a.at[1], a.at[0]}}; }

FC_INLINE dmat dmat_from(fc_rot r) {
    dvec x = dvec_from(r);
    x = dvec_scale(x, 1.5 - 0.5 * dvec_length2(x)); /* one Newton step, from almost unit */
    return (dmat){{x, dvec_perp(x)}};
}
#endif
