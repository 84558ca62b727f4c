/* Finding contacts. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_CONTACTS_H
#define FLATCOLLIDE_CONTACTS_H

/* The result of the last collide or step. The arrays belong to the world; read the pointers anew
 * after each such call, failed ones too. Each array can be read up to its capacity. */
typedef struct fc_contacts {
    uint32_t count, capacity; /* manifolds, sorted by (body_a, body_b, part_a, part_b) */
    uint32_t *body_a;         /* below body_b */
    uint32_t *body_b;
    uint32_t *part_a; /* the triangle, child, segment or tile; 0 for a convex shape */
    uint32_t *part_b;
    float *normal; /* D each: unit, from A to B */
    float *depth;  /* negative for a gap */
    uint32_t *point_start;
    uint8_t *point_count; /* 1 to 4 (2D: 1 or 2); 0 for a sensor */
    uint8_t *began;       /* 1 on the first manifold of a pair that did not touch before */
    float *impulse;       /* along the normal, after resolve or step */
    float *time;          /* the fraction of the move at which a fast body hit; else 1 */

    uint32_t point_total, point_capacity;
    float *point; /* D each: in the world, midway between the surfaces */
    float *point_depth;
    uint32_t *point_id; /* holds while the same features touch */

    uint32_t ended_count, ended_capacity; /* pairs that stopped touching, sorted */
    uint32_t *ended_a;
    uint32_t *ended_b;
} fc_contacts;

typedef struct fc_candidates {
    uint32_t count;
    const uint32_t *body_a; /* sorted like the manifolds; valid until the next call on the world */
    const uint32_t *body_b;
} fc_candidates;

/* For looking inside: this and run_stage are free to change between releases. */
typedef enum fc_stage {
    FC_STAGE_BROAD = 0,
    FC_STAGE_NARROW = 1,
    FC_STAGE_FINISH = 2 /* sorts the manifolds, solves if stepping, and writes the result */
} fc_stage;

/* The counts of the last frame. For looking inside, and free to change between releases. */
typedef struct fc_stats {
    uint32_t bodies;
    uint32_t candidates;
    uint32_t general_pairs; /* those that went through GJK, EPA and clipping */
    uint32_t awake;         /* the bodies that the last step moved */
} fc_stats;

#endif

/* Finds the contacts of the bodies as last written, and the pairs that began and ended. */
FC_EXPORT fc_status FC_API(collide)(FC_API(world) * world);

/* The result, whose address stays the same for the life of the world. */
FC_EXPORT const fc_contacts *FC_API(contacts)(const FC_API(world) * world);

/* The filtered pairs of the preview whose bounding boxes overlap; touching counts. */
FC_EXPORT fc_status FC_API(candidates)(FC_API(world) * world, fc_candidates *candidates);

/* One stage of collide, so that a host can time each. The stages run in order, with no other call
 * between them; FC_STAGE_BROAD starts over. */
FC_EXPORT fc_status FC_API(run_stage)(FC_API(world) * world, uint32_t stage);

FC_EXPORT const fc_stats *FC_API(stats)(const FC_API(world) * world);
