/* The checks that the queries and the character controller share. */
#pragma once

#include "api/world.h"

/* Starts a public query: enters, checks the filter and that `result` is given, and fills `search`.
 */
fc_status fc_world_enter_query(fc_world *world, const fc_filter *filter, const void *result,
                               fc_search *search);

FC_INLINE bool fc_is_point(const float *point) {
    return point && fc_vec_is_coordinate(fc_vec_load(point));
}

FC_INLINE bool fc_is_finite(const float *vector) {
    bool finite = true;
    FC_EACH_AXIS(k) finite &= fabsf(vector[k]) < INFINITY;
    return finite;
}
