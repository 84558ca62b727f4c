/* The sine and cosine of an angle. The C library's would add 3 kB to the wasm, most of it digits of
 * pi that only long double needs, and their last bit differs between platforms. */
#pragma once

#include "base/base.h"

typedef struct fc_heading {
    float cosine, sine;
} fc_heading;

/* For any finite angle, in radians. Each is within one float32 step of the truth. */
fc_heading fc_cos_sin(float angle);
