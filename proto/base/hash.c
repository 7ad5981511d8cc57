#include "proto/base/hash.h"

#include <md5.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// XXH3 uses vectors only on longer input.
static inline bool suits_avx2(struct bytes bytes)
{
#ifdef __x86_64__
    return bytes.size > XXH3_MIDSIZE_MAX && __builtin_cpu_supports("avx2");
#else
    (void)bytes;
    return false;
#endif
}

uint64_t hash_bytes(struct bytes bytes)
{
    if (suits_avx2(bytes))
        return hash_bytes_avx2(bytes);
    return XXH3_64bits(bytes.data, bytes.size);
}

struct fingerprint hash_fingerprint(struct bytes bytes)
{
    if (suits_avx2(bytes))
        return hash_fingerprint_avx2(bytes);
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct fingerprint){hash.low64, hash.high64};
}

uint64_t hash_md5_low(struct bytes bytes)
{
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&state);
    if (bytes.size)
        MD5Update(&state, (const uint8_t *)bytes.data, bytes.size);
    MD5Final(digest, &state);
    uint64_t low = 0;
    for (size_t i = 8; i--;)
        low = low << 8 | digest[i];
    return low;
}
