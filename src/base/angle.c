#include "base/angle.h"

#include <math.h>

#define QUARTER_TURN 1.5707963267948966

/* 2 / pi in pieces of 28 bits, so that a float times a piece is exact in double. There are enough
 * for the largest float (Payne and Hanek, "Radian reduction for trigonometric functions", 1983). */
static const double QUARTERS_PER_RADIAN[] = {0xa2f9836p-28,  0xe4e4415p-56,  0x29fc275p-84,
                                             0x7d1f534p-112, 0xddc0db6p-140, 0x295993cp-168,
                                             0x439041fp-196};

/* Splits an angle into quarter turns, modulo 4, and a rest of at most half of one, in radians. */
static uint32_t count_quarters(float *rest, float angle) {
    double whole = 0, part = 0;
    for (size_t i = 0; i < sizeof QUARTERS_PER_RADIAN / sizeof(double); i++) {
        double quarters = angle * QUARTERS_PER_RADIAN[i];
        part += quarters - 4 * rint(quarters / 4);
        whole += rint(part);
        part -= rint(part);
    }
    *rest = (float)(part * QUARTER_TURN);
    return (uint32_t)(int32_t)whole % 4;
}

fc_heading fc_cos_sin(float angle) {
    uint32_t quarters = fabsf(angle) > FC_GREATEST_WIDE_ANGLE ? count_quarters(&angle, angle) : 0;
    f4 cosines, sines;
    fc_cos_sin_wide(&cosines, &sines, f4_splat(angle));
    fc_heading heading = {cosines[0], sines[0]};
    for (; quarters > 0; quarters--) heading = (fc_heading){-heading.sine, heading.cosine};
    return heading;
}
