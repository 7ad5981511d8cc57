// LZ77 without its entropy stage. Names come sorted, so most of each repeats one shortly before it.
// A table of slots remembers where each stretch of SHORTEST_COPY bytes was last seen; a hit is
// extended both ways and becomes a copy, and a miss costs nothing but that byte:
//
//     "std::vector<int>::size" END "std::vector<int>::clear" END
//     take 23, copy 18 from 23 back, and the rest is taken
//
// What is taken must be valid UTF-8, since it travels in a script's string.
#include "coordinator/site/packed_text.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <stdlib.h>

enum { WORD = 8, SHORTEST_COPY = 12, SLOT_BITS = 13 };

void packed_text_add(struct buffer *run, struct bytes text)
{
    part_clean_text(run, text);
    buffer_add_byte(run, PACKED_TEXT_END);
}

// Little-endian on any host, since the output depends on it. Compilers make this one load.
static inline uint64_t word_at(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 |
           (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

static size_t slot_of(const uint8_t *at)
{
    uint64_t mixed = word_at(at) * UINT64_C(0x9E3779B97F4A7C15) +
                     word_at(at + SHORTEST_COPY - WORD) * UINT64_C(0xD6E8FEB86659FD93);
    return (size_t)(mixed >> (64 - SLOT_BITS));
}

// What is not copied must be valid UTF-8 by itself, so no copy starts or ends here.
static bool is_inside_character(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

static size_t common_size(const uint8_t *earlier, const uint8_t *at, const uint8_t *end)
{
    size_t size = 0;
    for (; (size_t)(end - at) - size >= WORD; size += WORD) {
        uint64_t difference = word_at(earlier + size) ^ word_at(at + size);
        if (difference) {
            size += (size_t)__builtin_ctzll(difference) / 8;
            break;
        }
    }
    while (size && at + size < end && is_inside_character(at[size]))
        size--;
    return size;
}

// A gram that lies within a copy has occurred before, so only these bytes can bring new ones.
static void take(struct part *steps, struct bytes run, size_t first, size_t end,
                 struct signature *signature)
{
    buffer_add(&steps->texts, bytes_between(run.data + first, run.data + end));
    if (signature)
        signature_add(signature,
                      bytes_between(run.data + first - number_min(first, GRAM_OVERHANG),
                                    run.data + number_min(end + GRAM_OVERHANG, run.size)));
}

void packed_text_write(struct bytes run, struct part *part, struct signature *signature)
{
    const uint8_t *text = (const uint8_t *)run.data;
    size_t *last_seen = memory_zeroed((size_t)1 << SLOT_BITS, sizeof *last_seen);
    struct part steps = {0};
    size_t taken = 0;
    part_add_number(&steps, run.size);
    for (size_t at = 1; at + SHORTEST_COPY <= run.size;) {
        size_t *slot = &last_seen[slot_of(text + at)];
        size_t from = *slot, size = common_size(text + from, text + at, text + run.size);
        *slot = at;
        if (size < SHORTEST_COPY || is_inside_character(text[at])) {
            at++;
            continue;
        }
        // Back over ASCII that the slots missed.
        for (; at > taken && from && text[at - 1] == text[from - 1] && text[at - 1] <= '~'; size++)
            at--, from--;
        part_add_number(&steps, at - taken);
        part_add_number(&steps, size);
        part_add_number(&steps, at - from);
        take(&steps, run, taken, at, signature);
        taken = at += size;
    }
    take(&steps, run, taken, run.size, signature);
    part_add_clean_text(part, buffer_bytes(&steps.numbers));
    part_add_clean_text(part, buffer_bytes(&steps.texts));
    part_free(&steps);
    free(last_seen);
}
