/* What acts on one body: damping, gravity scale and impulses; and the mass that they meet. */
#include "api/world.h"
#include "bodies/load.h"
#include "motion/impulse.h"

fc_status FC_API(write_forces)(fc_world *world, uint32_t first, uint32_t count,
                               const fc_forces *rows) {
    FC_TRY(fc_world_enter(world));
    uint32_t capacity = world->scene.capacity;
    if (!rows || first > capacity || count > capacity - first) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_motion(world, 0));
    fc_motion_write_forces(&world->motion, &world->scene, first, count, rows);
    return FC_OK;
}

fc_status FC_API(read_forces)(fc_world *world, fc_forces *columns) {
    FC_TRY(fc_world_enter(world));
    if (!columns) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_open_motion(world, 0));
    const fc_motion_store *own = &world->motion;
    *columns = (fc_forces){own->linear_damping, own->angular_damping, own->gravity_scale};
    return FC_OK;
}

fc_status FC_API(offer_motion)(fc_world *world, uint32_t first, uint32_t count,
                               const float *const *columns) {
    if (!world || !columns) return FC_API(write_motion)(world, first, count, NULL);
    if (world->skip_invalid) {
        fc_motion motion = {columns[0], columns[1], columns[2], columns[3], columns[4]};
        FC_TRY(FC_API(write_motion)(world, first, count, &motion));
        return FC_API(write_forces)(world, first, count,
                                    &(fc_forces){columns[5], columns[6], columns[7]});
    }
    FC_TRY(FC_API(write_motion)(world, first, count, &(fc_motion){0})); /* for its checks */
    world->error = fc_motion_write_valid(&world->motion, &world->scene, first, count, columns);
    return world->error.body == FC_NONE ? FC_OK : FC_INVALID_BODY;
}

/* Null if there is no such shape. */
static const fc_mass *mass_of(fc_world *world, uint32_t id) {
    fc_shape *shape = fc_registry_find(&world->shapes, id);
    if (shape && !shape->mass.known) fc_mass_measure(shape);
    return shape ? &shape->mass : NULL;
}

static bool is_point(const float *point) {
    return point && fc_vec_is_coordinate(fc_vec_load(point));
}

static fc_body_state state_of(const fc_world *world, size_t slot) {
    const fc_motion_store *motion = &world->motion;
    fc_bodies row = fc_rows_at(&world->scene, (uint32_t)slot);
    fc_body_state state = {.placement = {.shape = *row.shape, .scale = *row.scale},
                           .flags = *row.flags,
                           .inverse_mass = motion->inverse_mass[slot]};
    memcpy(state.placement.position, row.position, FC_DIM * sizeof(float));
    memcpy(state.placement.rotation, row.rotation, FC_ROTATION_FLOATS * sizeof(float));
    memcpy(state.velocity, motion->velocity + FC_DIM * slot, FC_DIM * sizeof(float));
    memcpy(state.angular_velocity, motion->angular_velocity + FC_SPIN_AXES * slot,
           FC_SPIN_AXES * sizeof(float));
    return state;
}

/* The first column past the placement that holds an invalid value, or FC_NONE. */
static uint32_t invalid_column(const fc_body_state *state) {
    if (state->flags & ~(uint32_t)FC_KNOWN_FLAGS) return FC_COLUMN_FLAGS;
    if (!is_point(state->velocity)) return FC_COLUMN_VELOCITY;
    for (int k = 0; k < FC_SPIN_AXES; k++) {
        if (!fc_is_coordinate(state->angular_velocity[k])) return FC_COLUMN_ANGULAR_VELOCITY;
    }
    bool has_mass = state->inverse_mass >= 0 && fc_is_coordinate(state->inverse_mass);
    return has_mass ? FC_NONE : FC_COLUMN_INVERSE_MASS;
}

/* A checked copy of one body. `rigid` points at the rest. */
typedef struct body_copy {
    fc_body_state state;
    fc_body body;
    fc_rigid_body rigid;
} body_copy;

static fc_status copy_body(fc_world *world, uint32_t slot, const fc_body_state *given,
                           body_copy *copy) {
    FC_TRY(fc_world_find_body(world, slot));
    if (!given) FC_TRY(fc_world_open_motion(world, 0));
    fc_body_state *state = &copy->state;
    *state = given ? *given : state_of(world, slot);
    fc_status placed = fc_world_place(world, &state->placement, &copy->body);
    if (placed == FC_UNKNOWN_SHAPE) world->error.column = FC_COLUMN_SHAPE;
    if (placed == FC_OK) world->error.column = invalid_column(state);
    if (placed != FC_OK || world->error.column != FC_NONE) {
        world->error.body = slot;
        return FC_INVALID_BODY;
    }
    mass_of(world, state->placement.shape);
    copy->rigid = (fc_rigid_body){&copy->body, state->flags, state->inverse_mass, state->velocity,
                                  state->angular_velocity};
    return FC_OK;
}

fc_status FC_API(apply_impulse)(fc_world *world, uint32_t slot, fc_body_state *state,
                                const float *impulse, const float *point) {
    FC_TRY(fc_world_enter(world));
    if (!is_point(impulse) || (point && !is_point(point))) return FC_INVALID_ARGUMENT;
    body_copy copy;
    FC_TRY(copy_body(world, slot, state, &copy));
    fc_vec at = point ? fc_vec_load(point) : FC_VEC_ZERO;
    fc_apply_impulse(&copy.rigid, fc_vec_load(impulse), point ? &at : NULL);
    if (state) {
        *state = copy.state;
    } else {
        fc_motion rows = {copy.state.velocity, .angular_velocity = copy.state.angular_velocity};
        fc_motion_write(&world->motion, &world->scene, slot, 1, &rows);
    }
    return FC_OK;
}

fc_status FC_API(velocity_at)(fc_world *world, uint32_t slot, const fc_body_state *state,
                              const float *point, float *velocity) {
    FC_TRY(fc_world_enter(world));
    if (!is_point(point) || !velocity) return FC_INVALID_ARGUMENT;
    body_copy copy;
    FC_TRY(copy_body(world, slot, state, &copy));
    fc_vec_store(velocity, fc_velocity_at(&copy.rigid, fc_vec_load(point)));
    return FC_OK;
}

fc_status FC_API(mass_properties)(fc_world *world, uint32_t shape, fc_mass_properties *result) {
    FC_TRY(fc_world_enter(world));
    if (!result) return FC_INVALID_ARGUMENT;
    const fc_mass *mass = mass_of(world, shape);
    if (!mass) return FC_UNKNOWN_SHAPE;
    *result = (fc_mass_properties){.volume = fc_minf(mass->volume, FLT_MAX)};
    fc_vec_store(result->center, mass->center);
#if FC_DIM == 3
    fc_mat axes = fc_rot_matrix(mass->axes);
    for (int k = 0; k < 3; k++) {
        fc_vec axis = fc_scale(axes.col[k], mass->gyration[k]);
        for (int i = 0; i < 9; i++) result->inertia[i] += axis.raw[i / 3] * axis.raw[i % 3];
    }
#else
    result->inertia[0] = mass->gyration[0] * mass->gyration[0];
#endif
    return FC_OK;
}
