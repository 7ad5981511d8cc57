// A piece of the site's data. Pages opened from file:// can load scripts and nothing else, so each
// part is a script that hands web/parts.js a run of numbers and a run of texts:
//
//     optmillPart("rows-3", () => {// NUMBERS
//     }, "TEXT\x1FTEXT\x1F")
//
// The numbers are a comment, which a browser gets through much faster than a string. Each is
// written five bits a character, lowest first; the last character comes from one range of ASCII and
// the others from another.
#pragma once

#include "coordinator/console/output_folder.h"
#include "proto/base/buffer.h"
#include "proto/model/parcel.h"

enum {
    PART_DIGIT_BITS = 5,
    PART_DIGITS = 1 << PART_DIGIT_BITS,
    PART_LAST_DIGIT = '#',
    PART_MORE_DIGIT = ']',
    PART_BLANK = '!',
    PART_LONGEST_NUMBER = 13,
};

// Zero-initialise it.
struct part {
    struct buffer numbers, texts;
};

static inline void part_add_number(struct part *part, uint64_t number)
{
    char *out = buffer_reserve(&part->numbers, PART_LONGEST_NUMBER);
    for (; number >= PART_DIGITS; number >>= PART_DIGIT_BITS)
        *out++ = (char)(PART_MORE_DIGIT + number % PART_DIGITS);
    *out++ = (char)(PART_LAST_DIGIT + number);
    part->numbers.size = (size_t)(out - part->numbers.data);
}

static inline void part_add_blank(struct part *part)
{
    buffer_add_byte(&part->numbers, PART_BLANK);
}

// How many, and then each as its distance from the one before.
static inline void part_add_ascending(struct part *part, const uint32_t *numbers, size_t count)
{
    part_add_number(part, count);
    for (size_t i = 0; i < count; i++)
        part_add_number(part, numbers[i] - (i ? numbers[i - 1] : 0));
}

// Appends `text`, with U+FFFD for what is not UTF-8 and for control characters but white space.
void part_clean_text(struct buffer *out, struct bytes text);

void part_add_text(struct part *part, struct bytes text); // cleans it
void part_add_clean_text(struct part *part, struct bytes text);
void part_free(struct part *part);

// Where parts go: into the report, or from a worker to the coordinator.
struct part_sink {
    struct output_folder *folder;
    const struct depot *depot; // if there is no folder
};

// Writes site/data/KIND-INDEX.js and frees the part. Returns a hash of what was written.
uint64_t part_write(struct part *part, struct part_sink sink, const char *kind, size_t index);

// Writes those that a task sent, and returns the sum of their hashes.
uint64_t parts_receive(const struct parcels *parcels, const struct depot *depot,
                       struct output_folder *folder);
