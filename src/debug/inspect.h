/* Turns the general path's trace of one pair into lists of points in the world. */
#pragma once

#include "shapes/body.h"

/* For two convex bodies. The inspection's rows are kept in `rows`. False when memory ran out. */
bool fc_inspect_pair(fc_inspection *inspection, fc_float_list *rows, const fc_body *a,
                     const fc_body *b, float margin);
