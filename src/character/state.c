#include "character/state.h"

void fc_character_forget(fc_character_states *states, uint32_t slot) {
    if (slot >= states->count) return;
    states->items[slot] = (fc_character_state){.generation = states->items[slot].generation};
}

void fc_character_vacate(fc_character_states *states, uint32_t slot) {
    if (slot >= states->count) return;
    states->items[slot] = (fc_character_state){.generation = states->items[slot].generation + 1};
}

uint32_t fc_character_ground(const fc_character_states *states, const fc_scene *scene,
                             uint32_t slot) {
    const fc_character_state *state = states->items + slot;
    uint32_t ground = state->ground - 1;
    bool is_there = state->ground && states->items[ground].generation == state->ground_generation;
    return is_there && fc_takes_part(scene, ground) ? ground : FC_NONE;
}
