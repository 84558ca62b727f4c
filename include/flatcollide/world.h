/* Worlds, status codes and limits. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_WORLD_H
#define FLATCOLLIDE_WORLD_H

#define FC_MAX_CAPACITY (1u << 24) /* body slots in one world */
#define FC_MAX_PAIRS (1u << 28)    /* the highest max_pairs */
#define FC_MAX_COORDINATE 1e15f    /* also bounds half the size of a scaled shape */
#define FC_NONE 0xffffffffu        /* no body, no element */

typedef enum fc_status {
    FC_OK = 0,
    FC_INVALID_ARGUMENT = 1, /* a null pointer, a number out of range, an unknown type */
    FC_OUT_OF_MEMORY = 2,
    FC_INVALID_BODY = 3,  /* the error record names the body and its column */
    FC_UNKNOWN_BODY = 4,  /* the slot is empty, or past the capacity */
    FC_SLOT_IN_USE = 5,   /* the error record names the slot */
    FC_UNKNOWN_SHAPE = 6, /* never created, or destroyed */
    FC_SHAPE_IN_USE = 7,  /* the error record names the body, if it is a body that uses it */
    FC_TOO_MANY_PAIRS = 8,
    FC_LIMIT_EXCEEDED = 9,   /* input past a documented limit */
    FC_INVALID_SNAPSHOT = 10 /* the error record says why: see fc_snapshot_fault */
} fc_status;

/* What the last failed call was refused for. A field that does not apply is FC_NONE. */
typedef struct fc_error {
    uint32_t body;
    uint32_t column;  /* an fc_column */
    uint32_t element; /* the index of the offending entry of an input array */
} fc_error;

typedef enum fc_narrow_phase {
    FC_NARROW_AUTO = 0,
    FC_NARROW_GENERAL = 1 /* GJK, EPA and clipping for every pair; no kernel and no reuse */
} fc_narrow_phase;

typedef struct fc_world_def {
    uint32_t capacity;     /* body slots; 0 for 4096 */
    uint32_t max_pairs;    /* candidates, and manifolds, in one call; 0 for 4,000,000 */
    float margin;          /* also report pairs that are apart by at most this */
    uint32_t narrow_phase; /* an fc_narrow_phase */
    uint32_t skip_invalid; /* 1: leave invalid bodies out instead of failing */
} fc_world_def;

#endif

typedef struct FC_API(world) FC_API(world);

/* Makes an empty world and stores it in *world. `def` may be null, for all the defaults. */
FC_EXPORT fc_status FC_API(create_world)(const fc_world_def *def, FC_API(world) * *world);

/* Frees the world with its shapes and results. Null is ignored. */
FC_EXPORT void FC_API(destroy_world)(FC_API(world) * world);

/* Raises the number of body slots to at least `capacity`. */
FC_EXPORT fc_status FC_API(reserve)(FC_API(world) * world, uint32_t capacity);

/* Forgets the kept manifolds and axes, the contacts' forces, who sleeps, and where sweeps start.
 * Which pairs touch, disabled pairs, edits and what characters remember all stay. To put a world
 * back exactly, use restore. */
FC_EXPORT fc_status FC_API(reset_caches)(FC_API(world) * world);

/* The error record, which lives as long as the world. */
FC_EXPORT const fc_error *FC_API(last_error)(const FC_API(world) * world);

/* Memory for arguments, for a host that calls the wasm module. Null when there is none left. */
FC_EXPORT void *FC_API(alloc)(uint32_t bytes);
FC_EXPORT void FC_API(free)(void *memory);
