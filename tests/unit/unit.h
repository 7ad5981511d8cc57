// cmocka, with the headers that it needs first, and what the unit tests share.
#pragma once

#include "proto/base/bytes.h"
#include "proto/base/hash.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_bytes_equal(actual, expected) \
    do { \
        struct bytes got_ = (actual), wanted_ = (expected); \
        if (!bytes_equal(got_, wanted_)) \
            fail_msg("\"%.*s\" != \"%.*s\"", BYTES_FORMAT(got_), BYTES_FORMAT(wanted_)); \
    } while (0)

// The next number below `limit` in the sequence that `seed` stands for.
static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    return limit ? hash_mix(0x5EED, ++*seed) % limit : 0;
}
