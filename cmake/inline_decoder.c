/* A module of its own, of some 150 bytes, that turns the text of scripts/lib/inline-text.mjs back
 * into bytes. The same loop in JavaScript would run cold, and add 5 ms to the first `new World`. */
#include <stdint.h>

enum { FIRST_DIGIT = '#', DIGITS = 92, SHORT_CODES = 90 };

/* Writes `length` bytes over the start of `text`. No code is shorter than its byte, so the writing
 * never overtakes the reading. */
__attribute__((used, visibility("default"))) void fc_decode(const uint8_t *table, uint8_t *text,
                                                            uint32_t length) {
    const uint8_t *digit = text;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t index = *digit++ - FIRST_DIGIT;
        if (index >= SHORT_CODES) {
            index = SHORT_CODES + (index - SHORT_CODES) * DIGITS + (*digit++ - FIRST_DIGIT);
        }
        text[i] = table[index];
    }
}
