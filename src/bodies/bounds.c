#include "bodies/bounds.h"

#include "base/angle.h"
#include "shapes/kind.h"
#include "shapes/wide_body.h"

#if FC_DIM == 3
/* Between these, no square in a quaternion's length loses bits to overflow or underflow. */
#define LEAST_LENGTH2 1e-24f
#define GREATEST_LENGTH2 1e24f

/* Returns the lanes that it could read. */
FC_INLINE i4 read_rotations(wrot *q, const float *column, const uint32_t slot[4]) {
    f4_gather(q->at, column + 4 * (size_t)slot[0], column + 4 * (size_t)slot[1],
              column + 4 * (size_t)slot[2], column + 4 * (size_t)slot[3]);
    f4 length2 =
        (q->at[0] * q->at[0] + q->at[1] * q->at[1]) + (q->at[2] * q->at[2] + q->at[3] * q->at[3]);
    f4 inverse = 1 / f4_sqrt(length2);
    FC_UNROLL for (int k = 0; k < 4; k++) q->at[k] *= inverse;
    return (length2 > LEAST_LENGTH2) & (length2 < GREATEST_LENGTH2);
}

FC_INLINE wvec read_positions(const float *column, const uint32_t slot[4]) {
    f4 at[4];
    f4_gather(at, column + 3 * (size_t)slot[0], column + 3 * (size_t)slot[1],
              column + 3 * (size_t)slot[2], column + 3 * (size_t)slot[3]);
    return (wvec){{at[0], at[1], at[2]}};
}

FC_INLINE void store_four(fc_scene *scene, const uint32_t slot[4], wbody w, wvec low, wvec high) {
    f4 first[4] = {w.position.at[0], w.position.at[1], w.position.at[2], w.radius};
    f4 lows[4] = {low.at[0], low.at[1], low.at[2], f4_splat(0)};
    f4 highs[4] = {high.at[0], high.at[1], high.at[2], f4_splat(0)};
    f4_transpose(first);
    f4_transpose(w.rotation.at);
    f4_transpose(lows);
    f4_transpose(highs);
    fc_body *bodies = scene->bodies;
    fc_aabb *bounds = scene->bounds;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        f4_store(bodies + slot[lane], first[lane]);
        f4_store(&bodies[slot[lane]].rotation, w.rotation.at[lane]);
        fc_aabb_store(bounds + slot[lane], lows[lane], highs[lane]);
    }
}
#else
FC_INLINE i4 read_rotations(wrot *r, const float *column, const uint32_t slot[4]) {
    f4 angle = {column[slot[0]], column[slot[1]], column[slot[2]], column[slot[3]]};
    i4 readable = f4_abs(angle) <= FC_GREATEST_WIDE_ANGLE;
    fc_cos_sin_wide(r->at, r->at + 1, f4_keep(readable, angle));
    return readable;
}

FC_INLINE wvec read_positions(const float *column, const uint32_t slot[4]) {
    f4 at[4];
    f4_gather(at, column + 2 * (size_t)slot[0], column + 2 * (size_t)slot[1],
              column + 2 * (size_t)slot[2], column + 2 * (size_t)slot[3]);
    return (wvec){{at[0], at[1]}};
}

FC_INLINE void store_four(fc_scene *scene, const uint32_t slot[4], wbody w, wvec low, wvec high) {
    f4 first[4] = {w.position.at[0], w.position.at[1], w.rotation.at[0], w.rotation.at[1]};
    f4 boxes[4] = {low.at[0], low.at[1], high.at[0], high.at[1]};
    f4_transpose(first);
    f4_transpose(boxes);
    fc_body *bodies = scene->bodies;
    fc_aabb *bounds = scene->bounds;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        f4_store(bodies + slot[lane], first[lane]);
        f4_store(bounds + slot[lane], boxes[lane]);
    }
}
#endif

/* For a pose that the wide code could not read: an extreme one, or else an invalid one, for which
 * it returns false. */
static bool bound_one(fc_scene *scene, uint32_t slot) {
    fc_body *body = scene->bodies + slot;
    const float *rotation = scene->columns.rotation + (size_t)FC_ROTATION_FLOATS * slot;
    if (!fc_vec_is_coordinate(body->position) || !fc_rot_read(&body->rotation, rotation))
        return false;
    scene->bounds[slot] = fc_body_bounds(body, scene->padding);
    return true;
}

/* Bounds every lane as a rounded box, which is exact for spheres, capsules and boxes. Returns the
 * lanes whose pose it could not read. */
FC_INLINE uint32_t bound_four(fc_scene *scene, const uint32_t slot[4]) {
    const fc_body *bodies = scene->bodies;
    wbody w = wbody_gather((const fc_body *const[]){bodies + slot[0], bodies + slot[1],
                                                    bodies + slot[2], bodies + slot[3]});
    i4 readable = read_rotations(&w.rotation, scene->columns.rotation, slot);
    w.position = read_positions(scene->columns.position, slot);
    wmat turn = wrot_matrix(w.rotation);
    FC_EACH_AXIS(k) {
        readable &= f4_abs(w.position.at[k]) <= FC_MAX_COORDINATE;
        turn.column[k] = wvec_abs(turn.column[k]);
    }
    wvec extent = wmat_apply(turn, w.half);
    f4 swelling = w.radius + (scene->padding + FC_BOUNDS_PADDING * w.size);
    FC_EACH_AXIS(k) extent.at[k] += swelling;
    store_four(scene, slot, w, wvec_sub(w.position, extent), wvec_add(w.position, extent));
    return i4_bits(~readable);
}

/* Bodies are taken this many at a time, with their lists on the stack. */
#define RANGE 256u

/* Stamps the bodies, and lists those that are not rounded boxes. */
FC_STEP uint32_t stamp_all(uint32_t *others, fc_scene *scene, const uint32_t *slots,
                           uint32_t count) {
    const uint8_t *kind = scene->kind;
    uint64_t *stamp = scene->stamp, clock = scene->clock;
    uint32_t *next = others;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        uint32_t at = *next = *slot;
        stamp[at] = clock;
        next += kind[at] > FC_KIND_BOX;
    }
    return (uint32_t)(next - others);
}

/* Returns whether any pose could not be read, and marks each in `unread`, four bits a byte. */
FC_STEP bool bound_all(uint8_t *unread, fc_scene *scene, const uint32_t *slots, uint32_t count) {
    uint32_t any = 0;
    for (uint32_t i = 0; i < count; i += 4) {
        const uint32_t four[4] = {slots[i], slots[i + 1], slots[i + 2], slots[i + 3]};
        any |= unread[i / 4] = (uint8_t)bound_four(scene, four);
    }
    return any;
}

/* The processor reads ahead by itself only where the slots lie close together. */
FC_STEP void fetch_scattered(const fc_scene *scene, const uint32_t *slots, uint32_t count) {
    if (slots[count - 1] - slots[0] < 2 * count) return;
    const fc_body *bodies = scene->bodies;
    const fc_aabb *bounds = scene->bounds;
    const uint64_t *stamp = scene->stamp;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        fc_body_prefetch(bodies + *slot);
        fc_prefetch(bounds + *slot);
        fc_prefetch(stamp + *slot);
    }
}

/* A task may change no role, so at an invalid pose it gives up and returns false. */
static bool bound_range(fc_scene *scene, const uint32_t *slots, uint32_t count, bool is_task) {
    fetch_scattered(scene, slots, count);
    uint32_t padded[RANGE + 4], others[RANGE];
    uint8_t unread[RANGE / 4];
    memcpy(padded, slots, count * sizeof *slots);
    i4_store(padded + count, i4_splat((int32_t)slots[count - 1]));
    uint32_t other_count = stamp_all(others, scene, slots, count);
    if (bound_all(unread, scene, padded, count)) {
        for (uint32_t i = 0; i < count; i++) {
            if (!(unread[i / 4] >> i % 4 & 1) || bound_one(scene, padded[i])) continue;
            if (is_task) return false;
            fc_scene_set_role(scene, padded[i], FC_ROLE_INVALID);
        }
    }
    for (uint32_t i = 0; i < other_count; i++) {
        if (!fc_takes_part(scene, others[i])) continue;
        scene->bounds[others[i]] = fc_body_bounds(scene->bodies + others[i], scene->padding);
    }
    return true;
}

typedef struct bounds_job {
    fc_scene *scene;
    const uint32_t *slots;
    bool gave_up[FC_MAX_THREADS];
} bounds_job;

static void bound_as_task(void *context, uint32_t first, uint32_t end, uint32_t thread) {
    bounds_job *job = context;
    for (; first < end; first += RANGE) {
        if (!bound_range(job->scene, job->slots + first, fc_minu(RANGE, end - first), true))
            job->gave_up[thread] = true;
    }
}

/* Of a rounded box, and of any other body. */
enum { BOX_COST = 5, OTHER_COST = FC_DIM == 3 ? 40 : 15, COST_SAMPLES = 8 };

/* False if the bodies are left to the caller. */
static bool bound_shared(fc_scene *scene, const uint32_t *slots, uint32_t count) {
    if (!fc_is_worth_sharing(&scene->threads, count, OTHER_COST)) return false;
    uint32_t cost = 0;
    for (uint32_t i = 0; i < COST_SAMPLES; i++)
        cost +=
            scene->kind[slots[i * FC_HASH_FACTOR % count]] > FC_KIND_BOX ? OTHER_COST : BOX_COST;
    cost /= COST_SAMPLES;
    if (!fc_is_worth_sharing(&scene->threads, count, cost)) return false;
    bounds_job job = {scene, slots, {false}};
    fc_share_range(&scene->threads, count, cost, bound_as_task, &job);
    bool gave_up = false;
    for (uint32_t thread = 0; thread < scene->threads.count; thread++)
        gave_up |= job.gave_up[thread];
    return !gave_up;
}

void fc_update_bounds(fc_scene *scene, const uint32_t *slots, uint32_t count) {
    if (count == 0) return;
    fc_scene_log_moved(scene, slots, count);
    scene->last_change = scene->clock;
    if (bound_shared(scene, slots, count)) return;
    for (uint32_t done = 0; done < count; done += RANGE)
        bound_range(scene, slots + done, fc_minu(RANGE, count - done), false);
}
