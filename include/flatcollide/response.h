/* Collision response: one impulse for each contact, or a whole step. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_RESPONSE_H
#define FLATCOLLIDE_RESPONSE_H

#define FC_MAX_STEP 0.1f /* seconds; a longer step is cut to this */

/* The columns that only resolve and step read, one row a body, packed. Any of them may be null.
 * No value may exceed FC_MAX_COORDINATE in size, and the last three may not be negative. */
typedef struct fc_motion {
    const float *velocity;         /* D a body, of the centre of mass; default 0 */
    const float *angular_velocity; /* 3 a body in 3D, 1 in 2D, in radians a second; default 0 */
    const float *inverse_mass;     /* default 1. With 0 a body moves, but nothing pushes it */
    const float *restitution;      /* default 0. A pair has the smaller of its two */
    const float *friction;         /* default 0.5. A pair has the geometric mean of its two */
} fc_motion;

#endif

/* As write_bodies, for the motion columns. Adding a body resets its row to the defaults. */
FC_EXPORT fc_status FC_API(write_motion)(FC_API(world) * world, uint32_t first, uint32_t count,
                                         const fc_motion *rows);

/* Points `columns` at the world's own copy, indexed by slot and valid until the next reserve. */
FC_EXPORT fc_status FC_API(read_motion)(FC_API(world) * world, fc_motion *columns);

/* As check_bodies, for the motion columns that step reads if `stepping` is 1, else for those that
 * resolve reads. */
FC_EXPORT fc_status FC_API(check_motion)(FC_API(world) * world, uint32_t first, uint32_t stepping);

/* One impulse for each manifold of the last collide, in order, along its normal. It changes only
 * the velocities, and the contacts' impulses. */
FC_EXPORT fc_status FC_API(resolve)(FC_API(world) * world);

/* D floats; zero at first. */
FC_EXPORT fc_status FC_API(set_gravity)(FC_API(world) * world, const float *gravity);

/* Whether resting bodies fall asleep: 1, as at first, or 0. */
FC_EXPORT fc_status FC_API(set_sleep)(FC_API(world) * world, uint32_t enabled);

/* Collides, solves and moves the bodies by `dt` seconds. The contacts are those of the poses before
 * the move; read_bodies and read_motion give the new poses and velocities. */
FC_EXPORT fc_status FC_API(step)(FC_API(world) * world, float dt);

/* As run_stage, for step; `dt` is read by the first stage. Free to change between releases. */
FC_EXPORT fc_status FC_API(run_step_stage)(FC_API(world) * world, uint32_t stage, float dt);
