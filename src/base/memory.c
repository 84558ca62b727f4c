#define _POSIX_C_SOURCE 200112L /* NOLINT: for posix_memalign */

#include "base/memory.h"

#include <stdlib.h>

#include "base/cache.h"

/* No block is larger, in any build, so that a count of items always fits 31 bits. */
#define MAX_BYTES 0x7fff0000u

#ifndef __EMSCRIPTEN__ /* The wasm modules have cmake/wasm_heap.c. */
/* Weak, so that a program's own definitions take their place. */
__attribute__((weak)) void *fc_hook_alloc(size_t bytes, size_t alignment) {
    void *memory = NULL;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

__attribute__((weak)) void fc_hook_free(void *memory) { free(memory); }
#endif

void *fc_alloc(size_t count, size_t item_size) {
    if (count > MAX_BYTES / item_size) return NULL;
    return fc_hook_alloc(count ? count * item_size : 1, FC_CACHE_LINE);
}

void *fc_alloc_zeroed(size_t count, size_t item_size) {
    void *memory = fc_alloc(count, item_size);
    if (memory) memset(memory, 0, count * item_size);
    return memory;
}

void fc_free(void *memory) {
    if (memory) fc_hook_free(memory);
}

void fc_free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) fc_free(blocks[i]);
}

bool fc_resize(void *array_pointer, size_t old_count, size_t new_count, size_t item_size) {
    char *old;
    char *fresh = fc_alloc(new_count, item_size);
    if (!fresh) return false;
    memcpy((void *)&old, array_pointer, sizeof old);
    size_t kept = old ? old_count * item_size : 0;
    if (kept) memcpy(fresh, old, kept);
    memset(fresh + kept, 0, new_count * item_size - kept);
    fc_free(old);
    memcpy(array_pointer, (void *)&fresh, sizeof fresh);
    return true;
}

uint32_t fc_grown_capacity(uint32_t needed) { return needed + needed / 2 + 16; }

bool fc_grow_list(void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed > MAX_BYTES) return false;
    uint32_t grown = fc_grown_capacity((uint32_t)needed);
    if (!fc_resize(items_pointer, *capacity, grown, item_size)) return false;
    *capacity = grown;
    return true;
}
