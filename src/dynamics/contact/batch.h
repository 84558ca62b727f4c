/* Four contacts, one in each lane, and the impulses that every pass of the solver applies. */
#pragma once

#include "dynamics/contact/contacts.h"
#include "dynamics/sharing.h"

/* An overlap is a damped spring, which asks to part by this share of its depth in a sub-step.
 * The deeper a heap, the lower the rate that damps it best, and 2D heaps are far deeper. */
#define FC_SPRING_RATE (FC_DIM == 3 ? 0.22f : 0.08f)

/* A change of a contact's load by this share of it is an impact. */
#define FC_JOLT_OF_LOAD 0.5f

/* For one direction at one point: the speed there that a spin of 1 of each body gives. */
typedef struct fc_angular_jacobian {
    wspin a, b;
} fc_angular_jacobian;

/* One point of each contact, along the normal. A lane that has no such point has no mass. */
typedef struct fc_point_row {
    fc_angular_jacobian jacobian;
    f4 mass;       /* the effective one: the impulse that changes the speed there by 1 */
    f4 separation; /* as the bodies have moved so far; negative for an overlap */
    f4 impulse;    /* in each sub-step */
#if FC_DIM == 3
    f4 radius; /* from where friction acts */
#endif
} fc_point_row;

/* Friction acts once for a whole contact, amid the points that touch. */
typedef struct fc_friction_impulse {
    f4 along[FC_DIM - 1];
#if FC_DIM == 3
    f4 about_normal;
#endif
} fc_friction_impulse;

typedef struct fc_friction {
    f4 coefficient;
    f4 mass; /* one for all directions, so that friction comes to oppose the slip exactly */
    fc_angular_jacobian jacobian[FC_DIM - 1];
    fc_friction_impulse impulse;
#if FC_DIM == 3
    wvec tangent;
    f4 turning_mass;
    fc_angular_jacobian turning;
#endif
} fc_friction;

typedef struct fc_contact_batch {
    uint32_t a[4], b[4]; /* indices of solver bodies */
    /* Where they are written back. What cannot be moved may be in any batch of a colour, so it goes
     * to a spare place that no other thread has. */
    uint32_t to_a[4], to_b[4];
    uint32_t first_row, row_count;
    uint32_t bouncy; /* 1 if any lane has restitution */
    uint32_t deep;   /* once solved: a bit for each lane that is deeper than its spring reaches */
    wvec normal;
    f4 inverse_mass_a, inverse_mass_b;
    f4 softness;     /* the share of a rigid contact's impulse that the spring gives */
    f4 spring_reach; /* the separation, below zero, past which the spring pushes no harder */
    f4 least_jolt;   /* a smaller change of impulse is no impact */
    f4 sure_jolt;    /* and a larger one is, however much the contact bears by then */
    f4 total_impulse;
    fc_friction friction;
    f4 restitution;
    f4 thickness;        /* of the thinner body that is dynamic */
    uint32_t contact[4]; /* FC_NONE in a spare lane */
} fc_contact_batch;

/* The spare place of a part, past the bodies in each list of twists, in a cache line of its own. */
FC_INLINE uint32_t fc_spare_twist(const fc_solver_bodies *bodies, uint32_t part) {
    return bodies->list.count + (part + 1) * 2 * FC_CACHE_LINE / (uint32_t)sizeof(fc_twist);
}

/* The velocities, or the displacements, of a batch's bodies. */
typedef struct fc_sides {
    wtwist a, b;
} fc_sides;

FC_INLINE fc_sides fc_sides_gather(const fc_twist *twists, const fc_contact_batch *batch) {
    return (fc_sides){wtwist_gather(twists, batch->a), wtwist_gather(twists, batch->b)};
}

FC_INLINE void fc_sides_scatter(fc_twist *twists, const fc_contact_batch *batch,
                                const fc_sides *sides) {
    wtwist_scatter(twists, batch->to_a, sides->a);
    wtwist_scatter(twists, batch->to_b, sides->b);
}

/* The speed of B against A has a part from their velocities and a part from their spins. */
FC_INLINE f4 fc_linear_speed(const fc_sides *sides, wvec direction) {
    return wvec_dot(wvec_sub(sides->b.linear, sides->a.linear), direction);
}
FC_INLINE f4 fc_spin_speed(const fc_sides *sides, const fc_angular_jacobian *jacobian) {
    return wspin_dot(jacobian->b, sides->b.spin) - wspin_dot(jacobian->a, sides->a.spin);
}

/* So has the effect of an impulse on B, with its opposite on A. */
FC_INLINE void fc_apply_linear(fc_sides *sides, const fc_contact_batch *batch, wvec direction,
                               f4 impulse) {
    sides->a.linear =
        wvec_sub(sides->a.linear, wvec_scale(direction, impulse * batch->inverse_mass_a));
    sides->b.linear = wvec_add_scaled(sides->b.linear, direction, impulse * batch->inverse_mass_b);
}
FC_INLINE void fc_apply_spin(fc_sides *sides, const fc_contact_batch *batch,
                             const fc_angular_jacobian *jacobian, f4 impulse) {
    f4 on_a = impulse * batch->inverse_mass_a, on_b = impulse * batch->inverse_mass_b;
    FC_EACH_SPIN(k) {
        sides->a.spin.at[k] -= jacobian->a.at[k] * on_a;
        sides->b.spin.at[k] += jacobian->b.at[k] * on_b;
    }
}

/* Both parts, at one point along the normal. */
FC_INLINE f4 fc_point_speed(const fc_sides *sides, const fc_contact_batch *batch,
                            const fc_point_row *row) {
    return fc_linear_speed(sides, batch->normal) + fc_spin_speed(sides, &row->jacobian);
}
FC_INLINE void fc_apply_at_point(fc_sides *sides, const fc_contact_batch *batch,
                                 const fc_point_row *row, f4 impulse) {
    fc_apply_linear(sides, batch, batch->normal, impulse);
    fc_apply_spin(sides, batch, &row->jacobian, impulse);
}

FC_INLINE void fc_tangents(wvec tangents[FC_DIM - 1], const fc_contact_batch *batch) {
#if FC_DIM == 3
    tangents[0] = batch->friction.tangent;
    tangents[1] = wvec_cross(batch->normal, tangents[0]);
#else
    tangents[0] = wvec_perp(batch->normal);
#endif
}

/* Coulomb's law: stops the slip as far as `sum`, the impulse so far, can within its limit. That
 * follows from the impulse along the normal, and for turning from `moment`, the sum of each
 * point's normal impulse times its radius. */
FC_INLINE void fc_solve_friction(fc_sides *sides, const fc_contact_batch *batch,
                                 fc_friction_impulse *sum, f4 normal_impulse, f4 moment) {
    const fc_friction *friction = &batch->friction;
    f4 limit = friction->coefficient * normal_impulse;
    wvec tangents[FC_DIM - 1];
    fc_tangents(tangents, batch);
#if FC_DIM == 3
    if (batch->row_count > 1) {
        f4 most = friction->coefficient * moment;
        f4 turning = fc_spin_speed(sides, &friction->turning);
        f4 about = f4_clamp(sum->about_normal - friction->turning_mass * turning, -most, most);
        fc_apply_spin(sides, batch, &friction->turning, about - sum->about_normal);
        sum->about_normal = about;
    }
#else
    (void)moment;
#endif
    f4 along[FC_DIM - 1];
    FC_EACH_ROW(t) {
        f4 slip =
            fc_linear_speed(sides, tangents[t]) + fc_spin_speed(sides, friction->jacobian + t);
        along[t] = sum->along[t] - friction->mass * slip;
    }
#if FC_DIM == 3
    /* The minimum is 1 if the quotient is 0 / 0. */
    f4 share = f4_min(f4_splat(1), limit / f4_sqrt(along[0] * along[0] + along[1] * along[1]));
    FC_EACH_ROW(t) along[t] *= f4_keep(limit > 0, share);
#else
    along[0] = f4_clamp(along[0], -limit, limit);
#endif
    FC_EACH_ROW(t) {
        fc_apply_linear(sides, batch, tangents[t], along[t] - sum->along[t]);
        fc_apply_spin(sides, batch, friction->jacobian + t, along[t] - sum->along[t]);
        sum->along[t] = along[t];
    }
}

FC_INLINE f4 fc_friction_moment(const fc_point_row *row, f4 normal_impulse) {
#if FC_DIM == 3
    return row->radius * normal_impulse;
#else
    (void)row;
    return normal_impulse;
#endif
}

/* Crushing, bounces and push-out spread from body to body, pass by pass. A body's mark is the last
 * pass that has to look at it, so each pass skips the batches that nothing has reached. */
FC_INLINE bool fc_batch_is_marked(const fc_contact_batch *batch, const uint32_t *mark,
                                  uint32_t pass) {
    bool marked = false;
    FC_EACH_LANE(lane) marked |= (mark[batch->a[lane]] >= pass) | (mark[batch->b[lane]] >= pass);
    return marked;
}

FC_INLINE void fc_clear_marks(fc_contact_solver *contacts) {
    memset(contacts->last_pass.items, 0, contacts->last_pass.count * sizeof(uint32_t));
}

FC_INLINE void fc_batch_mark(const fc_contact_batch *batch, uint32_t *mark, i4 lanes,
                             uint32_t pass) {
    for (uint32_t bits = i4_bits(lanes); bits; bits &= bits - 1) {
        mark[batch->a[fc_lowest_bit(bits)]] = mark[batch->b[fc_lowest_bit(bits)]] = pass;
    }
    if (mark[0]) mark[0] = 0; /* threads that mark only dynamic bodies must not write to it */
}
