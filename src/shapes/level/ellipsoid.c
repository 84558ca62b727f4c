#include "shapes/level/ellipsoid.h"

double fc_rolling_radius(const dvec *half) {
    double least = half->at[0], most = least;
    for (int k = 1; k < FC_DIM; k++) {
        least = half->at[k] < least ? half->at[k] : least;
        most = half->at[k] > most ? half->at[k] : most;
    }
    return most > 0 ? least * least / most : 0;
}

dvec fc_ellipsoid_core_support(const dvec *half, dvec direction) {
    dvec_normalize(&direction);
    return dvec_add_scaled(fc_ellipsoid_support(*half, direction), direction,
                           -fc_rolling_radius(half));
}

fc_vec fc_ellipsoid_extent(const fc_vec *half, const fc_mat *turn) {
    fc_vec extent = FC_VEC_ZERO;
    for (int k = 0; k < FC_DIM; k++) {
        fc_vec axis = fc_scale(turn->col[k], half->raw[k]);
        extent = fc_add(extent, FC_GLM_VEC(mul)(axis, axis));
    }
    FC_EACH_AXIS(k) extent.raw[k] = sqrtf(extent.raw[k]);
    return extent;
}
