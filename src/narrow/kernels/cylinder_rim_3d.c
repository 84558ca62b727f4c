/* The least overlap of an edge and a rim, which seen along the edge is an ellipse.
 *
 * Take a direction whose slope from `up` is t. The overlap along it stops falling where
 *
 *     focus * t / sqrt(cosine^2 + t^2) + height * t = |across|
 *
 * with focus = radius * sine^2, and height the edge's above the rim's center. The left side is
 * concave, so Newton's method climbs to the first root from below and never passes it. If it stops
 * rising first, there is none. */
#include "narrow/kernels/cylinder.h"

/* The two sides may differ by this share of the tolerance, or t times that. The overlap is then off
 * by at most 1.6 times as much. */
#define RESIDUAL 0.05f

/* Nearly all settle in four. */
#define MAX_STEPS 12

/* A flatter ellipse is a line, to rounding. */
#define LEAST_COSINE 1e-7f

/* A steeper direction is that of the side, to rounding. */
#define GREATEST_SLOPE 1e7f

i4 fc_find_rim_axes(fc_view_axis axes[2], const fc_cylinder_view *view, f4 tolerance) {
    f4 cosine = f4_max(view->cosine, f4_splat(LEAST_COSINE)), cosine2 = cosine * cosine;
    f4 focus = view->radius * view->sine * view->sine, across = f4_abs(view->across);
    f4 rise = view->half_height * view->sine, residual = RESIDUAL * tolerance;
    f4 height[2] = {view->up - rise, -view->up - rise}, t[2];
    FC_UNROLL for (int k = 0; k < 2; k++) {
        /* The first term is below both its tangent at 0 and its limit. */
        f4 start = focus / cosine + height[k];
        t[k] = f4_max(across / start, f4_keep(height[k] > 0, (across - focus) / height[k]));
        t[k] = (f4)((i4)t[k] | (start <= 0));
    }
    i4 unsettled = i4_splat(-1);
    for (int step = 0; step < MAX_STEPS && i4_any(unsettled); step++) {
        unsettled = i4_splat(0);
        FC_UNROLL for (int k = 0; k < 2; k++) {
            t[k] = f4_min(t[k], f4_splat(GREATEST_SLOPE));
            f4 inverse2 = 1 / (cosine2 + t[k] * t[k]), bend = focus * f4_sqrt(inverse2);
            f4 lack = across - (bend + height[k]) * t[k];
            f4 rate = bend * cosine2 * inverse2 + height[k];
            i4 goes_on = (lack > residual * f4_max(t[k], f4_splat(1))) & (t[k] < GREATEST_SLOPE);
            t[k] += f4_keep(goes_on, (f4)((i4)(lack / rate) | (rate <= 0)));
            unsettled |= goes_on;
        }
    }
    FC_UNROLL for (int k = 0; k < 2; k++) {
        f4 t2 = t[k] * t[k], up = 1 / f4_sqrt(1 + t2);
        f4 overlap = view->radius * f4_sqrt(cosine2 + t2) - across * t[k] - height[k];
        axes[k] =
            (fc_view_axis){f4_flip(t[k] * up, f4_sign(view->across)), k ? -up : up, overlap * up};
    }
    return unsettled;
}
