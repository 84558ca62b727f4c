/* Which edge or triangle the hull builder extends next: a heap, with the greatest key first. */
#pragma once

#include "base/memory.h"

typedef struct fc_turn {
    float key;
    uint32_t item;
} fc_turn;

typedef FC_LIST(fc_turn) fc_turn_heap;

/* False when memory ran out. */
bool fc_turn_push(fc_turn_heap *heap, fc_turn turn);

/* The heap must not be empty. */
fc_turn fc_turn_pop(fc_turn_heap *heap);
