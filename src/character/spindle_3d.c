#include "character/spindle.h"

/* Newton's method takes about three. */
#define MAX_ITERATIONS 16
#define CONVERGED 1e-13

/* An edge this nearly along the axis, or across it, is taken to be exactly so. */
#define LEAST_SINE 1e-9

/* The nearest point of an ellipse with half axes a and b to a point (x, y) outside it is
 * (a^2 x / (t + a^2), b^2 y / (t + b^2)) for one t above 0, which this finds. After Eberly,
 * "Distance from a point to an ellipse". For a point inside it gives 0. */
static double ellipse_root(double a, double b, double x, double y) {
    double t = 0, along_a = a * (fabs(x) - a), along_b = b * (fabs(y) - b);
    t = along_a > t ? along_a : t;
    t = along_b > t ? along_b : t;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        double per_a = 1 / (t + a * a), per_b = 1 / (t + b * b);
        double u = a * x * per_a, v = b * y * per_b, length2 = u * u + v * v;
        if (length2 - 1 <= CONVERGED) break;
        /* On the inverse of the length, which is all but linear in t. */
        t += (sqrt(length2) - 1) * length2 / (u * u * per_a + v * v * per_b);
    }
    return t;
}

static bool to_point(fc_edge_distance *found, const fc_spindle *spindle, dvec point) {
    dvec offset = dvec_sub(point, spindle->center);
    double along = dvec_dot(offset, spindle->axis), beyond = fabs(along) - spindle->half_height;
    dvec across = dvec_add_scaled(offset, spindle->axis, -along);
    if (spindle->rim > 0) {
        double radius = dvec_length(across);
        across = dvec_scale(across, radius > spindle->rim ? 1 - spindle->rim / radius : 0);
    }
    dvec apart = dvec_add_scaled(across, spindle->axis, beyond > 0 ? copysign(beyond, along) : 0);
    found->distance = dvec_length(apart);
    found->normal = dvec_scale(apart, -1 / found->distance);
    found->point = point;
    return found->distance > 0;
}

/* Seen along the edge, its line is a point, and the spindle is an ellipse drawn out along y. */
bool fc_spindle_to_edge(fc_edge_distance *found, const fc_spindle *spindle, dvec from, dvec to) {
    dvec edge = dvec_sub(to, from), offset = dvec_sub(from, spindle->center);
    dvec x_axis = dvec_cross(spindle->axis, edge);
    double length = dvec_length(edge), width = dvec_length(x_axis);
    if (!(width > LEAST_SINE * length)) {
        double share = -dvec_dot(offset, edge) / (length * length);
        return to_point(found, spindle,
                        share > 0 ? dvec_lerp(from, to, share < 1 ? share : 1) : from);
    }
    edge = dvec_scale(edge, 1 / length);
    x_axis = dvec_scale(x_axis, 1 / width);
    dvec y_axis = dvec_cross(edge, x_axis);
    double sine = width / length, cosine = dvec_dot(spindle->axis, edge);
    double x = dvec_dot(offset, x_axis), y = dvec_dot(offset, y_axis);
    double height =
        fabs(y) < sine * spindle->half_height ? y / sine : copysign(spindle->half_height, y);
    y -= sine * height;

    double along = cosine * height - dvec_dot(offset, edge);
    if (fabs(cosine) < LEAST_SINE) {
        x = fabs(x) > spindle->rim ? x - copysign(spindle->rim, x) : 0; /* the ellipse is a line */
    } else if (spindle->rim > 0) {
        double a = spindle->rim, b = a * fabs(cosine);
        double t = ellipse_root(a, b, x, y);
        along -= copysign(a * sine, cosine) * b * y / (t + b * b);
        x *= t / (t + a * a);
        y *= t / (t + b * b);
    }
    if (along <= 0 || along >= length) return to_point(found, spindle, along <= 0 ? from : to);
    found->distance = sqrt(x * x + y * y);
    found->normal =
        dvec_scale(dvec_add_scaled(dvec_scale(x_axis, x), y_axis, y), -1 / found->distance);
    found->point = dvec_add_scaled(from, edge, along);
    return found->distance > 0;
}
