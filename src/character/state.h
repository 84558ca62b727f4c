/* All that a character keeps from one move to the next. */
#pragma once

#include "bodies/scene.h"

#define FC_MOST_PASSED 4u

/* Plain data, by slot. All zeros is a body that has never been moved as a character. */
typedef struct fc_character_state {
    fc_vec position;  /* where the last move left it */
    fc_vec remainder; /* what rounding that position to float32 took from the move */

    uint32_t ground;            /* 1 + the slot that it stood on, or 0 */
    uint32_t ground_generation; /* that slot's, at the time */
    fc_vec ground_position;
    fc_rot ground_rotation;

    uint32_t press;      /* 1 + the slot that squeezed it, or 0 */
    fc_vec press_normal; /* the way in which that body pushed it */

    /* How many bodies have left this slot. Only its equality with a rider's ground_generation means
     * anything. */
    uint32_t generation;

    /* Above 0 while it drops through a one-way surface: how far below it that may be by now. */
    float drop_reach;
    /* The slots of the one-way bodies that it is in. A count past the room stands for all. */
    uint32_t passing_count, passing[FC_MOST_PASSED];
} fc_character_state;

/* Empty until a character first moves. */
typedef FC_LIST(fc_character_state) fc_character_states;

/* For a body that is put somewhere else: it stands on nothing. */
void fc_character_forget(fc_character_states *states, uint32_t slot);

/* For a body that is removed: nothing stands on it either. */
void fc_character_vacate(fc_character_states *states, uint32_t slot);

/* The slot that a character stood on, if that body is still there and takes part; else FC_NONE. */
uint32_t fc_character_ground(const fc_character_states *states, const fc_scene *scene,
                             uint32_t slot);
