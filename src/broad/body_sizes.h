/* How large the bodies are, for tuning. */
#pragma once

#include "broad/method.h"

/* Longest sides of bounds, from a sample; both are above zero. */
typedef struct fc_body_sizes {
    float typical; /* the median */
    float large;   /* exceeded by one body in sixteen */
} fc_body_sizes;

/* The input must not be empty. */
fc_body_sizes fc_sample_body_sizes(const fc_broad_input *input);
