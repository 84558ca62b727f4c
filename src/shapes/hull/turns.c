#include "shapes/hull/turns.h"

bool fc_turn_push(fc_turn_heap *heap, fc_turn turn) {
    if (!FC_PUSH(*heap, turn)) return false;
    uint32_t at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2].key < turn.key; at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = turn;
    return true;
}

fc_turn fc_turn_pop(fc_turn_heap *heap) {
    fc_turn *items = heap->items;
    fc_turn first = items[0], last = items[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && items[child + 1].key > items[child].key;
        if (items[child].key <= last.key) break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
