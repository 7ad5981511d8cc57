#include "worker/remarks/bitstream.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { MAGIC_SIZE = 4, TOP_CODE_WIDTH = 2, SET_BLOCK_ID = 1, MAX_WIDTH = 32, MAX_OPERANDS = 64 };
enum { PEEKED_BITS = 56, LONGEST_HEADER = 32 };

// Small enough to be decoded while it is still in the processor's cache.
#define WINDOW_SIZE (128 * KIB)

struct bitstream bitstream_over(struct bytes input)
{
    return (struct bitstream){.size = input.size, .offset = MAGIC_SIZE, .window = input, .fd = -1};
}

struct bitstream bitstream_in_file(int fd, size_t size)
{
    return (struct bitstream){.size = size, .offset = MAGIC_SIZE, .window = BYTES(""), .fd = fd};
}

void bitstream_free(struct bitstream *stream)
{
    buffer_free(&stream->storage);
    array_free(&stream->operands);
    for (size_t i = 0; i < BITSTREAM_BLOCK_IDS; i++)
        array_free(&stream->abbreviations[i]);
}

// Gives `size` bytes from `offset`, or as many as there are.
static bool fetch(struct bitstream *stream, size_t offset, size_t size, struct bytes *fetched,
                  struct error *err)
{
    size = number_min(size, stream->size - offset);
    if (offset < stream->window_offset ||
        offset + size > stream->window_offset + stream->window.size) {
        size_t wanted = number_min(number_max(size, WINDOW_SIZE), stream->size - offset);
        if (stream->storage.capacity > 2 * WINDOW_SIZE)
            buffer_free(&stream->storage);
        char *space = buffer_reserve(&stream->storage, wanted + BITSTREAM_PADDING);
        memset(space + wanted, 0, BITSTREAM_PADDING);
        stream->window = (struct bytes){space, 0};
        stream->window_offset = offset;
        if (!file_read_at(stream->fd, offset, space, wanted, err))
            return false;
        stream->window.size = wanted;
    }
    *fetched = (struct bytes){stream->window.data + (offset - stream->window_offset), size};
    return true;
}

bool bitstream_has_magic(struct bitstream *stream, struct bytes magic, struct error *err)
{
    struct bytes start;
    return fetch(stream, 0, MAGIC_SIZE, &start, err) && bytes_equal(start, magic);
}

static inline uint64_t bits_left(const struct bit_block *block)
{
    return (uint64_t)block->body.size * 8 - block->position;
}

static inline uint64_t overrun(struct bit_block *block)
{
    block->overran = true;
    block->position = (uint64_t)block->body.size * 8;
    return 0;
}

static inline uint64_t read_fixed(struct bit_block *block, unsigned width)
{
    if (width > bits_left(block))
        return overrun(block);
    uint64_t value = bit_block_peek(block, block->position) & ((UINT64_C(1) << width) - 1);
    block->position += width;
    return value;
}

// In pieces of `width` bits, of which the top one says that another follows.
static inline __attribute__((always_inline)) uint64_t read_variable(struct bit_block *block,
                                                                    unsigned width)
{
    uint64_t more = UINT64_C(1) << (width - 1), value = 0;
    for (unsigned shift = 0; shift < 64; shift += width - 1) {
        uint64_t piece = read_fixed(block, width);
        value |= (piece & (more - 1)) << shift;
        if (piece < more)
            return value;
    }
    return overrun(block);
}

static inline void align(struct bit_block *block)
{
    read_fixed(block, (unsigned)(-block->position % 32));
}

static __attribute__((noinline)) bool next_block(struct bitstream *stream, struct bit_block *block,
                                                 struct error *err)
{
    size_t offset = stream->offset;
    struct bit_block header = {0};
    if (offset >= stream->size || !fetch(stream, offset, LONGEST_HEADER, &header.body, err))
        return false;
    uint64_t code = read_fixed(&header, TOP_CODE_WIDTH), id = read_variable(&header, 8);
    uint64_t code_width = read_variable(&header, 4);
    align(&header);
    uint64_t size = read_fixed(&header, 32) * 4;
    bool is_block = code == ENTER_BLOCK && id <= UINT32_MAX && code_width >= TOP_CODE_WIDTH &&
                    code_width <= MAX_WIDTH;
    if (!is_block && !header.overran)
        return fail_at(err, offset, "a block should start here");
    size_t start = offset + header.position / 8;
    if (header.overran || size > stream->size - start)
        return fail_at(err, offset, "the file is cut short inside a block");
    stream->last_word =
        start == offset + sizeof(uint64_t) ? (uint32_t)word_load(header.body.data) : 0;
    *block = (struct bit_block){.id = stream->last_id = (uint32_t)id,
                                .code_width = stream->last_code_width = (uint32_t)code_width,
                                .offset = offset};
    stream->offset = start + size;
    return fetch(stream, start, size, &block->body, err);
}

// One that starts as the last did, and is whole in the window.
static inline bool next_block_like_last(struct bitstream *stream, struct bit_block *block)
{
    size_t at = stream->offset - stream->window_offset, start = at + sizeof(uint64_t);
    if (at > stream->window.size || start > stream->window.size || !stream->last_word)
        return false;
    uint64_t header = word_load(stream->window.data + at), size = (header >> 32) * 4;
    if ((uint32_t)header != stream->last_word || size > stream->window.size - start)
        return false;
    *block = (struct bit_block){.id = stream->last_id,
                                .code_width = stream->last_code_width,
                                .offset = stream->offset,
                                .body = {stream->window.data + start, size}};
    stream->offset += sizeof header + size;
    return true;
}

bool bitstream_next_block(struct bitstream *stream, struct bit_block *block, struct error *err)
{
    return next_block_like_last(stream, block) || next_block(stream, block, err);
}

void bitstream_leave_block(struct bitstream *stream, const struct bit_block *block)
{
    if (!block->has_defined)
        return;
    stream->abbreviations[block->id].count = block->inherited_abbreviations;
    stream->operands.count = block->inherited_operands;
}

uint64_t bitstream_code_of(const struct bitstream *stream, uint32_t id,
                           const struct bit_operand *shape, size_t count)
{
    for (size_t i = 0; i < stream->abbreviations[id].count; i++) {
        const struct bit_abbreviation *abbreviation = &stream->abbreviations[id].items[i];
        const struct bit_operand *operands = &stream->operands.items[abbreviation->first_operand];
        bool same = abbreviation->operand_count == count;
        for (size_t at = 0; same && at < count; at++)
            same = operands[at].value == shape[at].value &&
                   operands[at].encoding == shape[at].encoding;
        if (same)
            return FIRST_ABBREVIATION + i;
    }
    return 0;
}

static bool read_operand(struct bit_block *block, struct bit_operand *operand)
{
    *operand = (struct bit_operand){0};
    if (read_fixed(block, 1)) {
        operand->value = read_variable(block, 8);
        return true;
    }
    operand->encoding = (enum bit_encoding)read_fixed(block, 3);
    if (operand->encoding == BIT_CHARACTER)
        *operand = (struct bit_operand){.value = 6, .encoding = BIT_FIXED};
    else if (operand->encoding == BIT_FIXED || operand->encoding == BIT_VARIABLE)
        operand->value = read_variable(block, 5);
    else
        return operand->encoding == BIT_SEQUENCE || operand->encoding == BIT_BLOB;
    if (!operand->value)
        operand->encoding = BIT_LITERAL;
    return operand->value <= MAX_WIDTH && (operand->encoding != BIT_VARIABLE || operand->value > 1);
}

static bool is_number(const struct bit_operand *operand)
{
    return operand->encoding == BIT_FIXED || operand->encoding == BIT_VARIABLE;
}

static void prepare_masks(struct bit_operand *operand)
{
    uint64_t width = operand->value, top = UINT64_C(1) << (width - 1);
    if (operand->encoding == BIT_FIXED) {
        operand->last_bit = top;
        operand->pieces[0] = UINT64_MAX;
        return;
    }
    for (unsigned i = 0; i < BITSTREAM_QUICK_PIECES && (i + 1) * width <= PEEKED_BITS; i++) {
        operand->flags |= top << i * width;
        operand->pieces[i] = (top - 1) << i * (width - 1);
    }
}

static bool define_abbreviation(struct bitstream *stream, struct bit_block *block, uint64_t for_id,
                                struct error *err)
{
    if (!block->has_defined) {
        block->has_defined = true;
        block->inherited_abbreviations = stream->abbreviations[block->id].count;
        block->inherited_operands = stream->operands.count;
    }
    struct bit_abbreviation abbreviation = {stream->operands.count, read_variable(block, 5)};
    size_t count = abbreviation.operand_count;
    bool ok = count && count <= MAX_OPERANDS;
    for (size_t i = 0; ok && i < count; i++) {
        struct bit_operand operand;
        ok = read_operand(block, &operand) && !block->overran;
        // A record's code comes first, and a sequence is followed by the type of its items.
        if (operand.encoding == BIT_SEQUENCE || operand.encoding == BIT_BLOB)
            ok = ok && i && (operand.encoding == BIT_BLOB || i + 2 == count);
        if (i && array_last(&stream->operands)->encoding == BIT_SEQUENCE)
            ok = ok && is_number(&operand);
        if (ok && is_number(&operand))
            prepare_masks(&operand);
        array_push(&stream->operands, operand);
    }
    if (ok && for_id < BITSTREAM_BLOCK_IDS)
        array_push(&stream->abbreviations[for_id], abbreviation);
    return ok || fail_at(err, block->offset, "an abbreviation is malformed");
}

static inline __attribute__((always_inline)) uint64_t read_scalar(struct bit_block *block,
                                                                  const struct bit_operand *operand)
{
    uint64_t word = bit_block_peek(block, block->position),
             ends = (~word & operand->flags) | operand->last_bit;
    if (ends && (unsigned)__builtin_ctzll(ends) < bits_left(block)) {
        block->position += (unsigned)__builtin_ctzll(ends) + 1;
        word &= ends ^ (ends - 1);
        return (word & operand->pieces[0]) | (word >> 1 & operand->pieces[1]) |
               (word >> 2 & operand->pieces[2]);
    }
    if (operand->encoding == BIT_VARIABLE)
        return read_variable(block, (unsigned)operand->value);
    return operand->encoding == BIT_FIXED ? read_fixed(block, (unsigned)operand->value)
                                          : operand->value;
}

static inline void add_value(struct bit_record *record, uint64_t value)
{
    if (record->count < BITSTREAM_MAX_VALUES)
        record->values[record->count] = value;
    record->count++;
}

static inline __attribute__((always_inline)) void
read_sequence(struct bit_block *block, const struct bit_operand *item, struct bit_record *record)
{
    for (uint64_t left = read_variable(block, 6); left && !block->overran; left--)
        add_value(record, read_scalar(block, item));
}

static inline __attribute__((always_inline)) void read_blob(struct bit_block *block,
                                                            struct bit_record *record)
{
    uint64_t size = read_variable(block, 6);
    align(block);
    if (size > bits_left(block) / 8) {
        overrun(block);
        return;
    }
    record->blob = (struct bytes){block->body.data + block->position / 8, size};
    block->position += size * 8;
    align(block);
}

static inline void read_abbreviated(struct bit_block *block, const struct bit_operand *operand,
                                    size_t count, struct bit_record *record)
{
    const struct bit_operand *end = operand + count;
    record->code = operand->encoding == BIT_LITERAL ? operand->value : read_scalar(block, operand);
    operand++;
    for (; operand < end; operand++)
        if (operand->encoding <= BIT_VARIABLE)
            add_value(record, read_scalar(block, operand));
        else if (operand->encoding == BIT_BLOB)
            read_blob(block, record);
        else
            read_sequence(block, ++operand, record);
}

// Abbreviations on the way are defined for the blocks with the id `defining_for`.
static inline bool next_record(struct bitstream *stream, struct bit_block *block,
                               uint64_t defining_for, struct bit_record *record, struct error *err)
{
    uint64_t code;
    while ((code = read_fixed(block, block->code_width)) == DEFINE_ABBREVIATION)
        if (!define_abbreviation(stream, block, defining_for, err))
            return false;
    record->count = 0;
    record->blob = BYTES("");
    if (code - FIRST_ABBREVIATION < stream->abbreviations[block->id].count) {
        const struct bit_abbreviation *abbreviation =
            &stream->abbreviations[block->id].items[code - FIRST_ABBREVIATION];
        // A copy that nothing else points to can stay in registers.
        struct bit_block copy = {
            .body = block->body, .position = block->position, .overran = block->overran};
        read_abbreviated(&copy, &stream->operands.items[abbreviation->first_operand],
                         abbreviation->operand_count, record);
        block->position = copy.position;
        block->overran = copy.overran;
    } else if (code == PLAIN_RECORD) {
        record->code = read_variable(block, 6);
        read_sequence(block, &(struct bit_operand){.value = 6, .encoding = BIT_VARIABLE}, record);
    } else if (code != END_BLOCK) {
        return fail_at(err, block->offset, "a block holds an undefined abbreviation or a block");
    }
    if (block->overran || (code == END_BLOCK && bits_left(block) >= 32))
        return fail_at(err, block->offset, "a block's records do not match its length");
    return code != END_BLOCK;
}

bool bitstream_next_record(struct bitstream *stream, struct bit_block *block,
                           struct bit_record *record, struct error *err)
{
    return next_record(stream, block, block->id, record, err);
}

bool bitstream_read_block_info(struct bitstream *stream, struct bit_block *block, struct error *err)
{
    uint64_t id = BITSTREAM_BLOCK_IDS;
    for (struct bit_record record; next_record(stream, block, id, &record, err);)
        if (record.code == SET_BLOCK_ID && record.count)
            id = record.values[0];
    return !error_is_set(err);
}
