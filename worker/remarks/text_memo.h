// Remembers a number for each stretch of text, by its fingerprint. The key and the value share a
// slot, so a lookup touches one cache line. Zero-initialise it.
#pragma once

#include "proto/base/hash.h"

struct memo_slot {
    uint64_t high;
    uint32_t low;
    uint32_t value_plus_one; // 0 in an empty slot
};

struct text_memo {
    struct memo_slot *slots;
    uint32_t mask, count;
};

static inline void text_memo_prefetch(const struct text_memo *memo, struct fingerprint print)
{
    if (memo->slots)
        __builtin_prefetch(&memo->slots[print.low & memo->mask]);
}

static inline bool text_memo_find(const struct text_memo *memo, struct fingerprint print,
                                  uint32_t *value)
{
    for (uint32_t at = print.low & memo->mask; memo->slots && memo->slots[at].value_plus_one;
         at = (at + 1) & memo->mask) {
        if (memo->slots[at].high == print.high && memo->slots[at].low == (uint32_t)print.low) {
            *value = memo->slots[at].value_plus_one - 1;
            return true;
        }
    }
    return false;
}

// The fingerprint is new.
void text_memo_add(struct text_memo *memo, struct fingerprint print, uint32_t value);

// Leaves the memo empty and usable.
void text_memo_free(struct text_memo *memo);
