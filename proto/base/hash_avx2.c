// XXH3 once more, compiled for AVX2 where the target has it: the same values, sooner.
#include "proto/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes_avx2(struct bytes bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

struct fingerprint hash_fingerprint_avx2(struct bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct fingerprint){hash.low64, hash.high64};
}
