// XXH3 once more, compiled for AVX2 where the target has it: the same values, sooner.
#include "proto/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// GCC 12 omits this without LTO, and the caller's next SSE instruction then takes 100 cycles.
static inline void leave_avx(void)
{
#ifdef __AVX2__
    _mm256_zeroupper();
#endif
}

uint64_t hash_bytes_avx2(struct bytes bytes)
{
    uint64_t hash = XXH3_64bits(bytes.data, bytes.size);
    leave_avx();
    return hash;
}

struct fingerprint hash_fingerprint_avx2(struct bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    leave_avx();
    return (struct fingerprint){hash.low64, hash.high64};
}
