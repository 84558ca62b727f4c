/* The quick text for an inlined module: after gzip, a sixth smaller than the .wasm file.
 *
 * Code repeats itself, but with other operands. So each field goes to a stream of its own, where
 * gzip finds longer repeats and a narrower alphabet. The encoder gives the streams as bytes, and
 * encode.mjs writes those as digits. */
#include "instructions.h"

enum { FIRST_DIGIT = '#', DIGITS = 92, SHORT_CODES = 90 };

typedef struct quick_text {
    uint32_t
        lengths[FIELDS]; /* of the streams: in bytes from the encoder, in digits to the decoder */
    uint8_t table[256];  /* the byte that each index stands for */
    uint8_t streams[];
} quick_text;

static struct {
    uint8_t *next[FIELDS];
    const uint8_t *table;
} coder;

static uint32_t code_value(field kind, uint32_t value) {
    if (IS_ENCODER) return *coder.next[kind]++ = (uint8_t)value;
    uint32_t index = *coder.next[kind]++ - FIRST_DIGIT;
    if (index >= SHORT_CODES) {
        index = SHORT_CODES + (index - SHORT_CODES) * DIGITS + (*coder.next[kind]++ - FIRST_DIGIT);
    }
    return coder.table[index];
}

/* Turns the `length` bytes at `bytes` into `text`, or `text` into them. The encoder starts a stream
 * every `length` bytes. Returns how many streams there are. */
__attribute__((used, visibility("default"))) uint32_t fc_code(quick_text *text, uint8_t *bytes,
                                                              uint32_t length) {
    uint8_t *start = text->streams;
    for (int kind = 0; kind < FIELDS; start += IS_ENCODER ? length : text->lengths[kind], kind++) {
        coder.next[kind] = start;
    }
    coder.table = text->table;
    code_module(bytes, length);
    for (uint32_t kind = 0; IS_ENCODER && kind < FIELDS; kind++) {
        text->lengths[kind] = (uint32_t)(coder.next[kind] - text->streams) - kind * length;
    }
    return FIELDS;
}
