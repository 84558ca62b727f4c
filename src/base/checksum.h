/* A checksum of 32-bit words: Yann Collet's XXH64 of their little-endian bytes, with seed 0. */
#pragma once

#include "base/base.h"

#define FC_STRIPE_WORDS 8

typedef struct fc_checksum {
    uint64_t lanes[4];
    uint64_t count;                    /* of the words so far */
    uint32_t waiting[FC_STRIPE_WORDS]; /* those past the last whole stripe */
} fc_checksum;

fc_checksum fc_checksum_start(void);

/* `words` may be integers or floats. */
void fc_checksum_add(fc_checksum *sum, const void *words, size_t count);

uint64_t fc_checksum_end(const fc_checksum *sum);

/* All three at once. */
uint64_t fc_checksum_of(const void *words, size_t count);
