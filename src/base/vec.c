#include "base/vec.h"

#include <float.h>
#include <math.h>

#include "base/angle.h"

/* In double, no square of a float overflows or vanishes. */
static bool normalize_floats(float *unit, const float *raw, int count) {
    double length2 = 0;
    for (int k = 0; k < count; k++) length2 += (double)raw[k] * raw[k];
    if (!(length2 > 0 && length2 <= DBL_MAX)) return false;
    double inverse = 1 / sqrt(length2);
    for (int k = 0; k < count; k++) unit[k] = (float)(raw[k] * inverse);
    return true;
}

bool fc_normalize(fc_vec *v) { return normalize_floats(v->raw, v->raw, FC_DIM); }

bool fc_rot_read(fc_rot *rotation, const float *raw) {
#if FC_DIM == 3
    return normalize_floats(rotation->raw, raw, 4);
#else
    if (!(fabsf(raw[0]) <= FLT_MAX)) return false;
    fc_heading heading = fc_cos_sin(raw[0]);
    *rotation = (fc_rot){{heading.cosine, heading.sine}};
    return true;
#endif
}
