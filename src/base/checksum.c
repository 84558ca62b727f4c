#include "base/checksum.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are hashed as they lie in memory");

#define PRIME_1 0x9e3779b185ebca87u
#define PRIME_2 0xc2b2ae3d27d4eb4fu
#define PRIME_3 0x165667b19e3779f9u
#define PRIME_4 0x85ebca77c2b2ae63u
#define PRIME_5 0x27d4eb2f165667c5u

FC_INLINE uint64_t rotated(uint64_t x, int bits) { return x << bits | x >> (64 - bits); }

FC_INLINE uint64_t mixed(uint64_t lane, uint64_t input) {
    return rotated(lane + input * PRIME_2, 31) * PRIME_1;
}

FC_INLINE uint64_t two_words(const void *words) {
    uint64_t both;
    memcpy(&both, words, sizeof both);
    return both;
}

static void add_stripes(fc_checksum *sum, const char *bytes, size_t count) {
    uint64_t lanes[4] = {sum->lanes[0], sum->lanes[1], sum->lanes[2], sum->lanes[3]};
    for (; count > 0; count--, bytes += sizeof sum->waiting) {
        FC_UNROLL for (size_t k = 0; k < 4; k++) lanes[k] =
            mixed(lanes[k], two_words(bytes + 8 * k));
    }
    FC_UNROLL for (int k = 0; k < 4; k++) sum->lanes[k] = lanes[k];
}

fc_checksum fc_checksum_start(void) {
    return (fc_checksum){.lanes = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1}};
}

void fc_checksum_add(fc_checksum *sum, const void *words, size_t count) {
    if (count == 0) return;
    const char *bytes = words;
    size_t waiting = sum->count % FC_STRIPE_WORDS;
    sum->count += count;
    if (waiting > 0) {
        size_t taken = count < FC_STRIPE_WORDS - waiting ? count : FC_STRIPE_WORDS - waiting;
        memcpy(sum->waiting + waiting, bytes, 4 * taken);
        if (waiting + taken < FC_STRIPE_WORDS) return;
        add_stripes(sum, (const char *)sum->waiting, 1);
        bytes += 4 * taken;
        count -= taken;
    }
    size_t left = count % FC_STRIPE_WORDS;
    add_stripes(sum, bytes, count / FC_STRIPE_WORDS);
    memcpy(sum->waiting, bytes + 4 * (count - left), 4 * left);
}

uint64_t fc_checksum_end(const fc_checksum *sum) {
    const uint64_t *lanes = sum->lanes;
    uint64_t hash = PRIME_5;
    if (sum->count >= FC_STRIPE_WORDS) {
        hash = rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) +
               rotated(lanes[3], 18);
        for (int k = 0; k < 4; k++) hash = (hash ^ mixed(0, lanes[k])) * PRIME_1 + PRIME_4;
    }
    hash += 4 * sum->count;
    uint32_t left = sum->count % FC_STRIPE_WORDS;
    for (uint32_t i = 0; i + 1 < left; i += 2)
        hash = rotated(hash ^ mixed(0, two_words(sum->waiting + i)), 27) * PRIME_1 + PRIME_4;
    if (left % 2) hash = rotated(hash ^ sum->waiting[left - 1] * PRIME_1, 23) * PRIME_2 + PRIME_3;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}

uint64_t fc_checksum_of(const void *words, size_t count) {
    fc_checksum sum = fc_checksum_start();
    fc_checksum_add(&sum, words, count);
    return fc_checksum_end(&sum);
}
