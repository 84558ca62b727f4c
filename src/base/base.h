/* What every source file starts from. Each is compiled once for each dimension, FC_DIM. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/assert.h"
#include "flatcollide.h"

#if FC_DIM == 3
#define FC_API(name) fc3_##name
#define FC_ROTATION_FLOATS 4
#elif FC_DIM == 2
#define FC_API(name) fc2_##name
#define FC_ROTATION_FLOATS 1
#else
#error "FC_DIM must be 2 or 3"
#endif

/* For small hot helpers, and for kernels that are specialised by their constant arguments. */
#define FC_INLINE static inline __attribute__((always_inline))

/* For one step of a long kernel, which takes and leaves its values in memory. Wasm engines allocate
 * registers poorly over a long stretch of code: as one function, box against box spent 40% of its
 * instructions on spills. */
#define FC_STEP static __attribute__((noinline))

/* Before a short loop over arrays of vectors, which stay in registers only if it is unrolled. */
#define FC_UNROLL _Pragma("GCC unroll 16")

#define FC_EACH_AXIS(k) FC_UNROLL for (int k = 0; k < FC_DIM; k++) /* NOLINT */

/* Passes a failed status on to the caller. */
#define FC_TRY(call)                                                                               \
    do {                                                                                           \
        fc_status tried = (call);                                                                  \
        if (tried != FC_OK) return tried;                                                          \
    } while (0)

FC_INLINE uint32_t fc_minu(uint32_t a, uint32_t b) { return b < a ? b : a; }
FC_INLINE uint32_t fc_maxu(uint32_t a, uint32_t b) { return a < b ? b : a; }

/* Floats from 0 up are in the same order as their bits. */
FC_INLINE uint32_t fc_bits_of_float(float x) {
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}
FC_INLINE float fc_float_of_bits(uint32_t bits) {
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* A prime near 2^32 over the golden ratio. Multiplying by it scatters small numbers (Knuth). */
#define FC_HASH_FACTOR 0x9e3779b1u

/* False for NaN too. */
FC_INLINE bool fc_is_coordinate(float x) { return __builtin_fabsf(x) <= FC_MAX_COORDINATE; }
