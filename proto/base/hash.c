#include "proto/base/hash.h"

#include <md5.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(struct bytes bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

struct fingerprint hash_fingerprint(struct bytes bytes)
{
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
