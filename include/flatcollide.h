/* flatcollide: collision detection in 2D and 3D, on flat buffers.
 *
 * Every function exists twice: FC_API(collide) declares fc3_collide and fc2_collide, and likewise
 * the types fc3_world and fc2_world. The native library holds both; each .wasm file exports one.
 *
 * D is the dimension. A vector is D floats. A rotation is a quaternion (x, y, z, w) of any length
 * in 3D, and one angle in radians in 2D. In wasm every field of every struct is one 32-bit word,
 * in the order written, with no padding. Zero a struct before filling it in: later releases may
 * append fields, for which zero will mean the default.
 *
 * A call that fails changes neither the bodies nor the last contacts. Worlds share nothing, so
 * each may be used from a thread of its own. */
#ifndef FLATCOLLIDE_H
#define FLATCOLLIDE_H

#include <stdint.h>

#ifdef __EMSCRIPTEN__
#define FC_EXPORT __attribute__((used, visibility("default")))
#else
#define FC_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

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
