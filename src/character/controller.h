/* The character controller. docs/characters.md says what it promises. */
#pragma once

#include "character/state.h"
#include "character/surroundings.h"

/* A character as it was before its move, for a batch that fails later on. */
typedef struct fc_character_undo {
    fc_character_state state;
    float position[FC_DIM], rotation[FC_ROTATION_FLOATS], scale;
    uint32_t shape, layer, mask, flags;
} fc_character_undo;

/* What a world keeps for its characters. All zeros at first. */
typedef struct fc_characters {
    /* State. */
    fc_character_states states;

    /* Scratch. */
    FC_LIST(uint8_t) has_moved; /* by slot, in the batch under way; all zeros between calls */
    FC_LIST(fc_character_undo) undo;
    fc_surroundings_work work;
} fc_characters;

/* Makes room for the slots below `end`, and for a batch of `count`. False when memory ran out. */
bool fc_characters_open(fc_characters *characters, uint32_t end, uint32_t count);

void fc_characters_free(fc_characters *characters);

/* Valid options, in the form that moves use. */
typedef struct fc_character_rules {
    bool has_up, rides, drops;
    dvec up;             /* unit, or zero */
    double least_cosine; /* of a walkable normal with `up` */
    double step_height, snap_distance, corner_correction;
    float mass;                /* 0 for one that does not push */
    const float *inverse_mass; /* by slot; read only if it has a mass */
} fc_character_rules;

fc_character_rules fc_character_rules_of(const fc_character_options *options);

/* Finds where a convex or compound body ends up, and notes that in its state, which must be open.
 * The scene is not changed. The search's `self` is the body's slot, and its index is prepared. The
 * hits are appended to the search's. On failure the state is as it was. */
fc_status fc_character_move(fc_character_result *result, fc_characters *characters,
                            const fc_search *search, const fc_body *body,
                            const fc_character_rules *rules, fc_vec translation);
