/* The sine and cosine of an angle. The C library's last bit differs between platforms, and it has
 * no form for four angles at once. */
#pragma once

#include "base/simd.h"

/* Up to here the quarter turns in an angle times the first two parts of pi / 2 are exact. */
#define FC_GREATEST_WIDE_ANGLE 6000.0f

/* Four angles in radians, none beyond FC_GREATEST_WIDE_ANGLE in size. Each result is within
 * FLT_EPSILON of the truth. */
FC_INLINE void fc_cos_sin_wide(f4 *cosines, f4 *sines, f4 angle) {
    /* pi / 2 as a sum of three floats (Cody and Waite's reduction). */
    const float quarter_high = 1.5703125f, quarter_middle = 4.837512969970703125e-4f;
    const float quarter_low = 7.5497899549e-8f, quarters_per_radian = 0.63661977f;
    i4 quarters = f4_round(angle * quarters_per_radian);
    f4 k = f4_from_i4(quarters);
    f4 x = ((angle - k * quarter_high) - k * quarter_middle) - k * quarter_low;
    f4 x2 = x * x;
    /* Taylor's series, which within an eighth of a turn are good to 3e-8. */
    f4 sine = x + x * x2 * (-1 / 6.f + x2 * (1 / 120.f + x2 * (-1 / 5040.f + x2 * (1 / 362880.f))));
    f4 cosine = 1 + x2 * (-1 / 2.f + x2 * (1 / 24.f + x2 * (-1 / 720.f + x2 * (1 / 40320.f))));
    i4 odd = (quarters & 1) != 0;
    i4 half_turn = ((quarters & 2) != 0) & INT32_MIN;
    *cosines = f4_flip(f4_select(odd, -sine, cosine), half_turn);
    *sines = f4_flip(f4_select(odd, cosine, sine), half_turn);
}

typedef struct fc_heading {
    float cosine, sine;
} fc_heading;

/* One lane of fc_cos_sin_wide, for any finite angle. */
fc_heading fc_cos_sin(float angle);
