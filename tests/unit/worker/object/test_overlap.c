#include "tests/unit/unit.h"
#include "worker/object/coverage/overlap.h"

enum { SPACE = 200, MOST_RANGES = 60 };

static struct address_range random_range(uint64_t *seed, uint64_t start)
{
    uint64_t low = start + random_below(seed, SPACE);
    return (struct address_range){low, start + random_below(seed, SPACE)};
}

static uint64_t count_bytes(const struct address_range *ranges, size_t count,
                            struct address_range range)
{
    uint64_t sum = 0;
    for (uint64_t address = range.low; address < range.high; address++)
        for (size_t i = 0; i < count; i++)
            sum += ranges[i].low <= address && address < ranges[i].high;
    return sum;
}

// The ranges overlap one another, and some are empty or backwards.
TEST(both_ways_agree_with_counting_bytes)
{
    uint64_t seed = 0;
    for (int round = 0; round < 200; round++) {
        uint64_t start = round % 2 ? 0 : UINT64_MAX - SPACE;
        struct address_range ranges[MOST_RANGES] = {0};
        size_t count = random_below(&seed, MOST_RANGES);
        for (size_t i = 0; i < count; i++)
            ranges[i] = random_range(&seed, start);
        struct overlap_index *index = overlap_index_new(ranges, count);
        for (int query = 0; query < 20; query++) {
            struct address_range range = random_range(&seed, start);
            uint64_t expected = count_bytes(ranges, count, range);
            assert_int_equal(overlap_of_each(ranges, count, range), expected);
            assert_int_equal(overlap_index_measure(index, range), expected);
        }
        free(index);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_ways_agree_with_counting_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
