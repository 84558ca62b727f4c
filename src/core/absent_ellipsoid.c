/* The core modules cannot make an ellipsoid, so these are never called. */
#include "shapes/level/ellipsoid.h"

double fc_rolling_radius(const dvec *half) { return half->at[0]; }

dvec fc_ellipsoid_core_support(const dvec *half, dvec direction) {
    (void)direction;
    return *half;
}

fc_vec fc_ellipsoid_extent(const fc_vec *half, const fc_mat *turn) {
    (void)turn;
    return *half;
}
