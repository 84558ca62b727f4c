/* Saving a world's state, and putting it back. Part of flatcollide.h; docs/snapshots.md has the
 * format. */
#ifndef FLATCOLLIDE_SNAPSHOTS_H
#define FLATCOLLIDE_SNAPSHOTS_H

#define FC_SNAPSHOT_HEADER_BYTES 32u

/* The caller's own columns, indexed by slot, with room for `slot_count` rows each. A snapshot holds
 * them as they are, with what has not yet been written to the world, and restore writes them. Only
 * the rows of bodies are read or written. Where a column is null, the world's copy stands in. */
typedef struct fc_live_columns {
    uint32_t slot_count;
    float *position;
    float *rotation;
    float *scale;
    uint32_t *shape;
    uint32_t *layer;
    uint32_t *mask;
    uint32_t *flags;
    float *velocity;
    float *angular_velocity;
    float *inverse_mass;
    float *restitution;
    float *friction;
    float *linear_damping;
    float *angular_damping;
    float *gravity_scale;
    uint8_t *is_filled; /* restore sets all `slot_count`: 1 for a body, 0 for an empty slot */
} fc_live_columns;

/* The bytes belong to the world, and hold until its next save or hash. */
typedef struct fc_snapshot {
    const uint8_t *bytes;
    uint32_t size;
} fc_snapshot;

/* Why bytes were refused with FC_INVALID_SNAPSHOT: the error record's `column`. Its `element` is
 * the number named here. */
typedef enum fc_snapshot_fault {
    FC_SNAPSHOT_FOREIGN = 0,         /* they do not begin as a snapshot does */
    FC_SNAPSHOT_WRONG_SIZE = 1,      /* the size that they should have, if the header is whole */
    FC_SNAPSHOT_DAMAGED = 2,         /* by the checksum, or by what they hold */
    FC_SNAPSHOT_LATER_FORMAT = 3,    /* a later release saved them */
    FC_SNAPSHOT_WRONG_DIMENSION = 4, /* theirs */
    FC_SNAPSHOT_NEEDS_CAPACITY = 5,  /* the least that will do */
    FC_SNAPSHOT_NEEDS_PAIRS = 6,     /* a max_pairs that is needed */
    FC_SNAPSHOT_MISSING_SHAPE = 7,   /* its id */
    FC_SNAPSHOT_DIFFERENT_SHAPE = 8  /* its id */
} fc_snapshot_fault;

#endif

/* Saves all that later results depend on, but for the shapes' own geometry. It changes no later
 * result. `columns` may be null; otherwise it must have a row for every body. */
FC_EXPORT fc_status FC_API(save)(FC_API(world) * world, const fc_live_columns *columns,
                                 fc_snapshot *snapshot);

/* Puts a saved state back, in any world that made the same shapes in the same order and has enough
 * capacity. All bytes are checked before anything changes. `columns` may be null; otherwise it must
 * have as many rows as peek_snapshot gives. */
FC_EXPORT fc_status FC_API(restore)(FC_API(world) * world, const uint8_t *bytes, uint32_t size,
                                    const fc_live_columns *columns);

/* The checks of restore that need only the header, of which `header` holds as much as `size`, the
 * whole snapshot's, allows. Stores how many slots the snapshot needs. */
FC_EXPORT fc_status FC_API(peek_snapshot)(FC_API(world) * world, const uint8_t *header,
                                          uint32_t size, uint32_t *slot_count);

/* A number that is equal for worlds of one release that are in the same state, whatever their
 * capacity, broad phase or empty slots hold. `columns` is as for save. */
FC_EXPORT fc_status FC_API(hash)(FC_API(world) * world, const fc_live_columns *columns,
                                 uint32_t *hash);
