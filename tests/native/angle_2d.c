/* Sines and cosines are within FLT_EPSILON of the C library's in double, at any angle. The sine of
 * a small angle is as good relative to its size, so that slow turns keep their rate. */
#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/angle.h"

static void check(float angle) {
    fc_heading heading = fc_cos_sin(angle);
    double cosine = cos((double)angle), sine = sin((double)angle);
    assert(fabs(heading.cosine - cosine) <= FLT_EPSILON);
    assert(fabs(heading.sine - sine) <= FLT_EPSILON * (fabsf(angle) < 1 ? fabs(sine) : 1));
}

int main(void) {
    const uint32_t infinity_bits = 0x7f800000, prime_stride = 4099;
    for (uint32_t bits = 0; bits < infinity_bits; bits += prime_stride) {
        float angle;
        memcpy(&angle, &bits, sizeof angle);
        check(angle);
        check(-angle);
    }
    check(FLT_MAX);
    /* Next to a whole number of quarter turns, nearly all of the angle cancels. */
    for (int quarters = 1; quarters < 100000; quarters++) check((float)(quarters * acos(0)));
    return 0;
}
