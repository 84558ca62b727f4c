/* step: a frame that looks ahead, with the solver between its manifolds and its report. */
#include "dynamics/step.h"

#include "bodies/bounds.h"
#include "ccd/ccd.h"
#include "collide/frame.h"
#include "collide/report.h"
#include "dynamics/sleeping_set.h"
#include "dynamics/speculative.h"

/* A body at rest still sees this share of its thickness around it, so that a resting pair stays
 * known however it trembles. */
#define SKIN_OF_THICKNESS 0.01f

/* However far a point turns, it moves by no more than this many times its distance from the axis.
 */
#define LONGEST_CHORD 2.0f

/* Storing a position in float32 can move it by this share of its distance from the origin. */
#define POSITION_ROUNDING (2 * FLT_EPSILON)

/* Added to frame.next_stage, so that the stages of collide and of step cannot be mixed. */
#define STEPPING 16u

/* Tells the solver which bodies the game has changed, before anything else stamps them. */
static void note_writes(fc_world *world) {
    fc_scene *scene = &world->scene;
    fc_solver *solver = &world->solver;
    solver->slot_end = fc_maxu(solver->slot_end, fc_minu(scene->end, solver->motion.capacity));
    if (scene->last_change <= world->stepping.moment) return;
    for (uint32_t slot = 0; slot < solver->slot_end; slot++) {
        if (scene->stamp[slot] > world->stepping.moment) {
            fc_motion_note(&solver->motion, slot, FC_WRITTEN);
        }
    }
}

void fc_step_yield(fc_world *world) {
    fc_scene *scene = &world->scene;
    world->stepping.reported = false;
    fc_unpark(world);
    if (!world->stepping.looks_ahead) return;
    note_writes(world);
    for (uint32_t i = 0; i < scene->active_count; i++)
        fc_frame_look_ahead(world, scene->active[i], 0);
    world->stepping.moment = fc_scene_tick(scene);
    world->stepping.looks_ahead = false;
}

void fc_step_forget(fc_world *world) {
    fc_motion_store *motion = &world->solver.motion;
    world->solver.last_spring_h = 0;
    for (uint32_t slot = 0; slot < fc_minu(world->scene.end, motion->capacity); slot++) {
        fc_motion_note(motion, slot, FC_WRITTEN | FC_REWEIGHED);
    }
}

/* How far turning may carry the body's surface in this step. */
FC_INLINE float swing_of(const fc_world *world, uint32_t slot, bool pushable) {
    const fc_body *body = world->scene.bodies + slot;
    if (body->shape->type == FC_SPHERE || (world->scene.columns.flags[slot] & FC_LOCK_ROTATION))
        return 0;
    const float *angular = world->solver.motion.angular_velocity + (size_t)FC_SPIN_AXES * slot;
    float speed2 = 0;
    FC_EACH_SPIN(k) speed2 += angular[k] * angular[k];
    float reach = body->scale * (pushable ? body->shape->mass.reach : body->shape->reach);
    return fc_minf(sqrtf(speed2) * world->solver.timing.dt, LONGEST_CHORD) * reach;
}

/* Has the frame find all that the body may touch in this step: whatever is along its path, or
 * within its skin and swing of that. */
FC_INLINE bool look_ahead_of(fc_world *world, uint32_t slot, float fall) {
    const fc_solver *solver = &world->solver;
    const fc_scene *scene = &world->scene;
    const fc_body *body = scene->bodies + slot;
    float around = body->margin - scene->padding;
    fc_vec travel = FC_VEC_ZERO;
    if (!solver->motion.island[slot] || solver->motion.news[slot] || around == 0) {
        bool pushable = fc_inverse_mass(&solver->motion, scene, slot) > 0;
        around = swing_of(world, slot, pushable);
        if (pushable) around += SKIN_OF_THICKNESS * fc_solver_thickness(body) + fall;
        travel = fc_scale(fc_velocity(&solver->motion, slot), solver->timing.dt);
        if (pushable && (scene->columns.flags[slot] & FC_FAST)) {
            /* Its path is swept instead, and it must then see what it was stopped at. */
            travel = FC_VEC_ZERO;
            around += POSITION_ROUNDING * fc_length(body->position);
        }
        fc_frame_look_ahead(world, slot, around + fc_length(travel));
    }
    fc_aabb box = fc_aabb_grown(scene->bounds + slot, around);
    box = fc_aabb_swept(&box, travel);
    return fc_frame_widen(world, slot, &box);
}

static bool look_ahead(fc_world *world) {
    fc_scene *scene = &world->scene;
    const fc_solver *solver = &world->solver;
    float fall = fc_length(solver->gravity) * solver->timing.dt * solver->timing.dt;
    world->stepping.looks_ahead = true;
    for (uint32_t i = 0; i < scene->active_count; i++) {
        uint32_t slot = scene->active[i];
        bool moves = fc_may_move(&solver->motion, scene, slot);
        if (moves && !scene->bodies[slot].shape->mass.known) {
            fc_mass_measure(fc_registry_find(&world->shapes, scene->columns.shape[slot]));
        }
        if (!moves || (scene->columns.flags[slot] & FC_SENSOR)) {
            fc_frame_look_ahead(world, slot, 0);
        } else if (!look_ahead_of(world, slot, fall)) {
            return false;
        }
    }
    return true;
}

static fc_status begin(fc_world *world, float dt) {
    if (!(dt >= 0 && dt <= FLT_MAX)) return FC_INVALID_ARGUMENT;
    FC_TRY(fc_world_check(world, &world->scene));
    FC_TRY(fc_world_open_motion(world, FC_STEP_FAULTS));
    fc_solver *solver = &world->solver;
    solver->timing = fc_timing_of(dt, solver->last_spring_h);
    note_writes(world);
    world->stepping.idle = world->stepping.reported && dt > 0 && solver->awake_count == 0 &&
                           !solver->motion.any_news && !solver->wake_all;
    if (world->stepping.idle) return FC_OK;

    bool widened = look_ahead(world);
    world->stepping.moment = fc_scene_tick(&world->scene);
    fc_park_review(world);
    if (widened) return fc_frame_find_pairs(world);
    fc_frame_restore_bounds(world);
    return FC_OUT_OF_MEMORY;
}

/* Leaves out the bodies whose motion is invalid, in a world that skips them. */
static void drop_faulty(fc_frame *frame, const uint8_t *faults) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frame->order.count; i++) {
        const fc_manifold *m = frame->manifolds.items + frame->order.items[i].value;
        if (!(faults[m->a] | faults[m->b])) frame->order.items[kept++] = frame->order.items[i];
    }
    frame->order.count = kept;
}

/* Drops from frame.order what only the look-ahead found, unless the solver pushed on it or its pair
 * was reported last time. The impulses of the rest go to stepping.impulses. */
static void choose_reported(fc_world *world) {
    fc_sort_list *order = &world->frame.order;
    const fc_history *history = &world->history;
    const uint64_t *before = history->touching.items, *end = before + history->touching.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        const fc_contact *contact = world->solver.contacts.items + i;
        const fc_manifold *m = &contact->manifold;
        if (!(contact->impulse > 0) && m->depth < -world->margin) {
            uint64_t key = fc_pair_key(m->a, m->b);
            while (before < end && *before < key) before++;
            if (before == end || *before != key) continue;
            if (history->vacated[m->a] | history->vacated[m->b]) continue;
        }
        world->stepping.impulses.items[kept] = contact->impulse;
        order->items[kept++] = order->items[i];
    }
    order->count = kept;
}

static fc_status prepare(fc_world *world) {
    fc_solver *solver = &world->solver;
    fc_frame *frame = &world->frame;
    FC_TRY(fc_frame_sort(world));
    if (solver->motion.faulty_count) drop_faulty(frame, solver->motion.faults);
    if (!FC_RESERVE(world->stepping.impulses, frame->order.count + 1) ||
        !fc_solver_warm_start(solver, frame->manifolds.items, &frame->order)) {
        return FC_OUT_OF_MEMORY;
    }
    fc_correct_speculative_contacts(world);
    return fc_solver_prepare(solver, &world->scene) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status finish(fc_world *world) {
    fc_solver *solver = &world->solver;
    fc_frame *frame = &world->frame;
    do {
        FC_TRY(prepare(world));
    } while (fc_park_disturbed(world));
    bool moves = solver->timing.dt > 0;
    if (moves) fc_solver_solve(solver);
    choose_reported(world);
    if (!fc_park_merge(world)) return FC_OUT_OF_MEMORY;
    FC_TRY(fc_fast_sweep_ahead(world));
    fc_report(world);
    memcpy(world->contacts.impulse, world->stepping.impulses.items,
           frame->order.count * sizeof(float));
    if (moves) {
        const fc_index_list *moved = fc_solver_commit(solver, &world->scene);
        fc_update_bounds(&world->scene, moved->items, moved->count);
        fc_park(world);
    }
    fc_fast_commit(&world->scene);
    world->stepping.moment = fc_scene_tick(&world->scene);
    world->stepping.reported = moves;
    world->stats.awake = solver->awake_count;
    return FC_OK;
}

/* Everything sleeps and nothing has changed: the last contacts stand, with no events. */
static void repeat_report(fc_contacts *contacts) {
    memset(contacts->began, 0, contacts->count);
    contacts->ended_count = 0;
}

static fc_status run(fc_world *world, uint32_t stage, float dt) {
    if (stage == FC_STAGE_BROAD) return begin(world, dt);
    if (!world->stepping.idle) {
        return stage == FC_STAGE_NARROW ? fc_frame_find_manifolds(world) : finish(world);
    }
    if (stage == FC_STAGE_FINISH) repeat_report(&world->contacts);
    return FC_OK;
}

fc_status FC_API(run_step_stage)(fc_world *world, uint32_t stage, float dt) {
    bool in_turn = world && stage <= FC_STAGE_FINISH &&
                   (stage == FC_STAGE_BROAD || STEPPING + stage == world->frame.next_stage);
    FC_TRY(fc_world_enter(world));
    if (!in_turn) return FC_INVALID_ARGUMENT;
    FC_TRY(run(world, stage, dt));
    if (stage != FC_STAGE_FINISH) world->frame.next_stage = STEPPING + stage + 1;
    return FC_OK;
}

fc_status FC_API(step)(fc_world *world, float dt) {
    for (uint32_t stage = FC_STAGE_BROAD; stage <= FC_STAGE_FINISH; stage++) {
        FC_TRY(FC_API(run_step_stage)(world, stage, dt));
    }
    return FC_OK;
}
