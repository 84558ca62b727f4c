#include "base/cache.h"

/* About what one core can count on keeping. */
#define MOST_BYTES (4u << 20)

/* So many lines come in order in the time that one takes alone. */
#define LINES_PER_MISS 3u

void fc_prefetch_all(const void *items, size_t bytes, size_t uses) {
    if (bytes > MOST_BYTES || bytes / (LINES_PER_MISS * FC_CACHE_LINE) > uses) return;
    for (size_t at = 0; at < bytes; at += FC_CACHE_LINE) fc_prefetch((const char *)items + at);
}
