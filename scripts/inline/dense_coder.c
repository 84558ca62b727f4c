/* The dense text for an inlined module: after gzip, a quarter smaller than the .wasm file.
 *
 * An arithmetic coder takes the module bit by bit, with odds that it learns as it goes. */
#include "instructions.h"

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
    uint8_t *text;
    uint32_t low, high, window; /* the coder's interval, and the text that lies in it */
    uint32_t history[FIELDS];   /* the last four bytes of each field */
    uint32_t any_history;       /* and of all together */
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

/* Turns the `length` bytes at `bytes` into `text`, or `text` into them. Returns the text's length.
 */
__attribute__((used, visibility("default"))) uint32_t fc_code(uint8_t *text, uint8_t *bytes,
                                                              uint32_t length) {
    coder.text = text;
    /* The decoder reads a whole window ahead, which the encoder writes last. */
    for (int i = 0; !IS_ENCODER && i < WINDOW_BITS / DIGIT_BITS; i++) shift_digit();
    coder.high = (1u << WINDOW_BITS) - 1;
    code_module(bytes, length);
    for (int i = 0; IS_ENCODER && i < WINDOW_BITS / DIGIT_BITS; i++) shift_digit();
    return (uint32_t)(coder.text - text);
}
