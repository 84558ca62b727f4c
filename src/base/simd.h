/* Four lanes at a time. This is the only file that knows an instruction set.
 *
 * The types are compiler vectors: + - * / & | ^ ~ << >> and v[lane] work as on scalars, a scalar
 * operand is spread to all lanes, and a comparison gives an i4 mask of all ones or all zeros.
 * Outside wasm the rest is plain C, with the same results. */
#pragma once

#include "base/base.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#define FC_WASM_OR(wasm, ...) return wasm
#else
#define FC_WASM_OR(wasm, ...) __VA_ARGS__
#endif

#define FC_VECTOR __attribute__((vector_size(16), aligned(4)))
typedef float f4 FC_VECTOR;
typedef int32_t i4 FC_VECTOR;
typedef int16_t s8 FC_VECTOR;
typedef uint32_t u4 FC_VECTOR; /* unsigned, for arithmetic that must wrap */
typedef uint16_t w8 FC_VECTOR;

/* Lanes 0 to 3 are a's and 4 to 7 are b's; for S8_SHUFFLE, 0 to 7 and 8 to 15. The intrinsics keep
 * LLVM from rewriting a pattern into one that the engines do not recognise. */
#ifdef __wasm_simd128__
#define F4_SHUFFLE(a, b, ...) ((f4)wasm_i32x4_shuffle((v128_t)(a), (v128_t)(b), __VA_ARGS__))
#define S8_SHUFFLE(a, b, ...) ((s8)wasm_i16x8_shuffle((v128_t)(a), (v128_t)(b), __VA_ARGS__))
#else
#define F4_SHUFFLE(a, b, ...) ((f4)__builtin_shufflevector((f4)(a), (f4)(b), __VA_ARGS__))
#define S8_SHUFFLE(a, b, ...) ((s8)__builtin_shufflevector((s8)(a), (s8)(b), __VA_ARGS__))
#endif

/* Loads and stores take any address. */
FC_INLINE f4 f4_load(const void *from) {
    f4 v;
    __builtin_memcpy(&v, from, sizeof v);
    return v;
}
FC_INLINE i4 i4_load(const void *from) { return (i4)f4_load(from); }
FC_INLINE s8 s8_load(const void *from) { return (s8)f4_load(from); }
FC_INLINE void f4_store(void *to, f4 v) { __builtin_memcpy(to, &v, sizeof v); }
FC_INLINE void i4_store(void *to, i4 v) { f4_store(to, (f4)v); }
FC_INLINE void s8_store(void *to, s8 v) { f4_store(to, (f4)v); }

FC_INLINE f4 f4_splat(float x) { return (f4){x, x, x, x}; }
FC_INLINE i4 i4_splat(int32_t x) { return (i4){x, x, x, x}; }
FC_INLINE s8 s8_splat(int16_t x) { return (s8){x, x, x, x, x, x, x, x}; }

/* `a` where the mask is set, else `b`. */
FC_INLINE i4 i4_select(i4 mask, i4 a, i4 b) {
    FC_WASM_OR((i4)wasm_v128_bitselect((v128_t)a, (v128_t)b, (v128_t)mask),
               return (mask & a) | (~mask & b));
}
FC_INLINE f4 f4_select(i4 mask, f4 a, f4 b) { return (f4)i4_select(mask, (i4)a, (i4)b); }

/* `a` where the mask is set, else 0. */
FC_INLINE f4 f4_keep(i4 mask, f4 a) { return (f4)(mask & (i4)a); }

/* Both return `a` if either is NaN. */
FC_INLINE f4 f4_min(f4 a, f4 b) {
    FC_WASM_OR((f4)wasm_f32x4_pmin((v128_t)a, (v128_t)b), return f4_select(b < a, b, a));
}
FC_INLINE f4 f4_max(f4 a, f4 b) {
    FC_WASM_OR((f4)wasm_f32x4_pmax((v128_t)a, (v128_t)b), return f4_select(a < b, b, a));
}

/* The same for single floats. fminf and fmaxf are library calls in wasm, and V8 makes a branch of a
 * choice between two floats. */
FC_INLINE float fc_minf(float a, float b) {
    FC_WASM_OR(f4_min(f4_splat(a), f4_splat(b))[0], return b < a ? b : a);
}
FC_INLINE float fc_maxf(float a, float b) {
    FC_WASM_OR(f4_max(f4_splat(a), f4_splat(b))[0], return a < b ? b : a);
}
FC_INLINE float fc_clampf(float x, float low, float high) { return fc_minf(fc_maxf(x, low), high); }

FC_INLINE i4 i4_min(i4 a, i4 b) {
    FC_WASM_OR((i4)wasm_i32x4_min((v128_t)a, (v128_t)b), return i4_select(b < a, b, a));
}
FC_INLINE i4 i4_max(i4 a, i4 b) {
    FC_WASM_OR((i4)wasm_i32x4_max((v128_t)a, (v128_t)b), return i4_select(a < b, b, a));
}
FC_INLINE f4 f4_clamp(f4 x, f4 low, f4 high) { return f4_min(f4_max(x, low), high); }

FC_INLINE f4 f4_abs(f4 a) {
    FC_WASM_OR((f4)wasm_f32x4_abs((v128_t)a), return (f4)((i4)a & INT32_MAX));
}

/* The sign bits alone, and `a` with its sign flipped where they are set. */
FC_INLINE i4 f4_sign(f4 a) { return (i4)a ^ (i4)f4_abs(a); }
FC_INLINE f4 f4_flip(f4 a, i4 sign) { return (f4)((i4)a ^ sign); }

FC_INLINE f4 f4_sqrt(f4 a) {
    FC_WASM_OR((f4)wasm_f32x4_sqrt((v128_t)a),
               for (int i = 0; i < 4; i++) a[i] = __builtin_sqrtf(a[i]);
               return a);
}

FC_INLINE f4 f4_from_i4(i4 a) { return __builtin_convertvector(a, f4); }

/* The nearest integer, for |a| below 2^22. Adding 1.5 * 2^23 leaves it in the low bits, at a
 * quarter of the cost of wasm's own conversion. */
FC_INLINE i4 f4_round(f4 a) { return (i4)(a + 12582912.0f) - 0x4b400000; }

/* Sets of lanes, as i4_bits gives them. */
#define FC_ALL_LANES 15u
FC_INLINE uint32_t fc_lanes_after(uint32_t lane) { return FC_ALL_LANES & ~((2u << lane) - 1); }

/* Bit i is the sign of lane i. */
FC_INLINE uint32_t i4_bits(i4 mask) {
    FC_WASM_OR(wasm_i32x4_bitmask((v128_t)mask), uint32_t bits = 0;
               for (int i = 0; i < 4; i++) bits |= (uint32_t)(mask[i] < 0) << i; return bits);
}
FC_INLINE uint32_t s8_bits(s8 mask) {
    FC_WASM_OR(wasm_i16x8_bitmask((v128_t)mask), uint32_t bits = 0;
               for (int i = 0; i < 8; i++) bits |= (uint32_t)(mask[i] < 0) << i; return bits);
}

/* s8_bits(a) | s8_bits(b) << 8, at the cost of one of them. */
FC_INLINE uint32_t s8_bits_of_two(s8 a, s8 b) {
    FC_WASM_OR(wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8((v128_t)a, (v128_t)b)),
               return s8_bits(a) | s8_bits(b) << 8);
}

/* Lane i is a[2i] * b[2i] + a[2i + 1] * b[2i + 1]. */
FC_INLINE i4 s8_dot_pairs(s8 a, s8 b) {
    FC_WASM_OR((i4)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b), i4 sum = {0};
               for (int i = 0; i < 8; i++) sum[i / 2] += a[i] * b[i]; return sum);
}

/* Whether any bit at all is set. */
FC_INLINE bool i4_any(i4 a) {
    FC_WASM_OR(wasm_v128_any_true((v128_t)a), return (a[0] | a[1] | a[2] | a[3]) != 0);
}

/* The least or greatest lane, in every lane. */
FC_INLINE f4 f4_least(f4 a) {
    a = f4_min(a, F4_SHUFFLE(a, a, 2, 3, 0, 1));
    return f4_min(a, F4_SHUFFLE(a, a, 1, 0, 3, 2));
}
FC_INLINE f4 f4_greatest(f4 a) {
    a = f4_max(a, F4_SHUFFLE(a, a, 2, 3, 0, 1));
    return f4_max(a, F4_SHUFFLE(a, a, 1, 0, 3, 2));
}

FC_INLINE void f4_transpose(f4 rows[4]) {
    f4 low01 = F4_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5);
    f4 low23 = F4_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5);
    f4 high01 = F4_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    f4 high23 = F4_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = F4_SHUFFLE(low01, low23, 0, 1, 4, 5);
    rows[1] = F4_SHUFFLE(low01, low23, 2, 3, 6, 7);
    rows[2] = F4_SHUFFLE(high01, high23, 0, 1, 4, 5);
    rows[3] = F4_SHUFFLE(high01, high23, 2, 3, 6, 7);
}

/* Loads four 16-byte rows as four columns. */
FC_INLINE void f4_gather(f4 columns[4], const void *a, const void *b, const void *c,
                         const void *d) {
    columns[0] = f4_load(a);
    columns[1] = f4_load(b);
    columns[2] = f4_load(c);
    columns[3] = f4_load(d);
    f4_transpose(columns);
}

FC_INLINE void s8_transpose(s8 rows[8]) {
    FC_UNROLL for (int round = 0; round < 3; round++) {
        s8 mixed[8];
        FC_UNROLL for (int i = 0; i < 8; i += 2) {
            mixed[i] = S8_SHUFFLE(rows[i / 2], rows[i / 2 + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[i + 1] = S8_SHUFFLE(rows[i / 2], rows[i / 2 + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        FC_UNROLL for (int i = 0; i < 8; i++) rows[i] = mixed[i];
    }
}

/* A shuffle chosen at run time: lane i of i4_permute(a, i4_permutation(lanes)) is a[lanes[i]]. */
FC_INLINE i4 i4_permutation(i4 lanes) { return lanes * 0x04040404 + 0x03020100; }
FC_INLINE i4 i4_permute(i4 a, i4 permutation) {
    FC_WASM_OR((i4)wasm_i8x16_swizzle((v128_t)a, (v128_t)permutation), i4 moved = a;
               for (int i = 0; i < 4; i++) moved[i] = a[(permutation[i] & 15) >> 2]; return moved);
}

/* The lanes whose bits are set, moved to the front; the rest are junk. Storing this at the end of a
 * list and adding fc_count_bits(bits) to its length appends without a branch. */
FC_INLINE i4 i4_compress(i4 a, uint32_t bits) {
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c }; /* a lane's bytes */
    static const i4 bytes[16] = {{0},    {A},       {B},       {A, B},      {C},    {A, C},
                                 {B, C}, {A, B, C}, {D},       {A, D},      {B, D}, {A, B, D},
                                 {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    return i4_permute(a, bytes[bits]);
}

FC_INLINE uint32_t fc_lowest_bit(uint32_t bits) { return (uint32_t)__builtin_ctz(bits); }
FC_INLINE uint32_t fc_count_bits(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }
