#include "dynamics/bodies.h"

#include "query/cast.h"

#define TURN 6.283185307179586

/* A 2D angle past this many turns loses whole turns, before it loses the precision to rest. */
#define MOST_TURNS 32

/* Speeds that decay for ever would end as denormal numbers, which are slow to compute with. */
#define LEAST_SPEED 1e-15f

/* The share of the least size that bounds a radius of gyration from below, for a point. */
#define LEAST_GYRATION (0.01f * FC_MIN_SIZE)

void fc_measure_shape(fc_shape *shape) {
    fc_body body = fc_body_make(shape, FC_VEC_ZERO, FC_ROT_IDENTITY, 1);
    fc_mass_measure(shape);
    shape->mass.inner_radius = fc_inner_radius(&body);
    shape->mass.is_measured_for_step = true;
}

FC_INLINE float gyration_of(const fc_body *body, int axis) {
    return fc_maxf(body->shape->mass.gyration[axis] * body->scale, LEAST_GYRATION);
}

FC_INLINE void gather_body(fc_solver_bodies *bodies, const fc_scene *scene,
                           const fc_motion_store *motion, uint32_t slot, uint32_t index) {
    const fc_body *body = scene->bodies + slot;
    const float *angular = motion->angular_velocity + (size_t)FC_SPIN_AXES * slot;
    float inverse_mass = fc_inverse_mass(motion, scene, slot);
    float turns = scene->columns.flags[slot] & FC_LOCK_ROTATION ? 0 : 1;
    fc_solver_body *made = bodies->list.items + index;
    fc_twist *velocity = bodies->velocity.items + index;

    made->center =
        fc_add(body->position, fc_rotate(body->rotation, fc_pivot_of(body, inverse_mass)));
    made->inverse_mass = inverse_mass;
    made->thickness = inverse_mass > 0 ? fc_solver_thickness(body) : INFINITY;
    made->slot = slot;
    made->constraint_count = 0;
    bodies->gravity_scale.items[index] = inverse_mass > 0 ? motion->gravity_scale[slot] : 0;
    if (inverse_mass > 0 && motion->linear_damping[slot] + motion->angular_damping[slot] > 0)
        bodies->damped.items[bodies->damped.count++].index = index;
    FC_EACH_ROW(r) velocity->row[r] = f4_splat(0);
    velocity->linear = fc_velocity(motion, slot);
#if FC_DIM == 3
    const fc_mass *mass = &body->shape->mass;
    fc_mat axes = GLMS_MAT3_IDENTITY;
    if (!mass->isotropic) axes = fc_rot_matrix(fc_rot_mul(body->rotation, mass->axes));
    FC_EACH_SPIN(k) {
        float gyration = gyration_of(body, k);
        made->spin_axes.col[k] = fc_scale(axes.col[k], turns / gyration);
        velocity->spin[k] = turns * gyration * fc_dot(axes.col[k], fc_vec_load(angular));
    }
#else
    made->spin_axes = turns / gyration_of(body, 0);
    velocity->spin[0] = turns * gyration_of(body, 0) * angular[0];
#endif
}

bool fc_gather_bodies(fc_solver_bodies *bodies, const fc_step_params *step, const fc_scene *scene,
                      const fc_motion_store *motion, const fc_sleeping_set *sleeping) {
    uint32_t most = scene->role_count[FC_ROLE_MOVING] + 1;
    bool ready = FC_RESERVE(bodies->list, most) && FC_RESERVE(bodies->velocity, most) &&
                 FC_RESERVE(bodies->warm_start, most) && FC_RESERVE(bodies->move, most) &&
                 FC_RESERVE(bodies->shift, most) && FC_RESERVE(bodies->moved, most) &&
                 FC_RESERVE(bodies->gain, most) && FC_RESERVE(bodies->island, most) &&
                 FC_RESERVE(bodies->balances, most) && FC_RESERVE(bodies->gravity_scale, most) &&
                 FC_RESERVE(bodies->damped, most) && FC_RESERVE(bodies->index, scene->end);
    if (!ready) return false;
    bodies->list.items[0] = (fc_solver_body){.thickness = INFINITY};
    memset(bodies->velocity.items, 0, sizeof(fc_twist));
    bodies->gravity_scale.items[0] = 0;
    bodies->damped.count = 0;

    uint32_t count = 1;
    for (uint32_t slot = 0; slot < scene->end; slot++) {
        bool moves =
            fc_is_awake(sleeping, slot) && step->dt > 0 && fc_may_move(motion, scene, slot);
        bodies->index.items[slot] = moves ? count : 0;
        if (moves) gather_body(bodies, scene, motion, slot, count++);
    }
    bodies->list.count = count;
    memset(bodies->warm_start.items, 0, count * sizeof(fc_twist));
    memset(bodies->shift.items, 0, count * sizeof(fc_twist));
    return true;
}

/* Keeps a number that a column may hold, whatever overflowed on the way. */
FC_INLINE float bounded(float x, float otherwise) {
    if (fc_is_coordinate(x)) return x;
    return x != x ? otherwise : fc_clampf(x, -FC_MAX_COORDINATE, FC_MAX_COORDINATE);
}

FC_INLINE float bounded_speed(float x) { return fabsf(x) < LEAST_SPEED ? 0 : bounded(x, 0); }

/* Otherwise the column keeps its bits. */
FC_INLINE bool may_change_spin(const fc_solver_body *body, const fc_motion_store *motion) {
    return body->constraint_count ||
           (motion->angular_damping[body->slot] > 0 && body->inverse_mass > 0);
}

fc_spin_axes fc_turned_spin_axes(const fc_solver_body *solved, const fc_body *body,
                                 fc_rot rotation) {
    fc_spin_axes axes = solved->spin_axes;
#if FC_DIM == 3
    if (body->shape->mass.isotropic) return axes; /* they are the world's */
    fc_rot turned = fc_rot_mul(rotation, fc_rot_inverse(body->rotation));
    FC_EACH_SPIN(k) axes.col[k] = fc_rotate(turned, axes.col[k]);
#else
    (void)body;
    (void)rotation;
#endif
    return axes;
}

#if FC_DIM == 3
FC_INLINE fc_vec euler_rates(fc_vec coupling, fc_vec spin) {
    return glms_vec3_mul(coupling, (fc_vec){{spin.y * spin.z, spin.z * spin.x, spin.x * spin.y}});
}

/* Euler's equations, by which a body that is not isotropic tumbles: the change in its angular
 * velocity about its principal axes. The midpoint rule is scaled to keep the energy exactly. */
static fc_vec tumble(const fc_body *body, fc_vec spin, float dt) {
    fc_vec gyration, coupling;
    FC_EACH_SPIN(k) gyration.raw[k] = gyration_of(body, k);
    FC_EACH_SPIN(k) {
        float ratio = gyration.raw[(k + 1) % 3] / gyration.raw[(k + 2) % 3];
        coupling.raw[k] = dt * (ratio - 1 / ratio) / gyration.raw[k];
    }
    fc_vec halfway = fc_add_scaled(spin, euler_rates(coupling, spin), 0.5f);
    fc_vec after = fc_add(spin, euler_rates(coupling, halfway));
    float length2 = fc_length2(after);
    if (!(length2 >= FLT_MIN && length2 <= FLT_MAX)) return FC_VEC_ZERO;
    after = fc_scale(after, sqrtf(fc_length2(spin) / length2));
    return glms_vec3_div(fc_sub(after, spin), gyration);
}

/* Writes the rotation and the angular velocity, and returns the rotation. */
FC_INLINE fc_rot turn_body(const fc_solver_bodies *bodies, uint32_t index, fc_scene *scene,
                           fc_motion_store *motion, float dt) {
    const fc_solver_body *moved = bodies->list.items + index;
    const fc_body *body = scene->bodies + moved->slot;
    const fc_mass *mass = &body->shape->mass;
    fc_vec spin = fc_vec_load(bodies->velocity.items[index].spin);
    fc_vec turn = fc_mat_apply(moved->spin_axes, fc_vec_load(bodies->shift.items[index].spin));
    float *column = motion->angular_velocity + 3 * (size_t)moved->slot;
    fc_rot rotation = body->rotation;
    if (fc_length2(turn) > 0) {
        rotation = fc_rot_mul(fc_turn_rotation(turn), rotation);
        memcpy(scene->columns.rotation + 4 * (size_t)moved->slot, &rotation, sizeof rotation);
    }
    /* Through the axes that it ends with: through the first ones, a rod's cheap spin about its
     * length would leak into an end-over-end one, with hundreds of times the energy. */
    fc_vec angular = fc_vec_load(column);
    if (may_change_spin(moved, motion))
        angular = fc_mat_apply(fc_turned_spin_axes(moved, body, rotation), spin);
    if (!mass->isotropic && moved->inverse_mass > 0) {
        fc_vec change = tumble(body, spin, dt);
        angular = fc_add(angular, fc_rotate(fc_rot_mul(rotation, mass->axes), change));
    }
    FC_EACH_SPIN(k) column[k] = bounded_speed(angular.raw[k]);
    return rotation;
}
#else
FC_INLINE fc_rot turn_body(const fc_solver_bodies *bodies, uint32_t index, fc_scene *scene,
                           fc_motion_store *motion, float dt) {
    const fc_solver_body *moved = bodies->list.items + index;
    const fc_body *body = scene->bodies + moved->slot;
    (void)dt; /* nothing tumbles */
    if (may_change_spin(moved, motion)) {
        motion->angular_velocity[moved->slot] =
            bounded_speed(moved->spin_axes * bodies->velocity.items[index].spin[0]);
    }
    float turn = bounded(moved->spin_axes * bodies->shift.items[index].spin[0], 0);
    float *angle = scene->columns.rotation + moved->slot;
    if (turn == 0) return body->rotation;
    double sum = (double)*angle + turn;
    if (fabs(sum) > MOST_TURNS * TURN) sum -= TURN * trunc(sum / TURN);
    *angle = (float)sum;
    fc_rot rotation = body->rotation; /* only a body that is off centre needs the new one */
    if (fc_length2(body->shape->mass.center) > 0) fc_rot_read(&rotation, angle);
    return rotation;
}
#endif

void fc_redirect_body(fc_solver_bodies *bodies, uint32_t index, fc_vec shift, fc_turn turn,
                      const fc_twist *velocity) {
    fc_solver_body *body = bodies->list.items + index;
    fc_twist *own = bodies->shift.items + index;
    body->constraint_count++; /* it is no longer in free flight */
    bodies->velocity.items[index] = *velocity;
    own->linear = shift;
#if FC_DIM == 3
    FC_EACH_SPIN(k) {
        float length2 = fc_length2(body->spin_axes.col[k]);
        own->spin[k] = length2 > 0 ? fc_dot(body->spin_axes.col[k], turn) / length2 : 0;
    }
#else
    own->spin[0] = body->spin_axes > 0 ? turn / body->spin_axes : 0;
#endif
}

void fc_store_bodies(fc_solver_bodies *bodies, const fc_step_params *step, fc_scene *scene,
                     fc_motion_store *motion, const fc_sleeping_set *sleeping) {
    bodies->moved.count = 0;
    for (uint32_t i = 1; i < bodies->list.count; i++) {
        const fc_solver_body *moved = bodies->list.items + i;
        size_t slot = moved->slot;
        float *velocity = motion->velocity + FC_DIM * slot;
        bool turns = !(scene->columns.flags[slot] & FC_LOCK_ROTATION);
        if (sleeping->island[slot] || !turns) {
            FC_EACH_SPIN(k) motion->angular_velocity[FC_SPIN_AXES * slot + k] = 0;
        }
        if (sleeping->island[slot]) { /* it stays, so that its contacts hold as they are */
            fc_vec_store(velocity, FC_VEC_ZERO);
            continue;
        }
        const fc_body *body = scene->bodies + slot;
        fc_vec shift = fc_solved_shift(bodies, step, i);
        fc_rot rotation = turns ? turn_body(bodies, i, scene, motion, step->dt) : body->rotation;
        fc_vec pivot = fc_pivot_of(body, moved->inverse_mass);
        if (fc_length2(pivot) > 0) {
            shift =
                fc_add(shift, fc_sub(fc_rotate(body->rotation, pivot), fc_rotate(rotation, pivot)));
        }
        float *position = scene->columns.position + FC_DIM * slot;
        FC_EACH_AXIS(k) {
            position[k] = bounded(position[k] + shift.raw[k], position[k]);
            velocity[k] = bounded_speed(bodies->velocity.items[i].linear.raw[k]);
        }
        bodies->moved.items[bodies->moved.count++] = moved->slot;
    }
}

void fc_solver_bodies_free(fc_solver_bodies *bodies) {
    FC_FREE_ALL(bodies->list.items, bodies->velocity.items, bodies->warm_start.items,
                bodies->move.items, bodies->shift.items, bodies->gain.items, bodies->island.items,
                bodies->balances.items, bodies->index.items, bodies->moved.items,
                bodies->gravity_scale.items, bodies->damped.items);
}
