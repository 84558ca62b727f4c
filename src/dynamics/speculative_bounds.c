#include "dynamics/speculative_bounds.h"

#include "dynamics/sharing.h"

/* A body at rest still sees this share of its thickness around it, so that a resting pair stays
 * known however it trembles. */
#define SKIN_OF_THICKNESS 0.01f

/* Storing a position in float32 can move it by this share of its distance from the origin. */
#define POSITION_ROUNDING (2 * FLT_EPSILON)

bool fc_speculative_bounds_reserve(fc_speculative_bounds *bounds, uint32_t capacity) {
    if (capacity <= bounds->capacity) return true;
    bool grown = FC_RESIZE(bounds->margins, bounds->capacity, capacity) &&
                 FC_RESIZE(bounds->aabbs, bounds->capacity, capacity);
    if (grown) bounds->capacity = capacity;
    return grown;
}

void fc_speculative_bounds_free(fc_speculative_bounds *bounds) {
    FC_FREE_ALL(bounds->margins, bounds->aabbs);
}

/* How far turning may carry the body's surface in this step. */
FC_INLINE float swing_of(const fc_scene *scene, const fc_motion_store *motion, uint32_t slot,
                         bool is_dynamic, float dt) {
    const fc_body *body = scene->bodies + slot;
    if (body->shape->type == FC_SPHERE || (scene->columns.flags[slot] & FC_LOCK_ROTATION)) return 0;
    const float *angular = motion->angular_velocity + (size_t)FC_SPIN_AXES * slot;
    float speed2 = 0;
    FC_EACH_SPIN(k) speed2 += angular[k] * angular[k];
    return fc_minf(sqrtf(speed2) * dt, FC_LONGEST_CHORD) * fc_turning_reach(body, is_dynamic);
}

/* Takes in whatever is along the body's path, or within its skin and swing of that. `fall` is what
 * gravity may add to the path. */
FC_INLINE void bound_move(fc_speculative_bounds *bounds, const fc_scene *scene,
                          const fc_motion_store *motion, uint32_t slot, float dt, float fall) {
    const fc_body *body = scene->bodies + slot;
    bool is_dynamic = fc_inverse_mass(motion, scene, slot) > 0;
    float swing = swing_of(scene, motion, slot, is_dynamic, dt);
    fall = fc_minf(fall * fabsf(motion->gravity_scale[slot]), FC_MAX_COORDINATE);
    float around = is_dynamic ? SKIN_OF_THICKNESS * fc_solver_thickness(body) + fall : 0;
    fc_vec travel = fc_scale(fc_velocity(motion, slot), dt);
    if (is_dynamic && (scene->columns.flags[slot] & FC_FAST)) {
        /* The rest of its path is swept instead, and it must then see what it was stopped at. */
        float safe = FC_SAFE_TRAVEL * body->shape->mass.inner_radius * body->scale;
        float length = fc_length(travel);
        if (length > safe) travel = fc_scale(travel, safe / length);
        swing = fc_minf(swing, safe);
        around += POSITION_ROUNDING * fc_length(body->position);
    }
    around += swing;
    bounds->margins[slot] = scene->padding + (around + fc_length(travel));
    fc_aabb grown = fc_aabb_grown(scene->bounds + slot, around);
    bounds->aabbs[slot] = fc_aabb_swept(&grown, travel);
}

typedef struct update_job {
    fc_speculative_bounds *bounds;
    const fc_step_params *step;
    const fc_scene *scene;
    const fc_motion_store *motion;
    const uint32_t *island;
    const fc_registry *shapes; /* null on threads, which may not write to a shape */
    bool met_new_shape[FC_MAX_THREADS];
} update_job;

static void update_range(void *context, uint32_t first, uint32_t end, uint32_t part) {
    update_job *job = context;
    fc_speculative_bounds *bounds = job->bounds;
    const fc_step_params *step = job->step;
    const fc_scene *scene = job->scene;
    const fc_motion_store *motion = job->motion;
    const uint32_t *island = job->island;
    float fall = fc_length(step->gravity) * step->dt * step->dt;
    for (uint32_t i = first; i < end; i++) {
        uint32_t slot = scene->active[i];
        bool moves = fc_may_move(motion, scene, slot);
        if (moves && !scene->bodies[slot].shape->mass.is_measured_for_step) {
            if (!job->shapes) {
                job->met_new_shape[part] = true;
                return;
            }
            fc_measure_shape(fc_registry_find(job->shapes, scene->columns.shape[slot]));
        }
        if (!moves || (scene->columns.flags[slot] & FC_SENSOR)) {
            fc_speculative_bounds_reset(bounds, scene, slot);
        } else if (island[slot] && !motion->dirty[slot]) {
            /* A sleeper's margin does not follow dt, so that its manifolds are kept. */
            float kept = bounds->margins[slot] - scene->padding;
            bounds->aabbs[slot] = fc_aabb_grown(scene->bounds + slot, kept);
        } else {
            bound_move(bounds, scene, motion, slot, step->dt, fall);
        }
    }
}

#define BODY_COST 12u

void fc_speculative_bounds_update(fc_speculative_bounds *bounds, const fc_step_params *step,
                                  const fc_scene *scene, const fc_motion_store *motion,
                                  const uint32_t *island, const fc_registry *shapes) {
    update_job job = {bounds, step, scene, motion, island, NULL, {false}};
    const fc_threads *threads = fc_threads_for(&scene->threads, scene->active_count);
    if (threads) {
        fc_for_parts(threads, scene->active_count, BODY_COST, update_range, &job);
        if (!fc_any_part(threads, job.met_new_shape)) return;
    }
    job.shapes = shapes;
    update_range(&job, 0, scene->active_count, 0);
}
