/* A rough parse of a module's instructions, which says what each byte is. Where the parse is wrong,
 * as in data, the text comes out longer, but the bytes still come back.
 *
 * Both directions must parse alike, so a coder is built twice: with FC_ENCODER for the build's own
 * use, and without it to ship. Each instance of either module is used once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef FC_ENCODER
#define IS_ENCODER 1
#else
#define IS_ENCODER 0
#endif

typedef enum field {
    OPCODE,
    READ_LOCAL,
    WRITTEN_LOCAL,
    SMALL,
    CALLEE,
    OFFSET,
    INTEGER,
    FLOAT,
    LANES,
    FIELDS
} field;

/* The coder's own. An encoder writes the byte that it is given and a decoder ignores it. Both
 * return the true one. */
static uint32_t code_value(field kind, uint32_t value);

static struct {
    uint8_t *bytes, *end;
    uint8_t recent_locals[256];
} parser;

static uint32_t code_byte(field kind) {
    if (parser.bytes == parser.end) return 0;
    uint32_t value = code_value(kind, *parser.bytes);
    *parser.bytes++ = (uint8_t)value;
    return value;
}

/* A LEB128 number, whose bytes all have the top bit set but the last. */
static void code_number(field kind) {
    while (code_byte(kind) & 0x80) continue;
}

static void code_constant(field kind, int bytes) {
    while (bytes-- > 0) code_byte(kind);
}

/* Most vector constants hold one value four times. */
static void code_vector(void) {
    bool is_splat = IS_ENCODER && parser.end - parser.bytes >= 16;
    for (int i = 4; is_splat && i < 16; i++) is_splat = parser.bytes[i] == parser.bytes[i - 4];
    is_splat = code_value(SMALL, is_splat);
    code_constant(FLOAT, is_splat ? 4 : 16);
    for (int i = 4; is_splat && i < 16; i++, parser.bytes++) *parser.bytes = parser.bytes[-4];
}

static void code_address(void) {
    code_byte(OPCODE); /* the alignment */
    code_number(OFFSET);
}

/* A local variable, as its rank among the most recently used. */
static void code_local(field kind) {
    if (parser.bytes == parser.end) return;
    uint8_t *recent = parser.recent_locals;
    uint32_t rank = 0;
    while (IS_ENCODER && recent[rank] != *parser.bytes) rank++;
    rank = code_value(kind, rank);
    uint8_t local = *parser.bytes++ = recent[rank];
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = local;
}

static void code_simd_instruction(void) {
    uint32_t opcode = code_byte(OPCODE);
    if (opcode <= 0x0b || (opcode >= 0x54 && opcode <= 0x5d)) code_address(); /* loads and stores */
    if (opcode == 0x0c) code_vector();                                        /* v128.const */
    if (opcode == 0x0d) code_constant(LANES, 16);                             /* i8x16.shuffle */
    if (opcode >= 0x80) code_byte(OPCODE); /* the opcode's second byte */
}

/* Not inlined: engines optimise a function between its calls, not during one. */
__attribute__((noinline)) static void code_instruction(void) {
    uint32_t opcode = code_byte(OPCODE);
    if (opcode >= 0x28 && opcode <= 0x3e) code_address(); /* loads and stores */
    switch (opcode) {
    case 0x0c: /* br, br_if */
    case 0x0d: code_number(SMALL); break;
    case 0x10: code_number(CALLEE); break;
    case 0x20: code_local(READ_LOCAL); break;
    case 0x21: /* local.set, local.tee */
    case 0x22: code_local(WRITTEN_LOCAL); break;
    case 0x41: code_number(INTEGER); break;
    case 0x43: code_constant(FLOAT, 4); break;
    case 0x44: code_constant(FLOAT, 8); break;
    case 0xfd: code_simd_instruction(); break;
    default: break;
    }
}

static void code_module(uint8_t *bytes, uint32_t length) {
    parser.bytes = bytes;
    parser.end = bytes + length;
    for (int i = 0; i < 256; i++) parser.recent_locals[i] = (uint8_t)i;
    while (parser.bytes < parser.end) code_instruction();
}
