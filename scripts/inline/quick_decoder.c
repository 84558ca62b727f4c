/* Decodes the quick text for an inlined module, which quick.mjs describes. */
#include <stdint.h>

enum { FIRST_DIGIT = '#', DIGITS = 92, SHORT_CODES = 90 };
enum { LOCAL_GET = 0x20, LOCAL_TEE = 0x22 };

/* Writes `length` bytes over the start of `text`. No code is shorter than its byte, so the writing
 * never overtakes the reading. */
static void read_digits(const uint8_t *table, uint8_t *text, uint32_t length) {
    const uint8_t *digit = text;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t index = *digit++ - FIRST_DIGIT;
        if (index >= SHORT_CODES) {
            index = SHORT_CODES + (index - SHORT_CODES) * DIGITS + (*digit++ - FIRST_DIGIT);
        }
        text[i] = table[index];
    }
}

static void merge_locals(uint8_t *out, uint32_t length, const uint8_t *code, const uint8_t *ranks) {
    uint8_t recent[256];
    for (int i = 0; i < 256; i++) recent[i] = (uint8_t)i;

    for (const uint8_t *end = out + length; out < end;) {
        uint8_t byte = *out++ = *code++;
        if (byte < LOCAL_GET || byte > LOCAL_TEE || out == end) continue;
        uint32_t rank = *ranks++;
        uint8_t local = *out++ = recent[rank];
        for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
        recent[0] = local;
    }
}

typedef struct quick_text {
    uint32_t ranks_at; /* the decoded byte at which the list of local variables starts */
    uint8_t table[256];
    uint8_t text[];
} quick_text;

/* Decodes `input`, which it overwrites, into the `length` bytes at `out`. */
__attribute__((used, visibility("default"))) void fc_code(quick_text *input, uint8_t *out,
                                                          uint32_t length) {
    read_digits(input->table, input->text, length);
    merge_locals(out, length, input->text, input->text + input->ranks_at);
}
