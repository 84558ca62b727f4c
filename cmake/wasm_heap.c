/* The wasm modules' allocation hooks: Emscripten's emmalloc, with no import and no start-up call.
 */
#include <emscripten/emmalloc.h>
#include <stdbool.h>
#include <stdint.h>

enum { PAGE_BYTES = 65536 };

void __wasm_call_ctors(void);

/* The allocator calls this for more memory. Emscripten's own version for standalone modules needs
 * an import, and grows by only what is missing: where the engine copies the heap on each growth, as
 * WebKit can, that takes quadratic time. This grows by half, or by less where that is refused. */
int __wrap_emscripten_resize_heap(size_t bytes) {
    size_t present = __builtin_wasm_memory_size(0);
    size_t missing = (bytes - 1) / PAGE_BYTES + 1 - present;
    for (size_t pages = present / 2; pages > missing; pages /= 2) {
        if (__builtin_wasm_memory_grow(0, pages) != SIZE_MAX) return true;
    }
    return __builtin_wasm_memory_grow(0, missing) != SIZE_MAX;
}

void *fc_hook_alloc(size_t bytes, size_t alignment) {
    static bool is_started;
    if (!is_started) __wasm_call_ctors(); /* emmalloc's is the only constructor */
    is_started = true;
    return emmalloc_memalign(alignment, bytes);
}

void fc_hook_free(void *memory) { emmalloc_free(memory); }
