/* The body store: a world's bodies by slot, as every later stage sees them. */
#pragma once

#include "base/bvh.h"
#include "base/threads.h"
#include "bodies/disabled_pairs.h"
#include "bodies/shape_users.h"
#include "shapes/body.h"

/* A static body that changes leaves the static tree and is searched like a moving body until the
 * tree is next rebuilt, so one moving platform does not cost a rebuild each frame. */
typedef enum fc_role {
    FC_ROLE_EMPTY,
    FC_ROLE_DISABLED,
    FC_ROLE_INVALID,
    FC_ROLE_SETTLED, /* static, and in the static tree. From here on a body takes part */
    FC_ROLE_LOOSE,   /* static, but not in the tree */
    FC_ROLE_MOVING,  /* not static: dynamic or kinematic, or moved by the game */
    FC_ROLE_COUNT
} fc_role;

/* Columns are compared a block of this many slots at a time. Shorter runs defeat the processor's
 * reading ahead. */
#define FC_COLUMN_BLOCK 4096u

/* The columns as last written, bit for bit, empty slots included. */
typedef struct fc_columns {
    float *position, *rotation, *scale;
    uint32_t *shape, *layer, *mask, *flags;
} fc_columns;

/* Past this many moved bodies, the queries give up their tree instead of noting each. */
#define FC_MOVED_LOG 256u

/* Where an FC_FAST body is swept from. It holds only while `frame` is the scene's. */
typedef struct fc_sweep_start {
    fc_vec from; /* NaN if the sweep is cancelled */
    uint32_t frame;
} fc_sweep_start;

#define FC_KNOWN_FLAGS (FC_STATIC | FC_SENSOR | FC_DISABLED | FC_FAST | FC_LOCK_ROTATION)

typedef struct fc_scene {
    /* Settings. */
    uint32_t capacity;
    float padding;                           /* half the world's margin */
    uint32_t refused_flags;                  /* a body with any of these is invalid */
    const fc_disabled_pairs *disabled_pairs; /* the world's, which its preview shares */
    fc_threads threads;                      /* that the stages which work on this scene may use */

    /* State, by slot. Of a role, only whether it is FC_ROLE_EMPTY is state. */
    fc_columns columns;
    uint8_t *role;
    fc_sweep_start *sweep_starts;
    uint32_t frame; /* rises with each collide or step that succeeds */

    /* Each change to a body that takes part, or did, sets its stamp to `clock`. Whoever derives
     * something from the bodies keeps a tick of the clock, and later asks what has changed since.
     * The numbers mean nothing in themselves: the state is which stamps are above the tick of the
     * pair cache, and which above that of the last step. */
    uint64_t clock;
    uint64_t *stamp;
    uint64_t last_change; /* the highest stamp */

    /* All the rest is cache. */
    uint32_t end;                       /* every slot from here on is empty */
    uint32_t role_count[FC_ROLE_COUNT]; /* FC_ROLE_EMPTY is not counted */
    fc_body *bodies;                    /* by slot; valid where the body takes part */
    fc_aabb *bounds;                    /* likewise; grown by `padding` */
    uint8_t *kind;                      /* likewise; an fc_kind */
    fc_shape_users shape_users;
    uint8_t *uniform_columns; /* by block: a bit for each fc_column known to hold one value there */

    /* The moving bodies and loose statics, in no order, and each one's place in that list. */
    uint32_t *active;
    uint32_t *active_index;
    uint32_t active_count;

    /* Bits that every body's layer and mask have had since the scene was last empty. While any is
     * left, no pair can fail the layer test. */
    uint32_t common_bits;
    /* Flags and layers that any body has had since then, and a bit for each kind, so that unused
     * features cost nothing. */
    uint32_t flags_seen, layers_seen, kinds_seen;
    uint64_t filter_version; /* rises when a body may have joined the active list, or a layer */

    /* Items are slots. A leaf counts only while its slot's role is FC_ROLE_SETTLED. */
    fc_bvh static_tree;
    uint32_t static_version; /* rises with each rebuild */
    uint32_t static_debt;    /* work spent on loose statics since the last rebuild */

    /* The slots whose bounds were set since the queries last looked. Once the count is past the
     * log's size, nothing more is written. */
    uint32_t moved_count;
    uint32_t moved[FC_MOVED_LOG];
} fc_scene;

FC_INLINE void fc_scene_log_moved(fc_scene *scene, const uint32_t *slots, uint32_t count) {
    uint32_t first = scene->moved_count;
    scene->moved_count = fc_minu(first + count, FC_MOVED_LOG + 1);
    if (count > 0 && first + count <= FC_MOVED_LOG)
        memcpy(scene->moved + first, slots, count * sizeof *slots);
}

FC_INLINE void fc_scene_cancel_sweep(fc_scene *scene, uint32_t slot) {
    scene->sweep_starts[slot] = (fc_sweep_start){fc_fill(NAN), scene->frame};
}

FC_INLINE bool fc_takes_part(const fc_scene *scene, uint32_t slot) {
    return scene->role[slot] >= FC_ROLE_SETTLED;
}

FC_INLINE bool fc_scene_disables(const fc_scene *scene, uint32_t a, uint32_t b) {
    const fc_disabled_pairs *pairs = scene->disabled_pairs;
    return pairs && pairs->count && fc_pair_is_disabled(pairs, a, b);
}

/* The layer test, the pairs that are turned off, and the rule that two static bodies never pair. */
FC_INLINE bool fc_may_pair(const fc_scene *scene, uint32_t a, uint32_t b) {
    const fc_columns *columns = &scene->columns;
    return (columns->layer[a] & columns->mask[b]) && (columns->layer[b] & columns->mask[a]) &&
           !(columns->flags[a] & columns->flags[b] & FC_STATIC) && !fc_scene_disables(scene, a, b);
}

FC_INLINE void fc_scene_touch(fc_scene *scene, uint32_t slot) {
    scene->stamp[slot] = scene->last_change = scene->clock;
}

/* Advances the clock. Every later change has a stamp above the result, and no earlier one has. */
FC_INLINE uint64_t fc_scene_tick(fc_scene *scene) { return scene->clock++; }

/* All zeros is a scene with no slots. On failure the capacity stays. */
bool fc_scene_reserve(fc_scene *scene, uint32_t capacity);
void fc_scene_free(fc_scene *scene);

/* Ends a collide or step that succeeded: the next sweeps start from where the bodies are now. */
void fc_scene_end_frame(fc_scene *scene);

/* The lowest slot whose body has this shape id, or FC_NONE. */
uint32_t fc_scene_first_user(const fc_scene *scene, uint32_t shape);

/* Stamps the bodies that take part with this shape, whose geometry has been edited. */
void fc_scene_touch_users(fc_scene *scene, uint32_t shape);

/* Keeps the counts and the active list in step with a body's role. */
void fc_scene_set_role(fc_scene *scene, uint32_t slot, fc_role role);
