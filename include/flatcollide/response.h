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

/* More motion columns, one float a body, which a step applies to dynamic bodies. Any of them may be
 * null. No value may exceed FC_MAX_COORDINATE in size, and a damping may not be negative. */
typedef struct fc_forces {
    const float *linear_damping;  /* default 0. The speed falls as e^(-damping * seconds) */
    const float *angular_damping; /* likewise */
    const float *gravity_scale;   /* default 1 */
} fc_forces;

/* One body's rows of the columns, for a caller whose own are newer than the world's copy. */
typedef struct fc_body_state {
    fc_placement placement;
    uint32_t flags;
    float velocity[3];         /* 2D uses two */
    float angular_velocity[3]; /* 2D uses one */
    float inverse_mass;
} fc_body_state;

/* Of a shape at a scale of 1 and uniform density, on its own axes. 2D leaves the rest 0. */
typedef struct fc_mass_properties {
    float volume;     /* in 2D the area */
    float center[3];  /* of mass */
    float inertia[9]; /* for a mass of 1, about that centre: a symmetric matrix, or in 2D one number
                       */
} fc_mass_properties;

#endif

/* As write_bodies, for the motion columns. Adding a body resets its row to the defaults. */
FC_EXPORT fc_status FC_API(write_motion)(FC_API(world) * world, uint32_t first, uint32_t count,
                                         const fc_motion *rows);

/* Points `columns` at the world's own copy, indexed by slot and valid until the next reserve. */
FC_EXPORT fc_status FC_API(read_motion)(FC_API(world) * world, fc_motion *columns);

/* As write_motion and read_motion. */
FC_EXPORT fc_status FC_API(write_forces)(FC_API(world) * world, uint32_t first, uint32_t count,
                                         const fc_forces *rows);
FC_EXPORT fc_status FC_API(read_forces)(FC_API(world) * world, fc_forces *columns);

/* For a wrapper that is about to step: writes all eight motion columns, in the order of fc_column.
 * An invalid value that the step would refuse is refused here and not stored, so that mending it
 * wakes nothing. Free to change between releases. */
FC_EXPORT fc_status FC_API(offer_motion)(FC_API(world) * world, uint32_t first, uint32_t count,
                                         const float *const *columns);

/* Changes a dynamic body's velocities at once, which wakes it; any other body is left alone.
 * `impulse` and `point` are D floats in the world, and a null `point` is the centre of mass. If
 * `state` is given, that is read and changed, and the world's copy is neither. */
FC_EXPORT fc_status FC_API(apply_impulse)(FC_API(world) * world, uint32_t slot,
                                          fc_body_state *state, const float *impulse,
                                          const float *point);

/* Sets `velocity` to that of a point that moves with the body. D floats each; `state` as above. */
FC_EXPORT fc_status FC_API(velocity_at)(FC_API(world) * world, uint32_t slot,
                                        const fc_body_state *state, const float *point,
                                        float *velocity);

FC_EXPORT fc_status FC_API(mass_properties)(FC_API(world) * world, uint32_t shape,
                                            fc_mass_properties *result);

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
