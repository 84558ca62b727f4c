/* A contact as the solver holds it, and as the next step's warm start finds it. */
#pragma once

#include "base/pair.h"
#include "dynamics/twist.h"
#include "narrow/manifold.h"

typedef struct fc_contact_constraint {
    fc_manifold manifold;
    /* On B, in the last sub-step. They are forces, so that they hold when the sub-step changes. */
    union {
        struct {
            float normal_force[FC_MAX_POINTS];
            fc_vec friction_force;
#if FC_DIM == 3
            float friction_torque; /* about the normal */
#endif
        };
        f4 forces[FC_TWIST_ROWS];
    };
    /* How far A will have moved against B at the time of impact, of which the points are. It is
     * zero unless a cast corrected the contact. The manifold's `depth` is always the present one.
     */
    fc_vec impact_offset;
    float impulse; /* along the normal, over the whole step */
#if FC_DIM == 2
    uint32_t padding;
#endif
} fc_contact_constraint;

FC_ASSERT_WORD(fc_contact_constraint, manifold, 0, "rows.c loads row 0 as the normal");
_Static_assert(FC_MAX_POINTS + FC_DIM + (FC_DIM == 3) == 4 * FC_TWIST_ROWS,
               "the named forces fill `forces` exactly");
_Static_assert(offsetof(fc_contact_constraint, impact_offset) + sizeof(f4) <=
                   sizeof(fc_contact_constraint),
               "rows.c loads a whole row from `impact_offset` on");

typedef FC_LIST(fc_contact_constraint) fc_contact_list;

FC_INLINE uint64_t fc_contact_key(const fc_contact_constraint *contact) {
    return fc_pair_key(contact->manifold.a, contact->manifold.b);
}

FC_INLINE float fc_total_normal_force(const fc_contact_constraint *contact) {
    float force = contact->normal_force[0];
    FC_UNROLL for (int k = 1; k < FC_MAX_POINTS; k++) force += contact->normal_force[k];
    return force;
}
