#include "base/angle.h"

#include <math.h>

#define QUARTER_TURN 1.5707963267948966

/* Taylor's series up to this power are good to 1e-12 within an eighth of a turn. */
#define LAST_POWER 13

/* 2 / pi in pieces of 28 bits, so that a float times a piece is exact in double. There are enough
 * for the largest float (Payne and Hanek, "Radian reduction for trigonometric functions", 1983). */
static const double QUARTERS_PER_RADIAN[] = {0xa2f9836p-28,  0xe4e4415p-56,  0x29fc275p-84,
                                             0x7d1f534p-112, 0xddc0db6p-140, 0x295993cp-168,
                                             0x439041fp-196};

/* Splits an angle into quarter turns, modulo 4, and a rest of at most half of one, in radians. */
static uint32_t count_quarters(double *rest, float angle) {
    double whole = 0, part = 0;
    for (size_t i = 0; i < sizeof QUARTERS_PER_RADIAN / sizeof(double); i++) {
        double quarters = angle * QUARTERS_PER_RADIAN[i];
        part += quarters - 4 * rint(quarters / 4);
        whole += rint(part);
        part -= rint(part);
    }
    *rest = part * QUARTER_TURN;
    return (uint32_t)(int32_t)whole % 4;
}

fc_heading fc_cos_sin(float angle) {
    double x, cosine = 1, sine_over_x = 1;
    uint32_t quarters = count_quarters(&x, angle);
    FC_UNROLL for (int power = LAST_POWER; power > 1; power -= 2) {
        sine_over_x = 1 - sine_over_x * (x * x * (1.0 / (power * (power - 1))));
        cosine = 1 - cosine * (x * x * (1.0 / ((power - 1) * (power - 2))));
    }
    fc_heading heading = {(float)cosine, (float)(x * sine_over_x)};
    for (; quarters > 0; quarters--) heading = (fc_heading){-heading.sine, heading.cosine};
    return heading;
}
