/* Sines and cosines are within one float32 step of the C library's in double, at any angle. */
#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/angle.h"

static void check(float angle) {
    fc_heading heading = fc_cos_sin(angle);
    double cosine = cos((double)angle), sine = sin((double)angle);
    assert(fabs(heading.cosine - cosine) <= FLT_EPSILON / 2 * 1.001 * fabs(cosine));
    assert(fabs(heading.sine - sine) <= FLT_EPSILON / 2 * 1.001 * fabs(sine));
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
