/* All allocation goes through here. Any of it may fail, and then changes nothing. */
#pragma once

#include <string.h>

#include "base/base.h"

/* Room for `count` items, aligned to a cache line and not cleared. Null on failure. */
void *fc_alloc(size_t count, size_t item_size);
void *fc_alloc_zeroed(size_t count, size_t item_size);
void fc_free(void *memory);

/* Frees each of its arguments. */
#define FC_FREE_ALL(...)                                                                           \
    fc_free_all((void *const[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))
void fc_free_all(void *const *blocks, size_t count);

/* Moves the array that `array_pointer` points at (a T **) to a block of `new_count` items, keeping
 * the first `old_count` and zeroing the rest. */
bool fc_resize(void *array_pointer, size_t old_count, size_t new_count, size_t item_size);

#define FC_RESIZE(array, old_count, new_count)                                                     \
    fc_resize((void *)&(array), old_count, new_count, sizeof *(array)) /* NOLINT */

/* A capacity of at least `needed`, with enough to spare that a steady scene stops growing. */
uint32_t fc_grown_capacity(uint32_t needed);

/* A growable array. All zeros is an empty one; free it with fc_free(list.items). */
#define FC_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items; /* NOLINT */                                                                  \
        uint32_t count, capacity;                                                                  \
    }

bool fc_grow_list(void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items in all. Everything below the old capacity is kept. */
#define FC_RESERVE(list, needed)                                                                   \
    ((size_t)(needed) <= (list).capacity ||                                                        \
     fc_grow_list((void *)&(list).items, &(list).capacity, needed, sizeof *(list).items))

/* Appends one item; false when memory ran out. */
#define FC_PUSH(list, ...)                                                                         \
    (FC_RESERVE(list, (list).count + 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))

typedef FC_LIST(uint32_t) fc_index_list;
typedef FC_LIST(float) fc_float_list;
