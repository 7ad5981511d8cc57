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

size_t find_items_portable(struct bytes text, uint32_t *starts)
{
    size_t count = 0;
    for (struct bytes rest = text, line; bytes_next_line(&rest, &line);)
        if (bytes_starts_with(rest, YAML_ITEM_START))
            starts[count++] = (uint32_t)(rest.data - text.data);
    return count;
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2")))

enum { STEP = 64 };

AVX2 static inline __m256i lanes_equal(const char *at, char wanted)
{
    __m256i lanes;
    memcpy(&lanes, at, sizeof lanes);
    return _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(wanted));
}

AVX2 static inline uint64_t bits_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

// The newlines that have `wanted` in a column of the next line.
AVX2 static inline __m256i lanes_before(const char *at, size_t column, char wanted)
{
    return lanes_equal(at, '\n') & lanes_equal(at + 1 + column, wanted);
}

AVX2 static const char *find_line_starting_avx2(struct bytes text, char first)
{
    size_t at = 0;
    for (; at + STEP < text.size; at += STEP) {
        __m256i low = lanes_before(text.data + at, 0, first);
        __m256i high = lanes_before(text.data + at + STEP / 2, 0, first);
        if (_mm256_movemask_epi8(low | high))
            return text.data + at + __builtin_ctzll(bits_of(low, high)) + 1;
    }
    return find_line_starting_portable(bytes_after(text, at), first);
}

// The last step goes back over part of the one before.
AVX2 static size_t find_items_avx2(struct bytes text, uint32_t *starts)
{
    size_t count = 0, last = text.size - YAML_ITEM_START.size - STEP;
    for (size_t done = 0; done < last + STEP; done += STEP) {
        const char *at = text.data + (done < last ? done : last);
        uint64_t found = bits_of(lanes_before(at, 2, '-'), lanes_before(at + STEP / 2, 2, '-')) >>
                         (text.data + done - at);
        for (; found; found &= found - 1) {
            size_t start = done + (size_t)__builtin_ctzll(found) + 1;
            if (memcmp(text.data + start, YAML_ITEM_START.data, YAML_ITEM_START.size) == 0)
                starts[count++] = (uint32_t)start;
        }
    }
    return count;
}

// Each lane counts for itself, for as long as a byte can hold that.
AVX2 static size_t count_newlines_avx2(struct bytes text)
{
    enum { STEPS_AT_ONCE = UINT8_MAX / 2 };
    size_t count = 0, at = 0;
    while (at + STEP <= text.size) {
        __m256i counts = _mm256_setzero_si256();
        for (size_t i = 0; i < STEPS_AT_ONCE && at + STEP <= text.size; i++, at += STEP)
            counts = _mm256_sub_epi8(counts,
                                     _mm256_add_epi8(lanes_equal(text.data + at, '\n'),
                                                     lanes_equal(text.data + at + STEP / 2, '\n')));
        __m256i sums = _mm256_sad_epu8(counts, _mm256_setzero_si256());
        count += (size_t)(sums[0] + sums[1] + sums[2] + sums[3]);
    }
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

size_t find_items(struct bytes text, uint32_t *starts)
{
#ifdef __x86_64__
    if (text.size >= STEP + YAML_ITEM_START.size && __builtin_cpu_supports("avx2"))
        return find_items_avx2(text, starts);
#endif
    return find_items_portable(text, starts);
}
