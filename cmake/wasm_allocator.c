/* The wasm modules' allocator: the two C library functions that src/base/memory.c calls. It is 3 kB
 * smaller than Emscripten's dlmalloc after gzip, and needs no call to set it up.
 *
 * Blocks lie end to end from the end of the stack, and a used block of size 0 closes the heap. Free
 * blocks are merged with their free neighbours at once, and are listed by the log2 of their size.
 */
#include <stddef.h>
#include <stdint.h>

enum { GRAIN = 64, HEADER_BYTES = 8, PAGE_BYTES = 65536, USED = 1, LISTS = 32, FAILED = 1 };

/* Blocks of about the right size to look at before splitting a larger one. */
enum { MOST_TRIES = 16 };

#define MAX_HEAP_BYTES 0x80000000u

/* The caller's memory starts at `next`, on a multiple of GRAIN. */
typedef struct block {
    uint32_t size;          /* header included: a multiple of GRAIN, plus USED */
    uint32_t previous_size; /* of the block that ends here; 0 for the first */
    struct block *next;     /* these two only while the block is free */
    struct block **link;    /* the pointer that leads here */
} block;

extern char __heap_base; /* NOLINT: the linker names it */

static block *free_lists[LISTS];
static block *heap_end;

static block *block_at(void *base, intptr_t offset) { return (block *)((char *)base + offset); }

static int list_of(uint32_t size) { return 31 - __builtin_clz(size); }

static void unlist(block *b) {
    *b->link = b->next;
    if (b->next) b->next->link = b->link;
}

static void set_size(block *b, uint32_t size, uint32_t used) {
    b->size = size | used;
    block_at(b, size)->previous_size = size;
}

static void list_as_free(block *b, uint32_t size) {
    set_size(b, size, 0);
    b->link = &free_lists[list_of(size)];
    b->next = *b->link;
    if (b->next) b->next->link = &b->next;
    *b->link = b;
}

static block *free_block_before(block *b) {
    block *before = block_at(b, -(intptr_t)b->previous_size);
    return before == b || before->size & USED ? NULL : before;
}

static block *take_free_block(uint32_t size) {
    for (int list = list_of(size); list < LISTS; list++) {
        block *b = free_lists[list];
        for (int tries = 0; b && tries < MOST_TRIES; tries++, b = b->next) {
            if (b->size < size) continue;
            unlist(b);
            return b;
        }
    }
    return NULL;
}

/* Takes a block at the end of the heap, starting with any free one there, so that memory grows by
 * no more than is missing. */
static block *take_last_block(uint32_t size) {
    if (!heap_end) { /* New memory is zero, so previous_size is right already. */
        heap_end =
            block_at(&__heap_base, 2 * GRAIN - (uintptr_t)&__heap_base % GRAIN - HEADER_BYTES);
    }
    block *spare = free_block_before(heap_end);
    block *b = spare ? spare : heap_end;
    if (spare && spare->size > size) size = spare->size;
    if (size > MAX_HEAP_BYTES - HEADER_BYTES - (uintptr_t)b) return NULL;

    size_t pages = ((uintptr_t)b + size + HEADER_BYTES + PAGE_BYTES - 1) / PAGE_BYTES;
    size_t present = __builtin_wasm_memory_size(0);
    if (pages > present && __builtin_wasm_memory_grow(0, pages - present) == SIZE_MAX) return NULL;
    if (spare) unlist(spare);
    b->size = size;
    heap_end = block_at(b, size);
    heap_end->size = USED;
    return b;
}

int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    if (alignment > GRAIN) return FAILED;
    if (bytes >= MAX_HEAP_BYTES) return FAILED;
    uint32_t size = (bytes + HEADER_BYTES + GRAIN - 1) / GRAIN * GRAIN;
    block *b = take_free_block(size);
    if (!b) b = take_last_block(size);
    if (!b) return FAILED;

    if (b->size > size) list_as_free(block_at(b, size), b->size - size);
    set_size(b, size, USED);
    *memory = &b->next;
    return 0;
}

void free(void *memory) {
    if (!memory) return;
    block *b = block_at(memory, -HEADER_BYTES);
    uint32_t size = b->size - USED;
    block *after = block_at(b, size);
    block *before = free_block_before(b);
    if (!(after->size & USED)) {
        unlist(after);
        size += after->size;
    }
    if (before) {
        unlist(before);
        size += before->size;
    }
    list_as_free(before ? before : b, size);
}
