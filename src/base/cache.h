/* Fetching memory before it is needed. Between two frames a game turns the caches over, so most of
 * what a frame touches first comes from main memory, and a long kernel waits for it line by line.
 */
#pragma once

#include "base/base.h"

#define FC_CACHE_LINE 64u

/* Wasm has no instruction for this, so it is a read whose value goes unused. It pays only in a
 * short loop of its own, where many such reads are in flight at once. */
FC_INLINE void fc_prefetch(const void *address) { (void)*(const volatile char *)address; }

/* Fetches an array that is about to be used so many times. In order, and with nothing else to do,
 * it comes several times faster. Does nothing if the uses are few, or if the array is too large to
 * stay in the cache. */
void fc_prefetch_all(const void *items, size_t bytes, size_t uses);
