/* The dense text for an inlined module: after gzip, a quarter smaller than the .wasm file.
 *
 * An arithmetic coder takes the module bit by bit, with odds that it learns as it goes. A rough
 * parse of the instructions says what each byte is; where the parse is wrong, as in data, the odds
 * are worse but the bytes still come back. Both directions must run the same model, so this file
 * is built twice: with FC_ENCODER for the build's own use, and without it to ship. Each instance
 * of either module is used once. */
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
    FIELDS
} field;

enum {
    CONTEXTS = 5,
    HASH_BITS = 20,
    NIBBLE_NODES = 16,
    DIGIT_BITS = 6,
    WINDOW_BITS = 30,
    CHANCE_BITS = 16
};

/* The learning rate starts near 1.4 and falls to 0.08 as errors add up. Found by trial. */
#define RATE(evidence) (2.0f / (1.5f + (evidence)) + 0.08f)
#define MAX_LOG_ODDS 14.0f /* keeps both chances above 0 in CHANCE_BITS */

/* What one context has learnt of one bit. The contexts' weights add up to log2 of the odds of a 1.
 */
typedef struct vote {
    float weight;
    float evidence;
} vote;

static struct {
    uint8_t *text, *bytes, *end;
    uint32_t low, high, window; /* the coder's interval, and the text that lies in it */
    uint32_t history[FIELDS];   /* the last four bytes of each field */
    uint32_t any_history;       /* and of all together */
    uint8_t recent_locals[256];
    vote votes[(1 << HASH_BITS) + NIBBLE_NODES]; /* hashed: a collision only costs compression */
} coder;

/* Moves one digit out of the interval. Digits are 64 characters from '#' on, without the backslash.
 */
static void shift_digit(void) {
    const uint32_t mask = (1u << WINDOW_BITS) - 1;
    if (IS_ENCODER) {
        uint32_t character = '#' + (coder.high >> (WINDOW_BITS - DIGIT_BITS));
        *coder.text++ = (uint8_t)(character + (character >= '\\'));
    } else {
        uint32_t character = *coder.text++;
        coder.window = (coder.window << DIGIT_BITS & mask) | (character - '#' - (character > '\\'));
    }
    coder.low = coder.low << DIGIT_BITS & mask;
    coder.high = (coder.high << DIGIT_BITS & mask) | ((1 << DIGIT_BITS) - 1);
}

/* 1 / (1 + 2^-log_odds), with the power made by writing its exponent straight into a float. */
static float chance_of(float log_odds) {
    if (log_odds > MAX_LOG_ODDS) log_odds = MAX_LOG_ODDS;
    if (log_odds < -MAX_LOG_ODDS) log_odds = -MAX_LOG_ODDS;
    int32_t bits = (int32_t)((127 - log_odds) * (1 << 23));
    float against;
    memcpy(&against, &bits, sizeof against);
    return 1 / (1 + against);
}

/* Here and below, the encoder writes the value that it is given and the decoder ignores it. Both
 * return the true one. */
static uint32_t code_bit(vote *const *slots, uint32_t node, uint32_t bit) {
    float log_odds = 0;
#pragma clang loop unroll(full)
    for (int i = 0; i < CONTEXTS; i++) log_odds += slots[i][node].weight;
    float chance = chance_of(log_odds);
    uint64_t share = (uint64_t)(coder.high - coder.low) * (uint32_t)(chance * (1 << CHANCE_BITS));
    uint32_t middle = coder.low + (uint32_t)(share >> CHANCE_BITS);
    if (!IS_ENCODER) bit = coder.window <= middle;
    coder.high = bit ? middle : coder.high;
    coder.low = bit ? coder.low : middle + 1;
    while ((coder.low ^ coder.high) >> (WINDOW_BITS - DIGIT_BITS) == 0) shift_digit();

    float error = (float)(int32_t)bit - chance;
#pragma clang loop unroll(full)
    for (int i = 0; i < CONTEXTS; i++) {
        vote *learner = &slots[i][node];
        learner->evidence += error * error;
        learner->weight += error * RATE(learner->evidence);
    }
    return bit;
}

/* Not inlined: engines optimise a function between its calls, not during one. */
__attribute__((noinline)) static uint32_t code_value(field kind, uint32_t value) {
    const uint32_t opcodes = coder.history[OPCODE];
    const uint32_t contexts[CONTEXTS] = {opcodes & 0xff, opcodes, coder.history[kind] & 0xffff,
                                         coder.any_history,
                                         (opcodes & 0xffff) | (coder.any_history & 0xff) << 16};
    uint32_t done = 1; /* a 1, then the bits so far */
    for (int shift = 7; shift >= 0;) {
        /* One look-up a nibble, whose 15 votes lie together, keeps cache misses down. */
        vote *slots[CONTEXTS];
#pragma clang loop unroll(full)
        for (uint32_t i = 0; i < CONTEXTS; i++) {
            uint32_t hash = (contexts[i] * 0x2f0b4c47u + (done << 8 | kind << 4 | i)) * 0x9e3779b1u;
            slots[i] = coder.votes + (hash >> (32 - HASH_BITS));
        }
        for (uint32_t node = 1; node < NIBBLE_NODES; shift--) {
            uint32_t bit = code_bit(slots, node, value >> shift & 1);
            node = 2 * node + bit;
            done = 2 * done + bit;
        }
    }
    value = done & 0xff;
    coder.history[kind] = coder.history[kind] << 8 | value;
    coder.any_history = coder.any_history << 8 | value;
    return value;
}

__attribute__((noinline)) static uint32_t code_byte(field kind) {
    if (coder.bytes == coder.end) return 0;
    uint32_t value = code_value(kind, *coder.bytes);
    *coder.bytes++ = (uint8_t)value;
    return value;
}

/* A LEB128 number, whose bytes all have the top bit set but the last. */
static void code_number(field kind) {
    while (code_byte(kind) & 0x80) continue;
}

static void code_constant(int bytes) {
    while (bytes-- > 0) code_byte(FLOAT);
}

/* Most vector constants hold one value four times. */
static void code_vector(void) {
    bool is_splat = IS_ENCODER && coder.end - coder.bytes >= 16;
    for (int i = 4; is_splat && i < 16; i++) is_splat = coder.bytes[i] == coder.bytes[i - 4];
    is_splat = code_value(SMALL, is_splat);
    code_constant(is_splat ? 4 : 16);
    for (int i = 4; is_splat && i < 16; i++, coder.bytes++) *coder.bytes = coder.bytes[-4];
}

static void code_address(void) {
    code_byte(SMALL); /* the alignment */
    code_number(OFFSET);
}

/* A local variable, as its rank among the most recently used. */
__attribute__((noinline)) static void code_local(field kind) {
    if (coder.bytes == coder.end) return;
    uint8_t *recent = coder.recent_locals;
    uint32_t rank = 0;
    while (IS_ENCODER && recent[rank] != *coder.bytes) rank++;
    rank = code_value(kind, rank);
    uint8_t local = *coder.bytes++ = recent[rank];
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = local;
}

static void code_simd_instruction(void) {
    uint32_t opcode = code_byte(OPCODE);
    if (opcode <= 0x0b || (opcode >= 0x54 && opcode <= 0x5d)) code_address(); /* loads and stores */
    if (opcode == 0x0c || opcode == 0x0d) code_vector(); /* v128.const, i8x16.shuffle */
    if (opcode >= 0x80) code_byte(SMALL);                /* the opcode's second byte */
}

static void code_instruction(void) {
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
    case 0x43: code_constant(4); break;
    case 0x44: code_constant(8); break;
    case 0xfd: code_simd_instruction(); break;
    default: break;
    }
}

/* Turns the `length` bytes at `bytes` into `text`, or `text` into them. Returns the text's length.
 */
__attribute__((used, visibility("default"))) uint32_t fc_code(uint8_t *text, uint8_t *bytes,
                                                              uint32_t length) {
    coder.text = text;
    coder.bytes = bytes;
    coder.end = bytes + length;
    for (int i = 0; i < 256; i++) coder.recent_locals[i] = (uint8_t)i;

    /* The decoder reads a whole window ahead, which the encoder writes last. */
    for (int i = 0; !IS_ENCODER && i < WINDOW_BITS / DIGIT_BITS; i++) shift_digit();
    coder.high = (1u << WINDOW_BITS) - 1;
    while (coder.bytes < coder.end) code_instruction();
    for (int i = 0; IS_ENCODER && i < WINDOW_BITS / DIGIT_BITS; i++) shift_digit();
    return (uint32_t)(coder.text - text);
}
