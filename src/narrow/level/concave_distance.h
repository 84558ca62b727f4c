/* The closest parts of two bodies of any shape. */
#pragma once

#include "shapes/body.h"

typedef struct fc_nearest_parts {
    float distance;          /* 0 if they overlap */
    fc_vec point_a, point_b; /* the closest of each, in the world; for an overlap, one of both */
    uint32_t part_a, part_b;
} fc_nearest_parts;

/* For any two bodies but two levels. False if they are farther apart than `limit`, which may be
 * infinite. */
bool fc_find_nearest_parts(fc_nearest_parts *near, const fc_body *a, const fc_body *b, float limit);
