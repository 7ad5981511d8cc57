// Eight bytes at once, little-endian, at any address. Each is one instruction on most hosts.
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t word_load(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline void word_store(void *at, uint64_t word)
{
    word = htole64(word);
    memcpy(at, &word, sizeof word);
}
