// Which runs of three and of four bytes, or grams, occur in a slice's texts: a Bloom filter. A
// search reads only the slices that have every gram of its words, and web/grams.js finds those.
//
// All bits of a gram are in one word, and a part holds the same words of every slice's signature.
// So one part tells, for a gram, which slices of the whole report may have it.
#pragma once

#include "coordinator/site/part.h"

enum {
    SIGNATURE_INDEX_BITS = 13,
    SIGNATURE_WORDS = 1 << SIGNATURE_INDEX_BITS,
    GRAM_OVERHANG = 3, // how far a gram reaches past its first byte
};

struct signature {
    uint32_t words[SIGNATURE_WORDS];
};

// As much of a text as can share a gram with its neighbours, a byte to each 8 bits.
struct text_ends {
    uint32_t head; // the first byte lowest
    uint32_t tail; // the last byte lowest; 0 unless the text is longer than its head
};

struct signature *signature_new(void); // the caller frees it
void signature_add(struct signature *signature, struct bytes text);

struct text_ends text_ends_of(struct bytes text);

// Adds the grams that cross into a text from what precedes it. `before` is 0 at the start, and then
// the previous call's result.
uint32_t signature_add_seam(struct signature *signature, uint32_t before, struct text_ends next);

// Some words of one. Each takes the same number of digits.
void signature_write(const uint32_t *words, size_t count, struct part *part);
