/* The slots that hold a body of each shape id, so that changing or destroying a shape visits no
 * others. A hash table of doubly linked lists. Ids are handed out in order, so they seldom share a
 * list; a body may also name an id that is not a shape, or not yet. */
#pragma once

#include "base/memory.h"

/* A cache of the shape column. All zeros has no slots. */
typedef struct fc_shape_users {
    uint32_t capacity;
    /* One more than a slot, or 0 at the end of a list. There is one for each slot, giving the next
     * in its list, and then as many that give the first of each list. */
    uint32_t *links;
    uint32_t *linked_from; /* by slot: one more than the index of its link; 0 if in no list */
} fc_shape_users;

/* Replaces the table by an empty one. On failure it stays as it is. */
bool fc_shape_users_reset(fc_shape_users *users, uint32_t capacity);
void fc_shape_users_free(fc_shape_users *users);

/* Moves the slot to this shape's list, from any that it was in. */
void fc_shape_users_set(fc_shape_users *users, uint32_t slot, uint32_t shape);
void fc_shape_users_remove(fc_shape_users *users, uint32_t slot);

/* These walk a list that has every user of the shape, in no order, and give FC_NONE at its end. The
 * caller skips the users of other shapes. */
FC_INLINE uint32_t fc_shape_users_first(const fc_shape_users *users, uint32_t shape) {
    return users->capacity ? users->links[users->capacity + shape % users->capacity] - 1 : FC_NONE;
}
FC_INLINE uint32_t fc_shape_users_next(const fc_shape_users *users, uint32_t slot) {
    return users->links[slot] - 1;
}
