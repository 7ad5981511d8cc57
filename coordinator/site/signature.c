#include "coordinator/site/signature.h"

#include "proto/base/memory.h"

enum {
    WORD_DIGITS = 6,
    WORD_BITS = WORD_DIGITS * PART_DIGIT_BITS,
    BITS_PER_GRAM = 3,
    FIELD_BITS = 6, // of the hash, to choose one bit
    // Makes a letter lower case, and no byte zero. That it also confuses some marks does no harm.
    FOLD_CASE = 0x20,
    THREE_BYTES = 0xFFFFFF,
};

struct signature *signature_new(void)
{
    return memory_zeroed(1, sizeof(struct signature));
}

// gramProbe in web/grams.js computes the same.
static inline void add_gram(struct signature *signature, uint32_t gram)
{
    uint32_t hash = gram * UINT32_C(0x9E3779B1), bits = 0;
    hash = (hash ^ hash >> 15) * UINT32_C(0x85EBCA77);
    hash ^= hash >> 13;
    for (unsigned i = 0; i < BITS_PER_GRAM; i++)
        bits |= 1u << ((hash >> i * FIELD_BITS) % (1 << FIELD_BITS) * WORD_BITS >> FIELD_BITS);
    signature->words[hash >> (32 - SIGNATURE_INDEX_BITS)] |= bits;
}

// `window` is the last four bytes, or as many as there have been.
static inline uint32_t add_byte(struct signature *signature, uint32_t window, uint8_t byte)
{
    window = window << 8 | byte | FOLD_CASE;
    if (window >> 16)
        add_gram(signature, window & THREE_BYTES);
    if (window >> 24)
        add_gram(signature, window);
    return window;
}

void signature_add(struct signature *signature, struct bytes text)
{
    uint32_t window = 0;
    for (size_t i = 0; i < text.size; i++)
        window = add_byte(signature, window, (uint8_t)text.data[i]);
}

struct text_ends text_ends_of(struct bytes text)
{
    struct text_ends ends = {0};
    for (size_t i = 0; i < GRAM_OVERHANG && i < text.size; i++) {
        ends.head |= (uint32_t)((uint8_t)text.data[i] | FOLD_CASE) << 8 * i;
        if (text.size > GRAM_OVERHANG)
            ends.tail |= (uint32_t)((uint8_t)text.data[text.size - 1 - i] | FOLD_CASE) << 8 * i;
    }
    return ends;
}

uint32_t signature_add_seam(struct signature *signature, uint32_t before, struct text_ends next)
{
    for (uint32_t head = next.head; head; head >>= 8)
        before = add_byte(signature, before, (uint8_t)head);
    return next.tail ? next.tail : before;
}

void signature_write(const uint32_t *words, size_t count, struct part *part)
{
    char *out = buffer_reserve(&part->numbers, count * WORD_DIGITS);
    part->numbers.size += count * WORD_DIGITS;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = words[i];
        for (unsigned digit = 0; digit < WORD_DIGITS; digit++, word >>= PART_DIGIT_BITS)
            *out++ = (char)(PART_LAST_DIGIT + word % PART_DIGITS);
    }
}
