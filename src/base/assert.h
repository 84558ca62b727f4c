/* Checks on the library's own logic. What a caller passes in is checked in src/api, in every build.
 */
#pragma once

#include <assert.h>
#include <stddef.h>

/* On in debug and sanitizer builds. A release build still compiles the condition, but does not
 * evaluate it. */
#ifdef NDEBUG
#define FC_ASSERT(condition) ((void)sizeof(!(condition)))
#else
#define FC_ASSERT(condition) assert(condition)
#endif

/* For a layout that a kernel relies on: `field` starts at this 4-byte word of `type`. */
#define FC_ASSERT_WORD(type, field, word, reason)                                                  \
    _Static_assert(offsetof(type, field) == sizeof(float) * (word), reason)
