/* Four vectors, rotations or matrices at once, one in each lane. */
#pragma once

#include "base/simd.h"
#include "base/vec.h"

typedef struct wvec {
    f4 at[FC_DIM];
} wvec;

/* Quaternions, or (cosine, sine). */
typedef struct wrot {
    f4 at[FC_DIM == 3 ? 4 : 2];
} wrot;

typedef struct wmat {
    wvec column[FC_DIM];
} wmat;

FC_INLINE wvec wvec_splat(fc_vec v) {
    wvec r;
    FC_EACH_AXIS(k) r.at[k] = f4_splat(v.raw[k]);
    return r;
}
FC_INLINE fc_vec wvec_lane(const wvec *a, uint32_t lane) {
    fc_vec v;
    FC_EACH_AXIS(k) v.raw[k] = a->at[k][lane];
    return v;
}
FC_INLINE void wvec_set_lane(wvec *a, uint32_t lane, fc_vec v) {
    FC_EACH_AXIS(k) __builtin_memcpy((float *)&a->at[k] + lane, &v.raw[k], sizeof(float));
}
FC_INLINE wvec wvec_add(wvec a, wvec b) {
    FC_EACH_AXIS(k) a.at[k] += b.at[k];
    return a;
}
FC_INLINE wvec wvec_sub(wvec a, wvec b) {
    FC_EACH_AXIS(k) a.at[k] -= b.at[k];
    return a;
}
FC_INLINE wvec wvec_scale(wvec a, f4 s) {
    FC_EACH_AXIS(k) a.at[k] *= s;
    return a;
}
FC_INLINE wvec wvec_negate(wvec a) {
    FC_EACH_AXIS(k) a.at[k] = -a.at[k];
    return a;
}
FC_INLINE wvec wvec_abs(wvec a) {
    FC_EACH_AXIS(k) a.at[k] = f4_abs(a.at[k]);
    return a;
}
FC_INLINE wvec wvec_flip(wvec a, i4 sign) {
    FC_EACH_AXIS(k) a.at[k] = f4_flip(a.at[k], sign);
    return a;
}
FC_INLINE wvec wvec_select(i4 mask, wvec a, wvec b) {
    FC_EACH_AXIS(k) a.at[k] = f4_select(mask, a.at[k], b.at[k]);
    return a;
}

/* The nearest point of the box from -half to half. */
FC_INLINE wvec wvec_clamp(wvec a, wvec half) {
    FC_EACH_AXIS(k) a.at[k] = f4_clamp(a.at[k], -half.at[k], half.at[k]);
    return a;
}

/* a + s * b */
FC_INLINE wvec wvec_add_scaled(wvec a, wvec b, f4 s) { return wvec_add(a, wvec_scale(b, s)); }

FC_INLINE f4 wvec_dot(wvec a, wvec b) {
    f4 sum = a.at[0] * b.at[0];
    FC_UNROLL for (int k = 1; k < FC_DIM; k++) sum += a.at[k] * b.at[k];
    return sum;
}

FC_INLINE wvec wmat_apply(wmat m, wvec v) {
    wvec r = wvec_scale(m.column[0], v.at[0]);
    FC_UNROLL for (int k = 1; k < FC_DIM; k++) r = wvec_add_scaled(r, m.column[k], v.at[k]);
    return r;
}

/* By the transpose, which for a rotation is its inverse. */
FC_INLINE wvec wmat_unapply(wmat m, wvec v) {
    wvec r;
    FC_EACH_AXIS(k) r.at[k] = wvec_dot(m.column[k], v);
    return r;
}

#if FC_DIM == 3
FC_INLINE wvec wvec_cross(wvec a, wvec b) {
    return (wvec){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

FC_INLINE wmat wrot_matrix(wrot q) {
    f4 x = q.at[0], y = q.at[1], z = q.at[2], w = q.at[3];
    f4 x2 = x + x, y2 = y + y, z2 = z + z;
    f4 xx = x * x2, yy = y * y2, zz = z * z2;
    f4 xy = x * y2, yz = y * z2, xz = x * z2;
    f4 wx = w * x2, wy = w * y2, wz = w * z2;
    return (wmat){{{{1 - (yy + zz), xy + wz, xz - wy}},
                   {{xy - wz, 1 - (xx + zz), yz + wx}},
                   {{xz + wy, yz - wx, 1 - (xx + yy)}}}};
}
#else
FC_INLINE f4 wvec_cross(wvec a, wvec b) { return a.at[0] * b.at[1] - a.at[1] * b.at[0]; }
FC_INLINE wvec wvec_perp(wvec a) { return (wvec){{-a.at[1], a.at[0]}}; }

FC_INLINE wmat wrot_matrix(wrot r) { return (wmat){{{{r.at[0], r.at[1]}}, {{-r.at[1], r.at[0]}}}}; }
#endif
