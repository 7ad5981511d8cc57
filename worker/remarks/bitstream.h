// LLVM's bitstream container: blocks of records, spelled as abbreviations say. Blocks do not nest
// in a remark file, so here they stand only at the top.
#pragma once

#include "proto/base/array.h"
#include "proto/base/bytes.h"
#include "proto/base/error.h"

enum {
    BITSTREAM_PADDING = 8,    // readable bytes that must follow the input
    BITSTREAM_MAX_VALUES = 6, // of a record; any more are dropped
    BITSTREAM_QUICK_PIECES = 3,
    BITSTREAM_BLOCK_INFO = 0,
    BITSTREAM_BLOCK_IDS = 16, // abbreviations for later ones are ignored
};

struct bit_operand {
    uint64_t value; // a literal, or a width
    unsigned encoding;
    // Of a number: the bits of its first pieces that say "another follows", the last bit of a fixed
    // one, and where each piece's bits go. With these it is read without a branch.
    uint64_t flags, last_bit, pieces[BITSTREAM_QUICK_PIECES];
};

struct bit_abbreviation {
    size_t first_operand, operand_count;
};

struct bitstream {
    struct bytes input;
    size_t offset; // of the next block
    ARRAY(struct bit_operand) operands;
    ARRAY(struct bit_abbreviation) abbreviations[BITSTREAM_BLOCK_IDS];
};

struct bit_block {
    uint32_t id, code_width;
    size_t offset;     // of its header
    struct bytes body; // a whole number of 32-bit words
    uint64_t position; // in bits
    bool overran;
    size_t inherited_abbreviations, inherited_operands;
};

struct bit_record {
    uint64_t code, values[BITSTREAM_MAX_VALUES];
    size_t count;
    struct bytes blob;
};

// Starts after the four bytes of magic.
struct bitstream bitstream_over(struct bytes input);
void bitstream_free(struct bitstream *stream);

// Steps over the next block. False at the end, and on an error, which sets `err`.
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
