// Hashes: XXH3 for tables and content, MD5 where a file format asks for it.
#pragma once

#include "proto/base/bytes.h"

// Wide enough to stand for the content itself, unless someone forges it.
struct fingerprint {
    uint64_t low, high;
};

uint64_t hash_bytes(struct bytes bytes);
struct fingerprint hash_fingerprint(struct bytes bytes);

// Those two choose these when they can.
uint64_t hash_bytes_avx2(struct bytes bytes);
struct fingerprint hash_fingerprint_avx2(struct bytes bytes);

// The first 8 bytes of the MD5, read little-endian.
uint64_t hash_md5_low(struct bytes bytes);

// Folds `value` into `hash`, for keys made of integers.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
}
