// Numbers of every width and length, which the reader takes by several routes.
#include "tests/unit/unit.h"

#include "proto/base/buffer.h"
#include "worker/remarks/bitstream.h"

enum { DEFINE_ABBREVIATION = 2, FIRST_ABBREVIATION = 4, CODE_WIDTH = 3, BLOCK_ID = 9 };
enum { FIXED = 1, VARIABLE = 2, RECORD_CODE = 7 };

struct bits {
    struct buffer bytes;
    size_t count;
};

static void add_fixed(struct bits *bits, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++, bits->count++) {
        if (bits->count % 8 == 0)
            buffer_add_byte(&bits->bytes, 0);
        ((uint8_t *)bits->bytes.data)[bits->count / 8] |= (value >> i & 1) << bits->count % 8;
    }
}

static void add_variable(struct bits *bits, uint64_t value, unsigned width)
{
    do {
        add_fixed(bits, value, width - 1);
        value >>= width - 1;
        add_fixed(bits, value != 0, 1);
    } while (value);
}

// The start of a block whose records hold one number each.
static struct bits block_for(unsigned encoding, unsigned width)
{
    struct bits bits = {0};
    add_fixed(&bits, DEFINE_ABBREVIATION, CODE_WIDTH);
    add_variable(&bits, 2, 5);
    add_fixed(&bits, true, 1);
    add_variable(&bits, RECORD_CODE, 8);
    add_fixed(&bits, false, 1);
    add_fixed(&bits, encoding, 3);
    add_variable(&bits, width, 5);
    return bits;
}

static void add_record(struct bits *bits, unsigned encoding, unsigned width, uint64_t value)
{
    add_fixed(bits, FIRST_ABBREVIATION, CODE_WIDTH);
    (encoding == FIXED ? add_fixed : add_variable)(bits, value, width);
}

// Reads the first `size` bytes. Returns how many records they hold, each of which must be right.
static size_t read_back(const struct bits *bits, size_t size, const uint64_t *values,
                        struct error *err)
{
    struct bitstream stream = {0};
    struct bit_block block = {
        .id = BLOCK_ID, .code_width = CODE_WIDTH, .body = {bits->bytes.data, size}};
    size_t count = 0;
    for (struct bit_record record; bitstream_next_record(&stream, &block, &record, err); count++) {
        assert_int_equal(record.code, RECORD_CODE);
        assert_int_equal(record.count, 1);
        assert_int_equal(record.values[0], values[count]);
    }
    bitstream_free(&stream);
    return count;
}

static void check_numbers(unsigned encoding, unsigned width)
{
    uint64_t values[2 * 64], seed = width;
    size_t ends[2 * 64], count = 0;
    struct bits bits = block_for(encoding, width);
    for (unsigned length = 0; length < (encoding == FIXED ? width : 64); length++) {
        for (int turn = 0; turn < 2; turn++, count++) {
            uint64_t top = UINT64_C(1) << length;
            values[count] = turn ? top + random_below(&seed, top) : top - 1;
            add_record(&bits, encoding, width, values[count]);
            ends[count] = bits.count;
        }
    }
    add_fixed(&bits, 0, CODE_WIDTH);
    add_fixed(&bits, 0, -bits.count % 32);
    size_t whole = bits.bytes.size;
    buffer_add_repeated(&bits.bytes, 0, BITSTREAM_PADDING);

    // What follows a block's end is never taken for part of a number.
    for (size_t size = 4, fitting = 0; size <= whole; size += 4) {
        while (fitting < count && ends[fitting] <= size * 8)
            fitting++;
        struct error err = {0};
        assert_int_equal(read_back(&bits, size, values, &err), fitting);
        assert_int_equal(error_is_set(&err), size < whole);
    }
    buffer_free(&bits.bytes);
}

TEST(fixed_numbers_of_every_width)
{
    for (unsigned width = 1; width <= 32; width++)
        check_numbers(FIXED, width);
}

TEST(variable_numbers_of_every_width_and_length)
{
    for (unsigned width = 2; width <= 32; width++)
        check_numbers(VARIABLE, width);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_numbers_of_every_width),
        cmocka_unit_test(variable_numbers_of_every_width_and_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
