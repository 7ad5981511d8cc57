// LLVM's bitstream container: blocks of records, spelled as abbreviations say. Blocks do not nest
// in a remark file, so here they stand only at the top.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"
#include "proto/base/word.h"

enum {
    BITSTREAM_PADDING = 32,   // readable bytes that must follow the input
    BITSTREAM_MAX_VALUES = 6, // of a record; any more are dropped
    BITSTREAM_QUICK_PIECES = 3,
    BITSTREAM_BLOCK_INFO = 0,
    BITSTREAM_BLOCK_IDS = 16, // abbreviations for later ones are ignored
};

enum bit_encoding { BIT_LITERAL, BIT_FIXED, BIT_VARIABLE, BIT_SEQUENCE, BIT_CHARACTER, BIT_BLOB };

struct bit_operand {
    uint64_t value; // a literal, or a width
    enum bit_encoding encoding;
    // Of a number: the bits of its first pieces that say "another follows", the last bit of a fixed
    // one, and where each piece's bits go. With these it is read without a branch.
    uint64_t flags, last_bit, pieces[BITSTREAM_QUICK_PIECES];
};

struct bit_abbreviation {
    size_t first_operand, operand_count;
};

struct bitstream {
    size_t size;
    size_t offset; // of the next block
    // The part that is at hand: all of it, unless it is read from `fd` into `storage`.
    struct bytes window;
    size_t window_offset;
    int fd;
    struct buffer storage;
    // Nearly every block starts with the same word as the one before.
    uint32_t last_word, last_id, last_code_width;
    ARRAY(struct bit_operand) operands;
    ARRAY(struct bit_abbreviation) abbreviations[BITSTREAM_BLOCK_IDS];
};

struct bit_block {
    uint32_t id, code_width;
    size_t offset;     // of its header
    struct bytes body; // a whole number of 32-bit words
    uint64_t position; // in bits
    bool overran;
    // If it has defined abbreviations for itself: how many there were before.
    bool has_defined;
    size_t inherited_abbreviations, inherited_operands;
};

struct bit_record {
    uint64_t code, values[BITSTREAM_MAX_VALUES];
    size_t count;
    struct bytes blob;
};

// Both start after the four bytes of magic.
struct bitstream bitstream_over(struct bytes input);
struct bitstream bitstream_in_file(int fd, size_t size);
void bitstream_free(struct bitstream *stream);

bool bitstream_has_magic(struct bitstream *stream, struct bytes magic, struct error *err);

// Steps over the next block. False at the end, and on an error, which sets `err`. It may move the
// window, which ends the life of all earlier blocks.
bool bitstream_next_block(struct bitstream *stream, struct bit_block *block, struct error *err);

// Learns the abbreviations in a block whose id is BITSTREAM_BLOCK_INFO.
bool bitstream_read_block_info(struct bitstream *stream, struct bit_block *block,
                               struct error *err);

// False at the block's end, and on an error, which sets `err`. The id must be below
// BITSTREAM_BLOCK_IDS. Call bitstream_leave_block afterwards.
bool bitstream_next_record(struct bitstream *stream, struct bit_block *block,
                           struct bit_record *record, struct error *err);

// Forgets the abbreviations that the block defined for itself.
void bitstream_leave_block(struct bitstream *stream, const struct bit_block *block);

// The code that stands for records of this shape in blocks with this id, or 0. Only the operands'
// values and encodings count.
uint64_t bitstream_code_of(const struct bitstream *stream, uint32_t id,
                           const struct bit_operand *shape, size_t count);

// At least 56 bits from `position` on, of which some may lie past the block's end.
static inline uint64_t bit_block_peek(const struct bit_block *block, uint64_t position)
{
    return word_load(block->body.data + position / 8) >> position % 8;
}
