/* A body's linear and angular motion together, singly and four at a time.
 *
 * The angular part is a *spin*: the angular velocity about each principal axis, times the radius of
 * gyration about it. Kinetic energy is then mass * (velocity^2 + spin^2) / 2, and one vector both
 * measures what a spin does at a contact and turns an impulse there into spin. So no inner loop
 * needs an inertia matrix, and 2D and 3D differ only in how many numbers there are. */
#pragma once

#include "base/wide.h"
#include "ccd/sweep.h"
#include "shapes/mass.h"

#define FC_TWIST_ROWS (FC_DIM - 1)
#define FC_EACH_ROW(r) FC_UNROLL for (int r = 0; r < FC_TWIST_ROWS; r++) /* NOLINT */
#define FC_EACH_SPIN(k) FC_UNROLL for (int k = 0; k < FC_SPIN_AXES; k++) /* NOLINT */
#define FC_EACH_LANE(l) FC_UNROLL for (int l = 0; l < 4; l++)            /* NOLINT */

/* A velocity, or a displacement. */
typedef union fc_twist {
    struct {
        fc_vec linear;
        float spin[FC_SPIN_AXES];
    };
    f4 row[FC_TWIST_ROWS];
} fc_twist;

FC_ASSERT_WORD(fc_twist, spin, FC_DIM, "the rows are transposed as velocity, then spin");
_Static_assert(sizeof(fc_twist) == FC_TWIST_ROWS * sizeof(f4), "the rows hold all of a twist");

FC_INLINE float fc_twist_dot(const fc_twist *a, const fc_twist *b) {
    float sum = fc_dot(a->linear, b->linear);
    FC_EACH_SPIN(k) sum += a->spin[k] * b->spin[k];
    return sum;
}

FC_INLINE fc_twist fc_twist_scale(const fc_twist *twist, float by) {
    fc_twist scaled;
    FC_EACH_ROW(r) scaled.row[r] = twist->row[r] * by;
    return scaled;
}

/* a + s * b */
FC_INLINE fc_twist fc_twist_add_scaled(const fc_twist *a, const fc_twist *b, float s) {
    fc_twist sum;
    FC_EACH_ROW(r) sum.row[r] = a->row[r] + b->row[r] * s;
    return sum;
}

/* Column k is the angular velocity that a spin of 1 about principal axis k stands for. */
#if FC_DIM == 3
typedef fc_mat fc_spin_axes;
#else
typedef float fc_spin_axes;
#endif

FC_INLINE fc_turn fc_turn_of_spin(const fc_spin_axes *axes, const float spin[FC_SPIN_AXES]) {
#if FC_DIM == 3
    return fc_mat_apply(*axes, fc_vec_load(spin));
#else
    return *axes * spin[0];
#endif
}

/* What an impulse at `arm` from the centre of mass adds to the velocity of a mass of 1. */
FC_INLINE fc_twist fc_twist_of_impulse(const fc_spin_axes *axes, fc_vec arm, fc_vec impulse) {
    fc_twist twist = {.row = {{0}}};
    twist.linear = impulse;
#if FC_DIM == 3
    FC_EACH_SPIN(k) twist.spin[k] = fc_dot(axes->col[k], fc_cross(arm, impulse));
#else
    twist.spin[0] = *axes * fc_cross(arm, impulse);
#endif
    return twist;
}

typedef struct wspin {
    f4 at[FC_SPIN_AXES];
} wspin;

typedef struct wtwist {
    wvec linear;
    wspin spin;
} wtwist;

FC_INLINE f4 wspin_dot(wspin a, wspin b) {
    f4 sum = a.at[0] * b.at[0];
    FC_UNROLL for (int k = 1; k < FC_SPIN_AXES; k++) sum += a.at[k] * b.at[k];
    return sum;
}

FC_INLINE wtwist wtwist_gather(const fc_twist *twists, const uint32_t index[4]) {
    f4 at[4 * FC_TWIST_ROWS];
    FC_EACH_ROW(r) {
        f4_gather(at + 4 * (size_t)r, twists[index[0]].row + r, twists[index[1]].row + r,
                  twists[index[2]].row + r, twists[index[3]].row + r);
    }
    wtwist w;
    FC_EACH_AXIS(k) w.linear.at[k] = at[k];
    FC_EACH_SPIN(k) w.spin.at[k] = at[FC_DIM + k];
    return w;
}

/* What is left over in the last row repeats other numbers, which takes the fewest shuffles. */
FC_INLINE void wtwist_scatter(fc_twist *twists, const uint32_t index[4], wtwist w) {
#if FC_DIM == 3
    f4 rows[4] = {w.linear.at[0], w.linear.at[1], w.linear.at[2], w.spin.at[0]};
    f4 low = F4_SHUFFLE(w.spin.at[1], w.spin.at[2], 0, 4, 1, 5);
    f4 high = F4_SHUFFLE(w.spin.at[1], w.spin.at[2], 2, 6, 3, 7);
    f4 rest[4] = {low, F4_SHUFFLE(low, low, 2, 3, 2, 3), high, F4_SHUFFLE(high, high, 2, 3, 2, 3)};
#else
    f4 rows[4] = {w.linear.at[0], w.linear.at[1], w.spin.at[0], w.spin.at[0]};
#endif
    f4_transpose(rows);
    FC_EACH_LANE(lane) {
        fc_twist *twist = twists + index[lane];
        twist->row[0] = rows[lane];
#if FC_DIM == 3
        twist->row[1] = rest[lane];
#endif
    }
}
