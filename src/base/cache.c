#include "base/cache.h"

/* About what one core can count on keeping. */
#define MOST_BYTES (2u << 20)

void fc_prefetch_all(const void *items, size_t bytes) {
    if (bytes > MOST_BYTES) return;
    for (size_t at = 0; at < bytes; at += FC_CACHE_LINE) fc_prefetch((const char *)items + at);
}
