/* Bodies: rows of flat columns, addressed by slot. Part of flatcollide.h.
 *
 * The caller keeps the columns and picks the slots. The world holds a copy, which write_bodies
 * brings up to date; it finds what changed by itself. */
#ifndef FLATCOLLIDE_BODIES_H
#define FLATCOLLIDE_BODIES_H

typedef enum fc_body_flag {
    FC_STATIC = 1,        /* never pairs with another static body */
    FC_SENSOR = 2,        /* its overlaps have no points, zero depth and normal, and no response */
    FC_DISABLED = 4,      /* takes no part */
    FC_FAST = 8,          /* swept from its last position */
    FC_LOCK_ROTATION = 16 /* a step never turns it */
} fc_body_flag;

typedef enum fc_column {
    FC_COLUMN_POSITION = 0,
    FC_COLUMN_ROTATION = 1,
    FC_COLUMN_SCALE = 2,
    FC_COLUMN_SHAPE = 3,
    FC_COLUMN_LAYER = 4,
    FC_COLUMN_MASK = 5,
    FC_COLUMN_FLAGS = 6,
    FC_COLUMN_VELOCITY = 7,
    FC_COLUMN_ANGULAR_VELOCITY = 8,
    FC_COLUMN_INVERSE_MASS = 9,
    FC_COLUMN_RESTITUTION = 10,
    FC_COLUMN_FRICTION = 11,
    FC_COLUMN_LINEAR_DAMPING = 12,
    FC_COLUMN_ANGULAR_DAMPING = 13,
    FC_COLUMN_GRAVITY_SCALE = 14
} fc_column;

/* The columns that detection reads, one row a body, packed. Any of them may be null. */
typedef struct fc_bodies {
    const float *position; /* D a body; default 0 */
    const float *rotation; /* 4 a body in 3D, 1 in 2D; default identity */
    const float *scale;    /* default 1 */
    const uint32_t *shape;
    const uint32_t *layer; /* default 1. A pair needs layer_a & mask_b and layer_b & mask_a */
    const uint32_t *mask;  /* default all bits */
    const uint32_t *flags; /* fc_body_flag bits, and no others; default 0 */
} fc_bodies;

#endif

/* Fills the empty slots first .. first + count - 1 from rows 0 .. count - 1: all of them, or none.
 * A null column gives its default; `shape` has none. */
FC_EXPORT fc_status FC_API(add_bodies)(FC_API(world) * world, uint32_t first, uint32_t count,
                                       const fc_bodies *rows);

/* Empties a slot. Its pairs end at the next collide, even if the slot is filled again by then. */
FC_EXPORT fc_status FC_API(remove_body)(FC_API(world) * world, uint32_t slot);

/* Removes every body, and keeps the shapes. */
FC_EXPORT fc_status FC_API(clear)(FC_API(world) * world);

/* Copies rows 0 .. count - 1 to the slots from `first` on. A null column stays as it is, and the
 * rows of empty slots have no effect. Invalid values are taken too: the calls that read the
 * bodies refuse them, until they are mended. */
FC_EXPORT fc_status FC_API(write_bodies)(FC_API(world) * world, uint32_t first, uint32_t count,
                                         const fc_bodies *rows);

/* As write_bodies, for rows that queries are to see but that may be taken back: a body that either
 * function writes back bit for bit before the next collide or step counts as never changed. */
FC_EXPORT fc_status FC_API(sync_bodies)(FC_API(world) * world, uint32_t first, uint32_t count,
                                        const fc_bodies *rows);

/* As write_bodies, but to the preview: a second copy, which candidates, clusters and debug lines
 * read and nothing else does. It starts from the bodies as they were last written. */
FC_EXPORT fc_status FC_API(preview_bodies)(FC_API(world) * world, uint32_t first, uint32_t count,
                                           const fc_bodies *rows);

/* Points `columns` at the world's own copy, indexed by slot and valid until the next reserve. */
FC_EXPORT fc_status FC_API(read_bodies)(const FC_API(world) * world, fc_bodies *columns);

/* Looks for an enabled body with an invalid value, from slot `first` on, in the preview if
 * `preview` is 1. Returns FC_INVALID_BODY with the lowest one in the error record, or FC_OK. */
FC_EXPORT fc_status FC_API(check_bodies)(FC_API(world) * world, uint32_t first, uint32_t preview);
