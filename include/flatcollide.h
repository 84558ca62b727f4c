/* flatcollide: collision detection in 2D and 3D, on flat buffers.
 *
 * Every function exists twice: FC_API(collide) declares fc3_collide and fc2_collide, and likewise
 * the types fc3_world and fc2_world. The native library holds both; each .wasm file exports one.
 *
 * D is the dimension. A vector is D floats. A rotation is a quaternion (x, y, z, w) of any length
 * in 3D, and one angle in radians in 2D. In wasm every field of every struct is one 32-bit word,
 * in the order written, with no padding. Zero a struct before filling it in. One that the caller
 * allocates keeps its size in later releases.
 *
 * A call that fails changes neither the bodies nor the last contacts. Worlds share nothing, so
 * each may be used from a thread of its own. */
#ifndef FLATCOLLIDE_H
#define FLATCOLLIDE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN__
#define FC_EXPORT __attribute__((used, visibility("default")))
#else
#define FC_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The native library gets all of its memory from these two. To use an allocator of your own, define
 * both in your program: the linker takes yours in place of the library's, which call posix_memalign
 * and free. They serve every world, and are called on whichever threads use one.
 *
 * `bytes` is above 0, and `alignment` is a power of two. Return null to refuse: the call then fails
 * with FC_OUT_OF_MEMORY. fc_hook_free is never given null. */
void *fc_hook_alloc(size_t bytes, size_t alignment);
void fc_hook_free(void *memory);

#define FC_API(name) fc3_##name
#include "flatcollide/topics.h"
#undef FC_API

#define FC_API(name) fc2_##name
#include "flatcollide/topics.h"
#undef FC_API

#ifdef __cplusplus
}
#endif

#undef FC_EXPORT

#endif
