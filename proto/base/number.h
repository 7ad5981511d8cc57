// Unsigned arithmetic for merges. Sums stick at the largest value, so they stay associative.
#pragma once

#include <stdint.h>

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

static inline uint64_t number_add(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t number_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t number_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t number_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t number_divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

// The largest power of two that is at most `a`, or 1.
static inline uint64_t number_round_down(uint64_t a)
{
    return (uint64_t)1 << (63 - __builtin_clzll(a | 1));
}

static inline int number_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}
