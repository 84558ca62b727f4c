/* Scalar vectors, rotations and matrices: cglm's, under names that serve both dimensions. */
#pragma once

#define CGLM_ALL_UNALIGNED
#include <cglm/vec4.h> /* first: the headers below call it before they include it */

#include <cglm/struct/mat2.h>
#include <cglm/struct/mat3.h>
#include <cglm/struct/quat.h>
#include <cglm/struct/vec2.h>
#include <cglm/struct/vec3.h>

#include "base/simd.h"

#if FC_DIM == 3
typedef vec3s fc_vec;
typedef versors fc_rot; /* a unit quaternion */
typedef mat3s fc_mat;
#define FC_GLM_VEC(name) glms_vec3_##name
#define FC_GLM_MAT(name) glms_mat3_##name
#define FC_ROT_IDENTITY ((fc_rot){{0, 0, 0, 1}})
#else
typedef vec2s fc_vec;
typedef vec2s fc_rot; /* (cosine, sine) */
typedef mat2s fc_mat;
#define FC_GLM_VEC(name) glms_vec2_##name
#define FC_GLM_MAT(name) glms_mat2_##name
#define FC_ROT_IDENTITY ((fc_rot){{1, 0}})
#endif

#define FC_VEC_ZERO ((fc_vec){{0}})

_Static_assert(sizeof(fc_vec) == FC_DIM * sizeof(float), "kernels load what follows a vector too");
_Static_assert(sizeof(fc_mat) == FC_DIM * sizeof(fc_vec), "kernels load a matrix as packed floats");

FC_INLINE fc_vec fc_add(fc_vec a, fc_vec b) { return FC_GLM_VEC(add)(a, b); }
FC_INLINE fc_vec fc_sub(fc_vec a, fc_vec b) { return FC_GLM_VEC(sub)(a, b); }
FC_INLINE fc_vec fc_scale(fc_vec a, float s) { return FC_GLM_VEC(scale)(a, s); }
FC_INLINE fc_vec fc_negate(fc_vec a) { return FC_GLM_VEC(negate)(a); }
FC_INLINE float fc_dot(fc_vec a, fc_vec b) { return FC_GLM_VEC(dot)(a, b); }
FC_INLINE float fc_length(fc_vec a) { return FC_GLM_VEC(norm)(a); }
FC_INLINE float fc_length2(fc_vec a) { return FC_GLM_VEC(norm2)(a); }
FC_INLINE fc_vec fc_min(fc_vec a, fc_vec b) { return FC_GLM_VEC(minv)(a, b); }
FC_INLINE fc_vec fc_max(fc_vec a, fc_vec b) { return FC_GLM_VEC(maxv)(a, b); }
FC_INLINE fc_vec fc_fill(float x) { return FC_GLM_VEC(fill)(x); }

/* a + s * b */
FC_INLINE fc_vec fc_add_scaled(fc_vec a, fc_vec b, float s) { return fc_add(a, fc_scale(b, s)); }

/* Turns each -0 into 0, for results that a game may compare or print. */
FC_INLINE fc_vec fc_plain_zeros(fc_vec v) { return fc_add(v, FC_VEC_ZERO); }

FC_INLINE fc_vec fc_vec_load(const float *from) {
    fc_vec v;
    FC_EACH_AXIS(k) v.raw[k] = from[k];
    return v;
}
FC_INLINE void fc_vec_store(float *to, fc_vec v) { FC_EACH_AXIS(k) to[k] = v.raw[k]; }

FC_INLINE bool fc_vec_is_coordinate(fc_vec v) {
    bool valid = true;
    FC_EACH_AXIS(k) valid &= fc_is_coordinate(v.raw[k]);
    return valid;
}

/* Makes *v a unit vector, whatever its length. False, and no change, if it is zero or not finite.
 * cglm's own gives no signal, and its threshold differs between versions. */
bool fc_normalize(fc_vec *v);

/* Reads FC_ROTATION_FLOATS floats as a rotation. False if they are not one. */
bool fc_rot_read(fc_rot *rotation, const float *raw);

FC_INLINE fc_vec fc_mat_apply(fc_mat m, fc_vec v) { return FC_GLM_MAT(mulv)(m, v); }
FC_INLINE fc_mat fc_mat_transpose(fc_mat m) { return FC_GLM_MAT(transpose)(m); }

#if FC_DIM == 3
FC_INLINE fc_vec fc_cross(fc_vec a, fc_vec b) { return glms_vec3_cross(a, b); }
FC_INLINE fc_rot fc_rot_mul(fc_rot a, fc_rot b) { return glms_quat_mul(a, b); }
FC_INLINE fc_rot fc_rot_inverse(fc_rot a) { return glms_quat_conjugate(a); }
FC_INLINE fc_mat fc_rot_matrix(fc_rot a) { return glms_quat_mat3(a); }

/* cglm's rotatev would normalise the quaternion again on every call. */
FC_INLINE fc_vec fc_rotate(fc_rot q, fc_vec v) {
    fc_vec axis = {{q.x, q.y, q.z}};
    fc_vec twice = fc_scale(fc_cross(axis, v), 2);
    return fc_add(fc_add_scaled(v, twice, q.w), fc_cross(axis, twice));
}
#else
FC_INLINE float fc_cross(fc_vec a, fc_vec b) { return glms_vec2_cross(a, b); }
FC_INLINE fc_rot fc_rot_mul(fc_rot a, fc_rot b) {
    fc_rot product;
    glm_vec2_complex_mul(a.raw, b.raw, product.raw);
    return product;
}
FC_INLINE fc_rot fc_rot_inverse(fc_rot a) { return (fc_rot){{a.x, -a.y}}; }
FC_INLINE fc_mat fc_rot_matrix(fc_rot a) { return (fc_mat){{{a.x, a.y}, {-a.y, a.x}}}; }
FC_INLINE fc_vec fc_rotate(fc_rot r, fc_vec v) { return fc_rot_mul(r, v); }
#endif

FC_INLINE fc_vec fc_unrotate(fc_rot r, fc_vec v) { return fc_rotate(fc_rot_inverse(r), v); }
