#include "worker/remarks/line_search.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

const char *find_line_starting_portable(struct bytes text, char first)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data; at < end && (at = memchr(at, '\n', (size_t)(end - at))); at++)
        if (at + 1 < end && at[1] == first)
            return at + 1;
    return NULL;
}

size_t count_newlines_portable(struct bytes text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2,popcnt")))

enum { STEP = 64 };

// A bit for each of the STEP bytes at `at` that equals `wanted`.
AVX2 static inline uint64_t bits_equal(const char *at, char wanted)
{
    __m256i pattern = _mm256_set1_epi8(wanted), low, high;
    memcpy(&low, at, sizeof low);
    memcpy(&high, at + sizeof low, sizeof high);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, pattern)) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, pattern)) << 32;
}

AVX2 static const char *find_line_starting_avx2(struct bytes text, char first)
{
    size_t at = 0;
    for (; at + STEP < text.size; at += STEP) {
        uint64_t found = bits_equal(text.data + at, '\n') & bits_equal(text.data + at + 1, first);
        if (found)
            return text.data + at + __builtin_ctzll(found) + 1;
    }
    return find_line_starting_portable(bytes_after(text, at), first);
}

AVX2 static size_t count_newlines_avx2(struct bytes text)
{
    size_t count = 0, at = 0;
    for (; at + STEP <= text.size; at += STEP)
        count += (size_t)__builtin_popcountll(bits_equal(text.data + at, '\n'));
    return count + count_newlines_portable(bytes_after(text, at));
}

#endif

const char *find_line_starting(struct bytes text, char first)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return find_line_starting_avx2(text, first);
#endif
    return find_line_starting_portable(text, first);
}

size_t count_newlines(struct bytes text)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return count_newlines_avx2(text);
#endif
    return count_newlines_portable(text);
}
