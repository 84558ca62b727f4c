/* Character controllers: many moves in one call, riding, pushing and corner correction. Part of
 * flatcollide.h. Vectors in structs take three floats in both dimensions, as in queries.h. */
#ifndef FLATCOLLIDE_CHARACTERS_H
#define FLATCOLLIDE_CHARACTERS_H

/* In fc_character_options.flags. */
#define FC_RIDE 1u /* first carry it as the body that it stood on has moved and turned since */
#define FC_DROP_THROUGH 2u /* fall through the one-way surface that it stands on */

typedef struct fc_character_options {
    float up[3];             /* of any length; zero for a view from above, where all is wall */
    float max_slope;         /* the steepest ground, in radians, from 0 to pi / 2 */
    float step_height;       /* the highest step that it climbs */
    float snap_distance;     /* the deepest drop that it follows without leaving the ground */
    float corner_correction; /* the most that it is shifted sideways to get past a corner */
    uint32_t flags;
    /* Unless this is 0, lighter bodies do not shove the character, and each hit's point is the one
     * to push at. */
    float mass;
    /* By slot, for every body there is: what `mass` is compared with. Null for the world's own
     * motion column. */
    const float *inverse_mass;
} fc_character_options;

/* In fc_character_result.flags. */
#define FC_HIT_WALL 1u    /* it ran into something that is neither ground nor a ceiling */
#define FC_HIT_CEILING 2u /* it ran into a surface within 45 degrees of facing down */
#define FC_SQUEEZED 4u    /* it had no room to get out of an overlap */

typedef struct fc_character_result {
    float position[3];
    float translation[3];   /* what it really moved, without the ride */
    float carried[3];       /* the ride */
    uint32_t ground_body;   /* what it stands on; FC_NONE in the air */
    uint32_t ground_part;   /* 0 in the air */
    float ground_normal[3]; /* zero in the air */
    uint32_t flags;
    uint32_t hit_count; /* its hits follow those of the character before it */
} fc_character_result;

/* Characters and room for their results, all packed and the caller's. */
typedef struct fc_character_batch {
    uint32_t count;
    const uint32_t *bodies;    /* slots */
    const float *translations; /* D a character */
    /* Their present columns, one row a character, as for write_bodies. May be null. A slot that is
     * named again goes on from where it is by then, whatever position its row has. */
    const fc_bodies *rows;
    fc_character_result *results;
} fc_character_batch;

#endif

/* Moves each character in turn, as move_and_slide does, and lists in `hits` what they ran into.
 * If one is refused, it is the error record's element, and none has moved. */
FC_EXPORT fc_status FC_API(move_characters)(FC_API(world) * world, const fc_character_batch *batch,
                                            const fc_character_options *options,
                                            const fc_filter *filter, fc_hits *hits);

/* For each hit in turn, gives its body the impulse of an inelastic hit by `mass` at `velocity` (D
 * floats), along the hit's normal and at its point. It changes the world's motion columns. Sensors,
 * and bodies that nothing pushes, are passed over. A list of hits that the world owns stays valid.
 */
FC_EXPORT fc_status FC_API(push_bodies)(FC_API(world) * world, const fc_hits *hits,
                                        const float *velocity, float mass);
