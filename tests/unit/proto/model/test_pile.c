#include "coordinator/merge/memory_depot.h"
#include "proto/base/number.h"
#include "proto/model/pile.h"
#include "tests/unit/unit.h"

enum { RECORDS = 5000, KEYS = 300 };

// Each record is a key and then its own number. Returns how many runs there were.
static size_t check_order(const struct depot *depot)
{
    struct pile pile = {"n", .depot = depot};
    struct buffer record = {0};
    for (uint64_t number = 0, seed = 1; number < RECORDS; number++) {
        buffer_add_ulebs(&record, (uint64_t[]){random_below(&seed, KEYS), number}, 2);
        pile_add(&pile, &record);
    }
    pile_finish(&pile);
    struct pile_reader *reader = pile_open(&pile);
    uint64_t count = 0, least = 0;
    for (struct cursor *c; (c = pile_next(reader)); count++) {
        uint64_t rank = cursor_uleb(c) * RECORDS;
        rank += cursor_uleb(c);
        assert_true(rank >= least);
        least = rank + 1;
    }
    assert_int_equal(count, RECORDS);
    size_t runs = pile.runs.count;
    pile_close(reader);
    pile_free(&pile);
    buffer_free(&record);
    return runs;
}

TEST(records_in_memory_come_back_in_order_and_ties_as_they_were_added)
{
    assert_int_equal(check_order(NULL), 0);
}

TEST(so_do_those_of_many_runs)
{
    struct memory_depot own;
    struct depot depot = memory_depot_open(&own);
    depot.room = 4 * KIB;
    assert_true(check_order(&depot) > 2);
    depot.room = 256; // too many runs for one reader
    assert_in_range(check_order(&depot), 2, 256);
    assert_true(depot_ok(&depot));
    memory_depot_close(&own);
}

TEST(every_kind_of_field_sorts_as_it_compares)
{
    struct pile pile = {.order = "tNn"};
    struct buffer record = {0};
    for (uint64_t number = 0, seed = 2; number < RECORDS; number++) {
        buffer_add_sized(&record, (struct bytes){"a name that is long", random_below(&seed, 19)});
        buffer_add_ulebs(&record, (uint64_t[]){random_below(&seed, 4) << 40, number % 3, number},
                         3);
        pile_add(&pile, &record);
    }
    pile_finish(&pile);
    struct pile_reader *reader = pile_open(&pile);
    struct bytes previous = {0};
    for (struct cursor *c; (c = pile_next(reader));) {
        struct bytes next = cursor_bytes(c, cursor_left(c));
        assert_true(!previous.data || record_compare("tNnn", previous, next) < 0);
        previous = next;
    }
    pile_close(reader);
    pile_free(&pile);
    buffer_free(&record);
}

TEST(numbers_go_by_value_and_texts_by_their_bytes)
{
    assert_true(record_compare("n", BYTES("\x7f"), BYTES("\x80\1")) < 0);
    assert_true(record_compare("n", BYTES("\xff\1"), BYTES("\x80\2")) < 0);
    assert_true(record_compare("N", BYTES("\x80\1"), BYTES("\x7f")) < 0);
    assert_true(record_compare("tn", BYTES("\2aa\7"), BYTES("\1b\1")) < 0);
    assert_int_equal(record_compare("t", BYTES("\1ax"), BYTES("\1ay")), 0);
    assert_true(record_compare("t*", BYTES("\1ax"), BYTES("\1ay")) < 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_in_memory_come_back_in_order_and_ties_as_they_were_added),
        cmocka_unit_test(so_do_those_of_many_runs),
        cmocka_unit_test(every_kind_of_field_sorts_as_it_compares),
        cmocka_unit_test(numbers_go_by_value_and_texts_by_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
